"""Fetch the third-party scripts that let the site work with no outside request."""

import shutil
import subprocess
import tarfile
import tempfile
from fnmatch import fnmatch
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from ci.book.chapter import BUILD, BuildError

PACKAGES = {
    "requirejs@2.3.8": ["require.js"],
    "@jupyter-widgets/html-manager@1.0.15": [
        "dist/embed-amd.js",
        "dist/*.woff2",
        "dist/embed.js.LICENSE.txt",
    ],
    "mathjax@3.2.2": ["es5/tex-svg-full.js", "LICENSE"],
}


def _fetch(package: str) -> Path:
    archive = BUILD / "npm" / f"{package.replace('/', '-')}.tgz"
    if not archive.exists():
        if not (npm := shutil.which("npm")):
            raise BuildError("npm is not on PATH; it is needed to fetch MathJax and the widgets")
        archive.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
            command = [npm, "pack", "--loglevel=error", package]
            if subprocess.call(command, cwd=folder, stdout=subprocess.DEVNULL):
                raise BuildError(f"npm could not fetch {package}")
            next(Path(folder).iterdir()).replace(archive)
    return archive


def copy_to(folder: Path) -> None:
    """Put the scripts, their fonts and their licences in `folder`."""
    folder.mkdir(parents=True)
    for package, patterns in PACKAGES.items():
        with tarfile.open(_fetch(package)) as archive:
            for member in archive:
                wanted = any(fnmatch(member.name, f"package/{pattern}") for pattern in patterns)
                if wanted and (content := archive.extractfile(member)):
                    licence = f"LICENSE-{package.split('/')[-1]}.txt"
                    name = Path(member.name).name
                    name = licence if "LICENSE" in name else name
                    (folder / name).write_bytes(content.read())
    (folder / "anywidget.js").write_bytes(
        (files("anywidget") / "nbextension/index.js").read_bytes()
    )
    # embed-amd.js is a part of ipywidgets, and npm has only the notices of what it bundles.
    for project in "anywidget", "ipywidgets":
        [licence_file] = [x for x in metadata.files(project) or [] if x.name == "LICENSE"]
        (folder / f"LICENSE-{project}.txt").write_bytes(licence_file.read_binary())
