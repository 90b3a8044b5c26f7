"""Many runs of the pendulum task: one setting, or a sweep over ρ and α."""

import itertools
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib import __version__
from stdrl_lib._support import checks
from stdrl_lib._support.jobs import generator, run_jobs
from stdrl_lib.experiments import stats
from stdrl_lib.td._kernel import loop as kernel
from stdrl_lib.td.settings import Settings

MAX_TRIALS = 1_000_000
BLOCK = 10  # trials averaged into each point of a curve


@dataclass(frozen=True)
class Runs:
    """The runs of one setting. Tables have a row for each run and a column for each trial.

    A run that diverges stops, and its later trials have no steps and a `t_stand` of 0. A run with
    no tenth success is `censored`, and its `n_success` is the cap, which is a lower bound.
    """

    settings: Settings
    t_stand: np.ndarray  # seconds upright
    steps: np.ndarray
    coverage: np.ndarray  # cells visited so far
    n_success: np.ndarray
    censored: np.ndarray
    diverged_in: np.ndarray  # the trial in which each run diverged, or 0

    @property
    def diverged(self) -> np.ndarray:
        """Whether each run diverged."""
        return self.diverged_in > 0

    @property
    def late(self) -> np.ndarray:
        """Each run's mean `t_stand` over the last fifth of its trials."""
        return stats.late(self.t_stand)

    @property
    def in_blocks(self) -> np.ndarray:
        """Each run's mean `t_stand` in each whole block of ten trials."""
        runs, trials = self.t_stand.shape
        return self.t_stand[:, : trials // BLOCK * BLOCK].reshape(runs, -1, BLOCK).mean(axis=2)

    @property
    def stopped(self) -> np.ndarray:
        """For each run and trial, whether the run had diverged by the trial's end."""
        trial = np.arange(self.steps.shape[1]) + 1
        return self.diverged[:, None] & (trial >= self.diverged_in[:, None])

    def summary(self) -> dict[str, float]:
        """The mean `n_success`, with its interval and the counts that qualify it."""
        n, p = stats.mean(self.n_success, floor=0), self.settings
        where = {"rho": p.rho, "alpha": p.alpha, "runs": len(self.n_success)}
        counts = {"censored": self.censored.sum(), "diverged": self.diverged.sum()}
        return where | {"n_success": n.value, "low": n.low, "high": n.high} | counts

    def frame(self) -> pd.DataFrame:
        """A row for every trial: `run`, `trial`, `t_stand`, `steps` and `diverged`."""
        run, column = np.indices(self.steps.shape)
        columns = {"run": run, "trial": column + 1, "t_stand": self.t_stand, "steps": self.steps}
        columns["diverged"] = self.stopped.astype(int)
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def _batch(settings: Settings, seed: int, runs: range, trials: int, cap: int) -> list[np.ndarray]:
    done = [kernel.run(settings, generator(seed, run), trials, cap)[:5] for run in runs]
    return [np.array(column) for column in zip(*done, strict=True)]


def run_settings(
    settings: Sequence[Settings], *, runs: int, trials: int, cap: int = 0, seed: int, **pool: Any
) -> list[Runs]:
    """Record `trials` trials of each run, and follow it on to its tenth success or trial `cap`."""
    runs, seed = checks.whole("runs", runs), checks.whole("seed", seed, 0)
    checks.fits_in_memory("runs × trials", len(settings) * runs * (500 + 150 * trials))
    cap = max(trials, cap)
    size = int(np.clip(8000 // cap, 1, 8))  # runs in a job: little overhead, and quick to interrupt
    batches = [range(runs)[first : first + size] for first in range(0, runs, size)]
    jobs = [(one, seed, batch, trials, cap) for one in settings for batch in batches]
    done, results = iter(run_jobs(_batch, jobs, **pool)), []
    for one in settings:
        columns = zip(*itertools.islice(done, len(batches)), strict=True)
        upright, steps, coverage, tenth, diverged_in = map(np.concatenate, columns)
        t_stand, n_success = np.round(upright * one.dt, 9), np.where(tenth, tenth, cap)
        results.append(Runs(one, t_stand, steps, coverage, n_success, tenth == 0, diverged_in))
    return results


def pendulum(
    *,
    runs: int = 32,
    trials: int = 300,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> Runs:
    """Train `runs` agents for `trials` trials each. Other keywords are fields of `Settings`."""
    trials, one = checks.whole("trials", trials, 1, MAX_TRIALS), Settings(**settings)
    return run_settings(
        [one], runs=runs, trials=trials, seed=seed, workers=workers, executor=executor
    )[0]


def _values(name: str, given: float | Iterable[float]) -> list[float]:
    """One number or several, without repeats."""
    values = [checks.number(name, x) for x in (given if isinstance(given, Iterable) else [given])]
    if not values:
        raise checks.InputError(f"{name} needs at least one value")
    return list(dict.fromkeys(values))


def sweep(
    rho: float | Iterable[float] = Settings.rho,
    alpha: float | Iterable[float] = Settings.alpha,
    *,
    runs: int = 32,
    trials: int = 1000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """N_success for every pair of `rho` and `alpha`, with a row for each run.

    A run ends at its tenth success, on divergence, or after `trials` trials. The columns are `rho`,
    `alpha`, `run`, `n_success`, `censored` and `diverged`, and `attrs` holds the settings. Any
    `concurrent.futures.Executor` gives the same result.
    """
    rhos, alphas = _values("rho", rho), _values("alpha", alpha)
    trials = checks.whole("trials", trials, 1, MAX_TRIALS)
    checks.fits_in_memory("rho × alpha", len(rhos) * len(alphas) * 2000)
    first = Settings(rho=rhos[0], alpha=alphas[0], **settings)
    grid = [replace(first, rho=r, alpha=a) for r in rhos for a in alphas]
    found = run_settings(
        grid, runs=runs, trials=0, cap=trials, seed=seed, workers=workers, executor=executor
    )
    table = pd.MultiIndex.from_product([rhos, alphas, range(runs)], names=["rho", "alpha", "run"])
    frame = table.to_frame(index=False)
    for column in "n_success", "censored", "diverged":
        frame[column] = np.concatenate([getattr(one, column) for one in found]).astype(int)
    sizes = {"runs": int(runs), "trials": trials, "seed": int(seed), "version": __version__}
    frame.attrs = asdict(first) | {"rho": rhos, "alpha": alphas} | sizes
    return frame
