"""What chapters display besides figures: tables, source code and verdicts."""

import inspect
from html import escape
from textwrap import dedent
from typing import Any, TypeVar

import pandas as pd
from IPython.display import HTML, Markdown, display

from stdrl_lib._support import checks
from stdrl_lib.book.claim import Claim
from stdrl_lib.experiments.stats import Estimate

T = TypeVar("T")
CLAIMS_MIME = "application/vnd.stdrl.claims+json"


def size(scale: str, *, paper: T, smoke: T) -> T:
    """Pick an experiment's size: the published one, or a quick preview."""
    checks.one_of("scale", scale, ["paper", "smoke"])
    return paper if scale == "paper" else smoke


def source(*objects: Any) -> Markdown:
    """The library's own code for some functions or classes."""
    code = "\n\n".join(dedent(inspect.getsource(getattr(x, "py_func", x))) for x in objects)
    return Markdown(f"```python\n{code}```")


def table(rows: Any, digits: int = 3) -> HTML:
    """A DataFrame or a list of dicts, without an index. Floats keep `digits` significant digits."""
    html = pd.DataFrame(rows).to_html(
        index=False, border=0, na_rep="–", float_format=lambda x: f"{float(f'{x:.{digits}g}'):g}"
    )
    return HTML(f'<div class="book-table" tabindex="0">{html}</div>')


def badge(row: dict[str, Any]) -> str:
    """A row's verdict as HTML, flagged if the prose expects another."""
    html = f'<b class="verdict {row["verdict"].replace(" ", "-")}">{row["verdict"]}</b>'
    if row["verdict"] != row["written_for"]:
        html += f' <b class="claim-flag">Flag: the text was written for “{row["written_for"]}”</b>'
    return html


def card(row: dict[str, Any], footer: str = "") -> str:
    """A row of the claims table as HTML."""
    return (
        f'<div class="claim {row["verdict"].replace(" ", "-")}" id="{row["id"]}">'
        f"<p>{badge(row)} <code>{row['id']}</code></p>"
        f'<p class="statement">{escape(row["statement"])}</p>'
        f'<p class="detail"><b>Criterion.</b> {escape(row["criterion"])}</p>'
        f'<p class="detail"><b>Estimate.</b> {Estimate(row["estimate"], *row["interval"])}</p>'
        f"{footer}</div>"
    )


def claims(found: list[Claim], written_for: dict[str, str]) -> None:
    """Show computed verdicts. `written_for` maps each id to the verdict that the prose assumes."""
    if {claim.id for claim in found} != set(written_for):
        raise checks.InputError(f"written_for must name exactly {[claim.id for claim in found]}")
    rows = [claim.row() | {"written_for": written_for[claim.id]} for claim in found]
    display({"text/html": "".join(map(card, rows)), CLAIMS_MIME: {"rows": rows}}, raw=True)
