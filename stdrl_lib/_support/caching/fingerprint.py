"""Which version of the code a cached result belongs to."""

import ast
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[3]
_AT_IMPORT = {path: path.read_bytes() for path in (ROOT / "stdrl_lib").rglob("*.py")}
_PACKAGES = [version(name) for name in ("numpy", "numba", "scipy", "pandas", "gymnasium")]


def is_ours(module: str | None) -> bool:
    """Whether a module is part of this library, so that edits to it can be seen."""
    return f"{module}.".startswith("stdrl_lib.")


@cache
def code_digest(source: bytes) -> str:
    """A digest of what some Python computes. Comments, docstrings and layout do not change it."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest()


@cache
def imported_names(source: bytes) -> list[str]:
    """Every dotted name of the library that some Python imports.

    `from a import b` gives both "a" and "a.b", since b may be a module or a name inside one.
    """
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    return list(filter(is_ours, names))


@cache
def source_file(module: str) -> Path | None:
    """The file of a module or of a package, if the name is one."""
    stem = ROOT.joinpath(*module.split("."))
    return next(
        filter(_AT_IMPORT.__contains__, [stem.with_suffix(".py"), stem / "__init__.py"]), None
    )


def fingerprint(*modules: str) -> str:
    """A digest of some modules, all that they import from the library, and the numerical packages.

    Each file counts twice: as it is now, and as it was when the library was imported. A notebook
    that stays open during an edit still runs the old code, and its results must not be stored as
    those of the new code.
    """
    digests: dict[str, tuple[str, str]] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in digests and (path := source_file(name)):
            source = path.read_bytes()
            now, at_import = (code_digest(x) for x in (source, _AT_IMPORT[path]))
            digests[name] = now, at_import
            waiting += imported_names(source)
    return hashlib.sha256(repr((sorted(digests.items()), _PACKAGES)).encode()).hexdigest()[:20]
