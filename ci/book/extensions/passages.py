"""A Sphinx extension that lists every passage of the book, with an anchor, for `search.js`."""

import json
import re
import unicodedata
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

HEADINGS = "h1", "h2", "h3", "dt"
BLOCKS = ", ".join([*HEADINGS, "p", "li", "tr"])
STRESSED = ":is(em, strong):not(.field-list *)"  # the reference sets every type in italics
UNLISTED = "script, summary, .tag_still, .toctree-wrapper, .downloads, .headerlink"
PAGES: dict[str, dict[str, Any]] = {}


def _symbol(command: re.Match[str]) -> str:
    """A TeX command as its Greek letter, or else as nothing."""
    with suppress(KeyError):
        name = command[1].removeprefix("var").replace("ambda", "amda")  # as Unicode spells it
        return unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")
    return ""


def _readable(block: Any) -> str:
    """A block's text, with its formulas as near to plain text as is easy."""
    copy = deepcopy(block)
    for part in copy.select(UNLISTED):
        part.decompose()
    for formula in copy.select(".math"):
        formula.string = re.sub(r"\\\W|[{}]", "", re.sub(r"\\([a-zA-Z]+)", _symbol, formula.text))
    for cell in copy.select("td, th"):
        cell.append(" ")
    return " ".join(copy.text.split())


def _list_page(app: Any, page: str, _: Any, context: dict[str, Any], doctree: Any) -> None:
    if doctree is None:
        return
    body, passages = BeautifulSoup(context["body"], "html.parser"), []
    inner = {id(x) for x in body.select(f":is(li, tr, dt, {UNLISTED}) :is({BLOCKS})")}
    for number, block in enumerate(body.select(BLOCKS)):
        if id(block) not in inner and (text := _readable(block)):
            block["id"] = block.get("id") or f"passage-{number}"
            is_heading = block.name in HEADINGS
            terms = block.select(".sig-name") or ([block] if is_heading else block.select(STRESSED))
            passages.append([block["id"], text, " ".join(map(_readable, terms))])
    context["body"] = str(body)
    if passages:
        PAGES[page] = {"page": f"{page}.html", "title": passages[0][1], "passages": passages}


def _write(app: Any, _: Any) -> None:
    pages = json.dumps(list(PAGES.values()), ensure_ascii=False)
    (Path(app.outdir) / "passages.js").write_text(f"const PAGES = {pages};", encoding="utf-8")


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", _list_page, priority=800)  # after the others have changed it
    app.connect("build-finished", _write)
    return {"parallel_read_safe": True, "parallel_write_safe": False}
