"""One row of the claims table."""

from dataclasses import dataclass
from typing import Any, Literal

from stdrl_lib.experiments.stats import Estimate

Source = Literal["Kubota", "Bekolay & Eliasmith", "this book"]
Verdict = Literal["reproduced", "partly", "not reproduced"]


@dataclass(frozen=True)
class Claim:
    """A statement, and how it fared. The criterion says what the estimate measures."""

    id: str
    source: Source
    statement: str
    criterion: str
    estimate: Estimate
    verdict: Verdict

    def row(self) -> dict[str, Any]:
        """The claim as it stands in `claims.json`, less the build's scale and commit."""
        estimate = self.estimate
        return vars(self) | {"estimate": estimate.value, "interval": [estimate.low, estimate.high]}


def verdict(*parts: object) -> Verdict:
    """`reproduced` if every part of a criterion holds, and `partly` if only some do."""
    return "reproduced" if all(parts) else "partly" if any(parts) else "not reproduced"
