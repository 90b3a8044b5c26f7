"""The jobs behind `pendulum`, `sweep` and `compare`. Each is a few whole runs of one learner."""

from typing import Any

import numpy as np

from stdrl_lib._support import stopping
from stdrl_lib._support.seeds import generator
from stdrl_lib.experiments._problem import Problem
from stdrl_lib.td._kernel import tasks
from stdrl_lib.td.agent import Agent
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.rules import Rule
from stdrl_lib.td.settings import Learning, Settings

GUESSING = Learning(rho=1, epsilon=1, gamma=0, alpha=0.1)
Method = tuple[Learning, type[Rule] | None]


def pendulum_runs(settings: Settings, seed: int, trials: int, cap: int, runs: range) -> list[Any]:
    """Each run's steps upright, steps and coverage, and its trials of success and of divergence."""
    rows = []
    for run in runs:
        log, reached, diverged, _ = tasks.run_pendulum(settings, generator(seed, run), trials, cap)
        coverage = np.maximum.accumulate(log["coverage"])
        rows.append((log["rewarded"], log["steps"], coverage, reached, diverged))
    return rows


def _plain_run(
    grid: Grid, method: Method, rng: np.random.Generator, trials: int
) -> tuple[np.ndarray, int, np.ndarray]:
    agent, returns = Agent(grid.states, grid.actions, method[0], rng, method[1]), np.zeros(trials)
    for trial in range(trials):
        for step in agent.trial(grid):
            returns[trial] += step.reward
            stopping.check()
        if agent.diverged:
            return returns, trial + 1, agent.q
    return returns, 0, agent.q


def task_run(
    problem: Problem, method: Method, seed: int, trials: int, run: int
) -> tuple[np.ndarray, bool, np.ndarray]:
    """Each trial's return, whether the run diverged, and its Q table."""
    rng, (learning, own_rule) = generator(seed, run), method
    with problem.make() as grid:
        grid.reset(seed=int(rng.integers(2**31)))
        if own_rule:
            returns, diverged, q = _plain_run(grid, method, rng, trials)
        else:
            log, _, diverged, agent = tasks.run(grid, learning, rng, trials)
            returns, q = log["total"].copy(), agent.table.q
        if diverged:  # a trial that was cut short could score well, so it too is played at random
            rest = tasks.run(grid, GUESSING, rng, trials - diverged + 1)
            returns[diverged - 1 :] = rest.trials["total"]
    return returns, diverged > 0, q


def task_runs(
    problem: Problem, method: Method, seed: int, trials: int, whole: bool, runs: range
) -> list[tuple[np.ndarray | float, bool]]:
    """Each run's returns, or only their mean unless `whole`, and whether it diverged."""
    done = (task_run(problem, method, seed, trials, run) for run in runs)
    return [(returns if whole else returns.mean(), diverged) for returns, diverged, _ in done]
