"""Runs of Sarsa on any task, for a search or for a comparison."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stdrl_lib._support import checks, jobs
from stdrl_lib._support.caching.keys import is_cacheable
from stdrl_lib.experiments._objectives import OF_A_COUNT, Entry, Measure, OfSarsa, Window
from stdrl_lib.experiments._problem import Problem
from stdrl_lib.experiments._runs import Method, TaskRun, task_run, task_runs
from stdrl_lib.experiments.stats import counted
from stdrl_lib.td._kernel.tasks import compiled_form
from stdrl_lib.td.rules import Count, Rule
from stdrl_lib.td.settings import Learning


class Played(NamedTuple):
    """Some runs of one setting."""

    returns: np.ndarray  # with shape (runs, trials)
    diverged: np.ndarray  # whether each run did


@dataclass(frozen=True)
class OnATask(OfSarsa):
    """`own_rule` is a subclass of `Rule`, which may use ρ and μ in any way."""

    problem: Problem
    trials: int = 200
    window: Window | None = None
    own_rule: type[Rule] | None = None

    def __post_init__(self) -> None:
        counted(self.window, checks.whole("trials", self.trials))

    @cached_property
    def is_in_python(self) -> bool:
        with self.problem.make() as grid:
            is_compiled = compiled_form(grid.env) is not None
        return not is_compiled or self.own_rule is not None

    def measures(self) -> dict[str, Measure]:
        columns = counted(self.window, self.trials)
        return {"return": Measure(lambda played: played.returns[:, columns], "max")}

    def idle(self, setting: Learning) -> set[str]:
        if self.own_rule:
            return set() if issubclass(self.own_rule, Count) else OF_A_COUNT
        return super().idle(setting)

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Played]:
        groups = [
            ((self.problem, Method(learning, self.own_rule), seed, self.trials), runs)
            for learning, runs in entries
        ]
        done = jobs.run_batches(task_runs, groups, 1 if self.is_in_python else 8, executor=pool)
        return [
            Played(np.array([x.returns for x in runs]), np.array([x.diverged for x in runs]))
            for runs in done
        ]

    def again(self, learning: Learning, seed: int, run: int) -> TaskRun:
        """Play one run in this process."""
        method = Method(learning, self.own_rule)
        return jobs.interruptibly(task_run, self.problem, method, seed, self.trials, run)

    def repeats(self, learning: Learning, seed: int, returns: np.ndarray) -> bool:
        """Whether a run gives the same returns when it is played again.

        The least typical run is taken, as the one that chance is least likely to repeat.
        """
        run = int(np.abs(returns - np.median(returns, axis=0)).sum(axis=1).argmax())
        return np.array_equal(self.again(learning, seed, run).returns, returns[run])

    def needs_this_process(self, learning: Learning, pool: Executor) -> bool:
        """Whether a run of the user's code comes out otherwise on a worker, and repeats here.

        A worker imports modules afresh, so it misses what a script has set in them since.
        """
        if isinstance(pool, ThreadPoolExecutor) or is_cacheable((self.problem, self.own_rule)):
            return False
        [there] = self.play([(learning, range(1))], None, 0, pool)
        here = self.again(learning, 0, 0).returns
        return not np.array_equal(here, there.returns[0]) and self.repeats(learning, 0, here[None])

    @contextmanager
    def pool(
        self, setting: Learning, workers: int | None, executor: Executor | None
    ) -> Iterator[Executor]:
        with pool_for([(self, setting)], workers, executor) as chosen:
            yield chosen.executor


class Pool(NamedTuple):
    executor: Executor
    has_fallen_back: bool  # to one core, since workers could not be trusted


@contextmanager
def pool_for(
    learners: Sequence[tuple[OnATask, Learning]], workers: int | None, executor: Executor | None
) -> Iterator[Pool]:
    """Workers that give the returns that this process would, for each of some learners."""
    in_python = any(task.is_in_python for task, _ in learners)
    with jobs.pool(workers, executor, processes=in_python) as pool:
        if not (in_python and any(task.needs_this_process(x, pool) for task, x in learners)):
            yield Pool(pool, has_fallen_back=False)
            return
    with jobs.pool(workers=1) as pool:
        yield Pool(pool, has_fallen_back=True)
