"""The job behind `pendulum` and `sweep`.

A cached result belongs to this module and to all that it imports, so it imports little.
"""

from typing import NamedTuple

import numpy as np

from stdrl_lib._support.seeds import generator
from stdrl_lib.td import fast
from stdrl_lib.td.settings import Settings


class PendulumRun(NamedTuple):
    """One run on the pendulum. Each array has an entry for every recorded trial."""

    upright: np.ndarray  # the steps spent upright
    steps: np.ndarray
    coverage: np.ndarray  # the cells visited so far
    tenth_success: int  # the trial that brought it, or 0 if none did
    diverged_in: int  # the trial in which the run diverged, or 0


def pendulum_runs(
    settings: Settings, seed: int, trials: int, cap: int, runs: range
) -> list[PendulumRun]:
    """Play some runs, and record the first `trials` trials of each.

    A run then goes on until its tenth success, or until trial `cap`.
    """
    found = []
    for run in runs:
        played = fast.run_pendulum(settings, generator(seed, run), trials, cap)
        found.append(
            PendulumRun(
                upright=played.trials["rewarded"],
                steps=played.trials["steps"],
                coverage=np.maximum.accumulate(played.trials["coverage"]),
                tenth_success=played.reached,
                diverged_in=played.diverged,
            )
        )
    return found
