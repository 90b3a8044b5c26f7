"""Fair comparisons: every method gets the same search, and is reported on fresh runs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.experiments._tuning import SYMBOLS, Tuned
from stdrl_lib.experiments.pendulum import Runs, run_settings
from stdrl_lib.td.settings import Settings

K = TypeVar("K")
CONSTANT, DEPRESSION, REPLACING = "constant α", "depression", "replacing"
BOTH, COUNT = "replacing + depression", "count-based"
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


def tuned(methods: Mapping[K, Settings], plan: Budget, *, curves: bool = False) -> dict[K, Runs]:
    """Fresh runs of each method, at the α that was soonest on the tuning runs.

    Without `curves`, runs stop at their tenth success and record nothing else.
    """
    cap, count = plan.trials, len(plan.alphas)
    grid = [replace(method, alpha=alpha) for method in methods.values() for alpha in plan.alphas]
    tried = run_settings(grid, runs=plan.tuning_runs, trials=0, cap=cap, seed=TUNING_SEED)
    picks = [min(tried[i : i + count], key=soonest).settings for i in range(0, len(grid), count)]
    fresh = run_settings(
        picks, runs=plan.report_runs, trials=cap if curves else 0, cap=cap, seed=REPORT_SEED
    )
    return dict(zip(methods, fresh, strict=True))


@dataclass(frozen=True)
class WideSearch:
    """A search over every parameter, by the rounds that `compare` uses."""

    ranges: dict[str, tuple[float, ...]]
    first_runs: int  # for each setting of the largest grid
    report_runs: int

    def slower(self, factor: float) -> "WideSearch":
        """The same search, with every α divided by `factor`."""
        alphas = tuple(alpha / factor for alpha in self.ranges["alpha"])
        return replace(self, ranges=self.ranges | {"alpha": alphas})


def wide_search(scale: str = "paper", effort: int = 1) -> WideSearch:
    """`effort` multiplies the runs. Where it can, a range ends at the parameter's own limit."""
    if budget(scale, effort) == budget("smoke"):
        return WideSearch({"alpha": (0.1, 0.4), "lam": (0.8,), "rho": (0.6,), "mu": (0.04,)}, 1, 4)
    ranges = {
        "alpha": tuple(0.025 * 2**k for k in range(9)),
        "lam": (0, 0.6, 0.8, 0.9, 0.95, 1),
        "rho": (0, 0.6, 0.9, 0.97, 1),
        "mu": (0, 0.001, 0.005, 0.04, 1),
    }
    return WideSearch(ranges, effort, 128 * effort)


def picks(search: Tuned) -> dict[str, str]:
    """The best value of each parameter, as cells of a table."""
    return {symbol: search.shown(name) for name, symbol in SYMBOLS.items()}


def tried(plan: WideSearch) -> list[dict[str, str]]:
    """The values that a search tries, as rows of a table."""
    return [
        {"parameter": SYMBOLS[name], "values": ", ".join(f"{x:g}" for x in values)}
        for name, values in plan.ranges.items()
    ]
