"""Number a task's observations and actions from 0, so that a table can hold their values."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numba.extending import register_jitable

from stdrl_lib._support import checks
from stdrl_lib._support.checks import InputError

MAX_TABLE = 2_000_000  # state-action pairs
USUAL_CELLS, SMALL_TABLE = 10, 10_000  # the default, and the pairs aimed at if that is too many
HUGE = 1e30  # some tasks write "unbounded" as the largest float32
Bounds = Sequence[tuple[float, float]]
Cells = int | Sequence[int] | None


class Dimension(NamedTuple):
    """One number of an observation. A whole number n stands for the stretch from n to n + 1."""

    low: float
    high: float
    kind: str  # "real", "whole" for a count, or "label" for a value that has no neighbours


class Axis(NamedTuple):
    """How one dimension is cut up. A position is a number times `scale`, plus `offset`."""

    scale: float
    offset: float
    last: float  # the number of the last cell
    slack: float  # how many cells beyond the ends a position may lie


def axis(low: float, high: float, cells: int, slack: float = math.inf) -> Axis:
    """Cut [low, high] into equal parts."""
    return Axis(cells / (high - low), -low / (high - low) * cells, cells - 1.0, slack)


@register_jitable(forceinline=True, _nrt=False)
def locate(axes: Any, numbers: Any) -> int:
    """The cell that holds some numbers, of which the last counts fastest."""
    state = 0
    for i in range(len(axes)):
        scale, offset, last, slack = axes[i]
        position = numbers[i] * scale + offset
        if not -slack <= position <= last + slack:
            raise InputError("env gave an observation that is NaN, or outside its discrete space")
        state = state * int(last + 1) + int(min(max(position, 0.0), last))
    return state


def _box(space: spaces.Box) -> list[Dimension]:
    whole = not np.issubdtype(space.dtype, np.floating)
    lows = np.where(space.bounded_below, space.low.astype(float), -np.inf).ravel().tolist()
    highs = np.where(space.bounded_above, space.high.astype(float), np.inf).ravel().tolist()
    return [
        Dimension(low, high + 1, "whole") if whole or low == high else Dimension(low, high, "real")
        for low, high in zip(lows, highs, strict=True)
    ]


def _dimensions(space: gym.Space) -> list[Dimension]:
    match space:
        case spaces.Discrete():
            return [Dimension(int(space.start), int(space.start + space.n), "label")]
        case spaces.MultiDiscrete():
            pairs = zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True)
            return [Dimension(start, start + n, "label") for start, n in pairs]
        case spaces.MultiBinary():
            return [Dimension(0, 2, "label")] * math.prod(space.shape)
        case spaces.Box():
            return _box(space)
        case spaces.Tuple() | spaces.Dict():
            parts = space.spaces.values() if isinstance(space, spaces.Dict) else space.spaces
            return [dimension for part in parts for dimension in _dimensions(part)]
    raise InputError(f"observations of type {type(space).__name__} cannot go on a grid")


def flatten(space: Any, observation: Any) -> list[float]:
    """The numbers of an observation, in the order of its dimensions."""
    if space.shape is None:  # a Tuple or a Dict of spaces
        keys = space.keys() if isinstance(space, spaces.Dict) else range(len(space))
        return [x for key in keys for x in flatten(space[key], observation[key])]
    return np.asarray(observation).ravel().tolist()


def _one_for_each(name: str, given: Any, dimensions: list[Dimension]) -> list[Any]:
    listed = list(given) if checks.is_list(given) else []
    if len(listed) != len(dimensions):
        raise InputError(f"{name} must have {len(dimensions)} entries, one per dimension")
    return listed


def _bounded(dimensions: list[Dimension], bounds: Bounds | None) -> list[Dimension]:
    """The dimensions, with the user's limits in place of their own."""
    found = list(dimensions)
    for i, pair in enumerate([] if bounds is None else _one_for_each("bounds", bounds, found)):
        if (kind := found[i].kind) == "label":
            continue
        if not checks.is_list(pair) or len(pair) != 2:
            raise InputError(f"bounds must hold a pair (low, high) per dimension, not {pair!r}")
        low = checks.number("bounds", pair[0])
        high = checks.number("bounds", pair[1], low, above=True)
        found[i] = (
            Dimension(low, high, kind)
            if kind == "real"
            else Dimension(math.floor(low), math.floor(high) + 1, kind)
        )
    for i, (low, high, _) in enumerate(found):
        if max(-low, high) > HUGE:
            raise InputError(
                f"dimension {i} of the observation is unbounded: pass bounds, a low and a high "
                f"limit for each of the {len(found)} dimensions"
            )
    return found


def _counts(dimensions: list[Dimension], cells: Cells, actions: int) -> list[int]:
    """The number of cells along each dimension."""
    if cells is None:
        usual = _counts(dimensions, USUAL_CELLS, actions)
        if math.prod(usual) * actions <= MAX_TABLE:
            return usual
        fewer = [_counts(dimensions, n, actions) for n in (8, 6, 4, 2)]
        return next((x for x in fewer if math.prod(x) * actions <= SMALL_TABLE), fewer[-1])
    several = checks.is_list(cells)
    wanted = _one_for_each("cells", cells, dimensions) if several else [cells] * len(dimensions)
    counts = []
    for (low, high, kind), count in zip(dimensions, wanted, strict=True):
        count, values = checks.whole("cells", count), round(high - low)
        if kind == "real":
            counts.append(count)
        else:
            counts.append(min(count, values) if several and kind == "whole" else values)
    return counts


def _axis(dimension: Dimension, cells: int) -> Axis:
    low, high, kind = dimension
    if kind == "label":
        return Axis(1.0, -float(low), cells - 1.0, 0.0)
    # A whole number is placed in the middle of its stretch, where rounding cannot move it.
    return axis(low - 0.5, high - 0.5, cells) if kind == "whole" else axis(low, high, cells)


class Grid(gym.Wrapper, gym.utils.RecordConstructorArgs):
    """A task whose observations and actions are numbered from 0.

    Args:
        env: A task with `Discrete` actions. Its observations may be any `Box` or discrete space,
            or a `Tuple` or `Dict` of them.
        cells: How many equal parts each continuous dimension is cut into, at least 1. The default
            is 10. Where that would pass the limit of two million state-action pairs, it is the most
            of 8, 6, 4 and 2 that gives 10,000 pairs or fewer, or else 2. Each
            integer keeps a state of its own, unless `cells` is a list, with an entry for every
            dimension, that asks for fewer in an integer `Box`.
        bounds: A pair (low, high) for every dimension, in place of a `Box`'s own limits, which
            must be finite if this is left out. A value beyond them falls in the edge cell.

    Attributes:
        states (int): The number of states.
        actions (int): The number of actions.
        cells (list[int]): The number of cells along each dimension.

    Example:
        >>> import gymnasium as gym
        >>> from stdrl_lib import Grid
        >>> grid = Grid(gym.make("MountainCar-v0"), cells=[12, 8])
        >>> grid.states, grid.actions, grid.number([-1.2, 0.07])
        (96, 3, 7)
    """

    def __init__(self, env: gym.Env, cells: Cells = None, bounds: Bounds | None = None) -> None:
        checks.instance("env", env, gym.Env, "a Gymnasium task")
        gym.utils.RecordConstructorArgs.__init__(self, cells=cells, bounds=bounds)
        gym.Wrapper.__init__(self, env)
        if not isinstance(env.action_space, spaces.Discrete):
            raise InputError(
                f"the actions must be Discrete, not {type(env.action_space).__name__}: pass an "
                "environment wrapped in gymnasium.wrappers.DiscretizeAction"
            )
        self.first_action, self.actions = int(env.action_space.start), int(env.action_space.n)
        dimensions = _bounded(_dimensions(env.observation_space), bounds)
        self.cells = _counts(dimensions, cells, self.actions)
        self.states = math.prod(self.cells)
        if self.states * self.actions > MAX_TABLE:
            raise InputError(
                f"the grid is too large, with over {MAX_TABLE:,} state-action pairs in its "
                f"{len(dimensions)} dimensions: pass fewer cells, as a list with a number for each"
            )
        self.axes = tuple(map(_axis, dimensions, self.cells))
        self.observation_space = spaces.Discrete(self.states)
        self.action_space = spaces.Discrete(self.actions)

    def number(self, observation: Any) -> int:
        """The state that holds an observation. The last dimension counts fastest.

        Args:
            observation: An observation of the task that was wrapped.

        Returns:
            A number from 0 to `states` − 1, which is its row in a Q table.
        """
        numbers = flatten(self.env.observation_space, observation)
        if len(numbers) != len(self.axes):
            raise InputError(f"observation must have {len(self.axes)} numbers, not {len(numbers)}")
        return locate(self.axes, numbers)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self.number(observation), info

    def step(self, action: Any) -> Any:
        observation, *rest = self.env.step(action + self.first_action)
        return self.number(observation), *rest
