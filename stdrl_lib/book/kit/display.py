"""What chapters display besides figures: tables, source code and verdicts."""

import inspect
import math
import re
from html import escape
from textwrap import dedent
from typing import Any, TypeVar

import pandas as pd
from IPython.display import HTML, display

from stdrl_lib._support import checks
from stdrl_lib.book.kit.claim import Claim
from stdrl_lib.experiments.stats import Estimate

T = TypeVar("T")
CLAIMS_MIME = "application/vnd.stdrl.claims+json"
SOURCE_MIME = "application/vnd.stdrl.source+json"


def size(scale: str, *, paper: T, smoke: T) -> T:
    """Pick an experiment's size: the published one, or a quick preview."""
    checks.one_of("scale", scale, ["paper", "smoke"])
    return paper if scale == "paper" else smoke


def typeset(text: str) -> str:
    """Give negative numbers a true minus sign."""
    return re.sub(r"(?<![\w-])-(?=\d)", "−", text)


def listing(*objects: Any) -> str:
    """The code of some functions or classes as Markdown, with each docstring cut to its summary."""
    code = "\n\n".join(dedent(inspect.getsource(x)) for x in objects)
    parts = code.split('"""')
    parts[1::2] = [docstring.split("\n\n")[0] for docstring in parts[1::2]]
    return "```python\n" + '"""'.join(parts) + "```"


def source(*objects: Any) -> None:
    """Show the library's own code. The names let the build bring the listing up to date."""
    names = [f"{x.__module__}:{x.__qualname__}" for x in objects]
    display({"text/markdown": listing(*objects), SOURCE_MIME: {"names": names}}, raw=True)


def table(rows: Any, digits: int = 3) -> HTML:
    """A DataFrame or a list of dicts, without an index. Floats keep `digits` significant digits."""
    html = pd.DataFrame(rows).to_html(
        index=False, border=0, na_rep="–", float_format=lambda x: f"{float(f'{x:.{digits}g}'):g}"
    )
    return HTML(f'<div class="book-table" tabindex="0">{typeset(html)}</div>')


def badge(row: dict[str, Any]) -> str:
    """A row's verdict as HTML, flagged if the prose expects another."""
    html = f'<b class="verdict {row["verdict"].replace(" ", "-")}">{row["verdict"]}</b>'
    if row["verdict"] != row["written_for"]:
        html += f' <b class="claim-flag">Flag: the text was written for “{row["written_for"]}”</b>'
    return html


def card(row: dict[str, Any], footer: str = "") -> str:
    """A row of the claims table as HTML."""
    numbers = [math.nan if x is None else x for x in (row["estimate"], *row["interval"])]
    is_count = isinstance(row["estimate"], int)
    estimate = row["estimate"] if is_count else Estimate(*numbers)
    details = {
        "Our change": row["change"],
        "Criterion": row["criterion"],
        "Estimate": "" if row["estimate"] is None else f"{estimate} {row['unit']}",
    }
    return (
        f'<div class="claim {row["verdict"].replace(" ", "-")}" id="{row["id"]}">'
        f"<p>{badge(row)} <code>{row['id']}</code></p>"
        f'<p class="statement">{escape(row["statement"])}</p>'
        f'<p class="finding"><b>We found:</b> {typeset(escape(row["finding"]))}</p>'
        + "".join(
            f'<p class="detail"><b>{label}.</b> {typeset(escape(text))}</p>'
            for label, text in details.items()
            if text
        )
        + f"{footer}</div>"
    )


def claims(found: list[Claim], written_for: dict[str, str]) -> None:
    """Show computed verdicts. `written_for` maps each id to the verdict that the prose assumes."""
    if {claim.id for claim in found} != set(written_for):
        raise checks.InputError(f"written_for must name exactly {[claim.id for claim in found]}")
    rows = [claim.row() | {"written_for": written_for[claim.id]} for claim in found]
    display({"text/html": "".join(map(card, rows)), CLAIMS_MIME: {"rows": rows}}, raw=True)
