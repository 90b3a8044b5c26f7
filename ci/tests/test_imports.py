"""Imports run one way, and the top package loads little."""

import ast
import graphlib
import pkgutil
import re
import subprocess
import sys

import pytest

import stdrl_lib
from stdrl_lib._support.caching.fingerprint import ROOT, imported_names, source_file
from stdrl_lib.cli import COMMANDS

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "stdrl_lib").rglob("*.py")
}
MAY_USE = {
    "_support": [],
    "td": ["_support"],
    "spiking": ["_support"],
    "figures": ["_support"],
    "experiments": ["_support", "td", "spiking", "figures"],
    "widgets": ["_support", "td", "spiking", "figures", "experiments"],
    "cli": ["_support", "td", "spiking", "figures", "experiments"],
    "book": ["_support", "td", "spiking", "figures", "experiments", "widgets"],
}


def imports(module):
    """The modules that one imports. A package counts only if a name is taken from its own code."""
    names = imported_names(FILES[module].read_bytes())
    found = {
        name if source_file(name) else name.rpartition(".")[0]
        for name in names
        if not is_package(name)
    }
    if module == "stdrl_lib.cli":
        found |= {f"stdrl_lib.cli.{name}" for name in COMMANDS}
    return found


def is_package(name):
    return name in FILES and FILES[name].name == "__init__.py"


def test_each_part_uses_only_those_below_it_so_nothing_imports_the_book():
    for module in set(FILES) - {"stdrl_lib"}:
        part = module.split(".")[1]
        for other in imports(module):
            # The top package offers its names lazily, where a fingerprint could not follow them.
            assert other != "stdrl_lib", module
            assert other.split(".")[1] in [part, *MAY_USE[part]], (module, other)


def test_a_private_module_is_imported_only_from_within_its_own_folder():
    for module in FILES:
        for other in imports(module):
            if private := re.search(r"(.*)\._", other):
                assert f"{module}.".startswith(f"{private[1]}."), (module, other)


def all_imports(*modules):
    """Some modules, and all that they import directly or through others."""
    found = set(modules).union(*map(imports, modules))
    return found if found == set(modules) else all_imports(*found)


def test_the_search_knows_no_model():
    search = [module for module in FILES if module.startswith("stdrl_lib.experiments.search.")]
    for module in all_imports(*search):
        assert module in search or module.startswith("stdrl_lib._support."), module


def test_the_pendulums_cached_results_depend_on_no_other_experiment():
    job = "stdrl_lib.experiments.pendulum._jobs"
    assert {module.split(".")[1] for module in all_imports(job) - {job}} == {"td", "_support"}


@pytest.mark.parametrize(
    "name",
    [
        "bandit.record_bandit",
        "bandit.run_bandit",
        "choice_file.read_choices",
        "choices.measures",
        "stats.Estimate",
    ],
)
def test_a_name_from_an_earlier_reference_is_still_at_its_path(name):
    assert pkgutil.resolve_name(f"stdrl_lib.experiments.{name}") is getattr(
        stdrl_lib, name.partition(".")[2]
    )


def test_there_is_no_circle_and_no_hidden_import():
    graphlib.TopologicalSorter({module: imports(module) for module in FILES}).prepare()
    for module, path in FILES.items():
        tree = ast.parse(path.read_bytes())
        assert not any(isinstance(node, ast.ImportFrom) and node.level for node in ast.walk(tree))
        assert module == "stdrl_lib.cli" or b"import_module" not in path.read_bytes()


def test_one_import_reaches_everything_and_loads_little():
    script = """
import sys, stdrl_lib
assert not {"numba", "pandas", "matplotlib"} & set(sys.modules)
assert stdrl_lib.spiking.network.Network is stdrl_lib.Network
assert stdrl_lib.experiments.bandit.run_bandit is stdrl_lib.run_bandit
assert all(getattr(stdrl_lib, name) for name in stdrl_lib.__all__)
assert "stdrl_lib.book" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
