"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, between, near
from stdrl_lib.td import equations as eq


def chance_of_an_upset(answer: Any, with_depression: list[int], without: list[int]) -> Mark:
    lead = np.subtract.outer(with_depression, without)
    hint = "Compare every run of one agent with every run of the other, and give a share of 1."
    return between(answer, (lead > 0).mean() - 0.01, (lead >= 0).mean() + 0.01, hint)


def settled_rate(answer: Any) -> Mark:
    hint = "Multiply α by the level at which d settles in a cell that is visited at every step."
    return near(answer, 0.8 * eq.steady_state(1, 0.6, 0.04), hint)


def late_without_recovery(answer: Any) -> Mark:
    from stdrl_lib.experiments.pendulum import pendulum  # which a browser cannot load

    seconds = pendulum(mu=0, runs=16).late.mean()
    hint = "Call `stdrl_lib.pendulum` with mu=0 and runs=16, and average its `late`."
    return between(answer, seconds - 0.5, seconds + 0.5, hint)
