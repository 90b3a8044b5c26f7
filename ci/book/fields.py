"""Fields such as `{{ best.mean():.0f }}`, by which a chapter's results enter its prose.

A field in a solution is evaluated at the end of that solution. Any other is evaluated before the
first solution, so that solutions may reuse names.
"""

import re
from collections.abc import Callable
from typing import Any

from ci.book.chapter import SOLUTION

FIELD = re.compile(r"\{\{ (.+?) \}\}")
BORDER = re.compile(f"({SOLUTION}|</details>)")
LESSON = 0  # the section outside all solutions; they are numbered from 1


def fill(notebook: Any, value: Callable[[int, str], str]) -> list[tuple[int, Any]]:
    """Replace each field by `value(section, field)`. Returns the code cells with their sections."""
    section, solutions, code = LESSON, 0, []

    def filled(text: str) -> str:
        return FIELD.sub(lambda match: value(section, match[1]), text)

    for cell in notebook.cells:
        if cell.cell_type == "code":
            code.append((section, cell))
            cell.metadata.update(
                {k: filled(x) for k, x in cell.metadata.items() if isinstance(x, str)}
            )
            continue
        pieces = []
        for piece in BORDER.split(cell.source):
            if piece == SOLUTION:
                section = solutions = solutions + 1
            elif piece == "</details>":
                section = LESSON
            pieces.append(filled(piece))
        cell.source = "".join(pieces)
    return code
