"""How `compare` and `tune` play and score a learner on a user's task."""

from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from stdrl_lib._support import checks, jobs
from stdrl_lib._support.caching.keys import is_cacheable
from stdrl_lib._support.users_code.workers import Pool, Probe, pool_for
from stdrl_lib.experiments.compare._jobs import TaskRun, task_run, task_runs
from stdrl_lib.experiments.compare.problem import Problem
from stdrl_lib.experiments.sarsa import OF_A_COUNT, SarsaObjective, Window
from stdrl_lib.experiments.search.objective import Entry, Measure
from stdrl_lib.experiments.stats import counted
from stdrl_lib.td.fast import compiled_form
from stdrl_lib.td.rules import Count, Rule
from stdrl_lib.td.settings import Learning


class Played(NamedTuple):
    """Some runs of one setting."""

    returns: np.ndarray  # with shape (runs, trials)
    diverged: np.ndarray  # whether each run did


@dataclass(frozen=True)
class OnATask(SarsaObjective):
    """Runs of `trials` trials, scored by their mean return over a `window`, or over all of them.

    `own_rule` is a user's subclass of `Rule`. It may use ρ and μ in any way, so both are tuned.
    """

    problem: Problem
    trials: int = 200
    window: Window | None = None
    own_rule: type[Rule] | None = None

    def __post_init__(self) -> None:
        counted(self.window, checks.whole("trials", self.trials))

    @cached_property
    def is_in_python(self) -> bool:
        """Whether each step of a run goes through Python, for the task or for the rule."""
        with self.problem.make() as grid:
            is_compiled = compiled_form(grid.env) is not None
        return not is_compiled or self.own_rule is not None

    def measures(self) -> dict[str, Measure]:
        columns = counted(self.window, self.trials)
        return {"return": Measure(lambda played: played.returns[:, columns], "max")}

    def unused(self, setting: Learning) -> set[str]:
        if self.own_rule:
            return set() if issubclass(self.own_rule, Count) else OF_A_COUNT
        return super().unused(setting)

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Played]:
        groups = [
            ((self.problem, learning, self.own_rule, seed, self.trials), runs)
            for learning, runs in entries
        ]
        done = jobs.run_batches(task_runs, groups, 1 if self.is_in_python else 8, executor=pool)
        return [
            Played(np.array([x.returns for x in runs]), np.array([x.diverged for x in runs]))
            for runs in done
        ]

    def again(self, learning: Learning, seed: int, run: int) -> TaskRun:
        """Play one run in this process."""
        job = self.problem, learning, self.own_rule, seed, self.trials, run
        return jobs.interruptibly(task_run, *job)

    def repeats(self, learning: Learning, seed: int, returns: np.ndarray) -> bool:
        """Whether a run gives the same returns when it is played again.

        We replay the run that is least like the others, since chance would hardly repeat that one.
        """
        run = int(np.abs(returns - np.median(returns, axis=0)).sum(axis=1).argmax())
        return np.array_equal(self.again(learning, seed, run).returns, returns[run])

    def probes(self, learning: Learning) -> list[Probe]:
        """A run by which to try out workers, if the task or the rule is the user's own Python."""
        if not self.is_in_python or is_cacheable((self.problem, self.own_rule)):
            return []
        return [partial(self._first_returns, learning)]

    def _first_returns(self, learning: Learning) -> np.ndarray:
        return task_run(self.problem, learning, self.own_rule, 0, self.trials, 0).returns

    def pool(
        self, setting: Learning, workers: int | None, executor: Executor | None
    ) -> AbstractContextManager[Pool]:
        probes, in_python = self.probes(setting), self.is_in_python
        return pool_for(probes, workers, executor, in_python=in_python, trust_unrepeatable=True)
