"""The task that was held back: a swim to a hidden platform, which can move."""

from typing import Any

import gymnasium as gym
import numpy as np
from numba.extending import register_jitable

from stdrl_lib._support import checks
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.pendulum import is_changed

STROKE, DRIFT = 0.15, 0.05  # the pool runs from −1 to 1 each way
PLATFORM, RADIUS = 0.5, 0.2  # it is centred on (0.5, 0.5), or on the opposite point once it moves
HEADINGS = (0, 1), (1, 0), (0, -1), (-1, 0)
Place = tuple[float, float]


@register_jitable
def _pool_reset(rng: Any, trial: int, period: int, moves: bool) -> Place:
    return rng.uniform(-1, 1), rng.uniform(-1, 1)


@register_jitable
def _pool_step(
    place: Place, action: int, rng: Any, trial: int, period: int, moves: bool
) -> tuple[Place, float, bool]:
    """Every stroke costs 1, and the water adds a little drift."""
    east, north = HEADINGS[action]
    x = min(max(place[0] + STROKE * east + rng.uniform(-DRIFT, DRIFT), -1.0), 1.0)
    y = min(max(place[1] + STROKE * north + rng.uniform(-DRIFT, DRIFT), -1.0), 1.0)
    centre = -PLATFORM if moves and is_changed(trial, period) else PLATFORM
    across, along = x - centre, y - centre
    return (x, y), -1.0, across * across + along * along < RADIUS * RADIUS


def pool(change: str = "none", period: int = 100) -> CompiledTask:
    """A square pool, in which each trial starts at a random place."""
    checks.one_of("change", change, ["none", "goal"])
    constants = checks.whole("period", period), change == "goal"
    space = gym.spaces.Box(-1, 1, (2,), np.float64)
    return CompiledTask(_pool_reset, _pool_step, space, len(HEADINGS), constants, changes=True)
