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
    "partly": "It holds over part of its own scope, such as some values of ρ or some of the tasks.",
    "not reproduced": "It fails, or something that it takes for granted does.",
    "held": "A hypothesis of our own passed its test.",
    "did not hold": "It failed, in whole or in part.",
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

    `holds` has the evidence for each case in the statement's own scope, such as each ρ. Conditions
    that must all be met make one case. No case fares better than the `precondition`, but one that
    is met earns nothing.
    """

    id: str
    source: str
    statement: str
    criterion: str
    estimate: Estimate
    unit: str  # what the estimate measures
    finding: str  # one plain sentence, with the numbers of whatever failed
    holds: Sequence[Evidence]
    precondition: Evidence = Evidence.FOR
    change: str = ""  # how we departed from the paper, if we did

    def __post_init__(self) -> None:
        if not all(isinstance(case, Evidence) for case in [*self.holds, self.precondition]):
            raise TypeError("a claim needs Evidence, which tells a failure from an open question")

    @property
    def verdict(self) -> str:
        """One of VERDICTS."""
        cases = [min(case, self.precondition) for case in self.holds] or [Evidence.AGAINST]
        if min(cases) is Evidence.OPEN:
            return "inconclusive"
        if self.source == OURS:
            return "held" if all(cases) else "did not hold"
        if all(cases):
            return "reproduced with changes" if self.change else "reproduced"
        return "partly" if any(cases) else "not reproduced"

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
