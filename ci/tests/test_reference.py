"""Each entry of the reference explains its arguments, checks them, and has an example that runs."""

import dataclasses
import doctest
import inspect
import pkgutil
import re

import gymnasium as gym
import numpy as np
import pytest

import stdrl_lib
from ci.book.chapter import ROOT
from stdrl_lib import InputError

PAGES = [
    path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("chapters/reference/api*.md"))
]
DIRECTIVE = re.compile(r"^\.\. auto\w+:: ([\w.]+)(.*)\n((?:   :.*\n)*)", re.M)
ENTRIES = {
    name: (shown, options) for page in PAGES for name, shown, options in DIRECTIVE.findall(page)
}
# Formulas that run at every step check nothing, and neither do records nor the hooks of a rule.
UNCHECKED = re.compile(r"equations|lif\.rate|\.trace$|Rule$|rules\.|Visit|Estimate|InputError")


def assert_explained(function, text):
    for name in inspect.signature(function).parameters:
        assert name == "self" or re.search(rf"^ +\**{name}( \(.*\))?: ", text, re.M), name
    returned = inspect.signature(function).return_annotation
    assert inspect.isclass(function) or returned is None or "Returns:" in text


@pytest.mark.parametrize("name", ENTRIES)
def test_an_entry_explains_its_arguments_and_its_example_runs(name, tmp_path, monkeypatch):
    entry, (shown, options) = pkgutil.resolve_name(name), ENTRIES[name]
    if shown != "()" and entry is not InputError:
        assert_explained(entry, entry.__doc__)
    elif dataclasses.is_dataclass(entry) and "Attributes:" in entry.__doc__:
        public = [x.name for x in dataclasses.fields(entry) if not x.name.startswith("_")]
        assert all(f"{field} (" in entry.__doc__ for field in public)
    for member, value in vars(entry).items() if ":members:" in options else []:
        if inspect.isfunction(value) and value.__doc__ and not member.startswith("_"):
            assert_explained(value, value.__doc__)
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(entry.__doc__, {}, name, None, None)
    assert re.search(r">>> from stdrl_lib\S* import ", entry.__doc__)
    assert not doctest.DocTestRunner().run(example).failed


def right_arguments():
    """For each call that has no defaults: arguments that it accepts."""
    net, rng = stdrl_lib.Network(), np.random.default_rng(0)
    cells, ones = net.ensemble(5), np.ones((1, 1))
    trials = stdrl_lib.run_bandit(stdrl_lib.Softmax(), sessions=1)
    space = gym.spaces.Discrete(1)
    return {
        "compare": {"env": "FrozenLake-v1"},
        "tune": {"setting": stdrl_lib.Settings()},
        "replay": {"watcher": stdrl_lib.Settings(), "driver": stdrl_lib.Settings()},
        "Grid": {"env": gym.make("MountainCar-v0")},
        "Agent": {"states": 1, "actions": 1, "learning": stdrl_lib.Learning(), "rng": rng},
        "FastRule": {"function": lambda d, visit: d},
        "CompiledTask": {
            "reset": lambda: 0,
            "step": lambda: 0,
            "observation_space": space,
            "actions": 1,
        },
        "table_task": {"transitions": [[[(1, 0, 0, True)]]], "start": [1]},
        "Simulator": {"network": net},
        "PlainSimulator": {"network": net},
        "read_choices": {"path": trials},
        "fit_choices": {"trials": trials},
        "Ensemble": {"gain": [1], "bias": [1], "encoders": ones, "points": ones},
        "ensemble": {"rng": rng, "n": 5},
        "weights": {"pre": cells, "post": cells},
        "weight_change": {"pre": [0], "post": [0], "p": stdrl_lib.Triplet()},
        "select_action": {"salience": [0.5]},
        "basal_ganglia": {"net": net, "tonic": net.input(), "channels": 1},
    }


@pytest.mark.parametrize(
    "name",
    [
        x
        for x in ENTRIES
        if ENTRIES[x][0] != "()"
        and (not UNCHECKED.search(x) or x.endswith(("FastRule", "PlasticityRule")))
    ],
)
def test_a_wrong_type_is_named(name):
    entry, right = pkgutil.resolve_name(name), right_arguments().get(name.split(".")[-1], {})
    for argument, about in inspect.signature(entry).parameters.items():
        if about.kind is not about.VAR_KEYWORD:
            with pytest.raises(InputError, match=argument):
                entry(**right | {argument: object()})


def test_all_that_the_top_package_offers_is_in_the_reference():
    documented = {id(pkgutil.resolve_name(name)) for name in ENTRIES}
    offered = [getattr(stdrl_lib, name) for name in stdrl_lib.__all__]
    assert all(id(x) in documented or inspect.ismodule(x) for x in offered)


EXPERIMENTS = """pendulum sweep replay compare tune learn_function least_squares select_action
run_bandit record_bandit fit_choices"""


@pytest.mark.parametrize("name", EXPERIMENTS.split())
def test_every_experiment_takes_a_seed_and_its_workers_alike(name):
    parameters = inspect.signature(getattr(stdrl_lib, name)).parameters
    assert [parameters[x].default for x in ("seed", "workers", "executor")] == [0, None, None]
