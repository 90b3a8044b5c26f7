"""A user's task, in a form that any worker can make again, on a grid and with a time limit."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, load_env_creator
from gymnasium.wrappers import TimeLimit

from stdrl_lib._support import checks
from stdrl_lib.td._kernel import tasks
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.grid import Bounds, Cells, Grid

STEP_LIMIT = 1000  # for a task that has no time limit of its own
PROBE_STEPS = 20_000  # how long we wait to see whether a task ends its trials by itself
NO_LIMIT = 2**31 - 1


def _without_limits(env: gym.Env) -> gym.Env:
    """A task with no `TimeLimit` among its wrappers. The original is unchanged."""
    if not isinstance(env, gym.Wrapper) or not tasks.time_limits(env):
        return env
    if isinstance(env, TimeLimit):
        return _without_limits(env.env)
    outer = copy.copy(env)
    outer.env = _without_limits(env.env)
    return outer


@dataclass(frozen=True)
class Problem:
    """A task, and how to put it on a grid."""

    env: Callable[[], gym.Env]
    cells: Cells
    bounds: Bounds | None
    max_steps: int | None  # replaces the limits of the task's wrappers; None leaves them

    def make(self) -> Grid:
        """A new copy of the task, with numbered states."""
        env = self.env()
        if self.max_steps:
            env = TimeLimit(_without_limits(env), self.max_steps)
        return Grid(env, self.cells, self.bounds)


def _spec(name: str) -> EnvSpec:
    """What `gym.make` would use for an id, with its entry point loaded, to need no registry."""
    with gym.make(name) as made:
        assert made.unwrapped.spec
        spec = gym.spec(made.unwrapped.spec.id)
    if isinstance(spec.entry_point, str):
        creator: Any = load_env_creator(spec.entry_point)
        return replace(spec, entry_point=creator)
    return spec


def _maker(env: Any) -> Callable[[], gym.Env]:
    """A function that gives a new copy of the task each time, since runs go on side by side."""
    if isinstance(env, str):
        return partial(gym.make, _spec(env))
    if isinstance(env, CompiledTask):
        return partial(copy.copy, env)
    checks.instance("env", env, Callable, "a Gymnasium id, a function, or a CompiledTask")
    one, other = env(), env()
    checks.instance("what env returns", one, gym.Env, "a Gymnasium task")
    if one.unwrapped is other.unwrapped:
        return partial(copy.deepcopy, one)
    one.close()
    other.close()
    return env


def _own_limit(grid: Grid, patience: int) -> int | None:
    """The step at which a task with no `TimeLimit` truncates its trials, if it is seen to."""
    ends: list[int] = []
    grid.action_space.seed(0)
    grid.reset(seed=0)
    steps = 0
    for _ in range(patience):
        _, _, terminated, truncated, _ = grid.step(grid.action_space.sample())
        steps += 1
        ends += [steps] if truncated else []
        if len(ends) == 3:
            break
        if terminated or truncated:
            grid.reset()
            steps = 0
    return ends[0] if len(ends) > 1 and len(set(ends)) == 1 else None


def _with_limit(problem: Problem) -> tuple[Problem, str]:
    """The problem with the time limit that it will have, and a sentence on that limit."""
    asked, lifted = problem.max_steps, replace(problem, max_steps=NO_LIMIT)
    with problem.make() as grid, lifted.make() as bare:
        declared = min(tasks.time_limits(grid), default=None)
        known = isinstance(grid.unwrapped, (*tasks.TABLES, CompiledTask))
        patience = min(3 * (asked or PROBE_STEPS), PROBE_STEPS)
        own = None if known or (declared and not asked) else _own_limit(bare, patience)
    if asked and own and own < asked:
        raise checks.InputError(f"max_steps cannot be {asked}: the task stops itself at step {own}")
    if declared:
        return problem, f"A trial has at most {declared:,} steps."
    if own:
        note = f"The task ends a trial after {own:,} steps."
        return replace(problem, max_steps=PROBE_STEPS), note
    note = f"The task showed no time limit, so trials are cut at {STEP_LIMIT:,} steps (max_steps)."
    return replace(problem, max_steps=STEP_LIMIT), note


def _made_once(problem: Problem) -> Problem:
    """A registered table, read once and not for each run, unless it is drawn afresh each time."""
    with problem.make() as one, problem.make() as other:
        task = tasks.compiled_form(one.env)
        again, limit = tasks.compiled_form(other.env), min(tasks.time_limits(one))
    if task is None or task is not again:
        return problem
    return replace(problem, env=partial(copy.copy, task), max_steps=limit)


def pose(
    env: Any, cells: Cells, bounds: Bounds | None, max_steps: int | None
) -> tuple[Problem, str]:
    """Check a user's task. Returns it as a problem, with a sentence on its time limit."""
    if max_steps is not None:
        max_steps = checks.whole("max_steps", max_steps, 1, NO_LIMIT)
    try:
        problem, note = _with_limit(Problem(_maker(env), cells, bounds, max_steps))
    except (gym.error.Error, ImportError) as error:
        raise checks.InputError(f"env cannot be made: {' '.join(str(error).split())}") from None
    return _made_once(problem) if isinstance(env, str) else problem, note
