"""One row of the claims table."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from stdrl_lib.book.kit.evidence import Evidence
from stdrl_lib.experiments.stats import Estimate

DIGITS = 6  # the significant digits that are published, in claims.json and in the figures' data
KUBOTA, POSTER, OURS = "Kubota", "Bekolay & Eliasmith", "this book"
VERDICTS = {
    "reproduced": "A paper's statement holds, in the paper's own form of the model.",
    "reproduced with changes": "It holds only after a departure from the paper, which its card "
    "names.",
    "not reproduced": "It clearly fails, in at least one of the cases that it covers.",
    "held": "A hypothesis of our own passed its test.",
    "held with changes": "It passed only after a departure from a paper or from our plan, which "
    "its card names.",
    "did not hold": "It clearly failed, in at least one of the cases that it covers.",
    "inconclusive": "An interval neither supports the statement nor rules it out.",
}


def _published(x: float) -> float | None:
    """A count stays whole, and an end that is missing becomes None."""
    if not math.isfinite(x):
        return None
    return x if isinstance(x, int) else float(f"{x:.{DIGITS}g}")


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A statement, and how it fared.

    `holds` has the evidence for each thing that the statement needs, such as a gain at each ρ. The
    statement is only as strong as the weakest of them, whoever made it. So one clear failure
    refutes it, and one open question leaves it inconclusive.
    """

    id: str
    source: str
    statement: str
    criterion: str
    estimate: Estimate
    unit: str  # what the estimate measures; that of a ratio names its denominator
    finding: str  # one plain sentence, with the numbers of whatever failed
    holds: Sequence[Evidence]
    change: str = ""  # how we departed from a paper or from our own plan, if we did

    def __post_init__(self) -> None:
        if not all(isinstance(case, Evidence) for case in self.holds):
            raise TypeError("a claim needs Evidence, which tells a failure from an open question")

    @property
    def verdict(self) -> str:
        """One of VERDICTS."""
        weakest = min(self.holds, default=Evidence.AGAINST)
        passed, failed = "reproduced", "not reproduced"
        if self.source == OURS:  # the same rule, in words that suit a hypothesis
            passed, failed = "held", "did not hold"
        if weakest is Evidence.FOR:
            return f"{passed} with changes" if self.change else passed
        return failed if weakest is Evidence.AGAINST else "inconclusive"

    def row(self) -> dict[str, Any]:
        """The claim as it stands in `claims.json`, less the build's scale and commit."""
        value, low, high = map(_published, vars(self.estimate).values())
        texts = "id", "source", "statement", "criterion", "unit", "finding", "change", "verdict"
        return {key: getattr(self, key) for key in texts} | {
            "estimate": value,
            "interval": [low, high],
        }


def least(estimates: dict[Any, Estimate]) -> Any:
    """The key of the smallest estimate."""
    return min(estimates, key=lambda key: estimates[key].value)


def most(estimates: dict[Any, Estimate]) -> Any:
    """The key of the largest estimate."""
    return max(estimates, key=lambda key: estimates[key].value)


def listed(parts: Any) -> str:
    """Some things as they are listed in a sentence."""
    *others, last = [str(part) for part in parts] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def count(cases: Iterable[Evidence]) -> int:
    """How many of some cases clearly hold."""
    return sum(map(bool, cases))
