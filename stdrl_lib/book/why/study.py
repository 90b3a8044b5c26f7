"""Depression and its rivals on the pendulum, each with every one of its parameters tuned."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from stdrl_lib.book.tuning import (
    BOTH,
    CONSTANT,
    COUNT,
    DEPRESSION,
    REPLACING,
    REPORT_SEED,
    TUNING_SEED,
    Budget,
    WideSearch,
    soonest,
    tuned,
)
from stdrl_lib.book.why.controls import replay
from stdrl_lib.experiments._tuning import Ranges, Scores, Trial, Tuned, applicable, tune
from stdrl_lib.experiments.pendulum import Runs, run_settings
from stdrl_lib.td.fast_rule import FastRule
from stdrl_lib.td.settings import Settings

MAIN = CONSTANT, DEPRESSION, REPLACING, BOTH
CAP = 1000  # on a reported run; the tuning runs stop sooner
METHODS = {
    CONSTANT: Settings(rho=1),
    DEPRESSION: Settings(),
    REPLACING: Settings(rho=1, traces="replacing"),
    BOTH: Settings(traces="replacing"),
    "true online": Settings(rho=1, traces="true-online"),
    COUNT: Settings(rule="count"),
    "replacing + count-based": Settings(rule="count", traces="replacing"),
    "α-bound": Settings(rule="bound"),
    "shuffled d": Settings(rule="shuffled"),
    "global d": Settings(rule="global"),
}


@dataclass(frozen=True)
class Contender:
    """A method's search, and fresh runs of the setting that won it."""

    search: Tuned
    runs: Runs


def contest(
    methods: Mapping[str, Settings],
    plan: WideSearch,
    trials: int,
    loss: Callable[[Runs], float] = soonest,
) -> dict[str, Contender]:
    """Tune some methods alike, for the least `loss` in runs of at most `trials` trials."""

    def score(entries: list[Trial]) -> Scores:
        _, settings, numbers = map(list, zip(*entries, strict=True))
        recorded = 0 if loss is soonest else trials
        done = run_settings(settings, runs=numbers, trials=recorded, cap=trials, seed=TUNING_SEED)
        return [(-loss(runs), runs.diverged.sum()) for runs in done]

    searches = tune(with_ranges(methods, plan), score, plan.first_runs)
    best = [search.best for search in searches.values()]
    fresh = run_settings(best, runs=plan.report_runs, trials=trials, cap=CAP, seed=REPORT_SEED)
    return {
        name: Contender(searches[name], runs) for name, runs in zip(searches, fresh, strict=True)
    }


def with_ranges(
    methods: Mapping[str, Settings], plan: WideSearch
) -> dict[str, tuple[Settings, Ranges]]:
    """Each method with the values that it is to try. Our one `FastRule` has no ρ and no μ."""
    return {
        name: (x, applicable(METHODS[CONSTANT] if isinstance(x.rule, FastRule) else x, plan.ranges))
        for name, x in methods.items()
    }


def watchers(
    driver: Settings, plan: WideSearch, trials: int
) -> dict[str, tuple[Tuned, np.ndarray]]:
    """A constant rate and depression, each tuned to learn from the driver's trials."""
    highest, count = max(plan.ranges["alpha"]), len(plan.ranges["alpha"])
    alphas = tuple(highest / 4**k for k in reversed(range(count - 1)))
    wider = replace(plan, ranges=plan.ranges | {"alpha": alphas})
    return replay(driver, with_ranges({x: METHODS[x] for x in MAIN[:2]}, wider), wider, trials)


def by_decay(plan: Budget, decays: list[float]) -> dict[tuple[str, float], Runs]:
    """Kubota's own comparison, with Table 1's ρ and μ and with α tuned, at several λ."""
    return tuned(
        {(name, lam): replace(METHODS[name], lam=lam) for name in MAIN[:3] for lam in decays}, plan
    )


def by_grid(plan: Budget, cells: list[int]) -> dict[tuple[str, float], Runs]:
    """The same, with Table 1's λ too, on grids from coarse to fine."""
    methods = {
        (name, float(n)): replace(METHODS[name], cells=n) for name in MAIN[:2] for n in cells
    }
    return tuned(methods, plan, curves=True)
