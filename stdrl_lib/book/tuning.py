"""Fair comparisons: every method gets the same search over α, and is reported on fresh runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.experiments.pendulum import Runs, run_settings
from stdrl_lib.td.settings import Settings

K = TypeVar("K")
TUNING_SEED, REPORT_SEED = 1, 0  # α is picked on the runs of one, and reported on the other's


def alpha_grid(low: float, high: float, per_doubling: float) -> tuple[float, ...]:
    """Values evenly spaced in log α, to two significant digits."""
    count = round(np.log2(high / low) * per_doubling) + 1
    return tuple(float(f"{alpha:.2g}") for alpha in np.geomspace(low, high, count))


@dataclass(frozen=True)
class Budget:
    """What each method may spend."""

    alphas: tuple[float, ...]
    tuning_runs: int
    report_runs: int
    trials: int


def budget(scale: str = "paper", effort: int = 1) -> Budget:
    """`effort` multiplies the density of α, both numbers of runs, and the cap on trials."""
    checks.one_of("scale", scale, ["paper", "smoke"])
    checks.whole("effort", effort)
    if scale == "smoke":
        return Budget((0.1, 0.8), 1, 2, 200)
    return Budget(alpha_grid(0.025, 3.2, effort), 8 * effort, 32 * effort, 500 * effort)


def soonest(runs: Runs) -> float:
    """The paper's aim: few trials to the tenth success."""
    return runs.n_success.mean()


def best_late(runs: Runs) -> float:
    """Another aim: a long T_stand at the end."""
    return -runs.late.mean()


def tuned(
    methods: Mapping[K, Settings],
    plan: Budget,
    loss: Callable[[Runs], float] = soonest,
    *,
    curves: bool = False,
) -> dict[K, Runs]:
    """Fresh runs of each method, at the α that had the lowest loss on the tuning runs.

    Without `curves`, runs stop at their tenth success and record nothing else.
    """
    trials, cap, count = plan.trials if curves else 0, plan.trials, len(plan.alphas)
    grid = [replace(method, alpha=alpha) for method in methods.values() for alpha in plan.alphas]
    tried = run_settings(grid, runs=plan.tuning_runs, trials=trials, cap=cap, seed=TUNING_SEED)
    picks = [min(tried[i : i + count], key=loss).settings for i in range(0, len(grid), count)]
    fresh = run_settings(picks, runs=plan.report_runs, trials=trials, cap=cap, seed=REPORT_SEED)
    return dict(zip(methods, fresh, strict=True))
