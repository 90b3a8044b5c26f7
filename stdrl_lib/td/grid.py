"""Number a task's observations and actions from 0, so that a table can hold their values."""

import math
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numba.extending import register_jitable

from stdrl_lib._support import checks

MAX_TABLE = 2_000_000  # the plain agent sweeps its whole table at every step
HUGE = 1e30  # some tasks write "unbounded" as the largest float32
Bounds = Sequence[tuple[float, float]]


@register_jitable
def cell(x: float, scale: float, offset: float, cells: int) -> int:
    """The cell that holds x. A value outside the grid falls in the edge cell."""
    return int(min(max(x * scale + offset, 0.0), cells - 1.0))


def axis(low: float, high: float, cells: int) -> tuple[float, float, int]:
    """The arguments of `cell` that cut [low, high] into equal parts."""
    return cells / (high - low), -low / (high - low) * cells, cells


def _ranges(space: gym.Space) -> list[tuple[float, float, int | None]]:
    """Each dimension's limits, and its number of values if it is discrete."""
    match space:
        case spaces.Discrete():
            return [(int(space.start), int(space.start + space.n), int(space.n))]
        case spaces.MultiDiscrete():
            pairs = zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True)
            return [(start, start + n, n) for start, n in pairs]
        case spaces.MultiBinary():
            return [(0, 2, 2)] * math.prod(space.shape)
        case spaces.Box():
            pairs = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
            return [(low, high, None) if low < high else (low, low + 1, 1) for low, high in pairs]
        case spaces.Tuple() | spaces.Dict():
            parts = space.spaces.values() if isinstance(space, spaces.Dict) else space.spaces
            return [limits for part in parts for limits in _ranges(part)]
    raise checks.InputError(f"observations of type {type(space).__name__} cannot go on a grid")


def _numbers(space: Any, observation: Any) -> list[float]:
    if space.shape is None:  # a Tuple or a Dict of spaces
        keys = space.keys() if isinstance(space, spaces.Dict) else range(len(space))
        return [x for key in keys for x in _numbers(space[key], observation[key])]
    return np.asarray(observation).ravel().tolist()


def _axes(space: gym.Space, cells: int | Sequence[int], bounds: Bounds | None) -> list[Any]:
    ranges = _ranges(space)
    counts = list(cells) if isinstance(cells, Sequence) else [cells] * len(ranges)
    for name, given in ("cells", counts), ("bounds", ranges if bounds is None else bounds):
        if len(given) != len(ranges):
            raise checks.InputError(f"{name} must have {len(ranges)} entries, one per dimension")
    axes = []
    for i, (low, high, values) in enumerate(ranges):
        if bounds is not None and not values:
            low = checks.number("bounds", bounds[i][0])
            high = checks.number("bounds", bounds[i][1], low, above=True)
        if max(-low, high) > HUGE:
            raise checks.InputError(
                f"dimension {i} of the observation is unbounded: pass bounds, a low and a high "
                f"limit for each of the {len(ranges)} dimensions"
            )
        count = values or checks.whole("cells", counts[i])
        axes.append((1, -low, count) if values else axis(low, high, count))
    return axes


class Grid(gym.Wrapper):
    """Cuts each continuous dimension into `cells` parts, between `bounds` or its own limits."""

    def __init__(
        self, env: gym.Env, cells: int | Sequence[int] = 10, bounds: Bounds | None = None
    ) -> None:
        super().__init__(env)
        if not isinstance(env.action_space, spaces.Discrete):
            raise checks.InputError(
                f"the actions must be Discrete, not {type(env.action_space).__name__}: pass an "
                "environment wrapped in gymnasium.wrappers.DiscretizeAction"
            )
        self.first_action, self.actions = int(env.action_space.start), int(env.action_space.n)
        self.axes = _axes(env.observation_space, cells, bounds)
        self.states = math.prod(count for _, _, count in self.axes)
        if self.states * self.actions > MAX_TABLE:
            raise checks.InputError(
                f"the grid is too large, with over {MAX_TABLE:,} state-action pairs in its "
                f"{len(self.axes)} dimensions: pass fewer cells, or observe fewer dimensions"
            )
        self.observation_space = spaces.Discrete(self.states)
        self.action_space = spaces.Discrete(self.actions)

    def number(self, observation: Any) -> int:
        """The cell that holds an observation. The last dimension counts fastest."""
        state, values = 0, _numbers(self.env.observation_space, observation)
        for x, (scale, offset, count) in zip(values, self.axes, strict=True):
            state = state * count + cell(x, scale, offset, count)
        return state

    def reset(self, **options: Any) -> tuple[int, dict[str, Any]]:
        observation, info = self.env.reset(**options)
        return self.number(observation), info

    def step(self, action: Any) -> Any:
        observation, *rest = self.env.step(action + self.first_action)
        return self.number(observation), *rest
