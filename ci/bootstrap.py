"""Set up `.venv` from the pins, with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "ci" / "requirements.txt"


def install(group: str) -> None:
    """Install the library and one of the dependency groups of `pyproject.toml`, as they are pinned.

    Nothing is done if that has been done before, and the pins have not changed since.
    """
    stamp = VENV / f"stdrl-{group}"
    wanted = hashlib.sha256(
        PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    ).hexdigest()
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    print("Installing the pinned packages into .venv", flush=True)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    for other in VENV.glob("stdrl-*"):  # other pins may change the packages that groups share
        if other.read_text(encoding="utf-8") != wanted:
            other.unlink()
    uv = next(pin for pin in PINS.read_text(encoding="utf-8").split() if pin.startswith("uv=="))
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", uv], check=True)
    # Without bytecode, a Python that may not write its own would recompile at every start.
    options = ["--quiet", "--python", str(PYTHON), "--compile-bytecode"]
    packages = ["--constraint", "ci/requirements.txt", "--group", group, "--editable", "."]
    subprocess.run(
        [PYTHON, "-m", "uv", "pip", "install", *options, *packages], cwd=ROOT, check=True
    )
    stamp.write_text(wanted, encoding="utf-8")


def run(module: str, group: str) -> None:
    """Run a module inside the environment, with this command's arguments, and exit as it does."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("stdrl needs Python 3.11 or newer")
    try:
        install(group)
    except subprocess.CalledProcessError:
        sys.exit("The packages could not be installed: see the message above")
    os.chdir(ROOT)
    os.environ["PYTHONUTF8"] = "1"
    command = [str(PYTHON), "-m", module, *sys.argv[1:]]
    if os.name == "nt":  # Windows has no true exec
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
