"""Lay out executed chapters, downloads and assets as the source that Jupyter Book builds."""

import base64
import re
import shutil
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from ci.book import exercises, notebooks, page_python, results, vendor
from ci.book.chapter import ROOT, BuildError, Chapter, all_chapters, is_stub
from ci.book.in_kernel import FIGURE_MIME
from stdrl_lib.book.kit.display import CLAIMS_MIME

PREVIEW = """
:::{warning}
This is a preview at smoke scale. Its numbers come from very few runs: **not valid for verdicts**.
:::
"""
FOLDED_RESULTS = {"code_prompt_show": "Show the details", "code_prompt_hide": "Hide the details"}


def _figure_links(name: str, chapter: Chapter) -> str:
    return " ".join(
        f'<a href="{chapter.to_root}figures/{name}.{kind}" download>{kind.upper()}</a>'
        for kind in ("png", "pdf", "csv")
    )


def _show_links_of_stills(chapter: Chapter, notebook: Any) -> None:
    """A still is hidden on a screen, so its files get a line of their own there."""
    for still in [x for x in notebook.cells if "still" in x.metadata.get("tags", [])]:
        links = _figure_links(still.metadata.figure, chapter)
        line = f'<p class="downloads still-links">A still for print, and its data: {links}</p>'
        notebook.cells.insert(notebook.cells.index(still) + 1, nbformat.v4.new_markdown_cell(line))


def _figure(cell: Any, data: dict[str, Any], chapter: Chapter, folder: Path) -> None:
    """Save a figure's three files, and give it its caption and their links."""
    if not {"figure", "caption", "alt"} <= cell.metadata.keys():
        raise BuildError(f"{chapter.file}.md has a Plot without `figure`, `caption` and `alt`")
    name, extra = cell.metadata.figure, data.pop(FIGURE_MIME)
    if (folder / f"{name}.png").exists():
        raise BuildError(f"two figures are named {name}")
    (folder / f"{name}.png").write_bytes(base64.b64decode(data["image/png"]))
    (folder / f"{name}.pdf").write_bytes(base64.b64decode(extra["pdf"]))
    # Without the mark at its start, Excel would not read it as UTF-8.
    (folder / f"{name}.csv").write_bytes(extra["csv"].encode("utf-8-sig"))
    caption = _link_to_documents(cell.metadata.caption.strip())
    caption += f' <span class="downloads">{_figure_links(name, chapter)}</span>'
    cell.metadata["mystnb"] = {"image": {"alt": " ".join(cell.metadata.alt.split())}}
    if "still" in cell.metadata.tags:  # hidden on a screen, so it must not take a number
        cell.metadata.tags.append("remove-input")
        cell.outputs.append(nbformat.v4.new_output("display_data", {"text/markdown": caption}))
    else:
        cell.metadata.mystnb["figure"] = {"name": f"fig-{name}", "caption": caption}


def _under_title(text: str, addition: str) -> str:
    return re.sub(r"^# .*\n?", lambda title: f"{title[0]}\n{addition}\n", text, count=1, flags=re.M)


def _link_to_documents(text: str) -> str:
    """Staged chapters with code are notebooks, so links to their `.md` files must follow."""
    with_code = "|".join(chapter.name for chapter in all_chapters() if chapter.has_code)
    return re.sub(rf"(?<=[(/])({with_code})\.md(?=[)#])", r"\1.ipynb", text)


def _keep_tags(text: str) -> str:
    """Sphinx wraps any equation with a `\\\\` in `split`, which allows no `\\tag`."""
    return re.sub(
        r"\$\$.*?\$\$",
        lambda math: math[0].replace("\\\\", r"\cr ") if r"\tag" in math[0] else math[0],
        text,
        flags=re.S,
    )


def _downloads(chapter: Chapter, notebook: Any, stage: Path, site_url: str) -> str:
    """Write a lesson's two notebooks, and return their links."""
    links = []
    for suffix, label in ("", "Notebook"), ("-student", "Student’s notebook"):
        path = f"notebooks/{chapter.name}{suffix}.ipynb"
        copy = notebooks.for_download(notebook, student=bool(suffix), site_url=site_url)
        nbformat.write(copy, stage / "_extra" / path)
        links.append(f'<a href="{chapter.to_root}{path}" download>{label}</a>')
    # A page that is opened from the disk cannot fetch the student's copy, so it is a script too.
    page_python.write_payload((stage / "_extra" / path).with_suffix(".js"), copy)
    return f'\n<p class="downloads">{" ".join(links)}</p>\n'


def _show_exercises(chapter: Chapter, notebook: Any) -> None:
    """Put each exercise's HTML in the place of its stub, which also shows what it is given."""
    for exercise, stub, _ in exercises.exercises_of(notebook.cells):
        shown = nbformat.v4.new_markdown_cell(exercises.as_html(exercise, chapter))
        notebook.cells[notebook.cells.index(stub)] = shown
    notebook.cells = [cell for cell in notebook.cells if not exercises.is_given(cell)]


def _has_exercises(chapter: Chapter) -> bool:
    return chapter.is_lesson and any(map(is_stub, jupytext.reads(chapter.text, "md:myst").cells))


def _page(chapter: Chapter, edition: str, stage: Path, site_url: str, scripts: str) -> None:
    target, notice = stage / chapter.file, PREVIEW if edition == "smoke" else ""
    target.parent.mkdir(parents=True, exist_ok=True)
    if not chapter.has_code:
        text = _link_to_documents(_under_title(chapter.text, notice))
        target.with_suffix(".md").write_text(text, encoding="utf-8")
        return
    notebook = results.assemble(chapter, edition)
    if chapter.is_lesson:
        notice += _downloads(chapter, notebook, stage, site_url)
        notice += scripts.format(root=chapter.to_root)
        _show_exercises(chapter, notebook)
    notebook.cells[0].source = _under_title(notebook.cells[0].source, notice)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _keep_tags(_link_to_documents(cell.source))
        elif cell.source.startswith(("book.claims(", "book.source(")):  # the output says it all
            cell.metadata.tags = ["remove-input"]
        elif "hide-cell" in cell.metadata.tags and cell.outputs:
            cell.metadata["mystnb"] = FOLDED_RESULTS
        for data in [output.data for output in cell.get("outputs", []) if "data" in output]:
            data.pop(CLAIMS_MIME, None)
            if FIGURE_MIME in data:
                _figure(cell, data, chapter, stage / "_extra" / "figures")
    _show_links_of_stills(chapter, notebook)
    nbformat.write(notebook, target.with_suffix(".ipynb"))


def stage_book(chapters: list[Chapter], edition: str, stage: Path, site_url: str) -> None:
    """Fill `stage` afresh. What lands in its `_extra` is copied to the site's root."""
    shutil.rmtree(stage, ignore_errors=True)
    shutil.copytree(ROOT / "ci/book/assets", stage / "_assets")
    shutil.copytree(ROOT / "ci/book/extensions", stage / "ci/book/extensions")
    shutil.copytree(ROOT / "ci/book/templates", stage / "_templates")
    vendor.copy_to(stage / "_assets" / "vendor")
    for folder in "_extra/figures", "_extra/notebooks", "chapters/reference":
        (stage / folder).mkdir(parents=True)
    for file in "_config.yml", "_toc.yml":
        shutil.copy(ROOT / file, stage / file)
    shutil.copy(ROOT / "chapters/reference/references.bib", stage / "chapters/reference")
    with_exercises = [chapter for chapter in chapters if _has_exercises(chapter)]
    scripts = page_python.add(with_exercises, stage / "_assets") if with_exercises else ""
    for chapter in chapters:
        _page(chapter, edition, stage, site_url, scripts)
