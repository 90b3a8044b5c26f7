"""Whole runs of the compiled agent. The rest of the library reaches the kernel through here.

A run is fastest if the task is compiled too, so that no step goes through Python. We have compiled
forms of the pendulum and of Gymnasium's tables. One is used only if the task is exactly the one
that we know. Any subclass or wrapper might behave differently, and is stepped in Python.
"""

import pickle
from functools import lru_cache
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from stdrl_lib._support.compiled import inlined
from stdrl_lib._support.exact.arithmetic import sin
from stdrl_lib.td._kernel.loop import Goal, Run, run_compiled, run_in_python
from stdrl_lib.td.compiled_task import CompiledTask, table_task
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.interface import layers
from stdrl_lib.td.pendulum import (
    LIMIT,
    SUCCESSES,
    PendulumEnv,
    Physics,
    goal_and_torque,
    physics,
    reward,
    start_angle,
    swing,
)
from stdrl_lib.td.settings import Learning, Settings

TABLES = FrozenLakeEnv, CliffWalkingEnv, TaxiEnv
KNOWN = CompiledTask, PendulumEnv, *TABLES, TimeLimit, OrderEnforcing, PassiveEnvChecker


def time_limits(env: gym.Env) -> list[int]:
    """The limits on a trial's steps that a task's wrappers set."""
    return [layer._max_episode_steps for layer in layers(env) if isinstance(layer, TimeLimit)]


def _is_known(layer: Any) -> bool:
    """Whether a wrapper or a task is of a known class exactly, with no method replaced."""
    methods = layer.reset, layer.step, getattr(layer, "set_trial_number", layer.reset)
    own = all(getattr(method, "__module__", "") == type(layer).__module__ for method in methods)
    return type(layer) in KNOWN and own and layer.render_mode is None


@lru_cache(maxsize=8)
def _table(pickled: bytes) -> CompiledTask:
    return table_task(*pickle.loads(pickled))


def compiled_form(env: gym.Env) -> CompiledTask | None:
    """The task in compiled form, or None if it must be stepped in Python.

    That form makes the same random draws as the original, but has no time limit.
    """
    task: Any = env.unwrapped
    if not all(map(_is_known, layers(env))) or getattr(task, "fickle_passenger", False):
        return None
    if isinstance(task, TABLES):
        return _table(pickle.dumps((task.P, task.initial_state_distrib)))
    return compiled_pendulum(task.physics) if isinstance(task, PendulumEnv) else task


def run(
    grid: Grid, learning: Learning, rng: np.random.Generator, trials: int, first: int = 1
) -> Run:
    """A run on any task, compiled if that is possible. Its trials are numbered from `first`."""
    task, limits = compiled_form(grid.env), time_limits(grid)
    if isinstance(grid.unwrapped, PendulumEnv):
        limits.append(grid.unwrapped.physics.max_steps)
    if task is None:
        return run_in_python(grid, learning, rng, trials, first)
    return run_compiled(task, grid, min(limits, default=0), learning, rng, trials, first=first)


def run_pendulum(
    settings: Settings, rng: np.random.Generator, trials: int, cap: int = 0, **options: Any
) -> Run:
    """Record `trials` trials, then go on until the tenth success or trial `cap`.

    Keywords go to `run_compiled`.
    """
    body = physics(settings)
    task = compiled_pendulum(body)
    task.np_random = rng
    goal = Goal(cap, SUCCESSES, body.success_steps)
    grid = Grid(task, settings.cells)
    return run_compiled(task, grid, body.max_steps, settings, rng, trials, goal, **options)


@inlined()
def _pendulum_reset(rng: np.random.Generator, trial: int, p: Physics) -> tuple[float, ...]:
    theta, (goal, motor) = start_angle(p, rng), goal_and_torque(p, trial)
    return theta, 0.0, sin(theta), goal, motor


@inlined()
def _pendulum_step(state: Any, action: int, rng: Any, trial: int, p: Physics) -> Any:
    """One step. The state carries sin θ, so the processor can compute it as the agent learns."""
    theta, omega, sine, goal, motor = state
    theta, omega = swing(p, theta, omega, sine, motor * (2 * action - 1))
    return (theta, omega, sin(theta), goal, motor), reward(p, theta, goal), abs(theta) > LIMIT


def compiled_pendulum(p: Physics) -> CompiledTask:
    """The pendulum as a compiled task, without its time limit."""
    space = gym.spaces.Box(-LIMIT, LIMIT, (2,), np.float64)
    return CompiledTask(_pendulum_reset, _pendulum_step, space, 2, (p,), changes=True)
