"""The job behind `compare`: a few whole runs of one learner on a user's task.

A learner is a `Learning`, and perhaps also an `own_rule`, which is a user's subclass of `Rule`.
Only the plain agent can run such a rule. Any other learner runs in compiled code.
"""

from typing import NamedTuple

import numpy as np

from stdrl_lib._support import stopping
from stdrl_lib._support.seeds import generator
from stdrl_lib.experiments.compare.problem import Problem
from stdrl_lib.td import fast
from stdrl_lib.td.agent import Agent
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.rules import Rule
from stdrl_lib.td.settings import Learning

GUESSING = Learning(rho=1, epsilon=1, gamma=0, alpha=0.1)  # acts at random, and cannot diverge


class TaskRun(NamedTuple):
    """One run on any task."""

    returns: np.ndarray  # of each trial
    diverged_in: int  # the trial in which the run diverged, or 0
    q: np.ndarray


class Outcome(NamedTuple):
    """What the cache keeps of a run. The Q table is left out, since it can be large."""

    returns: np.ndarray  # of each trial
    diverged: bool


def _plain_run(
    grid: Grid, learning: Learning, own_rule: type[Rule], rng: np.random.Generator, trials: int
) -> TaskRun:
    agent = Agent(grid.states, grid.actions, learning, rng, own_rule)
    returns = np.zeros(trials)
    for trial in range(trials):
        for step in agent.trial(grid):
            returns[trial] += step.reward
            stopping.check()
        if agent.diverged:
            return TaskRun(returns, trial + 1, agent.q)
    return TaskRun(returns, 0, agent.q)


def _fast_run(
    grid: Grid, learning: Learning, rng: np.random.Generator, trials: int, first: int = 1
) -> TaskRun:
    played = fast.run(grid, learning, rng, trials, first)
    return TaskRun(played.trials["total"].copy(), played.diverged, played.q)


def task_run(
    problem: Problem,
    learning: Learning,
    own_rule: type[Rule] | None,
    seed: int,
    trials: int,
    run: int,
) -> TaskRun:
    """One run, on a new copy of the task. If it diverges, its other trials are played at random."""
    rng = generator(seed, run)
    task_seed = int(rng.integers(2**31))
    with problem.make(task_seed) as grid:
        grid.reset(seed=task_seed)
        if isinstance(grid.unwrapped, CompiledTask):
            grid.unwrapped.start_run(task_seed)  # that reset was no trial, so undo what it wrote
        if own_rule:
            played = _plain_run(grid, learning, own_rule, rng, trials)
        else:
            played = _fast_run(grid, learning, rng, trials)
        if played.diverged_in:  # a trial that was cut short could score well, so it is played again
            rest = played.returns[played.diverged_in - 1 :]
            rest[:] = _fast_run(grid, GUESSING, rng, len(rest), played.diverged_in).returns
    return played


def task_runs(
    problem: Problem,
    learning: Learning,
    own_rule: type[Rule] | None,
    seed: int,
    trials: int,
    runs: range,
) -> list[Outcome]:
    """Play the runs that have these numbers."""
    done = (task_run(problem, learning, own_rule, seed, trials, run) for run in runs)
    return [Outcome(x.returns, x.diverged_in > 0) for x in done]
