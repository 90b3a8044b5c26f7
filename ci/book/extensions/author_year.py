"""A Sphinx extension with a style of bibliography that labels each work as the text cites it."""

from typing import Any

from pybtex.plugin import register_plugin
from pybtex.style.formatting.plain import Style
from pybtex.style.labels import BaseLabelStyle


def short_name(entry: Any) -> str:
    """A work as “Singh and Sutton 1996”."""
    people = entry.persons["author"]
    names = [" ".join(x.prelast_names + x.last_names).strip("{}") for x in people]
    authors = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
    return f"{authors} {entry.fields['year']}"


class Labels(BaseLabelStyle):
    def format_labels(self, entries: Any) -> list[str]:
        return [short_name(entry) for entry in entries]


class AuthorYear(Style):
    default_label_style = Labels


def setup(app: Any) -> dict[str, bool]:
    register_plugin("pybtex.style.formatting", "author_year", AuthorYear)
    return {"parallel_read_safe": True}
