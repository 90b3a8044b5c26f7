"""Parameters that state their own range, from which their checks and their flags follow."""

import math
from dataclasses import field, fields
from types import NoneType
from typing import Any, get_args

from stdrl_lib._support import checks


def number(
    default: float | None, low: float, high: float = math.inf, above: bool = False, text: str = ""
) -> Any:
    """A number in [low, high], or in (low, high] with `above`. `text` is its flag's help."""
    return field(default=default, metadata={"help": text, "range": (low, high), "above": above})


def choice(*choices: object, text: str = "") -> Any:
    """One of some values, of which the first is the default."""
    return field(default=choices[0], metadata={"help": text, "choices": choices})


def _checked(item: Any, value: Any) -> Any:
    name, about = item.name, item.metadata
    if "choices" in about:
        checks.one_of(name, value, about["choices"])
    is_left_out = value is None and NoneType in get_args(item.type)
    if "range" not in about or is_left_out:
        return value
    if item.type in (int, int | None):
        return checks.whole(name, value, *about["range"])
    return checks.number(name, value, *about["range"], above=about["above"])


def checked_field(kind: Any, name: str, value: Any) -> Any:
    """A value for one parameter of a dataclass, checked against that parameter alone."""
    return _checked(next(item for item in fields(kind) if item.name == name), value)


class Checked:
    """The base of a frozen dataclass of parameters. One may be None if its type says so."""

    def __post_init__(self: Any) -> None:
        for item in fields(self):
            object.__setattr__(self, item.name, _checked(item, getattr(self, item.name)))
