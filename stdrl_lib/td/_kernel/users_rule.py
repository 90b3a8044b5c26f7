"""How the kernel calls a `FastRule`: by its address, so that it need not be compiled again."""

import math
from collections.abc import Callable
from typing import Any

import joblib
import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

from stdrl_lib._support.compiled import ONE_AT_A_TIME, users_code
from stdrl_lib._support.frozen import jitted
from stdrl_lib.td.fast_rule import FastRule, Visit

EXAMPLE_VISIT = Visit(0, 0, 0.0, 0, 1, 1.0, 0.6, 0.04)
SIGNATURE = numba.float64(numba.float64, *numba.typeof(EXAMPLE_VISIT))
_MACHINE_CODE: dict[Any, Any] = {}


@register_jitable
def _nan_for_none(d: float | None) -> float:
    """A function that misses a `return` gives None."""
    if d is None:
        return math.nan
    return d


def _compile(function: Callable[..., float], constants: tuple[Any, ...]) -> Any:
    @numba.cfunc(SIGNATURE, error_model="numpy")
    def call(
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
        arguments = (d, Visit(s, a, reward, s_next, visits, trace, rho, mu), *constants)
        try:
            return _nan_for_none(function(*arguments))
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


def address_of(rule: FastRule) -> int:
    """Where a rule's machine code lies."""
    key = rule.frozen, joblib.hash(rule.constants)
    with ONE_AT_A_TIME, users_code("rule"):
        if key not in _MACHINE_CODE:
            _MACHINE_CODE[key] = _compile(jitted(rule.frozen), rule.constants)
        return _MACHINE_CODE[key].address
