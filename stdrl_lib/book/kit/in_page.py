"""What Python does in a page of the book: it marks answers, and runs the reader's own rule."""

import linecache
import math
import random
from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark
from stdrl_lib.book.kit.mistakes import explained, shortened
from stdrl_lib.td.visit import Visit

FILE = "your code"
NUMBERS = float, int, np.floating, np.integer


def _run(code: str, names: dict[str, Any]) -> None:
    """Run the reader's code, so that a traceback can quote its lines."""
    linecache.cache[FILE] = len(code), None, code.splitlines(keepends=True), FILE
    exec(compile(code, FILE, "exec"), names)


def mark(preamble: str, code: str, call: str) -> Mark:
    """Run an answer after the preamble that a notebook would have run, and then its check.

    The check gets its own copy of the preamble's names, so an answer is free to reuse them.
    """
    for_answer: dict[str, Any] = {"__name__": "__main__"}
    for_check: dict[str, Any] = {}
    for names in for_answer, for_check:
        exec(preamble, names)
    try:
        _run(code, for_answer)
        return eval(call, for_answer | for_check)
    except BaseException as error:  # even `exit()` must leave Python running
        mistake = explained(error, FILE)
        if isinstance(error, NameError) and not mistake.startswith("Line"):
            mistake = f"The check looks for the name {error.name}. Keep it as it was in the stub."
        return Mark(False, mistake)


class ReadersRule:
    """The `rule` that some code defines, as one run of the browser's agent calls it.

    If anything goes wrong, `new_d` returns NaN, and `problem` says why.
    """

    def __init__(self, code: str, rho: float, mu: float, run: int) -> None:
        self.rho, self.mu, self.problem = float(rho), float(mu), ""
        names: dict[str, Any] = {"math": math, "np": np}
        np.random.seed(run)  # noqa: NPY002
        random.seed(run)
        try:
            _run(code, names)
        except BaseException as error:
            self.problem = explained(error, FILE)
        self.rule: Any = names.get("rule")
        if not (self.problem or callable(self.rule)):
            self.problem = "The code must define a function, with def rule(d, visit):"

    def new_d(
        self, d: float, s: int, a: int, reward: float, s_next: int, visits: int, trace: float
    ) -> float:
        """JavaScript sends a whole number as an int, so those that are floats are made so."""
        d, visit = (
            float(d),
            Visit(s, a, float(reward), s_next, visits, float(trace), self.rho, self.mu),
        )
        try:
            new = self.rule(d, visit)
        except BaseException as error:
            failure = explained(error, FILE)
        else:
            if isinstance(new, NUMBERS) and math.isfinite(new):
                return float(new)
            failure = f"The rule must return a finite number, not {shortened(repr(new))}."
        self.problem = f"{failure}\nInput: d = {d:.6g}, visit = {visit}"
        return math.nan
