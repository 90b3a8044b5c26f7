"""Steps per second on other tasks: while the agent learns, and with no agent at all."""

from collections.abc import Callable
from functools import partial

import gymnasium as gym
import numpy as np

from ci.benchmarks.turns import in_turns
from stdrl_lib.book.your_task.tasks import POLE_BOUNDS, compiled_copy
from stdrl_lib.td import fast
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.settings import Learning

LEARNING = Learning(alpha=0.2)


def bare(env: gym.Env, rng: np.random.Generator, steps: int = 2000) -> int:
    """The task in Python, under random actions that were drawn beforehand."""
    env.reset()
    for action in rng.integers(env.action_space.n, size=steps).tolist():  # type: ignore[attr-defined]
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return steps


def learning(grid: Grid, rng: np.random.Generator, trials: int) -> int:
    """One whole run, with the making of its table."""
    return int(fast.run(grid, LEARNING, rng, trials).trials["steps"].sum())


def measure(repeats: int = 15) -> dict[str, float]:
    """A wrapper that does nothing keeps FrozenLake from being run as a table."""
    car = gym.wrappers.TimeLimit(compiled_copy("MountainCar-v0"), 200)
    cases = {  # the task in Python, the grid that the agent learns on, and the trials in a turn
        "FrozenLake in Python": (gym.Wrapper(gym.make("FrozenLake-v1")), None, {}, 400),
        "CartPole in Python": (gym.make("CartPole-v1"), None, {"bounds": POLE_BOUNDS}, 100),
        "Acrobot in Python": (gym.make("Acrobot-v1"), None, {"cells": 8}, 10),
        "FrozenLake as a table": (gym.make("FrozenLake-v1"), None, {}, 20_000),
        "MountainCar compiled": (gym.make("MountainCar-v0"), car, {}, 2000),
    }
    rng = np.random.default_rng(0)
    loops: dict[str, Callable[[], int]] = {}
    for name, (env, copy, options, trials) in cases.items():
        loops[f"{name}, bare"] = partial(bare, env, rng)
        loops[name] = partial(learning, Grid(copy or env, **options), rng, trials)  # type: ignore[arg-type]
    return in_turns(loops, repeats)
