"""Sines, exponentials, logarithms and powers that have the same bits on every processor.

Learning is chaotic, so a difference in the last bit soon gives another run. The C library and NumPy
round these functions in ways that depend on the processor, whereas +, −, × and ÷ are rounded alike
everywhere. So each function here brings its argument near zero, and sums a series. They are good to
a few parts in 10¹⁶.
"""

import math
from typing import Any

import numpy as np
from numba.extending import register_jitable

# Each constant is split in two. The head has so few bits that its multiples are exact.
PI_HEAD, PI_TAIL = 3.140625, 9.676535897932385e-4
LN2_HEAD, LN2_TAIL = 0.693359375, -2.1219444005469058e-4
VANISHING = -800.0  # exp of this, or of anything less, is zero

# The coefficients of each series, from its lowest power up.
SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(12))
EXP = tuple(1 / math.factorial(k) for k in range(14))
ATANH = tuple(1 / (2 * k + 1) for k in range(11))


@register_jitable(forceinline=True)
def _four_terms(first: int, x: float) -> float:
    return (SINE[first] + SINE[first + 1] * x) + (SINE[first + 2] + SINE[first + 3] * x) * (x * x)


@register_jitable(forceinline=True)
def _sine_beyond(angle: float, half_turns: float) -> float:
    """sin(angle − half_turns·π), where that lies within a quarter turn of zero.

    The series is cut into three parts, which a processor can sum at the same time.
    """
    x = angle - half_turns * PI_HEAD - half_turns * PI_TAIL
    x2 = x * x
    x8 = (x2 * x2) * (x2 * x2)
    return x * (_four_terms(0, x2) + x8 * (_four_terms(4, x2) + x8 * _four_terms(8, x2)))


@register_jitable(forceinline=True)
def sin(angle: float) -> float:
    """The sine of one finite number, in Python or in compiled code."""
    half_turns = math.floor(angle * (1 / math.pi) + 0.5)
    return (1 - 2 * (half_turns & 1)) * _sine_beyond(angle, half_turns)


@register_jitable(forceinline=True)
def cos(angle: float) -> float:
    """The cosine, likewise."""
    half_turns = math.floor(angle * (1 / math.pi))
    return (2 * (half_turns & 1) - 1) * _sine_beyond(angle, half_turns + 0.5)


@register_jitable(forceinline=True)
def whole_power(base: float, exponent: int) -> float:
    """One number raised to a whole power from 0, by squaring, in Python or in compiled code."""
    result = 1.0
    while exponent > 0:
        result *= base if exponent & 1 else 1.0
        base, exponent = base * base, exponent >> 1
    return result


@register_jitable(forceinline=True)
def _series(coefficients: tuple[float, ...], x: Any) -> Any:
    """A polynomial, by Horner's rule."""
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * x + coefficient
    return total


@register_jitable(forceinline=True, error_model="numpy")
def exp(x: Any) -> Any:
    """eˣ, for a number. In Python it also takes an array."""
    x = np.maximum(x, VANISHING)
    doublings = np.rint(x / (LN2_HEAD + LN2_TAIL))
    rest = x - doublings * LN2_HEAD - doublings * LN2_TAIL
    return np.ldexp(_series(EXP, rest), np.int32(doublings))


@register_jitable(forceinline=True, error_model="numpy")
def log(x: Any) -> Any:
    """The natural logarithm of a number from 1e-307 up. In Python it also takes an array."""
    bits = np.float64(x).view(np.int64)  # the power of two comes first, and then 52 binary places
    doublings = (bits - np.float64(math.sqrt(0.5)).view(np.int64)) >> 52
    near_one = np.int64(bits - (doublings << 52)).view(np.float64)  # from √½ to √2
    ratio = (near_one - 1) / (near_one + 1)
    rest = 2 * ratio * _series(ATANH, ratio * ratio)  # since log y = 2 atanh((y − 1) / (y + 1))
    return doublings * LN2_HEAD + (doublings * LN2_TAIL + rest)


def root(x: Any, degree: float) -> Any:
    """x to the power 1/degree, for a finite number or an array, at least 0."""
    return (x > 0) * exp(log(np.where(x > 0, x, 1.0)) / degree)
