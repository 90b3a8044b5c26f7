"""The check of a student's function, on cases that are drawn from a fixed seed."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import UNANSWERED, Mark, is_blank
from stdrl_lib.book.kit.mistakes import explained, shortened

CASES = 40
Case = dict[str, Any]  # a function's arguments, in order


def drawn(rng: np.random.Generator, low: float, high: float, *shape: int) -> Any:
    """A number, or an array of some shape, with two decimals. A student can redo those by hand."""
    numbers = rng.uniform(low, high, shape).round(2)
    return numbers if shape else float(numbers)


def _shown(value: Any) -> str:
    """A value as a student would type it, with six digits."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list) or type(value) is tuple:
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value:.6g}" if isinstance(value, float) else repr(value)


def _input_line(case: Case) -> str:
    return "Input: " + ", ".join(f"{name} = {_shown(value)}" for name, value in case.items())


def _agree(given: Any, expected: Any) -> bool:
    try:
        numbers = np.asarray(given)
    except ValueError:  # its rows differ in length
        return False
    return (
        numbers.dtype.kind in "biuf"
        and numbers.shape == np.shape(expected)
        and np.allclose(numbers, expected, rtol=1e-5, atol=1e-12)
    )


def on_cases(
    function: Any, right: Callable[..., Any], draw: Callable[[np.random.Generator], Case], hint: str
) -> Mark:
    """Right if a function agrees with `right` on every case. If not, it shows the first that fails.

    The function gets copies, so it may change them.
    """
    if not hasattr(function, "__code__"):
        return Mark(False, "The answer should be a function. Keep the line that begins with def.")
    rng = np.random.default_rng(0)
    for case in (draw(rng) for _ in range(CASES)):
        try:
            given = function(*copy.deepcopy(list(case.values())))
        except Exception as error:
            mistake = explained(error, function.__code__.co_filename)
            return Mark(False, f"Your function failed.\n{_input_line(case)}\n{mistake}")
        if is_blank(given):
            return UNANSWERED
        if not _agree(given, expected := right(*case.values())):
            advice = "Your function needs a return statement." if given is None else hint
            outcome = f"Returned: {shortened(_shown(given))}\nExpected: {_shown(expected)}"
            return Mark(False, f"{advice}\n{_input_line(case)}\n{outcome}")
    return Mark(True)
