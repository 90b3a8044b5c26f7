"""Checks that a user's task answers as Gymnasium's interface says that it must."""

import warnings
from collections.abc import Callable
from typing import Any

import gymnasium as gym

from stdrl_lib._support import checks
from stdrl_lib._support.checks import InputError

# What a task with another interface raises, by itself or inside Gymnasium's wrappers.
MISMATCHES = TypeError, ValueError, AttributeError, AssertionError, gym.error.Error
BAD_LISTENER = "Its set_trial_number must take one whole number"
BAD_RESET = "In Gymnasium, unlike Gym, reset(seed=, options=) must return (observation, info)"
BAD_STEP = (
    "In Gymnasium, unlike Gym, step must return (observation, reward, terminated, truncated, info)"
)


def as_reward(reward: Any) -> float:
    """A task's reward, if it is one number."""
    if getattr(reward, "ndim", 0):
        raise InputError(f"env must give one number as its reward, not shape {reward.shape}")
    try:
        return float(reward)
    except (TypeError, ValueError):
        kind = type(reward).__name__
        raise InputError(f"env must give one number as its reward, not a {kind}") from None


def as_flag(name: str, flag: Any) -> bool:
    """Whether a trial has ended, if the task said so plainly. Any text, or NaN, would be true."""
    if not (getattr(flag, "size", 1) == 1 and flag in (False, True)):
        raise InputError(f"{name} must be True or False, not {flag!r}")
    return bool(flag)


def layers(env: gym.Env) -> list[Any]:
    """A task's wrappers from the outside in, and then the task itself."""
    return [env, *layers(env.env)] if isinstance(env, gym.Wrapper) else [env]


def trial_listeners(env: gym.Env) -> list[Callable[[int], None]]:
    """The methods by which a task or its wrappers ask for each trial's number, before its reset."""
    return [layer.set_trial_number for layer in layers(env) if hasattr(layer, "set_trial_number")]


def try_out(grid: gym.Env) -> None:
    """Take one step of a task on a grid, so that a wrong interface is named before any work."""
    rule = BAD_LISTENER
    try:
        with warnings.catch_warnings(action="ignore"):  # Gymnasium will give them in the runs
            for listener in trial_listeners(grid):
                listener(1)
            rule = BAD_RESET
            _, info = grid.reset(seed=0)
            if not isinstance(info, dict):
                raise TypeError(f"its info is a {type(info).__name__}")
            rule = BAD_STEP
            _, reward, terminated, truncated, _ = grid.step(0)
    except InputError:
        raise
    except MISMATCHES as error:
        reason = checks.described(error)
        raise InputError(f"env failed ({reason}). {rule}") from error
    as_reward(reward)
    as_flag("env's terminated", terminated)
    as_flag("env's truncated", truncated)
