"""The editor in the page: CodeMirror, which comes as modules and is bundled into one script."""

import hashlib
import shutil
from pathlib import Path

from ci.book import vendor
from ci.book.chapter import ROOT

ENTRY = ROOT / "ci/book/in_page/editor.js"
BUNDLER = "esbuild@0.28.2"
PACKAGES = [  # with all that they depend on, so that every version is pinned
    "@codemirror/autocomplete@6.20.4",
    "@codemirror/commands@6.11.2",
    "@codemirror/lang-python@6.2.1",
    "@codemirror/language@6.13.1",
    "@codemirror/state@6.7.6",
    "@codemirror/streamparser@6.0.0",
    "@codemirror/view@6.44.5",
    "@lezer/common@1.5.7",
    "@lezer/highlight@1.2.5",
    "@lezer/lr@1.4.14",
    "@lezer/python@1.1.21",
    "@marijn/find-cluster-break@1.0.4",
    "crelt@1.0.7",
    "style-mod@4.1.5",
    "w3c-keyname@2.2.8",
]


def _bundle(folder: Path) -> Path:
    """Make a folder that holds the script and its licences."""
    (folder / "package.json").write_text("{}", encoding="utf-8")
    vendor.npm("install", "--ignore-scripts", "--no-audit", BUNDLER, *PACKAGES, folder=folder)
    shutil.copy(ENTRY, folder)
    options = "--bundle", "--minify", "--log-level=error", "--outdir=out"
    vendor.npm("exec", "--no", "--", "esbuild", ENTRY.name, *options, folder=folder)
    licences = [
        f"{package}\n\n".encode()
        + (folder / "node_modules" / package.rpartition("@")[0] / "LICENSE").read_bytes()
        for package in PACKAGES
    ]
    (folder / "out/LICENSE-codemirror.txt").write_bytes(b"\n\n".join(licences))
    return folder / "out"


def copy_to(folder: Path) -> None:
    digest = hashlib.sha256(ENTRY.read_bytes() + repr([BUNDLER, PACKAGES]).encode()).hexdigest()
    shutil.copytree(vendor.fetched(f"editor-{digest[:12]}", _bundle), folder, dirs_exist_ok=True)
