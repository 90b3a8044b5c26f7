"""Print the built site as one PDF, with Chromium."""

import io
import posixpath
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright
from pypdf import PdfReader, PdfWriter

from ci.book.browser import find_chromium
from ci.book.chapter import Chapter

FOOTER = '<div style="font-size:8px;margin:auto"><span class="pageNumber"></span></div>'
LAB_NOTE = "<p><i>The online book has an interactive lab here.</i></p>"
PAPER: Any = {
    "format": "A4",
    "scale": 0.8,
    "margin": {"top": "18mm", "bottom": "18mm", "left": "22mm", "right": "22mm"},
    "print_background": True,
    "display_header_footer": True,
    "header_template": "<span></span>",
    "footer_template": FOOTER,
}
NUMBER_PAGES = """(pages) => document.querySelectorAll(".contents-entry").forEach((entry) => {
  entry.lastChild.textContent = pages[entry.firstChild.hash.slice(1)];
})"""


def _read(site: Path, chapter: Chapter) -> Any:
    return BeautifulSoup((site / f"{chapter.file}.html").read_bytes(), "html.parser")


def _article(site: Path, chapter: Chapter) -> Any:
    """A page's content, with its solutions open and its links pointing into the one document."""
    article, folder = _read(site, chapter).select_one("article"), posixpath.dirname(chapter.file)
    for lab in article.select(".cell:has(script)"):
        lab.replace_with(BeautifulSoup(LAB_NOTE, "html.parser"))
    for item in article.select("script, .downloads, .on-screen, .toctree-wrapper, .headerlink"):
        item.decompose()
    for folded in article.select("details.hide"):  # its code is left out, but not its results
        folded.replace_with(*folded.select(".cell_output"), "")
    for solution in article.select("details.solution"):
        solution["open"] = ""
    for item in article.select("[id]"):
        item["id"] = f"{chapter.name}-{item['id']}"
    article["id"] = f"{chapter.name}-"
    for image in article.select("img"):
        image["src"] = "../" + posixpath.normpath(f"{folder}/{image['src']}")
    for link in article.select("a[href]:not([href^=http])"):
        page, _, anchor = link["href"].partition("#")
        link["href"] = f"#{Path(page).stem or chapter.name}-{anchor}"
    return article


def _joined(site: Path, chapters: list[Chapter]) -> Any:
    """All the pages under the front page's head, with contents that have no page numbers yet."""
    book = _read(site, chapters[0])
    for script in book.select("script[src]"):
        script.decompose()
    # The front page has no formulas, so MathJax and its settings come from a page that has.
    scripts = _read(site, chapters[1]).select("head script")
    for script in (x for x in scripts if "MathJax" in x.text or "tex-svg" in x.get("src", "")):
        if script.get("src"):
            script["src"] = script["src"].removeprefix("../")
        book.head.append(script)
    book.body.clear()
    book.html["data-theme"], book.body["class"] = "light", "whole-book bd-content"
    book.body.extend([_article(site, chapter) for chapter in chapters])
    contents = '<h2 class="contents-title">Contents</h2>'
    for article in book.select("article")[1:]:
        link = f'<a href="#{article["id"]}">{escape(article.h1.text)}</a>'
        contents += f'<p class="contents-entry">{link}<span>0</span></p>'
    # Chromium records on which page an element falls only if something links to it.
    contents += "".join(f'<a href="#{place}"></a>' for _, _, place in _headings(book))
    book.article.append(BeautifulSoup(contents, "html.parser"))
    return book


def _headings(book: Any) -> list[tuple[bool, str, str]]:
    """Each chapter and section: whether it is a chapter, its title, and its id."""
    found = book.select("section > :is(h1, h2)")
    return [(x.name == "h1", x.text, x.parent["id"]) for x in found]


def _pages(pdf: bytes) -> dict[str, int]:
    """The page of each element that is linked to, counted from 1."""
    reader = PdfReader(io.BytesIO(pdf))
    numbers = {page.indirect_reference: n for n, page in enumerate(reader.pages, 1)}
    places: Any = reader.named_destinations.items()
    return {unquote(name.lstrip("/")): numbers[x.page.indirect_reference] for name, x in places}


def _with_bookmarks(pdf: bytes, headings: list[tuple[bool, str, str]]) -> PdfWriter:
    """Chromium's own bookmarks give a title twice if it begins a page, so we add ours."""
    writer, pages, chapter = PdfWriter(io.BytesIO(pdf), incremental=True), _pages(pdf), None
    for is_chapter, title, place in headings:
        parent = None if is_chapter else chapter
        where: Any = {"title": title, "page_number": pages[place] - 1, "parent": parent}
        bookmark = writer.add_outline_item(**where, is_open=False)
        chapter = bookmark if is_chapter else chapter
    return writer


def print_book(site: Path, chapters: list[Chapter], target: Path) -> None:
    """Print the book once to learn its page numbers, and again with those in its contents."""
    book, joined = _joined(site, chapters), site / "chapters" / "whole-book.html"
    joined.write_text(str(book), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.goto(joined.as_uri(), timeout=300_000)
        page.evaluate("MathJax.startup.promise")
        page.evaluate(NUMBER_PAGES, _pages(page.pdf(**PAPER)))
        _with_bookmarks(page.pdf(**PAPER, tagged=True), _headings(book)).write(target)
    joined.unlink()
