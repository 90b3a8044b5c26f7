"""Checks of user input. Each fails at once, in one line that names the parameter."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import memory

LARGEST = 1e9  # in an array, so that products stay within single precision


class InputError(ValueError):
    """Something that you passed cannot be used. The one-line message names it.

    It is a kind of `ValueError`, and is raised for a wrong type as well as for a wrong value.

    Example:
        >>> from stdrl_lib import InputError, Learning
        >>> try:
        ...     Learning(rho=2)
        ... except InputError as error:
        ...     print(error)
        rho must be a finite number at least 0 and at most 1, not 2
    """


def _shown(value: object) -> str:
    """A value as a short piece of one line."""
    text = " ".join(repr(value).split())
    return text if len(text) <= 60 else f"{text[:57]}..."


def described(error: Exception) -> str:
    """An error as a piece of one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())


def number(
    name: str, value: object, low: float = -math.inf, high: float = math.inf, *, above: bool = False
) -> float:
    """Return `value` if it is finite and in [low, high], or in (low, high] with `above`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        x = float(value)
        if math.isfinite(x) and (low < x if above else low <= x) and x <= high:
            return x
    limits = [f"{'above' if above else 'at least'} {low:g}"] if low > -math.inf else []
    limits += [f"at most {high:g}"] if high < math.inf else []
    span = f" {' and '.join(limits)}".rstrip()
    raise InputError(f"{name} must be a finite number{span}, not {_shown(value)}")


def whole(name: str, value: object, low: int = 1, high: float = math.inf) -> int:
    """Return `value` if it is an integer in [low, high]."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    limits = f"from {low} to {high:,.0f}" if high < math.inf else f"of at least {low}"
    raise InputError(f"{name} must be a whole number {limits}, not {_shown(value)}")


def finite(name: str, values: ArrayLike, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """`values` as an array of finite numbers, broadcast to `shape` if one is given."""
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of numbers") from None
    if not np.abs(array).max(initial=0) <= LARGEST:
        raise InputError(f"{name} must be finite, and at most {LARGEST:g} in size")
    try:
        return array if shape in (None, array.shape) else np.broadcast_to(array, shape or ())
    except ValueError:
        raise InputError(f"{name} must have shape {shape}, not {array.shape}") from None


def one_of(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value that is not among the choices."""
    if isinstance(value, np.ndarray) or value not in list(choices):
        raise InputError(
            f"{name} must be one of {', '.join(map(str, choices))}, not {_shown(value)}"
        )


def instance(name: str, value: object, kind: Any, wanted: str = "") -> None:
    """Refuse a value of another type. `wanted` describes the type, if its name is not enough."""
    if not isinstance(value, kind):
        wanted = wanted or f"a {kind.__name__}"
        raise InputError(f"{name} must be {wanted}, not {_shown(value)}")


def is_list(value: object) -> bool:
    """Whether a value is several things in a row, as a list, a tuple or an array is."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def numbers(name: str, values: Any) -> list[float]:
    """Return a list of one or more finite numbers, without its repeats."""
    listed = [number(name, value) for value in values] if is_list(values) else []
    if not listed:
        raise InputError(f"{name} must be a list of one or more numbers, not {_shown(values)}")
    return list(dict.fromkeys(listed))


def path(name: str, value: Any) -> Path:
    """Return the name of a file as a `Path`."""
    instance(name, value, str | PathLike, "the name of a file")
    return Path(value)


def fits_in_memory(names: str, size: int) -> None:
    """Refuse a job of `size` bytes if it would take over half of the memory that we may use."""
    limit = memory.allowed_bytes() // 2
    if size > limit:
        raise InputError(
            f"{names} is too large: it needs about {size // 2**20:,} MB of memory, "
            f"and the limit is {limit // 2**20:,} MB, half of what this process may use"
        )
