"""The notebooks that readers download: the whole chapter, and a student's copy."""

import copy
import re
from functools import cache
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pybtex.database import parse_file

from ci.book.chapter import ROOT, SOLUTION, is_stub
from ci.book.exercises import NUMPY, exercises_of
from ci.book.extensions.author_year import short_name
from stdrl_lib import __version__
from stdrl_lib.book.kit.display import CLAIMS_MIME

WHEEL = f"stdrl-{__version__}-py3-none-any.whl"
INSTALL = """\
import importlib.metadata


def is_ready():
    found = {{x.name: x.version for x in importlib.metadata.distributions()}}
    return found.get("stdrl") == "{version}" and "sympy" in found


if not is_ready():
    # The book's front page links to this file. {hint}
    %pip install --quiet "{wheel}" sympy
    importlib.invalidate_caches()
assert is_ready(), "stdrl {version} could not be installed from {wheel}"

import stdrl_lib

assert stdrl_lib.__version__ == "{version}", "Another stdrl is loaded. Restart the kernel."

from stdrl_lib.book.kit.standalone import show_labs_as_html

show_labs_as_html()
{numpy}  # for the exercises"""
QUICK = (
    "> **This copy runs at quick sizes, which are too small to settle anything.** Its text, its "
    "verdicts and its captioned figures are the book's, from the full experiments. The figures and "
    "tables that its cells make are rough, and may differ from those by chance. Set "
    '`scale = "paper"` below to run the full experiments yourself.'
)
IN_WORDS = "**Your reasoning:** *double-click here to write it.*"


@cache
def _citations() -> dict[str, str]:
    entries = parse_file(ROOT / "chapters/reference/references.bib").entries
    return {key: short_name(entry) for key, entry in entries.items()}


def plain_markdown(text: str) -> str:
    """Rewrite the few MyST constructs that chapters use, so that Jupyter can show them."""

    def cite(match: re.Match[str]) -> str:
        works = "; ".join(_citations()[key.strip()] for key in match[2].split(","))
        return works if match[1] == ":t" else f"({works})"

    text = re.sub(r"\{cite(:\w+)?\}`([^`]+)`", cite, text)
    text = re.sub(r"\{numref\}`fig-([^`]+)`", r"Figure “\1”", text)
    text = re.sub(r"\[([^][]+)\]\((?!http)[^)\s]*\.md[^)]*\)", r"\1", text)
    text = text.replace(":::{div} on-screen", ":::")
    text = re.sub(r"^:::+\{[\w-]+\} *(.*)", lambda m: m[1] and f"**{m[1]}**\n", text, flags=re.M)
    return re.sub(r"^(:::+|:class: .*|\([\w-]+\)=)$", "", text, flags=re.M)


def _without_solutions(cells: list[Any]) -> list[Any]:
    kept, inside = [], False
    for cell in cells:
        if cell.cell_type == "markdown":
            text = SOLUTION * inside + cell.source
            text = re.sub(f"{SOLUTION}.*?</details>", "", text, flags=re.S)
            cell.source, opened, _ = text.partition(SOLUTION)
            inside = bool(opened)
            kept += [cell] if cell.source.strip() else []
        elif not inside:
            kept.append(cell)
    return kept


def _verdicts(rows: list[dict[str, Any]]) -> Any:
    """The book's own verdicts, as text. A quick run has too few runs to give any."""
    lines = [f"- **{x['verdict']}**: {x['statement']} *We found:* {x['finding']}" for x in rows]
    return new_markdown_cell("\n".join(["**Verdicts, from the book's full runs**\n", *lines]))


def _caption(cell: Any, quick: bool) -> Any:
    """A figure's caption. In a quick copy it stands under the book's figure, which it describes."""
    name, caption = cell.metadata.figure, plain_markdown(cell.metadata.caption)
    if not quick:
        return new_markdown_cell(f"**Figure “{name}”.** {caption}")
    [picture] = [x.data["image/png"] for x in cell.outputs if "image/png" in x.get("data", {})]
    alt = " ".join(cell.metadata.alt.split())
    text = f"Above is your own run. Here is the book’s.\n\n![{alt}](attachment:{name}.png)"
    return new_markdown_cell(
        f"{text}\n\n**Figure “{name}”, from the book.** {caption}",
        attachments={f"{name}.png": {"image/png": picture}},
    )


def _copies(cell: Any, student: bool, quick: bool) -> list[Any]:
    """The cells that stand for one of the chapter's."""
    if cell.cell_type == "markdown":
        text = cell.source.replace(f"{SOLUTION}<summary>Solution</summary>", "**Solution.**")
        text = plain_markdown(text.replace("</details>", ""))
        return [new_markdown_cell(text)] if text.strip() else []
    if is_stub(cell):
        stub = new_code_cell(cell.source, metadata={"exercise": cell.metadata.exercise})
        return [stub, new_markdown_cell(IN_WORDS)] if student else []
    claims = [x.data[CLAIMS_MIME] for x in cell.outputs if CLAIMS_MIME in x.get("data", {})]
    if claims and quick:
        return [_verdicts(claims[0]["rows"])]
    code, tags = cell.source, [tag for tag in cell.metadata.tags if tag == "parameters"]
    if tags and quick:
        code = code.replace('scale = "paper"', 'scale = "smoke"')
    captions = [_caption(cell, quick)] if "figure" in cell.metadata else []
    return [new_code_cell(code, metadata={"tags": tags}), *captions]


def for_download(executed: Any, *, student: bool, site_url: str = "") -> Any:
    """A notebook with no outputs that runs wherever the package can be installed.

    A student's copy has stubs in place of solutions. It runs at quick sizes if the chapter is
    `slow`.
    """
    source = copy.deepcopy(executed.cells)
    for exercise, stub, answer in exercises_of(source):
        stub.metadata["exercise"] = exercise.name  # by which the page fills in a reader's answer
        answer.source += exercise.ending
    quick = student and any("slow" in cell.metadata.get("tags", []) for cell in source)
    hint = "" if site_url else "Save it beside this notebook."
    wheel = f"{site_url.rstrip('/') or '.'}/{WHEEL}"
    cells = [
        new_code_cell(INSTALL.format(wheel=wheel, hint=hint, version=__version__, numpy=NUMPY))
    ]
    cells += [new_markdown_cell(QUICK)] if quick else []
    for cell in _without_solutions(source) if student else source:
        cells += _copies(cell, student, quick)
    return new_notebook(cells=cells, metadata={"kernelspec": executed.metadata.kernelspec})
