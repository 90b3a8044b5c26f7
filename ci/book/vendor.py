"""Fetch the third-party scripts that let the site work with no outside request."""

import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from fnmatch import fnmatch
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from ci.book.chapter import BUILD, BuildError

FETCHED = BUILD / "fetched"
PACKAGES = {
    "requirejs@2.3.8": ["require.js"],
    "@jupyter-widgets/html-manager@1.0.15": [
        "dist/embed-amd.js",
        "dist/*.woff2",
        "dist/embed.js.LICENSE.txt",
    ],
    "mathjax@3.2.2": ["es5/tex-svg-full.js", "LICENSE"],
}


def npm(*arguments: str, folder: str | Path) -> None:
    if not (program := shutil.which("npm")):
        raise BuildError("npm is not on PATH; it is needed to fetch the site's scripts")
    command = [program, "--loglevel=error", *arguments]
    if subprocess.call(command, cwd=folder, stdout=subprocess.DEVNULL):
        raise BuildError(f"npm {' '.join(arguments)} failed")


def fetched(name: str, make: Callable[[Path], Path]) -> Path:
    """A file that is kept between builds. `make` puts it in an empty folder, and says where."""
    if not (target := FETCHED / name).exists():
        FETCHED.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FETCHED) as folder:
            make(Path(folder)).replace(target)
    return target


def files_of(package: str, patterns: list[str]) -> dict[str, bytes]:
    """Some files of an npm package, by their bare names."""

    def pack(folder: Path) -> Path:
        npm("pack", package, folder=folder)
        return next(folder.iterdir())

    found = {}
    with tarfile.open(fetched(f"{package.replace('/', '-')}.tgz", pack)) as archive:
        for member in archive:
            wanted = any(fnmatch(member.name, f"package/{pattern}") for pattern in patterns)
            if wanted and (content := archive.extractfile(member)):
                found[Path(member.name).name] = content.read()
    return found


def copy_to(folder: Path) -> None:
    """Put the scripts, their fonts and their licences in `folder`."""
    folder.mkdir(parents=True)
    for package, patterns in PACKAGES.items():
        for name, content in files_of(package, patterns).items():
            licence = f"LICENSE-{package.split('/')[-1]}.txt"
            (folder / (licence if "LICENSE" in name else name)).write_bytes(content)
    (folder / "anywidget.js").write_bytes(
        (files("anywidget") / "nbextension/index.js").read_bytes()
    )
    # embed-amd.js is a part of ipywidgets, and npm has only the notices of what it bundles.
    for project in "anywidget", "ipywidgets":
        [licence_file] = [x for x in metadata.files(project) or [] if x.name == "LICENSE"]
        (folder / f"LICENSE-{project}.txt").write_bytes(licence_file.read_binary())
