"""Many runs of the pendulum task: one setting, or a sweep over several."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import interruptibly, run_batches, run_jobs
from stdrl_lib._support.parameters import checked_field
from stdrl_lib._support.seeds import generator
from stdrl_lib._support.version import VERSION
from stdrl_lib.experiments import stats
from stdrl_lib.experiments._runs import PendulumRun, pendulum_runs
from stdrl_lib.experiments._taped import exploration_of_run, visits_of_run
from stdrl_lib.experiments.stats import counted
from stdrl_lib.td._kernel.tasks import run_pendulum
from stdrl_lib.td.fast_rule import FastRule
from stdrl_lib.td.settings import Learning, Settings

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
            `n_success` is the cap, or the number of trials, which is a lower bound.
        diverged_in (numpy.ndarray): The trial in which the run diverged, or 0, with shape (runs,).
        seed (int): The seed of the runs.

    Example:
        >>> from stdrl_lib import pendulum
        >>> runs = pendulum(runs=4, trials=20)
        >>> runs.late.shape, runs.frame().shape, runs.q_table().shape
        ((4,), (80, 5), (576, 2))
        >>> runs.mean_d().shape, runs.occupancy().shape, runs.exploration().shape
        ((576,), (576,), (4, 4))
        >>> runs.in_blocks.shape, runs.stopped.shape, runs.diverged.shape
        ((4, 2), (4, 20), (4,))
        >>> runs.summary()["runs"]
        4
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

    def _again(self, job: Callable[..., Any]) -> list[Any]:
        """What a job finds in each run, which it plays again."""
        runs, trials = self.steps.shape
        checks.whole("the trials that were recorded", trials)
        return run_jobs(job, [(self.settings, self.seed, trials, run) for run in range(runs)])

    def mean_d(self) -> np.ndarray:
        """Each cell's mean d just after its visits. All the runs are played again to get it.

        Returns:
            An array with shape (cells²,), ordered as the rows of `q_table`. It is NaN for a cell
            that no run visited.
        """
        counts, sums = np.sum(self._again(visits_of_run), axis=0)
        return np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)

    def occupancy(self) -> np.ndarray:
        """Each cell's share of all the steps. All the runs are played again to get it.

        Returns:
            An array with shape (cells²,), ordered as the rows of `q_table`.
        """
        counts, _ = np.sum(self._again(visits_of_run), axis=0)
        return counts / counts.sum()

    def exploration(self) -> pd.DataFrame:
        """How widely each run spread its steps. All the runs are played again to find out.

        Returns:
            A row for each run. `action_entropy` is the entropy of the action in a cell, averaged
            over the steps, and `cell_entropy` that of the cell, both in bits. `greedy_changes` is
            the share of steps that leave their cell with another greedy action than it had last.
            `staying` is the share that end in the cell where they began.
        """
        return pd.DataFrame(self._again(exploration_of_run))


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
