"""How the kernel calls a `FastRule`: by its address, so that it need not be compiled again."""

import math
from collections.abc import Callable
from typing import Any

import joblib
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

from stdrl_lib._support.compiled import ONE_AT_A_TIME, users_code
from stdrl_lib._support.users_code.frozen import jitted
from stdrl_lib.td.fast_rule import FastRule, Visit

EXAMPLE_VISIT = Visit(0, 0, 0.0, 0, 1, 1.0, 0.6, 0.04)
SIGNATURE = numba.float64(numba.int64, numba.float64, *numba.typeof(EXAMPLE_VISIT))
_MACHINE_CODE: dict[Any, Any] = {}


@register_jitable
def _nan_for_none(d: float | None) -> float:
    """A function that misses a `return` gives None."""
    if d is None:
        return math.nan
    return d


@intrinsic
def _number_at(_: Any, address: Any, place: Any) -> Any:
    """An entry of the array of floats that starts at an address."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.inttoptr(values[0], ir.DoubleType().as_pointer())
        return builder.load(builder.gep(start, [values[1]]))

    return types.float64(types.int64, types.int64), emit


def _appending(inner: Callable[..., Any], place: int, constant: Any) -> Callable[..., Any]:
    """A function that adds one constant to the arguments, and passes them on.

    A float is read at each call, so that a search over it compiles the rule only once.
    """

    def a_float(numbers: int, arguments: Any) -> Any:
        return inner(numbers, (*arguments, _number_at(numbers, place)))  # type: ignore

    def any_other(numbers: int, arguments: Any) -> Any:
        return inner(numbers, (*arguments, constant))

    return numba.njit(a_float if isinstance(constant, float) else any_other)


def _compile(function: Callable[..., float], constants: tuple[Any, ...]) -> Any:
    # The layers are `njit` functions, through which an error in the rule passes in its own words.
    whole_call: Any = numba.njit(lambda numbers, arguments: function(*arguments))
    for place, constant in reversed(list(enumerate(constants))):
        whole_call = _appending(whole_call, place, constant)

    @numba.cfunc(SIGNATURE, error_model="numpy")
    def call(
        numbers: int,
        d: float,
        s: int,
        a: int,
        reward: float,
        s_next: int,
        visits: int,
        trace: float,
        rho: float,
        mu: float,
    ) -> float:
        arguments = d, Visit(s, a, reward, s_next, visits, trace, rho, mu)
        try:
            return _nan_for_none(whole_call(numbers, arguments))
        except Exception:  # it cannot cross into the kernel, which refuses NaN instead
            return math.nan

    return call


@intrinsic
def call_rule(_: Any, address: Any, arguments: Any) -> Any:
    """Call the machine code of a `FastRule`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = [builder.extract_value(values[1], i) for i in range(len(SIGNATURE.args))]
        kind = ir.FunctionType(ir.DoubleType(), [part.type for part in parts])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), parts)

    return types.float64(types.int64, types.Tuple(SIGNATURE.args)), emit


def numbers_of(rule: FastRule) -> np.ndarray:
    """A rule's constants that are floats, each in its place."""
    return np.array([x if isinstance(x, float) else 0.0 for x in rule.constants])


def address_of(rule: FastRule) -> int:
    """Where a rule's machine code lies."""
    compiled_in = [float if isinstance(x, float) else x for x in rule.constants]
    key = rule.frozen, joblib.hash(compiled_in) if compiled_in else None
    with ONE_AT_A_TIME, users_code("rule"):
        if key not in _MACHINE_CODE:
            _MACHINE_CODE[key] = _compile(jitted(rule.frozen), rule.constants)
        return _MACHINE_CODE[key].address
