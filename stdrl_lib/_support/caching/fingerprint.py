"""Which version of the code a cached result belongs to."""

import ast
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[3]
_AT_IMPORT = {path: path.read_bytes() for path in (ROOT / "stdrl_lib").rglob("*.py")}
_PACKAGES = [version(name) for name in ("numpy", "numba", "scipy", "pandas", "gymnasium")]


def is_ours(module: str | None) -> bool:
    """Whether a module is part of this library, so that edits to it can be seen."""
    return f"{module}.".startswith("stdrl_lib.")


def _messages(tree: ast.AST) -> Iterator[ast.expr]:
    """The expressions that word errors.

    They are what is raised, what is passed to one of the `checks`, and the constants
    whose names begin with BAD_.
    """
    for node in ast.walk(tree):
        match node:
            case ast.Raise(exc=ast.Call(args=arguments)):
                yield from arguments
            case ast.Call(func=ast.Attribute(value=ast.Name(id="checks")), args=arguments):
                yield from (x for x in arguments if isinstance(x, ast.Constant | ast.JoinedStr))
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name.startswith("BAD_"):
                yield value


@cache
def code_digest(source: bytes, with_messages: bool = False) -> str:
    """A digest of what some Python computes. Comments, docstrings and layout do not change it.

    Nor does the wording of an error, unless that is asked for, as compiled code must.
    """
    tree = ast.parse(source)
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    if not with_messages:
        _Unworded(set(_messages(tree))).visit(tree)
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest()


@dataclass
class _Unworded(ast.NodeTransformer):
    """Puts an empty text in the place of each of some messages."""

    messages: set[ast.expr]

    def visit(self, node: ast.AST) -> ast.AST:
        is_number = isinstance(node, ast.Constant) and not isinstance(node.value, str)
        return ast.Constant("") if node in self.messages and not is_number else super().visit(node)


@cache
def imported_names(source: bytes) -> list[str]:
    """Every dotted name of the library that some Python imports. Not all of them are modules."""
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


def fingerprint(*modules: str, with_messages: bool = False) -> str:
    """A digest of some modules, all that they import from the library, and the numerical packages.

    Each file counts both as it is and as it was at import. A process that outlives an edit thus
    cannot file the old code's results under the new code's digest.
    """
    digests: dict[str, tuple[str, str]] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in digests and (path := source_file(name)):
            source = path.read_bytes()
            now, at_import = (code_digest(x, with_messages) for x in (source, _AT_IMPORT[path]))
            digests[name] = now, at_import
            waiting += imported_names(source)
    return hashlib.sha256(repr((sorted(digests.items()), _PACKAGES)).encode()).hexdigest()[:20]
