"""The package and the notebooks, installed in new environments outside the checkout."""

import json
import re
import sys

import nbformat
import papermill
import pytest

from ci.book.chapter import ROOT, all_chapters
from ci.book.notebooks import WHEEL
from ci.tests.built.installing import environment, run, student_notebook
from stdrl_lib import __version__
from stdrl_lib.book.kit.display import CLAIMS_MIME
from stdrl_lib.book.kit.marks import UNANSWERED
from stdrl_lib.cli import COMMANDS

LESSONS = [chapter.name for chapter in all_chapters() if chapter.is_lesson]
CHECK = """
import importlib, importlib.resources, importlib.util, pkgutil, sys, stdrl_lib
from stdrl_lib.widgets.synapse import SynapseLab
assert stdrl_lib.__file__.startswith(sys.prefix)
assert (importlib.resources.files("stdrl_lib") / "py.typed").is_file()
for module in pkgutil.walk_packages(stdrl_lib.__path__, "stdrl_lib."):
    importlib.import_module(module.name)
assert SynapseLab().children
for name in "jupyter_book", "sphinx", "papermill", "nengo", "playwright":
    assert not importlib.util.find_spec(name), name
"""


def test_an_install_from_git_has_every_file_of_the_library(tmp_path):
    uv = sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable, "--no-deps"
    run(tmp_path, *uv, "--target", tmp_path / "from-git", f"git+{ROOT.as_uri()}")
    committed = run(ROOT, "git", "ls-tree", "-r", "--name-only", "HEAD", "stdrl_lib").splitlines()
    assert [name for name in committed if not (tmp_path / "from-git" / name).is_file()] == []
    assert list((tmp_path / "from-git").glob("bin/stdrl*")), "the command is missing"


def test_every_command_works_from_an_install(site, tmp_path, tmp_path_factory):
    programs = environment(tmp_path_factory.mktemp("env"), site / WHEEL)
    run(tmp_path, programs / "python", "-c", CHECK)
    said = {
        "pendulum": ("--runs 2 --trials 5", "N_success"),
        "sweep": ("--rho 0.6 1 --runs 2 --trials 5 --out sweep.csv", "censored"),
        "compare": ("FrozenLake-v1 --alphas .1 --tuning-runs 1 --runs 2 --trials 5", "depression"),
        "bandit": ("--sessions 2 --block-length 3 --out bandit.csv", "Better arm"),
        "choices": ("bandit.csv", "The plot is in"),
        "claims": ("claims.json claims.json", "claims agree"),
    }
    (tmp_path / "claims.json").write_bytes((site / "claims.json").read_bytes())
    for command in COMMANDS:
        flags, expected = said[command]
        assert expected in run(tmp_path, programs / "stdrl", command, *flags.split())


@pytest.fixture(scope="module")
def classroom(site, tmp_path_factory):
    """A folder with the wheel, and a kernel that has everything but the library."""
    folder = tmp_path_factory.mktemp("classroom")
    (folder / WHEEL).write_bytes((site / WHEEL).read_bytes())
    programs = environment(
        tmp_path_factory.mktemp("env"), site / WHEEL, "ipykernel", "pip", "sympy"
    )
    run(folder, programs / "python", "-m", "pip", "uninstall", "--yes", "stdrl")
    spec = {"argv": [str(programs / "python"), "-m", "ipykernel", "-f", "{connection_file}"]}
    (folder / "kernels/student").mkdir(parents=True)
    spec |= {"display_name": "student", "language": "python"}
    (folder / "kernels/student/kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    return folder


@pytest.fixture
def execute(classroom, monkeypatch):
    """Runs a notebook in the classroom, and returns its outputs."""
    monkeypatch.setenv("JUPYTER_PATH", str(classroom))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def run_notebook(notebook):
        options = {"kernel_name": "student", "execution_timeout": 600, "progress_bar": False}
        done = papermill.execute_notebook(notebook, None, cwd=classroom, **options)
        return [x.get("data", {}) for cell in done.cells for x in cell.get("outputs", [])]

    return run_notebook


@pytest.mark.xdist_group("classroom")
@pytest.mark.parametrize("name", LESSONS)
def test_a_students_stubs_fail_their_checks_and_the_solutions_pass(name, site, execute):
    student = student_notebook(site, name)
    whole = nbformat.read(site / f"notebooks/{name}.ipynb", 4)
    text, whole_text = ("\n".join(cell.source for cell in x.cells) for x in (student, whole))
    assert "Solution" not in text and '\nscale = "paper"' in whole_text
    assert not re.findall(
        r"^:::|\{cite|\{numref|\{\{ |</?details|on-screen", text + whole_text, re.M
    )

    checks = re.findall(r"^check\..*", text, re.M)
    answers = [x for x in whole.cells if re.search(r"^check\.", x.source, re.M)]
    assert len(checks) == len(answers) == whole_text.count("**Solution.**") >= 2
    assert [x.source.splitlines()[-1] for x in answers] == checks
    student.cells += answers
    outputs = execute(student)
    marks = [x["text/plain"] for x in outputs if x.get("text/plain", " ")[0] in "✓✗"]
    assert marks == [str(UNANSWERED)] * len(checks) + ["✓ Right."] * len(checks)
    assert any("image/png" in output for output in outputs)

    # A quick copy gives no verdict of its own, which could contradict the text beside it.
    verdicts = [row for x in outputs for row in x.get(CLAIMS_MIME, {"rows": []})["rows"]]
    assert all(row["verdict"] == row["written_for"] for row in verdicts)
    if '\nscale = "smoke"' in text:
        assert not verdicts
        assert text.count("**Verdicts, from the book") == whole_text.count("book.claims(")


@pytest.mark.xdist_group("classroom")
def test_the_install_cell_does_not_settle_for_another_version(site, execute):
    notebook = student_notebook(site, "sarsa")
    install = notebook.cells[0].source
    notebook.cells[1:] = [nbformat.v4.new_code_cell(install.replace(__version__, "9.9.9"))]
    with pytest.raises(papermill.PapermillExecutionError, match=r"9\.9\.9 could not be installed"):
        execute(notebook)
