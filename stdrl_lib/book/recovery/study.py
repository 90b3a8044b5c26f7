"""What the learners scored on the tasks that change, and what their searches picked."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from stdrl_lib._support.exact.arithmetic import log
from stdrl_lib.book.kit.methods import COUNT
from stdrl_lib.book.recovery import plan
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.compare import Comparison
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.td.settings import Learning

LONGEST_RUN = {"pendulum": plan.TRIALS * 1000, "maze": plan.TRIALS * plan.MAZE_STEPS}  # in steps


class Case(NamedTuple):
    task: str
    change: str
    period: int

    def __str__(self) -> str:
        if self.change == "none":
            return f"the steady {self.task}"
        changes = "goal moves" if self.change == "goal" else "actions swap"
        return f"the {self.task} whose {changes} every {self.period} trials"


class Contest(NamedTuple):
    """The learners in one case."""

    means: dict[str, np.ndarray]  # each run's mean T_stand, or its mean steps to the goal
    more_is_better: bool
    diverged: int

    def lead(self, method: str, over: str = COUNT) -> stats.Estimate:
        """How many times as good one learner is as another."""
        ours, theirs = self.means[method], self.means[over]
        return stats.ratio(ours, theirs) if self.more_is_better else stats.ratio(theirs, ours)


def of_standing(found: Mapping[str, Runs]) -> Contest:
    means = {name: runs.t_stand.mean(axis=1) for name, runs in found.items()}
    return Contest(means, True, sum(int(runs.diverged.sum()) for runs in found.values()))


def of_steps(found: Comparison) -> Contest:
    means = {name: -returns.mean(axis=1) for name, returns in found.returns.items()}
    return Contest(means, False, sum(found.diverged.values()))


def recovery_times(picks: Mapping[Case, list[Learning]], task: str) -> np.ndarray:
    """A row for each search on a task: the period, and the 1/μ that it picked, in steps."""
    return np.array(
        [
            (case.period, 1 / max(best.mu, 1 / LONGEST_RUN[task]))
            for case, searches in picks.items()
            if case.task == task
            for best in searches
        ]
    )


def slope(points: np.ndarray) -> stats.Estimate:
    """Of the least-squares line through the logarithms of some points, with Student's interval."""
    x, y = (column - column.mean() for column in log(points).T.copy())
    value, freedom = (x * y).sum() / (x * x).sum(), len(x) - 2
    misses = y - value * x
    half = stdtrit(freedom, 0.975) * np.sqrt((misses * misses).sum() / freedom / (x * x).sum())
    return stats.Estimate(float(value), float(value - half), float(value + half))
