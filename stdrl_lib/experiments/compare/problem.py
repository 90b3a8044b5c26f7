"""Setting up a user's task: checking it, giving it a grid, and making sure that trials end."""

import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import gymnasium as gym
from gymnasium.wrappers import TimeLimit

from stdrl_lib._support import checks
from stdrl_lib.experiments.compare._makers import Maker, PlainMaker, maker_of, users_maker
from stdrl_lib.td import fast
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.grid import Bounds, Cells, Grid
from stdrl_lib.td.interface import MISMATCHES, try_out
from stdrl_lib.td.pendulum import PendulumEnv

STEP_LIMIT = 1000  # for a task that has no time limit of its own
PROBE_STEPS = 20_000  # how long we wait to see whether a task ends its trials by itself
NO_LIMIT = 2**31 - 1


def _without_limits(env: gym.Env) -> gym.Env:
    """A task with no `TimeLimit` among its wrappers. The original is unchanged."""
    if not isinstance(env, gym.Wrapper) or not fast.time_limits(env):
        return env
    if isinstance(env, TimeLimit):
        return _without_limits(env.env)
    outer = copy.copy(env)
    outer.env = _without_limits(env.env)
    return outer


@dataclass(frozen=True)
class Problem:
    """A task with its grid and its time limit, in a form from which any worker can make it."""

    env: Maker
    cells: Cells
    bounds: Bounds | None
    max_steps: int | None  # replaces the limits of the task's wrappers; None leaves them

    def make(self, seed: int = 0) -> Grid:
        """A new copy of the task, with numbered states."""
        env = self.env(seed)
        if self.max_steps:
            env = TimeLimit(_without_limits(env), self.max_steps)
        return Grid(env, self.cells, self.bounds)


def _truncations(grid: Grid, patience: int) -> list[int]:
    """Play at random for up to `patience` steps, and list how long each truncated trial was."""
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
    return ends


class _OwnLimit(NamedTuple):
    """A limit on a trial that a task keeps by itself, with no `TimeLimit` wrapper."""

    exists: bool
    steps: int | None  # None if trials were truncated after different numbers of steps


def _own_limit(problem: Problem) -> _OwnLimit:
    """Find out whether a task has a limit of its own, by playing it at random.

    This can miss a limit, if random actions always end a trial before it is reached.
    """
    with replace(problem, max_steps=NO_LIMIT).make() as grid:
        task = grid.unwrapped
        if isinstance(task, (*fast.TABLES, CompiledTask)):
            return _OwnLimit(False, None)
        ends = _truncations(grid, min(3 * (problem.max_steps or PROBE_STEPS), PROBE_STEPS))
    if isinstance(task, PendulumEnv) and set(ends) <= {task.physics.max_steps}:
        return _OwnLimit(True, task.physics.max_steps)
    is_steady = len(ends) > 1 and len(set(ends)) == 1
    return _OwnLimit(bool(ends), ends[0] if is_steady else None)


def _with_limit(problem: Problem) -> tuple[Problem, str]:
    """The problem with the time limit that it will have, and a sentence on that limit."""
    with problem.make() as grid:
        declared = min(fast.time_limits(grid), default=None)
    asked = problem.max_steps
    if asked and (steps := _own_limit(problem).steps) and steps < asked:
        raise checks.InputError(
            f"max_steps cannot be {asked}: the task stops itself at step {steps}"
        )
    if declared:
        return problem, f"A trial has at most {declared:,} steps."
    own = _own_limit(problem)
    if own.exists:
        when = f"after {own.steps:,}" if own.steps else f"by itself, or is cut at {PROBE_STEPS:,}"
        return replace(problem, max_steps=PROBE_STEPS), f"The task ends a trial {when} steps."
    note = f"The task showed no time limit, so trials are cut at {STEP_LIMIT:,} steps (max_steps)."
    return replace(problem, max_steps=STEP_LIMIT), note


def _with_table_compiled(problem: Problem) -> Problem:
    """For a task such as FrozenLake, compile its table of transitions now, and not in every run.

    Some such tasks draw a new random map each time that they are made. Those are left as they are,
    and are treated as the user's own code, so that their runs are never cached.
    """
    if not isinstance(problem.env, PlainMaker):
        return problem
    with problem.make() as one, problem.make() as other:
        if not isinstance(one.unwrapped, fast.TABLES):
            return problem
        task, limit = fast.compiled_form(one.env), min(fast.time_limits(one))
        if task is None or task is not fast.compiled_form(other.env):
            return replace(problem, env=users_maker(problem.env.function))
    return replace(problem, env=maker_of(task), max_steps=limit)


def prepare_task(
    env: Any, cells: Cells, bounds: Bounds | None, max_steps: int | None
) -> tuple[Problem, str]:
    """Check a user's task. Returns the problem, and a sentence that tells them its time limit."""
    if max_steps is not None:
        max_steps = checks.whole("max_steps", max_steps, 1, NO_LIMIT)
    try:
        given = Problem(maker_of(env), cells, bounds, max_steps)
        grid = given.make()
    except checks.InputError:
        raise
    except (ImportError, *MISMATCHES) as error:
        raise checks.InputError(f"env cannot be made: {checks.described(error)}") from error
    with grid:
        try_out(grid)
    own = replace(given, cells=copy.deepcopy(cells), bounds=copy.deepcopy(bounds))
    problem, note = _with_limit(own)
    return _with_table_compiled(problem), note
