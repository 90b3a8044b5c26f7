"""Where cached work lives, and which version of the code it belongs to."""

import ast
import hashlib
import os
from functools import cache
from pathlib import Path

import numba
import numpy as np
import platformdirs
import scipy

_ROOT = Path(__file__).parents[2]
_AT_IMPORT = {path: path.read_bytes() for path in Path(__file__).parents[1].rglob("*.py")}


def cache_folder() -> Path:
    """`STDRL_CACHE` if it is set, or else the user's cache folder."""
    return Path(os.environ.get("STDRL_CACHE") or platformdirs.user_cache_dir("stdrl")).expanduser()


@cache
def _imported_names(source: bytes) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [name for name in names if name.startswith("stdrl_lib.")]


def fingerprint(module: str) -> str:
    """A digest of a module, all that it imports from the library, and the numerical packages.

    Each file counts both as it is and as it was at import. A process that outlives an edit thus
    cannot file the old code's results under the new code's digest.
    """
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = _ROOT.joinpath(*name.split(".")).with_suffix(".py")
        if name not in sources and path.is_file():
            source = path.read_bytes()
            sources[name] = source + _AT_IMPORT.get(path, b"")
            waiting += _imported_names(source)
    versions = np.__version__, numba.__version__, scipy.__version__
    return hashlib.sha256(repr((sorted(sources.items()), versions)).encode()).hexdigest()[:20]
