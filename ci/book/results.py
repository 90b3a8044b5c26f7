"""A chapter's code is run apart from its prose, and the two are joined when the site is made.

So a chapter runs again only if its code, its fields or the library code behind them changed.
"""

import ast
import hashlib
import json
import pkgutil
import sys
from collections import defaultdict
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from ci.book import exercises, fields, prose
from ci.book.chapter import ROOT, SOLUTION, BuildError, Chapter, edition_of, is_stub
from ci.book.in_kernel import REPORT_MIME
from stdrl_lib._support.caching.fingerprint import code_digest
from stdrl_lib._support.caching.machine import this_machine
from stdrl_lib.book.kit.display import CLAIMS_MIME, SOURCE_MIME, listing, typeset

WORDS_PER_MINUTE = 160
READING_TIME = "reading_time"  # the one field that the prose itself decides


@cache
def digests() -> dict[str, str]:
    """Every file that a chapter could depend on, as it was when this build began."""
    found = {}
    for folder in "stdrl_lib", "ci/book", "ci/benchmarks":
        for path in (ROOT / folder).rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                content = path.read_bytes()
                digest = (
                    code_digest(content)
                    if path.suffix == ".py"
                    else hashlib.sha256(content).hexdigest()
                )
                found[path.relative_to(ROOT).as_posix()] = digest
    return found


def behind(modules: list[str]) -> dict[str, str | None]:
    """The digests of some modules' files, and of the scripts and data that lie beside them."""
    folders = {Path(name).parent for name in modules}
    data = [x for x in digests() if Path(x).parent in folders and not x.endswith(".py")]
    return {name: digests().get(name) for name in [*modules, *data]}


def program(chapter: Chapter, parameters: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The notebook to run, and those of the parameters that it declares.

    It has the chapter's code cells, and after each section a cell that evaluates its fields. An
    exercise's stub is not run where it stands, but is checked against the solution that follows it.
    """
    source, asked = jupytext.reads(chapter.text, "md:myst"), defaultdict(set)

    def note(section: int, field: str) -> str:
        asked[section].add(field)
        return ""

    code = fields.fill(source, note)
    for given in (cell for _, cell in code if exercises.is_given(cell)):
        asked[fields.LESSON] |= set(exercises.fields_of(given.source).values())
    solved = {
        section: exercise
        for exercise, _, answer in exercises.exercises_of(source.cells)
        for section, cell in code
        if cell is answer
    }
    cells = [nbformat.v4.new_code_cell("from ci.book import in_kernel\nin_kernel.start()")]
    declared: set[str] = set()
    for section in sorted({fields.LESSON, *asked, *(section for section, _ in code)}):
        for number, (own, cell) in enumerate(code):
            if own != section or is_stub(cell):
                continue
            if prose.is_check(cell):
                cells.append(nbformat.v4.new_code_cell(f"in_kernel.check_prose({cell.source!r})"))
                continue
            tags = [tag for tag in cell.metadata.get("tags", []) if tag == "parameters"]
            cells.append(
                nbformat.v4.new_code_cell(cell.source, metadata={"tags": tags, "number": number})
            )
            if tags:
                declared |= {
                    x.id for x in ast.walk(ast.parse(cell.source)) if isinstance(x, ast.Name)
                }
        pairs = "".join(
            f"{x!r}: f'''{{{x}}}''',\n" for x in sorted(asked[section] - {READING_TIME})
        )
        if section in solved:
            cells.append(nbformat.v4.new_code_cell(f"in_kernel.mark(in_kernel.{solved[section]})"))
        cells.append(nbformat.v4.new_code_cell(f"in_kernel.report({section}, {{\n{pairs}}})"))
    if "scale" not in declared:
        raise BuildError(f"{chapter.file}.md needs a `parameters` cell that sets `scale`")
    notebook = nbformat.v4.new_notebook(
        cells=cells, metadata={"kernelspec": source.metadata.kernelspec}
    )
    return notebook, {name: value for name, value in parameters.items() if name in declared}


def key(notebook: Any, parameters: dict[str, Any]) -> str:
    """A digest of a program, its parameters, the installed packages and the platform."""
    pins = (ROOT / "ci/requirements.txt").read_text(encoding="utf-8")
    cells = [[cell.source, cell.metadata] for cell in notebook.cells]
    parts = cells, parameters, pins, sys.version, this_machine().platform
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def stored(chapter: Chapter, edition: str) -> Any:
    """The chapter's last run, or None if there is none that can be read."""
    try:
        return nbformat.from_dict(json.loads(chapter.executed(edition).read_bytes()))
    except (OSError, ValueError):
        return None


def is_current(chapter: Chapter, parameters: dict[str, Any]) -> bool:
    """Whether running the chapter again would give what its last run gave."""
    last = stored(chapter, edition_of(parameters))
    about = last.metadata.get("stdrl", {}) if last else {}
    return about.get("key") == key(*program(chapter, parameters)) and about["files"] == behind(
        about["modules"]
    )


def outputs(notebook: Any, mime: str) -> list[Any]:
    """Every output of one type, in order."""
    found = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    return [data[mime] for data in found if mime in data]


def claims(notebook: Any) -> list[dict[str, Any]]:
    """Every claim that a chapter's run graded."""
    return [row for output in outputs(notebook, CLAIMS_MIME) for row in output["rows"]]


def _minutes(cells: list[Any]) -> int:
    """How long a chapter takes to read, up to its first solution, with a minute for each figure."""
    lesson = list(takewhile(lambda cell: SOLUTION not in cell.source, cells))
    texts = [x.source + x.metadata.get("caption", "") for x in lesson if not prose.is_check(x)]
    figures = sum("figure" in cell.metadata for cell in lesson)
    return round(len(" ".join(texts).split()) / WORDS_PER_MINUTE + figures)


def assemble(chapter: Chapter, edition: str) -> Any:
    """The chapter as it is now written, with the outputs and the fields of its last run."""
    notebook, run = jupytext.reads(chapter.text, "md:myst"), stored(chapter, edition)
    values = {report["section"]: report["fields"] for report in outputs(run, REPORT_MIME)}
    values[fields.LESSON][READING_TIME] = f"{_minutes(notebook.cells)} minutes"
    code = fields.fill(notebook, lambda section, field: typeset(values[section][field]))
    for cell in (cell for cell in run.cells if "number" in cell.metadata):
        _, own = code[cell.metadata.number]
        own.outputs, own.execution_count = cell.outputs, cell.execution_count
        own.metadata.setdefault("tags", [])
        for data in (
            output.data for output in own.outputs if SOURCE_MIME in output.get("data", {})
        ):
            shown = map(pkgutil.resolve_name, data.pop(SOURCE_MIME)["names"])
            data["text/markdown"] = listing(*shown)  # a docstring may have changed since the run
    for given in filter(exercises.is_given, notebook.cells):
        given.source = exercises.written_out(given.source, values[fields.LESSON])
    notebook.cells = [cell for cell in notebook.cells if not prose.is_check(cell)]
    kept = ["kernelspec", "language_info"]
    if outputs(run, "application/vnd.jupyter.widget-view+json"):  # their scripts are large
        kept.append("widgets")
    notebook.metadata = {name: run.metadata[name] for name in kept if name in run.metadata}
    return notebook
