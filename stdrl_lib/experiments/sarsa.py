"""What tuning a Sarsa learner needs, whether it plays the pendulum, a replay or a user's task."""

from typing import Any, ClassVar

import numpy as np

from stdrl_lib.experiments.search.objective import Objective
from stdrl_lib.experiments.search.ranges import Range
from stdrl_lib.td.settings import COUNTS, Learning

Window = tuple[int, int]  # the first and the last trial that count, from 1
TUNABLE = "alpha", "lam", "rho", "mu", "n0", "power"  # the parameters that are tuned by default
OF_A_COUNT = {"n0", "power"}  # those of them that only a count of visits has


def unused_by(learner: Learning) -> set[str]:
    """The parameters that have no effect under a learner's rule, such as ρ under a count."""
    if learner.rule in COUNTS:
        return {"rho", "mu"} if learner.rule == "count" else {"rho"}
    depresses = not learner.is_constant and learner.rule != "bound"
    return OF_A_COUNT if depresses else OF_A_COUNT | {"rho", "mu"}


class SarsaObjective(Objective):
    """The part of an objective that depends on the learner alone, and not on its task."""

    # What matters about λ and ρ is how far they are below 1, so their origins are near 1. An origin
    # lies just beyond the end of its range, or else the logarithm could never reach that end.
    RANGES: ClassVar = {
        "alpha": Range(0.005, 5.0, origin=0.0),
        "lam": Range(0.0, 1.0, origin=1.02),
        "rho": Range(0.0, 1.0, origin=1.0003),
        "mu": Range(0.0, 1.0, origin=-2e-6),
        "n0": Range(0.1, 1e5, origin=0.0),
        "power": Range(0.0, 4.0, origin=-0.3),
        "recovery": Range(0.0, 1.0, origin=-2e-6),
        "gamma": Range(0.0, 1.0, origin=1.003),
        "epsilon": Range(0.0, 1.0, origin=-0.01),
    }

    def usually_tuned(self, setting: Learning) -> list[str]:
        return [name for name in TUNABLE if name not in self.unused(setting)]

    def unused(self, setting: Learning) -> set[str]:
        return unused_by(setting)

    def diverged(self, result: Any) -> int:
        return int(np.sum(result.diverged))
