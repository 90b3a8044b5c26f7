"""The claims in brief, for the pages that sum the book up."""

import math
from html import escape
from typing import Any

from IPython.display import HTML

from stdrl_lib.book.kit.claim import VERDICTS

Row = dict[str, Any]
TITLES = {
    "kubota-same-mean-table1": "Table 1 gives Fig. 1",
    "kubota-same-mean-tuned": "the same mean as a tuned baseline",
    "kubota-more-spread-tuned": "more spread than a tuned baseline",
    "kubota-u-shape": "each ρ has a best α",
    "kubota-fewer-trials": "depression saves trials",
    "kubota-every-rho": "every ρ below 1 helps",
    "kubota-near-optimal": "ρ from 0.5 to 0.9 is near the best",
    "kubota-wider-range": "a wider range of α works",
    "kubota-exploration": "depression explores more",
    "kubota-coarse-or-slow": "a grid is either crude or slow",
    "be-printed-index": "the rule learns with its printed index",
    "be-linear": "the rule learns linear maps",
    "be-nonlinear": "the rule learns non-linear maps",
    "be-vector-error": "the error must be a vector",
    "be-weights-differ": "learned weights differ from the analytic ones",
    "be-as-good": "the rule is as good as least squares",
    "be-arbitrary": "the rule learns any function",
    "be-simulator-rule": "the authors’ code learns non-linear maps",
    "be-actor-critic": "one rule trains actor and critic",
    "be-basal-ganglia": "the basal ganglia need no constraints",
    "be-rat-behaviour": "the model chooses like a rat",
    "be-rat-neurons": "the model fires like a rat",
    "book-homeostasis": "homeostasis rescues the authors’ neurons",
    "book-any-reading": "the gain survives every reading",
    "book-beats-count": "depression beats a count on the pendulum",
    "book-only-traces": "cancelling traces explains the whole gain",
    "book-own-state": "each state needs its own d",
    "book-timing": "the timing of depression matters",
    "book-replacing-first": "replacing traces do as well on every task",
    "book-count-first": "a count does as well on every task",
    "book-prediction": "we can predict where depression helps",
    "book-recovery-goal": "recovery pays wherever the goal moves",
    "book-recovery-nowhere-else": "a count does as well elsewhere",
    "book-recovery-period": "the best recovery follows the period",
    "book-recovery-new-task": "our rule on recovery holds on a new task",
    "book-depression-relearning": "depression speeds the rat’s relearning",
    "book-network-best": "the network beats our small models of choice",
    "book-depression-adds": "depression adds to our best model of choices",
}


def overview(rows: list[Row]) -> HTML:
    """Each verdict that any claim got, with its meaning, and links to those claims."""
    html = ""
    for verdict, meaning in VERDICTS.items():
        own, kind = [row for row in rows if row["verdict"] == verdict], verdict.replace(" ", "-")
        if not own:
            continue
        html += f'<div class="{kind}"><p><b class="verdict">{verdict}</b> {meaning}</p>'
        for source in dict.fromkeys(row["source"] for row in own):
            ids = [row["id"] for row in own if row["source"] == source]
            links = " · ".join(f'<a href="#{x}">{TITLES.get(x, x)}</a>' for x in ids)
            html += f"<p><b>{escape(source[0].upper() + source[1:])}:</b> {links}</p>"
        html += "</div>"
    return HTML(f'<div class="overview">{html}</div>')


class Findings:
    """The numbers and verdicts of some claims, for prose. A draft of one page may lack some."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = {row["id"]: row for row in rows}

    def __getitem__(self, name: str) -> float:
        """A claim's estimate."""
        estimate = self.rows.get(name, {}).get("estimate")
        return math.nan if estimate is None else estimate

    def verdict(self, name: str) -> str:
        """A claim's verdict, as a link to its evidence from a page at the top of `chapters`."""
        if not (row := self.rows.get(name)):
            return ""
        address, kind = f"../{row['chapter']}.html#{name}", row["verdict"].replace(" ", "-")
        return f'<a class="verdict {kind}" href="{address}">{row["verdict"]}</a>'

    def count(self, source: str, *verdicts: str) -> int:
        """How many of a source's claims got one of these verdicts, or any if none is named."""
        own = [row["verdict"] for row in self.rows.values() if row["source"] == source]
        return sum(verdict in (verdicts or VERDICTS) for verdict in own)
