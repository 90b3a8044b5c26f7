"""What a check tells a student.

A check takes the answer first, then any data that the exercise gives, and returns a `Mark`. Checks
also run in the reader's browser, so their modules import nothing but NumPy and the equations.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Mark:
    """Whether an answer is right. It shows itself in a notebook, and raises nothing."""

    right: bool
    message: str = ""

    def __repr__(self) -> str:
        return "✓ Right." if self.right else f"✗ {self.message}"


UNANSWERED = Mark(False, "Not answered yet. Put your answer in place of the three dots.")


def is_blank(answer: Any) -> bool:
    """Whether any of the stub's dots are still there."""
    return any(part is ... for part in (answer if isinstance(answer, list | tuple) else [answer]))


def between(answer: Any, low: ArrayLike, high: ArrayLike, hint: str) -> Mark:
    """Right if each number lies within its limits. If not, it says which, with a hint."""
    if is_blank(answer):
        return UNANSWERED
    count = np.size(low)
    try:
        numbers = np.asarray(answer, float).reshape(count)
    except (TypeError, ValueError, OverflowError):
        wanted = f"a list of {count} numbers" if count > 1 else "one number"
        return Mark(False, f"The answer should be {wanted}.")
    for place, (number, least, most) in enumerate(np.broadcast(numbers, low, high), 1):
        if not least <= number <= most:
            which = f"Number {place} of your list, {number:.4g}," if count > 1 else f"{number:.4g}"
            how = "too low" if number < least else "too high" if number > most else "not a number"
            return Mark(False, f"{which} is {how}. {hint}")
    return Mark(True)


def near(answer: Any, right: ArrayLike, hint: str, share: float = 0.02) -> Mark:
    """Right if each number is within some share of its true value, which allows for rounding."""
    margin = share * np.abs(right)
    return between(answer, right - margin, right + margin, hint)
