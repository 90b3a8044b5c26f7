"""Tasks that the compiled agent can step by itself: two small functions, or a table."""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.compiled import users_code
from stdrl_lib._support.users_code.frozen import freeze, jitted, seed_compiled_code
from stdrl_lib._support.users_code.snapshot import Snapshot, snapshot
from stdrl_lib.td._kernel.outcomes import OUTCOME, table_reset, table_step
from stdrl_lib.td.interface import as_flag, as_reward


class CompiledTask(gym.Env):
    """A task given as two functions, which Numba compiles into the agent's own loop.

    A state is one number, or a tuple of floats. The agent observes its first entries, as many as
    `observation_space` has dimensions, and any others are hidden. The functions may use arithmetic,
    `if`, loops, `math`, NumPy and helper functions of the same kind. Compiling takes some seconds.

    The task keeps its constants, and the variables that its functions read, as they were when it
    was made. Draws from `np.random` follow the run's seed, as those from the `Generator` do.

    Args:
        reset: Takes a NumPy `Generator`, and returns a trial's first state.
        step: Takes a state, an action and the `Generator`. Returns the next state, the reward, and
            whether that state is terminal.
        observation_space: A flat `Box`, or a `Discrete` space if the state is one number.
        actions: The number of actions, at least 1. They are numbered from 0.
        constants: Numbers or arrays that are passed to both functions, after their other arguments.
            They may write to an array, of which each run gets a fresh copy.
        changes: Whether both functions also take the number of the trial, from 1. It comes after
            the `Generator`, and before any constants.

    Example:
        >>> import gymnasium as gym
        >>> from stdrl_lib import CompiledTask
        >>> def reset(rng):
        ...     return 0
        >>> def step(state, action, rng):  # a corridor, with its exit on the right
        ...     state = max(state + 2 * action - 1, 0)
        ...     return state, -1.0, state == 9
        >>> corridor = CompiledTask(reset, step, gym.spaces.Discrete(10), actions=2)
        >>> corridor.reset(seed=0)[0], corridor.step(1)[:3]
        (0, (1, -1.0, False))
    """

    def __init__(
        self,
        reset: Callable[..., Any],
        step: Callable[..., tuple[Any, float, bool]],
        observation_space: spaces.Box | spaces.Discrete,
        actions: int,
        constants: tuple[Any, ...] = (),
        changes: bool = False,
    ) -> None:
        kinds = spaces.Box | spaces.Discrete
        checks.instance("observation_space", observation_space, kinds, "a Box or a Discrete space")
        checks.instance("constants", constants, tuple)
        checks.one_of("changes", changes, [False, True])
        self.changes, self.trial = changes, 1
        self.functions = freeze("reset", reset), freeze("step", step)
        # The library's own functions neither write to their constants nor draw from `np.random`.
        is_users = any(isinstance(function, Snapshot) for function in self.functions)
        self._as_given = snapshot("constants", constants) if is_users else None
        self.constants = self._as_given.copy() if self._as_given else constants
        self.observation_space = observation_space
        self.action_space = spaces.Discrete(checks.whole("actions", actions))

    def _observe(self) -> Any:
        numbers, shape = np.ravel(self.state), self.observation_space.shape
        if len(numbers) < np.prod(shape or 1):
            raise checks.InputError(f"reset and step must give a state of shape {shape} or longer")
        return numbers[: np.prod(shape)].reshape(shape) if shape else int(numbers[0])

    def start_run(self, seed: int) -> None:
        """Go back to the constants as they were given, and seed the functions' `np.random`."""
        if self._as_given:
            self.constants = self._as_given.copy(seed)
            seed_compiled_code(self.np_random)

    def set_trial_number(self, trial: int) -> None:
        self.trial = trial

    @property
    def _given(self) -> tuple[Any, ...]:
        """The last arguments of both functions."""
        return (self.trial, *self.constants) if self.changes else self.constants

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict]:
        super().reset(seed=seed)
        if seed is not None:
            self.start_run(seed)
        with users_code("reset"):
            self.state = jitted(self.functions[0])(self.np_random, *self._given)
            return self._observe(), {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict]:
        step = jitted(self.functions[1])
        with users_code("step"):
            outcome = step(self.state, int(action), self.np_random, *self._given)
        if not isinstance(outcome, tuple) or len(outcome) != 3:
            raise checks.InputError("step must return the next state, the reward, and terminated")
        self.state, reward, terminated = outcome
        return self._observe(), as_reward(reward), as_flag("terminated", terminated), False, {}


def _summed(name: str, chances: ArrayLike) -> np.ndarray:
    """Running totals of some chances, which reach exactly 1 whatever the rounding."""
    chances = checks.finite(name, chances)
    if chances.ndim != 1 or (chances < 0).any() or abs(chances.sum() - 1) > 1e-6:
        raise checks.InputError(f"{name} must have chances that add up to 1")
    totals = chances.cumsum()
    return np.where(totals == totals[-1], 1.0, totals)


def table_task(transitions: Any, start: ArrayLike) -> CompiledTask:
    """A task given as a transition table, in the form of Gymnasium's `env.unwrapped.P`.

    Args:
        transitions: `transitions[state][action]` is a list of outcomes, each of them (chance, next
            state, reward, terminated). States and actions are numbered from 0.
        start (array): The chance of starting in each state, with shape (states,).

    Returns:
        The task, for `compare` to run at full speed.

    Example:
        >>> from stdrl_lib import table_task
        >>> stay, gamble = [(1.0, 0, 0.0, False)], [(0.5, 0, 1.0, True), (0.5, 0, -1.0, True)]
        >>> table_task([[stay, gamble]], start=[1.0]).action_space
        Discrete(2)
    """
    starts = _summed("start", start)
    rows: list[Any] = []
    try:
        first = np.zeros((len(transitions), len(transitions[0])), np.int64)
        for state, action in np.ndindex(first.shape):
            if len(transitions[state]) != first.shape[1]:
                raise ValueError(f"state {state} has another number of actions")
            chances, states, rewards, ends = zip(*transitions[state][action], strict=True)
            first[state, action] = len(rows)
            totals = _summed(f"state {state} with action {action}", chances)
            states = tuple(checks.whole("a next state", x, 0, len(first) - 1) for x in states)
            ends = tuple(as_flag("terminated", end) for end in ends)
            rows += zip(totals, states, checks.finite("rewards", rewards), ends, strict=True)
    except (TypeError, ValueError, LookupError) as error:
        raise checks.InputError(f"transitions is not a table of outcomes: {error}") from None
    if len(starts) != len(first):
        raise checks.InputError(f"start must have a chance for each of the {len(first)} states")
    outcomes = np.zeros(len(rows), OUTCOME)  # its padding too, so that equal tables hash alike
    for name, column in zip(OUTCOME.names or (), zip(*rows, strict=True), strict=True):
        outcomes[name] = column
    constants = starts, first, outcomes
    space = spaces.Discrete(len(first))
    return CompiledTask(table_reset, table_step, space, first.shape[1], constants)
