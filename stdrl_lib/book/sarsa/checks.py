"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark, near
from stdrl_lib.td import equations as eq

SETTLED_TRACE = 1 / (1 - 0.98 * 0.8)


def td_error(function: Any) -> Mark:
    def right(reward: float, q_now: float, q_next: float, gamma: float, terminal: bool) -> float:
        return eq.td_error(reward, q_now, q_next, 0 if terminal else gamma)

    def draw(rng: np.random.Generator) -> Case:
        values = {name: drawn(rng, -2, 2) for name in ("reward", "q_now", "q_next")}
        return values | {"gamma": drawn(rng, 0.5, 1), "terminal": rng.random() < 0.25}

    hint = "Only the next value is discounted, and in a terminal state it counts as 0."
    return on_cases(function, right, draw, hint)


def new_traces(function: Any) -> Mark:
    def draw(rng: np.random.Generator) -> Case:
        states = int(rng.integers(2, 4))
        step = {"s": int(rng.integers(states)), "a": int(rng.integers(2))}
        decays = {"gamma": drawn(rng, 0.5, 1), "lam": drawn(rng, 0.1, 1)}
        return {"e": drawn(rng, 0, 3, states, 2)} | step | decays

    hint = "Every trace fades first. Then the one pair that was taken gains 1."
    return on_cases(function, eq.update_traces, draw, hint)


def long_stay(answer: Any) -> Mark:
    hint = "A settled trace is unchanged by Eq. 3. The step size is α times that trace."
    return near(answer, [SETTLED_TRACE, 0.8 * SETTLED_TRACE], hint)
