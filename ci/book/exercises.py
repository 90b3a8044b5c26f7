"""A chapter's exercises, each of which is written once and appears in the page and two notebooks.

An exercise is a cell tagged `stub`, whose last line calls its check. The next code cell is the
book's answer. A cell tagged `given` before the stub names the results that the exercise needs, and
readers get their values in its place, so an answer is the same however small their own runs are.
"""

import ast
import pprint
from dataclasses import dataclass
from html import escape
from typing import Any

from ci.book.chapter import Chapter, is_stub

NUMPY = "import numpy as np"  # every answer may rely on it
SPOIL = """
def spoiled(x):
    if callable(x):
        return lambda *given: spoiled(x(*given))
    return [spoiled(part) for part in x] if isinstance(x, list | tuple) else 3 * x + 1
"""


def is_given(cell: Any) -> bool:
    return "given" in cell.metadata.get("tags", [])


def assigned(code: str) -> list[str]:
    """The names that some code defines at its top level."""
    names = []
    for statement in ast.parse(code).body:
        if isinstance(statement, ast.FunctionDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign):
            names += [x.id for x in ast.walk(statement.targets[0]) if isinstance(x, ast.Name)]
    return names


def fields_of(given: str) -> dict[str, str]:
    """For each name that a `given` cell defines, the field that holds its value."""
    return {name: f"{name}!r" for name in assigned(given)}


def written_out(given: str, values: dict[str, str]) -> str:
    """A `given` cell with literals in place of its code, from the values of the lesson's fields."""
    lines = []
    for name, field in fields_of(given).items():
        literal = ast.literal_eval(values[field])
        text = pprint.pformat(literal, indent=4, width=77, compact=True, sort_dicts=False)
        if "\n" in text:  # then each bracket gets a line of its own
            text = f"{text[0]}\n {text[1:-1]}\n{text[-1]}"
        lines.append(f"{name} = {text}")
    return "\n".join(lines)


@dataclass(frozen=True)
class Exercise:
    """The parts of one exercise, as code."""

    given: str
    stub: str  # without its call of the check
    ending: str  # that call, with the line breaks before it
    answer: str
    in_page: bool  # or else it needs the compiled library, and so a notebook

    @property
    def call(self) -> str:
        return self.ending.strip()

    @property
    def spoiling(self) -> str:
        """Code that turns a right answer into a wrong one, when it is run after it."""
        first = ast.parse(self.call, mode="eval").body.args[0]  # type: ignore[attr-defined]
        names = [x.id for x in ast.walk(first) if isinstance(x, ast.Name)]
        return SPOIL + "".join(f"{name} = spoiled({name})\n" for name in names)

    @property
    def name(self) -> str:
        """That of its check. A reader's answer is kept under it."""
        return self.call.removeprefix("check.").partition("(")[0]


def exercises_of(cells: list[Any]) -> list[tuple[Exercise, Any, Any]]:
    """Each exercise among some cells, with the cells of its stub and of its answer."""
    code, found = [cell for cell in cells if cell.cell_type == "code"], []
    for before, cell, answer in zip(code, code[1:], code[2:], strict=False):
        if is_stub(cell):
            stub = cell.source.rpartition("\n")[0].rstrip()
            exercise = Exercise(
                given=before.source if is_given(before) else "",
                stub=stub,
                ending=cell.source.removeprefix(stub),
                answer=answer.source,
                in_page="notebook" not in cell.metadata.tags,
            )
            found.append((exercise, cell, answer))
    return found


def checks_module(chapter: Chapter) -> str:
    return f"stdrl_lib.book.{chapter.name.replace('-', '_')}.checks"


def preamble(checks: str) -> str:
    """The code that runs before every answer, given the name of the module that has its check."""
    return f"{NUMPY}\nimport {checks} as check"


def _text(code: str) -> str:
    """Code as HTML on one line, since Markdown would end the HTML at an empty one."""
    return escape(code).replace("\n", "&#10;")


def as_html(exercise: Exercise, chapter: Chapter) -> str:
    """The exercise for print and for readers without scripts. `exercises.js` adds the editor."""
    stub = f'<pre class="stub">{_text(exercise.stub)}</pre>'
    notebook = f"{chapter.to_root}notebooks/{chapter.name}-student.ipynb"
    if not exercise.in_page:
        link = f'<a href="{notebook}" download>the student’s notebook</a>'
        note = f'<p class="on-screen">This one runs the compiled library, so it needs {link}.</p>'
        return f'<div class="exercise in-notebook">{stub}{note}</div>'
    given = ""
    if exercise.given:
        listing = f'<pre tabindex="0">{_text(exercise.given)}</pre>'
        given = f'<details class="given on-screen"><summary>The data</summary>{listing}</details>'
    data = {
        "name": exercise.name,
        "ending": exercise.ending,
        "preamble": preamble(checks_module(chapter)),
        "notebook": notebook,
    }
    attributes = " ".join(f'data-{key}="{_text(value)}"' for key, value in data.items())
    return f'<div class="exercise in-page" {attributes}>{given}{stub}</div>'
