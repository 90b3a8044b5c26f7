"""The parameters of a setting, and the values that a search may give each.

The values of a parameter are placed on a line from 0 to 1, so a setting is a point in a cube.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from numbers import Real
from typing import Any

from stdrl_lib._support import checks
from stdrl_lib.td.fast_rule import FastRule

EDGE = 0.03  # a value this near an end of its line is at that end
SYMBOLS = {"alpha": "α", "lam": "λ", "rho": "ρ", "mu": "μ", "n0": "n₀", "power": "p", "kappa": "κ"}


@dataclass(frozen=True)
class Range:
    """All the numbers from `low` to `high`.

    They are spaced evenly in the logarithm of their distance from `origin`, or else just evenly.
    """

    low: float
    high: float
    origin: float | None = None
    is_whole: bool = False

    def _exact(self, place: float) -> float:
        if self.origin is None:
            return self.low + place * (self.high - self.low)
        near, far = self.low - self.origin, self.high - self.origin
        return self.origin + near * (far / near) ** place

    def value(self, place: float) -> float:
        """The value at a place, to no more digits than a hundredth of the line is worth."""
        if 0 < place < 1:
            step = self._exact(place + 0.005) - self._exact(place - 0.005)
            rounded = round(self._exact(place), -math.floor(math.log10(step)))
            value = min(max(rounded, self.low), self.high)
        else:
            value = self.low if place <= 0 else self.high
        return round(value) if self.is_whole else float(value)

    def end_at(self, value: float) -> float | None:
        """The end at which a value lies, if it does."""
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
        """The value itself, if it is the lowest or the highest of some numbers."""
        are_numbers = all(isinstance(x, Real) for x in self.values)
        return value if are_numbers and value in (min(self.values), max(self.values)) else None

    def __str__(self) -> str:
        return " ".join(map(as_shown, self.values))


Axis = Range | Listed
Axes = Mapping[str, Axis]  # by the parameter's name


def as_shown(value: Any) -> str:
    return f"{value:g}" if isinstance(value, Real) else str(value)


def _fields(holder: Any) -> dict[str, Any]:
    return {x.name: x for x in fields(holder) if x.init} if is_dataclass(holder) else {}


def parameters(setting: Any) -> dict[str, Any]:
    """A setting's parameters and then its rule's, with their values."""
    found = {name: getattr(setting, name) for name in _fields(setting)}
    rule = found.get("rule")
    if isinstance(rule, FastRule):
        own = {"recovery": rule.recovery} | rule.parameters
    else:
        own = {name: getattr(rule, name) for name in _fields(rule)}
    return found | {name: value for name, value in own.items() if name not in found}


def changed(setting: Any, values: Mapping[str, Any]) -> Any:
    """A copy of a setting, in which some of its own parameters or its rule's have other values."""
    own = {name: value for name, value in values.items() if name in _fields(setting)}
    rule: Any = own.get("rule", getattr(setting, "rule", None))
    for name in (name for name in values if name not in own):
        is_fast = isinstance(rule, FastRule)
        rule = (
            rule.changed(name, values[name]) if is_fast else replace(rule, **{name: values[name]})
        )
        own["rule"] = rule
    return replace(setting, **own)


def _field(setting: Any, name: str) -> Any:
    return (_fields(getattr(setting, "rule", None)) | _fields(setting)).get(name)


def is_edge(setting: Any, name: str, axis: Axis) -> bool:
    """Whether a parameter lies at an end of its axis, and could take a value beyond that end."""
    end, about = axis.end_at(parameters(setting)[name]), _field(setting, name)
    return end is not None and end not in (about.metadata.get("range", ()) if about else ())


def _range(setting: Any, name: str, ends: tuple[Any, ...], usual: Range | None) -> Range:
    """A user's range, in the parameter's usual scale. Without one, a wide range is logarithmic."""
    low = checks.number(f"the low end of {name}", ends[0])
    high = checks.number(f"the high end of {name}", ends[1], low, above=True)
    origin = usual.origin if usual else 0.0 if high >= 10 * low else None
    about = _field(setting, name)
    is_whole = about is not None and about.type in (int, int | None)
    return Range(low, high, None if origin is None or low <= origin <= high else origin, is_whole)


def _axis(setting: Any, name: str, given: Any, usual: Range | None) -> Axis:
    if given is None:
        if usual is None:
            raise checks.InputError(f"over must give {name} a range, as in {{{name!r}: (1, 100)}}")
        return usual
    if isinstance(given, tuple) and len(given) == 2 and not isinstance(given[0], str):
        return _range(setting, name, given, usual)
    values = list(given) if checks.is_list(given) else []
    if not values:
        raise checks.InputError(f"over must give {name} a range (low, high), or a list of values")
    return Listed(tuple(x for i, x in enumerate(values) if x not in values[:i]))


def axes_of(setting: Any, over: Any, usual: Mapping[str, Range]) -> dict[str, Axis]:
    """The axes that `over` asks for. A value that the setting would refuse is refused now."""
    if not isinstance(over, Mapping):
        names = [over] if isinstance(over, str) else over
        checks.instance("over", names, list | tuple, "a list of names, or a dict of their ranges")
        over = dict.fromkeys(map(str, names))
    if not over:
        raise checks.InputError("over must name at least one parameter")
    axes = {}
    for name, given in over.items():
        checks.one_of("each name in over", name, parameters(setting))
        axes[name] = axis = _axis(setting, name, given, usual.get(name))
        for value in axis.values if isinstance(axis, Listed) else map(axis.value, (0, 1)):
            changed(setting, {name: value})
    return axes
