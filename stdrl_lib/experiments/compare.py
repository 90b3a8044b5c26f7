"""Tune and compare learners on any Gymnasium task with discrete actions."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import gymnasium as gym
import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import generator, run_jobs
from stdrl_lib.experiments import stats
from stdrl_lib.td.agent import Agent
from stdrl_lib.td.grid import Bounds, Grid
from stdrl_lib.td.rules import Rule
from stdrl_lib.td.settings import Learning

ALPHAS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
STEP_LIMIT = 1000  # for a task that has no time limit of its own
BASELINE, MECHANISM = "constant α", "depression"


@dataclass(frozen=True)
class Problem:
    """A task, and how to put it on a grid."""

    env: gym.envs.registration.EnvSpec | Callable[[], gym.Env]
    cells: int | Sequence[int]
    bounds: Bounds | None
    max_steps: int | None
    gymnasium: str = gym.__version__  # part of the cache's key

    def make(self) -> Grid:
        """A new copy of the task, with numbered states and a time limit."""
        env = self.env() if callable(self.env) else gym.make(self.env)
        own_limit = env.spec and env.spec.max_episode_steps
        env = gym.wrappers.TimeLimit(env, self.max_steps or own_limit or STEP_LIMIT)
        return Grid(env, self.cells, self.bounds)


def _run(
    problem: Problem, learning: Learning, rule: type[Rule] | None, trials: int, seed: int, run: int
) -> tuple[np.ndarray, bool]:
    """Each trial's return, and whether the run diverged. If so, it plays on at random."""
    rng, returns, diverged = generator(seed, run), np.zeros(trials), False
    with problem.make() as env:
        env.reset(seed=int(rng.integers(2**31)))
        agent = Agent(env.states, env.actions, learning, rng, rule)
        for trial in range(trials):
            returns[trial] = sum(step.reward for step in agent.trial(env))
            if agent.diverged:  # a trial cut short could score well, so it is played again
                guessing = Learning(epsilon=1, gamma=0, alpha=0.1)
                agent, diverged = Agent(env.states, env.actions, guessing, rng, Rule), True
                returns[trial] = sum(step.reward for step in agent.trial(env))
    return returns, diverged


@dataclass(frozen=True)
class Comparison:
    """What `compare` found. `returns` has each method's table, of runs by trials."""

    returns: dict[str, np.ndarray]
    diverged: dict[str, int]
    alpha: dict[str, float]
    tuning: pd.DataFrame  # mean return and diverged runs, for each method and α

    def gain(self, method: str = MECHANISM) -> stats.Estimate:
        """A method's mean return less that of the constant rate."""
        return stats.difference(*(self.returns[name].mean(axis=1) for name in (method, BASELINE)))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method, with 95% intervals. `late` is the last fifth of the trials."""
        edges = self.tuning.alpha.min(), self.tuning.alpha.max()
        return pd.DataFrame(
            {
                "method": name,
                "α": f"{self.alpha[name]:g}" + " (edge)" * (self.alpha[name] in edges),
                "mean return": stats.mean(returns.mean(axis=1)),
                "late return": stats.mean(stats.late(returns)),
                "gain": "" if name == BASELINE else self.gain(name),
                "diverged": f"{self.diverged[name]} of {len(returns)}",
            }
            for name, returns in self.returns.items()
        )

    def frame(self) -> pd.DataFrame:
        """A row for every reported trial: `method`, `alpha`, `run`, `trial` and `return`."""
        rows = [
            (name, self.alpha[name], run, trial + 1, value)
            for name, returns in self.returns.items()
            for (run, trial), value in np.ndenumerate(returns)
        ]
        return pd.DataFrame(rows, columns=["method", "alpha", "run", "trial", "return"])

    def plot(self) -> Any:
        """The learning curves and the tuning curves, as a `Plot`."""
        return import_module("stdrl_lib.figures.compare").comparison(self)

    def __str__(self) -> str:
        return self.table.to_string(index=False)


def _problem(env: Any, cells: Any, bounds: Any, max_steps: int | None) -> Problem:
    if not (isinstance(env, str) or callable(env)):
        raise checks.InputError("env must be a Gymnasium id, or a function that makes the task")
    max_steps = None if max_steps is None else checks.whole("max_steps", max_steps)
    try:
        if isinstance(env, str):  # the spec, not the id, so that workers need no registry
            with gym.make(env, max_episode_steps=max_steps) as made:
                env = made.spec
        problem = Problem(env, cells, bounds, max_steps)
        problem.make().close()
    except (gym.error.Error, ImportError) as error:
        raise checks.InputError(f"env cannot be made: {' '.join(str(error).split())}") from None
    return problem


def compare(
    env: str | Callable[[], gym.Env],
    *,
    cells: int | Sequence[int] = 10,
    bounds: Bounds | None = None,
    max_steps: int | None = None,
    rules: Mapping[str, type[Rule]] | None = None,
    alphas: Sequence[float] = ALPHAS,
    tuning_runs: int = 8,
    runs: int = 32,
    trials: int = 200,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **learning: Any,
) -> Comparison:
    """Compare a constant rate, depression and any `rules` of your own, each at its best α.

    `env` is a Gymnasium id, or a function that makes the task. Each method tries every one of
    `alphas` on `tuning_runs` runs, and takes the one with the fewest diverged runs and then the
    highest mean return. It is then reported on `runs` other runs. A run that diverges finishes
    with random actions. Other keywords are fields of `Learning`.
    """
    problem, base = _problem(env, cells, bounds, max_steps), Learning(**learning)
    for name, count in ("tuning_runs", tuning_runs), ("runs", runs), ("trials", trials):
        checks.whole(name, count, 2 if name == "runs" else 1)
    checks.whole("seed", seed, 0)
    checks.whole("the number of alphas", len(alphas))
    if {"alpha", "rule"} & learning.keys() or {BASELINE, MECHANISM} & set(rules or {}):
        raise checks.InputError("compare tunes α and sets the rule: pass alphas, or new rules")
    methods: dict[str, type[Rule] | None] = {BASELINE: Rule, MECHANISM: None, **(rules or {})}
    all_runs = len(methods) * (runs + len(alphas) * tuning_runs)
    checks.fits_in_memory("runs × trials", all_runs * (1000 + 50 * trials))
    # The cache sees edits to this library and new versions of Gymnasium, but not to your own code.
    entry = str(getattr(problem.env, "entry_point", ""))
    known = entry.startswith("gymnasium.") and not getattr(problem.env, "additional_wrappers", ())

    def play(name: str, alpha: Sequence[float], numbers: range) -> list[tuple[np.ndarray, int]]:
        learners = [replace(base, alpha=a) for a in alpha]
        jobs = [(problem, x, methods[name], trials, seed, n) for x in learners for n in numbers]
        cache = known and name in (BASELINE, MECHANISM)
        done = run_jobs(_run, jobs, workers=workers, executor=executor, processes=True, cache=cache)
        groups = [done[i : i + len(numbers)] for i in range(0, len(done), len(numbers))]
        return [(np.array([x for x, _ in g]), sum(bad for _, bad in g)) for g in groups]

    returns, diverged, picked, rows = {}, {}, {}, []
    for name in methods:  # runs with odd numbers tune, and those with even numbers report
        tried = play(name, alphas, range(1, 2 * tuning_runs, 2))
        scores = [(bad, -x.mean(), a) for a, (x, bad) in zip(alphas, tried, strict=True)]
        rows += [(name, a, -loss, bad) for bad, loss, a in scores]
        picked[name] = min(scores)[2]
        [(returns[name], diverged[name])] = play(name, [picked[name]], range(0, 2 * runs, 2))
    tuning = pd.DataFrame(rows, columns=["method", "alpha", "mean_return", "diverged"])
    return Comparison(returns, diverged, picked, tuning)
