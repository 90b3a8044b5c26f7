"""`pendulum`, which plays many runs of one setting, and `sweep`, which does so for several."""

import itertools
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_batches
from stdrl_lib._support.parameters import checked_field
from stdrl_lib._support.version import VERSION
from stdrl_lib.experiments.pendulum._jobs import PendulumRun, pendulum_runs
from stdrl_lib.experiments.pendulum._runs import Runs
from stdrl_lib.experiments.stats import counted
from stdrl_lib.td.fast_rule import FastRule
from stdrl_lib.td.settings import Learning, Settings

MAX_TRIALS = 1_000_000


def _gathered(settings: Settings, runs: list[PendulumRun], cap: int, seed: int) -> Runs:
    """Stack the runs of one setting."""
    upright = np.array([run.upright for run in runs])
    tenth_success = np.array([run.tenth_success for run in runs])
    return Runs(
        settings=settings,
        t_stand=np.round(upright * settings.dt, 9),
        steps=np.array([run.steps for run in runs]),
        coverage=np.array([run.coverage for run in runs]),
        n_success=np.where(tenth_success, tenth_success, cap),
        censored=tenth_success == 0,
        diverged_in=np.array([run.diverged_in for run in runs]),
        seed=seed,
    )


def run_settings(
    settings: Sequence[Settings],
    *,
    runs: int | Sequence[range],
    trials: int,
    cap: int = 0,
    seed: int,
    **pool: Any,
) -> list[Runs]:
    """Record `trials` trials of each run, and follow it on to its tenth success or trial `cap`.

    `runs` is how many runs each setting gets. A search passes a range of run numbers for each
    setting instead, so that every round is played on new runs.
    """
    seed, cap = checks.whole("seed", seed, 0), max(trials, cap)
    numbers = [range(runs)] * len(settings) if isinstance(runs, int) else runs
    checks.fits_in_memory("runs × trials", sum(map(len, numbers)) * (1000 + 150 * trials))
    # A job has enough runs to be worth handing out, yet so few that an interruption loses little.
    size = int(np.clip(8000 // cap, 1, 8))
    groups = [((one, seed, trials, cap), own) for one, own in zip(settings, numbers, strict=True)]
    done = run_batches(pendulum_runs, groups, size, **pool)
    return [_gathered(one, own, cap, seed) for one, own in zip(settings, done, strict=True)]


def pendulum(
    setting: Learning | None = None,
    *,
    runs: int = 32,
    trials: int = 300,
    cap: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> Runs:
    """Train independent agents to swing the pendulum up. The defaults are Kubota's Table 1.

    Args:
        setting: A `Settings` or a `Learning` to start from, such as the `best` of `tune`.
        runs: The number of agents, at least 1.
        trials: The trials that each gets, from 1 to a million. With a `cap` it may be 0.
        cap: A run with no tenth success yet goes on, unrecorded, until it has one or reaches this
            trial. By default it does not go on.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.
        **settings: Any keyword of `Learning` or of `Task`. It overrides that of `setting`.

    Returns:
        Every trial of every run.

    Example:
        >>> from stdrl_lib import pendulum
        >>> runs = pendulum(rho=0.6, alpha=0.8, runs=8)
        >>> runs.t_stand.shape, bool(runs.diverged.any())
        ((8, 300), False)
    """
    checks.instance("setting", setting, Learning | None, "a Settings or a Learning")
    one = Settings(**(vars(setting) if setting else {}) | settings)
    trials = checks.whole("trials", trials, 1 if cap is None else 0, MAX_TRIALS)
    cap = trials if cap is None else checks.whole("cap", cap, max(trials, 1), MAX_TRIALS)
    runs = checks.whole("runs", runs)
    [found] = run_settings(
        [one], runs=runs, trials=trials, cap=cap, seed=seed, workers=workers, executor=executor
    )
    return found


def _values(name: str, given: Any) -> list[Any]:
    """One parameter's values in a sweep, as `Settings` holds them, and with no repeats."""
    values = list(given) if checks.is_list(given) else [given]
    if not values:
        raise checks.InputError(f"{name} must have one or more values")
    held = (checked_field(Settings, name, value) for value in values)
    return list({id(x) if isinstance(x, FastRule) else x: x for x in held}.values())


def sweep(
    rho: float | Iterable[float] = Settings.rho,
    alpha: float | Iterable[float] = Settings.alpha,
    *,
    runs: int = 32,
    trials: int = 1000,
    window: tuple[int, int] | None = None,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Measure N_success on the pendulum, for every combination of some parameters.

    Args:
        rho: One value of ρ or several, each from 0 to 1.
        alpha: One value of α or several, each above 0.
        runs: The runs for each combination, at least 1.
        trials: The cap on a run's trials, from 1 to a million. A run ends sooner at its tenth
            success, or if it diverges.
        window: A first and a last trial, from 1. Every run then lasts until that last one at least,
            and the further column `t_stand` has its mean over those trials.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on. The results are the same.
        **settings: Any other keyword of `Learning` or of `Task`, with one value or a list of them.

    Returns:
        A row for each run. The columns are `rho` and `alpha`, then any other parameter that was a
        list, then `run`, `n_success`, `censored` and `diverged`. Its `attrs` holds the settings.

    Example:
        >>> from stdrl_lib import sweep
        >>> table = sweep(rho=[0.6, 1], alpha=0.1, lam=[0.5, 0.8], runs=2, trials=50)
        >>> list(table.columns), len(table)
        (['rho', 'alpha', 'lam', 'run', 'n_success', 'censored', 'diverged'], 8)
    """
    lists = [x.name for x in fields(Settings) if checks.is_list(settings.get(x.name))]
    given = {"rho": rho, "alpha": alpha} | {name: settings.pop(name) for name in lists}
    swept = {name: _values(name, values) for name, values in given.items()}
    runs, trials = checks.whole("runs", runs), checks.whole("trials", trials, 1, MAX_TRIALS)
    checks.fits_in_memory(" × ".join(swept), math.prod(map(len, swept.values())) * 2000)
    points = itertools.product(*swept.values())
    grid = [Settings(**dict(zip(swept, point, strict=True)), **settings) for point in points]
    columns = counted(window, trials)
    recorded = columns.stop or 0
    found = run_settings(
        grid, runs=runs, trials=recorded, cap=trials, seed=seed, workers=workers, executor=executor
    )
    if "rule" in swept:
        swept["rule"] = [str(rule) for rule in swept["rule"]]
    table = pd.MultiIndex.from_product([*swept.values(), range(runs)], names=[*swept, "run"])
    frame = table.to_frame(index=False)
    for column in "n_success", "censored", "diverged":
        frame[column] = np.concatenate([getattr(one, column) for one in found]).astype(int)
    sizes = {"runs": runs, "trials": trials, "seed": int(seed), "version": VERSION}
    if recorded:
        frame["t_stand"] = np.concatenate([one.t_stand[:, columns].mean(axis=1) for one in found])
        sizes["window"] = [columns.start + 1, recorded]
    frame.attrs = vars(grid[0]) | {"rule": str(grid[0].rule)} | swept | sizes
    return frame
