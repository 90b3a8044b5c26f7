"""The values that a search may give a parameter: a whole range of numbers, or a list.

Either kind is an axis. Its values are laid out on a line from 0 to 1, so that an optimiser can
treat all parameters alike. For α from 0.01 to 1, spaced evenly in the logarithm, the places 0, 0.5
and 1 stand for 0.01, 0.1 and 1.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

EDGE = 0.03  # a value within this distance of an end of its line counts as lying at that end
SYMBOLS = {"alpha": "α", "lam": "λ", "rho": "ρ", "mu": "μ", "n0": "n₀", "power": "p", "kappa": "κ"}


@dataclass(frozen=True)
class Range:
    """All the numbers from `low` to `high`.

    Without an `origin` they are spaced evenly. With one, they are spaced evenly in the logarithm
    of their distance from it. An origin of 1 thus puts 0.9, 0.99 and 0.999 equally far apart.
    """

    low: float
    high: float
    origin: float | None = None
    is_integer: bool = False

    def _exact(self, place: float) -> float:
        if self.origin is None:
            return self.low + place * (self.high - self.low)
        near, far = self.low - self.origin, self.high - self.origin
        return self.origin + near * (far / near) ** place

    def value(self, place: float) -> float:
        """The value at a place on the line.

        It is rounded to about a hundredth of the line, since further digits would mean nothing.
        """
        if 0 < place < 1:
            step = self._exact(place + 0.005) - self._exact(place - 0.005)
            rounded = round(self._exact(place), -math.floor(math.log10(step)))
            value = min(max(rounded, self.low), self.high)
        else:
            value = self.low if place <= 0 else self.high
        return round(value) if self.is_integer else float(value)

    def end_at(self, value: float) -> float | None:
        """`low` or `high`, if a value lies at that end of the range. Otherwise None."""
        if value <= self._exact(EDGE):
            return self.low
        return self.high if value >= self._exact(1 - EDGE) else None

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Listed:
    """Some values, in the order in which they were given."""

    values: tuple[Any, ...]

    def value(self, place: float) -> Any:
        return self.values[min(max(int(place * len(self.values)), 0), len(self.values) - 1)]

    def end_at(self, value: Any) -> float | None:
        """The value itself, if it is the lowest or the highest number here. Otherwise None."""
        are_numbers = all(isinstance(x, Real) for x in self.values)
        return value if are_numbers and value in (min(self.values), max(self.values)) else None

    def __str__(self) -> str:
        return " ".join(map(as_shown, self.values))


Axis = Range | Listed
Axes = Mapping[str, Axis]  # by the parameter's name


def as_shown(value: Any) -> str:
    """A parameter's value as short text."""
    return f"{value:g}" if isinstance(value, Real) else str(value)
