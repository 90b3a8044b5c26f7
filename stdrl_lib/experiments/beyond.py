"""Experiments that Kubota did not run: other readings, rival methods, and other grids."""

import itertools
from dataclasses import replace
from typing import Any

from stdrl_lib.experiments.kubota import TRIALS
from stdrl_lib.experiments.pendulum import Runs, run_settings
from stdrl_lib.experiments.tuning import REPORT_SEED, Budget, tuned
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
METHODS = {
    "constant α": Settings(rho=1),
    "depression": Settings(),
    "replacing": Settings(rho=1, traces="replacing"),
    "replacing + depression": Settings(traces="replacing"),
    "true online": Settings(rho=1, traces="true-online"),
    "count-based": Settings(rule="count"),
    "α-bound": Settings(rule="bound"),
    "shuffled d": Settings(rule="shuffled"),
    "global d": Settings(rule="global"),
    "λ = 0": Settings(rho=1, lam=0),
    "λ = 0 + depression": Settings(lam=0),
}
THREE = "constant α", "depression", "replacing"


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


def with_step(settings: Settings, dt: float) -> Settings:
    """Another time step, with the discount, the trace and recovery as fast per second as before."""
    k = dt / settings.dt
    return replace(
        settings, dt=dt, gamma=settings.gamma**k, lam=settings.lam**k, mu=settings.mu * k
    )


def grids(plan: Budget, cells: list[int]) -> dict[tuple[str, float], Runs]:
    """Three methods on grids from coarse to fine."""
    methods = {(name, float(n)): replace(METHODS[name], cells=n) for name in THREE for n in cells}
    return tuned(methods, plan, curves=True)


def time_steps(plan: Budget, steps: list[float]) -> dict[tuple[str, float], Runs]:
    """Three methods at several time steps, and depression with ρ also as strong per second."""
    methods = {(name, dt): with_step(METHODS[name], dt) for name in THREE for dt in steps}
    for dt in steps:
        rho = Settings.rho ** (dt / Settings.dt)
        methods["depression, ρ rescaled", dt] = with_step(Settings(rho=rho), dt)
    return tuned(methods, plan)


def recovery_rates(plan: Budget, rates: list[float]) -> dict[tuple[str, float], Runs]:
    """Depression at several μ."""
    return tuned({("depression", mu): Settings(mu=mu) for mu in rates}, plan)
