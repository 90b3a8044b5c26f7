"""The runs of a comparison: those that tune each method, and those that are reported."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stdrl_lib._support import jobs
from stdrl_lib._support.keys import is_surely_ours
from stdrl_lib.experiments._problem import Problem
from stdrl_lib.experiments._runs import Method, TaskRun, task_run, task_runs
from stdrl_lib.experiments._tuning import Scores, Trial
from stdrl_lib.td.rules import Rule
from stdrl_lib.td.settings import Learning

# Even runs are reported and odd ones tune, so no run does both, however many there are of each.
REPORTED, TUNING = range(0, 2**62, 2), range(1, 2**62, 2)


class Played(NamedTuple):
    """Some runs of one setting."""

    returns: np.ndarray  # a row for each run, or else the mean of each
    diverged: int  # how many did


@dataclass(frozen=True)
class Contest:
    """What all the runs of a comparison share."""

    problem: Problem
    own_rules: Mapping[str, type[Rule]]  # for the methods that have one, by name
    seed: int
    trials: int
    runs_in_a_job: int

    def _play(self, pool: Executor, entries: list[Trial], whole: bool) -> list[Played]:
        groups = []
        for name, learning, runs in entries:
            method = Method(learning, self.own_rules.get(name))
            groups.append(((self.problem, method, self.seed, self.trials, whole), runs))
        return [
            Played(np.array([run.returns for run in runs]), sum(run.diverged for run in runs))
            for runs in jobs.run_batches(task_runs, groups, self.runs_in_a_job, executor=pool)
        ]

    def score(self, pool: Executor, entries: list[Trial]) -> Scores:
        """Play tuning runs. A setting's score is its mean return."""
        own = [(name, learning, TUNING[runs.start : runs.stop]) for name, learning, runs in entries]
        return [(x.returns.mean(), x.diverged) for x in self._play(pool, own, whole=False)]

    def report(self, pool: Executor, best: Mapping[str, Learning], runs: int) -> dict[str, Played]:
        """Play the reported runs of each method's best setting."""
        entries = [(name, learning, REPORTED[:runs]) for name, learning in best.items()]
        return dict(zip(best, self._play(pool, entries, whole=True), strict=True))

    def replay(self, name: str, learning: Learning, run: int) -> TaskRun:
        """Play one of a method's reported runs again, in this process."""
        method = Method(learning, self.own_rules.get(name))
        arguments = self.problem, method, self.seed, self.trials, REPORTED[run]
        return jobs.interruptibly(task_run, *arguments)

    def needs_this_process(self, pool: Executor, name: str, learning: Learning) -> bool:
        """Whether a run of the user's code comes out otherwise on a worker, and repeats here.

        A worker imports modules afresh, so it misses what a script has set in them since.
        """
        if is_surely_ours((self.problem, self.own_rules.get(name))):
            return False
        [there] = self._play(pool, [(name, learning, REPORTED[:1])], whole=True)
        here = self.replay(name, learning, 0).returns
        if np.array_equal(here, there.returns[0]):
            return False
        return np.array_equal(here, self.replay(name, learning, 0).returns)

    def repeats(self, best: Mapping[str, Learning], reported: Mapping[str, Played]) -> bool:
        """Whether the user's code gives the same returns when a run is played again.

        A task is tried with the first method, and a subclass of `Rule` with its own. The least
        typical run is taken, as the one that chance is least likely to repeat.
        """
        doubted = {name for name, rule in self.own_rules.items() if not is_surely_ours(rule)}
        if not is_surely_ours(self.problem):
            doubted.add(next(iter(best)))
        for name in sorted(doubted):
            returns = reported[name].returns
            run = int(np.abs(returns - np.median(returns, axis=0)).sum(axis=1).argmax())
            if not np.array_equal(self.replay(name, best[name], run).returns, returns[run]):
                return False
        return True
