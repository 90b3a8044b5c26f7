"""A Sphinx extension that stops a bare `jupyter-book build .`, whose pages would be empty."""

from pathlib import Path
from typing import Any


def setup(app: Any) -> dict[str, bool]:
    if not (Path(app.srcdir) / "_assets").is_dir():
        raise SystemExit("The chapters must be run first. Build the book with: python ci/build.py")
    return {"parallel_read_safe": True}
