"""Kubota’s experiment under every combination of the readings that his text allows."""

import itertools
from dataclasses import replace
from typing import Any

from stdrl_lib.book.figure2.study import TRIALS
from stdrl_lib.book.tuning import REPORT_SEED, Budget, tuned
from stdrl_lib.experiments.pendulum import Runs, run_settings
from stdrl_lib.td.settings import Settings

Pair = tuple[Runs, Runs]  # with depression, and without
OTHER_READINGS: dict[str, Any] = {
    "start": "hanging",
    "euler": "omega-first",
    "upright": "wrapped",
    "order": "learn-first",
    "between_trials": "reset",
    "time_limit": "terminal",
}


def _readings() -> dict[tuple[str, ...], tuple[Settings, Settings]]:
    """Every subset of the other readings. Two of them only concern d, so baselines are shared."""
    subsets = [s for n in range(7) for s in itertools.combinations(OTHER_READINGS, n)]
    full = {subset: Settings(**{k: OTHER_READINGS[k] for k in subset}) for subset in subsets}
    return {
        subset: (one, replace(one, rho=1, order=Settings.order, between_trials="keep"))
        for subset, one in full.items()
    }


def specifications(plan: Budget) -> dict[tuple[str, ...], Pair]:
    """Both learners at their best α, under each of the 64 combinations of readings."""
    readings = _readings()
    found = tuned({one: one for pair in readings.values() for one in pair}, plan)
    return {subset: (found[a], found[b]) for subset, (a, b) in readings.items()}


def table1_everywhere(plan: Budget) -> dict[tuple[str, ...], Pair]:
    """Fig. 1's two learners, both at α = 0.8, under each combination."""
    readings = _readings()
    grid = list(dict.fromkeys(one for pair in readings.values() for one in pair))
    trials = min(TRIALS, plan.trials)
    done = run_settings(grid, runs=plan.tuning_runs, trials=trials, seed=REPORT_SEED)
    found = dict(zip(grid, done, strict=True))
    return {subset: (found[a], found[b]) for subset, (a, b) in readings.items()}
