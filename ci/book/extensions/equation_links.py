"""A Sphinx extension that makes each “Eq. N” a link to Kubota's equation of that number.

It works on a page's finished HTML, so it reaches captions, docstrings and computed tables too.
"""

import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

TAG = re.compile(r"\\tag\{(\d+)\}")
MENTION = re.compile(r"Eqs?\.\s\d+(?:(?:,\s|,?\sand\s|\sto\s)\d\b(?![.,]\d))*")
NO_LINKS = ["a", "pre", "code", "script", "h1", "h2", "h3"]


@cache
def _homes(source: Path) -> dict[str, str]:
    """The page on which each equation stands."""
    return {
        number: path.relative_to(source).with_suffix("").as_posix()
        for path in source.glob("chapters/**/*.ipynb")
        for number in TAG.findall(path.read_text(encoding="utf-8"))
    }


def _link_page(app: Any, page: str, _: Any, context: dict[str, Any], doctree: Any) -> None:
    if doctree is None or not re.search(r"Eqs?\.|\\tag", context["body"]):
        return
    homes, body = _homes(Path(app.srcdir)), BeautifulSoup(context["body"], "html.parser")

    def link(part: re.Match[str]) -> str:
        if part[1] not in homes:  # as in a draft of one page
            return part[0]
        address = app.builder.get_relative_uri(page, homes[part[1]])
        return f'<a class="equation" href="{address}#eq-{part[1]}">{part[0]}</a>'

    def link_all(mention: re.Match[str]) -> str:
        return re.sub(r"(?:Eqs?\.\s)?(\d+)", link, mention[0])

    for formula in body.select("div.math"):
        if tag := TAG.search(formula.text):
            formula["id"] = f"eq-{tag[1]}"
    for text in body.find_all(string=MENTION):
        if not text.find_parent(NO_LINKS):
            text.replace_with(BeautifulSoup(MENTION.sub(link_all, escape(text)), "html.parser"))
    context["body"] = str(body)


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", _link_page)
    return {"parallel_read_safe": True}
