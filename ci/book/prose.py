"""Asserts that hold a chapter's sentences to its results.

A cell tagged `prose` has an assert for each count, order or direction that the text before it
states. Readers never see it. One that fails does not stop a build, but is flagged and fails the
tests, as an unexpected verdict does.
"""

import ast
from typing import Any


def is_check(cell: Any) -> bool:
    return "prose" in cell.metadata.get("tags", [])


def failures(source: str, names: dict[str, Any]) -> list[str]:
    """The asserts of a cell that fail. What the cell defines is gone afterwards."""
    scope, failed = dict(names), []
    for statement in ast.parse(source).body:
        try:
            exec(compile(ast.Module([statement], []), "<prose>", "exec"), scope)
        except AssertionError:
            failed.append(" ".join(ast.unparse(statement).split()))
    return failed
