"""Python for the reader's browser: Pyodide, NumPy, and the part of the library that checks need.

A page that is opened from the disk may load scripts, but may not fetch files. So all of it is
packed into one archive, which is cut into scripts that each carry a piece.
"""

import ast
import base64
import gzip
import hashlib
import io
import json
import subprocess
import sys
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

from ci.book import editor, notices, vendor
from ci.book.chapter import ROOT, BuildError, Chapter
from ci.book.exercises import checks_module
from stdrl_lib._support.caching.fingerprint import imported_names, source_file

PYODIDE = "pyodide@314.0.8"
PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip"]
NUMPY = "numpy==2.6.0"
WHEEL_FOR = "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"  # that Pyodide's
PIECE = 750_000  # bytes, which make a megabyte of base 64


def write_payload(path: Path, value: Any) -> None:
    """Write a script that hands a value to `python.js`, which loaded it."""
    path.write_text(f"document.currentScript.payload = {json.dumps(value)};", encoding="utf-8")


def library(chapters: list[Chapter]) -> dict[str, bytes]:
    """The files of `in_page`, of some chapters' checks, and of all that these import at the top.

    The packages' `__init__.py` files are left out, since they would import Gymnasium.
    """
    found: dict[str, bytes] = {}
    waiting = ["stdrl_lib.book.kit.in_page", *map(checks_module, chapters)]
    while waiting:
        if (path := source_file(waiting.pop())) and path.name != "__init__.py":
            found[path.relative_to(ROOT).as_posix()] = source = path.read_bytes()
            imports = [x for x in ast.parse(source).body if isinstance(x, ast.ImportFrom)]
            waiting += imported_names("\n".join(map(ast.unparse, imports)).encode())
    return found


def _download_numpy(folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--no-deps", "--only-binary=:all:", *WHEEL_FOR, NUMPY], cwd=folder):
        raise BuildError(f"pip could not fetch {NUMPY} for the browser")
    return next(folder.iterdir())


def _numpy() -> dict[str, bytes]:
    with ZipFile(vendor.fetched(f"{NUMPY}.whl", _download_numpy)) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist() if "/tests/" not in name}


def _zipped(files: dict[str, bytes]) -> bytes:
    """A zip with no dates and no compression, which the whole archive gets."""
    with ZipFile(buffer := io.BytesIO(), "w") as packed:
        for name, content in sorted(files.items()):
            packed.writestr(ZipInfo(name), content)
    return buffer.getvalue()


def _archive(files: dict[str, bytes]) -> bytes:
    """A line of JSON with each file's size, and then the files, all gzipped."""
    sizes = json.dumps({name: len(content) for name, content in files.items()})
    return gzip.compress(b"".join([f"{sizes}\n".encode(), *files.values()]), 6, mtime=0)


def _write_licences(folder: Path, numpy: dict[str, bytes]) -> None:
    (folder / "LICENSE-pyodide.txt").write_text(notices.of_pyodide(PYODIDE), encoding="utf-8")
    own = [text for name, text in sorted(numpy.items()) if ".dist-info/licenses/" in name]
    (folder / "LICENSE-numpy.txt").write_bytes(b"\n\n".join(own))


def add(chapters: list[Chapter], assets: Path) -> str:
    """Put Python and the editor among the site's assets.

    Returns the HTML that lets a page use them, with `{root}` for the way to the site's root.
    """
    numpy = _numpy()
    files = vendor.files_of(PYODIDE, PYODIDE_FILES)
    archive = _archive(files | {"packages.zip": _zipped(numpy | library(chapters))})
    worker = (ROOT / "ci/book/in_page/worker.js").read_text(encoding="utf-8")
    starts = range(0, len(archive), PIECE)
    pieces = [worker, *(base64.b64encode(archive[i : i + PIECE]).decode() for i in starts)]
    # Its digest is in each name, so that a browser never joins pieces from two builds.
    stem = hashlib.sha256(archive + worker.encode()).hexdigest()[:12]
    (assets / "python").mkdir()
    for number, piece in enumerate(pieces):
        write_payload(assets / "python" / f"{stem}-{number}.js", piece)
    _write_licences(assets / "vendor", numpy)
    editor.copy_to(assets / "vendor")
    about = f'data-stem="{stem}" data-megabytes="{len(starts)}"'
    return (
        f'\n<script defer src="{{root}}_static/python.js" {about}></script>\n'
        '<script defer src="{root}_static/exercises.js"></script>\n'
    )
