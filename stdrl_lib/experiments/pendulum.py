"""Many runs of the pendulum task: one setting, or a sweep over several."""

import itertools
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import interruptibly, run_batches
from stdrl_lib._support.seeds import generator
from stdrl_lib._support.version import VERSION
from stdrl_lib.experiments import stats
from stdrl_lib.experiments._runs import PendulumRun, pendulum_runs
from stdrl_lib.td._kernel.tasks import run_pendulum
from stdrl_lib.td.settings import Settings

MAX_TRIALS = 1_000_000
BLOCK = 10  # trials averaged into each point of a curve


@dataclass(frozen=True)
class Runs:
    """The runs of one setting on the pendulum.

    A run that diverges stops, and its later trials have no steps and a `t_stand` of 0.

    Attributes:
        settings (Settings): The learner and the task.
        t_stand (numpy.ndarray): The seconds spent upright, with shape (runs, trials).
        steps (numpy.ndarray): The steps taken, with shape (runs, trials).
        coverage (numpy.ndarray): The cells visited so far, with shape (runs, trials).
        n_success (numpy.ndarray): The trial of the tenth success, with shape (runs,).
        censored (numpy.ndarray): Whether there was no tenth success, with shape (runs,). Then
            `n_success` is the number of trials, which is a lower bound.
        diverged_in (numpy.ndarray): The trial in which the run diverged, or 0, with shape (runs,).
        seed (int): The seed of the runs.

    Example:
        >>> from stdrl_lib import pendulum
        >>> runs = pendulum(runs=4, trials=20)
        >>> runs.late.shape, runs.frame().shape, runs.q_table().shape
        ((4,), (80, 5), (576, 2))
    """

    settings: Settings
    t_stand: np.ndarray
    steps: np.ndarray
    coverage: np.ndarray
    n_success: np.ndarray
    censored: np.ndarray
    diverged_in: np.ndarray
    seed: int

    @property
    def diverged(self) -> np.ndarray:
        """Whether each run diverged, with shape (runs,)."""
        return self.diverged_in > 0

    @property
    def late(self) -> np.ndarray:
        """Each run's mean `t_stand` over the last fifth of its trials, with shape (runs,)."""
        return stats.late(self.t_stand)

    @property
    def in_blocks(self) -> np.ndarray:
        """The mean `t_stand` in each block of ten trials, with shape (runs, trials // 10)."""
        runs, trials = self.t_stand.shape
        return self.t_stand[:, : trials // BLOCK * BLOCK].reshape(runs, -1, BLOCK).mean(axis=2)

    @property
    def stopped(self) -> np.ndarray:
        """Whether the run had diverged by the trial's end, with shape (runs, trials)."""
        trial = np.arange(self.steps.shape[1]) + 1
        return self.diverged[:, None] & (trial >= self.diverged_in[:, None])

    def summary(self) -> dict[str, float]:
        """Sum the runs up.

        Returns:
            `rho`, `alpha` and the number of `runs`; the mean `n_success`, and the `low` and `high`
            ends of its 95% interval; and how many runs were `censored` and `diverged`.
        """
        n_success = stats.mean(self.n_success, floor=0)
        return {
            "rho": self.settings.rho,
            "alpha": self.settings.alpha,
            "runs": len(self.n_success),
            "n_success": n_success.value,
            "low": n_success.low,
            "high": n_success.high,
            "censored": self.censored.sum(),
            "diverged": self.diverged.sum(),
        }

    def frame(self) -> pd.DataFrame:
        """The trials as one table.

        Returns:
            A row for each trial, with `run` (from 0), `trial` (from 1), `t_stand`, `steps` and
            `diverged` (0 or 1).
        """
        run, column = np.indices(self.steps.shape)
        columns = {"run": run, "trial": column + 1, "t_stand": self.t_stand, "steps": self.steps}
        columns["diverged"] = self.stopped.astype(int)
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()})

    def q_table(self, run: int = 0) -> np.ndarray:
        """The values that one run had learned by its last trial. It is played again to get them.

        Args:
            run: Its row in the tables, from 0.

        Returns:
            An array with shape (cells², 2). Row `i * cells + j` is cell i of θ and cell j of ω.
        """
        run = checks.whole("run", run, 0, len(self.steps) - 1)
        job = self.settings, generator(self.seed, run), self.steps.shape[1]
        return interruptibly(run_pendulum, *job).agent.table.q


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

    `runs` is how many runs every setting gets, or else the numbers of each one's runs.
    """
    seed, cap = checks.whole("seed", seed, 0), max(trials, cap)
    numbers = [range(runs)] * len(settings) if isinstance(runs, int) else runs
    checks.fits_in_memory("runs × trials", sum(map(len, numbers)) * (1000 + 150 * trials))
    size = int(np.clip(8000 // cap, 1, 8))  # runs in a job: little overhead, and little to lose
    groups = [((one, seed, trials, cap), own) for one, own in zip(settings, numbers, strict=True)]
    done = run_batches(pendulum_runs, groups, size, **pool)
    return [_gathered(one, own, cap, seed) for one, own in zip(settings, done, strict=True)]


def pendulum(
    *,
    runs: int = 32,
    trials: int = 300,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> Runs:
    """Train independent agents to swing the pendulum up. The defaults are Kubota's Table 1.

    Args:
        runs: The number of agents, at least 1.
        trials: The trials that each gets, from 1 to a million.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.
        **settings: Any keyword of `Learning` or of `Task`.

    Returns:
        Every trial of every run.

    Example:
        >>> from stdrl_lib import pendulum
        >>> runs = pendulum(rho=0.6, alpha=0.8, runs=8)
        >>> runs.t_stand.shape, bool(runs.diverged.any())
        ((8, 300), False)
    """
    [found] = run_settings(
        [Settings(**settings)],
        runs=checks.whole("runs", runs),
        trials=checks.whole("trials", trials, 1, MAX_TRIALS),
        seed=seed,
        workers=workers,
        executor=executor,
    )
    return found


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
    """Measure N_success on the pendulum, for every combination of some parameters.

    Args:
        rho: One value of ρ or several, each from 0 to 1.
        alpha: One value of α or several, each above 0.
        runs: The runs for each combination, at least 1.
        trials: The cap on a run's trials, from 1 to a million. A run ends sooner at its tenth
            success, or if it diverges.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on. The results are the same.
        **settings: Any other keyword of `Learning` or of `Task`. `mu` and `lam` may be lists too.

    Returns:
        A row for each run. The columns are `rho` and `alpha`, then `mu` and `lam` if they were
        lists, then `run`, `n_success`, `censored` and `diverged`. Its `attrs` holds the settings.

    Example:
        >>> from stdrl_lib import sweep
        >>> table = sweep(rho=[0.6, 1], alpha=0.1, lam=[0.5, 0.8], runs=2, trials=50)
        >>> list(table.columns), len(table)
        (['rho', 'alpha', 'lam', 'run', 'n_success', 'censored', 'diverged'], 8)
    """
    given = {"rho": rho, "alpha": alpha}
    given |= {x: settings.pop(x) for x in ("mu", "lam") if checks.is_list(settings.get(x))}
    swept: dict[str, Any] = {
        name: checks.numbers(name, x if checks.is_list(x) else [x]) for name, x in given.items()
    }
    runs, trials = checks.whole("runs", runs), checks.whole("trials", trials, 1, MAX_TRIALS)
    checks.fits_in_memory(" × ".join(swept), math.prod(map(len, swept.values())) * 2000)
    points = itertools.product(*swept.values())
    grid = [Settings(**dict(zip(swept, point, strict=True)), **settings) for point in points]
    found = run_settings(
        grid, runs=runs, trials=0, cap=trials, seed=seed, workers=workers, executor=executor
    )
    table = pd.MultiIndex.from_product([*swept.values(), range(runs)], names=[*swept, "run"])
    frame = table.to_frame(index=False)
    for column in "n_success", "censored", "diverged":
        frame[column] = np.concatenate([getattr(one, column) for one in found]).astype(int)
    sizes = {"runs": runs, "trials": trials, "seed": int(seed), "version": VERSION}
    frame.attrs = vars(grid[0]) | {"rule": str(grid[0].rule)} | swept | sizes
    return frame
