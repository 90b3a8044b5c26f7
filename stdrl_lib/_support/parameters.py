"""Parameters that state their own range, from which their checks and their flags follow."""

import math
from dataclasses import field, fields
from typing import Any

from stdrl_lib._support import checks


def number(
    default: float | None, low: float, high: float = math.inf, above: bool = False, text: str = ""
) -> Any:
    """A number in [low, high], or in (low, high] with `above`. `text` is its flag's help."""
    return field(default=default, metadata={"help": text, "range": (low, high), "above": above})


def choice(*choices: object, text: str = "") -> Any:
    """One of some values, of which the first is the default."""
    return field(default=choices[0], metadata={"help": text, "choices": choices})


class Checked:
    """The base of a frozen dataclass of parameters. One may be None if its type says so."""

    def __post_init__(self: Any) -> None:
        item: Any
        for item in fields(self):
            name, value, about = item.name, getattr(self, item.name), item.metadata
            if "choices" in about:
                checks.one_of(name, value, about["choices"])
            elif "range" in about and not (value is None and isinstance(None, item.type)):
                check = checks.whole if item.type in (int, int | None) else checks.number
                above = {"above": True} if about["above"] else {}
                object.__setattr__(self, name, check(name, value, *about["range"], **above))
