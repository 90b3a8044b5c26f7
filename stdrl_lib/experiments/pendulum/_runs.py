"""What `pendulum` returns: every trial of every run, and the measures that follow from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import interruptibly, run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum._recorded import d_of_run, exploration_of_run, visits_of_run
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.settings import Settings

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
        return interruptibly(run_pendulum, *job).q

    def _again(self, job: Callable[..., Any]) -> list[Any]:
        """Call a job for each run. The job plays the run again, to see what was not kept."""
        runs, trials = self.steps.shape
        checks.whole("the trials that were recorded", trials)
        return run_jobs(job, [(self.settings, self.seed, trials, run) for run in range(runs)])

    def mean_d(self) -> np.ndarray:
        """Each cell's mean d just after its visits. All the runs are played again to get it.

        Returns:
            An array with shape (cells²,), ordered as the rows of `q_table`. It is NaN for a cell
            that no run visited.
        """
        counts, sums = np.sum(self._again(d_of_run), axis=0)
        return np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)

    def occupancy(self) -> np.ndarray:
        """Each cell's share of all the steps. All the runs are played again to get it.

        Returns:
            An array with shape (cells²,), ordered as the rows of `q_table`.
        """
        counts = np.sum(self._again(visits_of_run), axis=0)
        return counts / counts.sum()

    def exploration(self) -> pd.DataFrame:
        """How widely each run spread its steps. All the runs are played again to find out.

        Returns:
            A row for each run. `action_entropy` is the entropy of the action in a cell, averaged
            over the steps, and `cell_entropy` that of the cell, both in bits. `greedy_changes` is
            the share of steps that leave their cell with another greedy action than it had last.
            `staying` is the share that end in the cell where they began.
        """
        return pd.DataFrame(self._explored)

    @cached_property
    def _explored(self) -> list[Any]:
        return self._again(exploration_of_run)
