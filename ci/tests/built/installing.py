"""New environments outside the checkout, for the tests."""

import os
import re
import subprocess
import sys

import nbformat

from ci.book.chapter import ROOT


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def environment(folder, *packages):
    """A new virtual environment. Returns the folder of its programs."""
    uv, programs = (sys.executable, "-m", "uv"), folder / ("Scripts" if os.name == "nt" else "bin")
    run(folder, *uv, "venv", "--python", sys.executable, "--allow-existing", folder)
    options = "--constraint", ROOT / "ci/requirements.txt"
    run(folder, *uv, "pip", "install", "--python", folder, *options, *packages)
    return programs


def student_notebook(site, name):
    """A student's notebook that installs the wheel beside it, even if the site has an address."""
    notebook = nbformat.read(site / f"notebooks/{name}-student.ipynb", 4)
    notebook.cells[0].source = re.sub(r'"http\S*/', '"./', notebook.cells[0].source)
    return notebook
