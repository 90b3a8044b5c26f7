"""The jobs behind the experiments on Sarsa. Each is a few whole runs of one learner."""

from typing import NamedTuple

import numpy as np

from stdrl_lib._support import stopping
from stdrl_lib._support.seeds import generator
from stdrl_lib.experiments._problem import Problem
from stdrl_lib.td._kernel import tasks
from stdrl_lib.td.agent import Agent
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.rules import Rule
from stdrl_lib.td.settings import Learning, Settings

GUESSING = Learning(rho=1, epsilon=1, gamma=0, alpha=0.1)


class PendulumRun(NamedTuple):
    """One run on the pendulum. Each array has an entry for every recorded trial."""

    upright: np.ndarray  # steps
    steps: np.ndarray
    coverage: np.ndarray
    tenth_success: int  # its trial, or 0
    diverged_in: int  # the trial, or 0


class Method(NamedTuple):
    """A learner, with its class of rule if only the plain agent can run it."""

    learning: Learning
    own_rule: type[Rule] | None


class TaskRun(NamedTuple):
    """One run on any task."""

    returns: np.ndarray  # of each trial
    diverged_in: int  # the trial, or 0
    q: np.ndarray


class Outcome(NamedTuple):
    """What is kept of a `TaskRun`."""

    returns: np.ndarray  # of each trial
    diverged: bool


def pendulum_runs(
    settings: Settings, seed: int, trials: int, cap: int, runs: range
) -> list[PendulumRun]:
    """Some runs on the pendulum, of which `trials` trials are recorded."""
    found = []
    for run in runs:
        played = tasks.run_pendulum(settings, generator(seed, run), trials, cap)
        found.append(
            PendulumRun(
                upright=played.trials["rewarded"],
                steps=played.trials["steps"],
                coverage=np.maximum.accumulate(played.trials["coverage"]),
                tenth_success=played.reached,
                diverged_in=played.diverged,
            )
        )
    return found


def _plain_run(grid: Grid, method: Method, rng: np.random.Generator, trials: int) -> TaskRun:
    agent = Agent(grid.states, grid.actions, method.learning, rng, method.own_rule)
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
    played = tasks.run(grid, learning, rng, trials, first)
    return TaskRun(played.trials["total"].copy(), played.diverged, played.agent.table.q)


def task_run(problem: Problem, method: Method, seed: int, trials: int, run: int) -> TaskRun:
    """One run, on a new copy of the task. If it diverges, its other trials are played at random."""
    rng = generator(seed, run)
    task_seed = int(rng.integers(2**31))
    with problem.make(task_seed) as grid:
        grid.reset(seed=task_seed)
        if isinstance(grid.unwrapped, CompiledTask):
            grid.unwrapped.start_run(task_seed)  # that reset was no trial, so undo what it wrote
        if method.own_rule:
            played = _plain_run(grid, method, rng, trials)
        else:
            played = _fast_run(grid, method.learning, rng, trials)
        if played.diverged_in:  # a trial that was cut short could score well, so it is played again
            rest = played.returns[played.diverged_in - 1 :]
            rest[:] = _fast_run(grid, GUESSING, rng, len(rest), played.diverged_in).returns
    return played


def task_runs(
    problem: Problem, method: Method, seed: int, trials: int, runs: range
) -> list[Outcome]:
    """Some runs on any task."""
    done = (task_run(problem, method, seed, trials, run) for run in runs)
    return [Outcome(x.returns, x.diverged_in > 0) for x in done]
