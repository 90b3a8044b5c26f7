"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, between, near
from stdrl_lib.experiments.pendulum import Runs, pendulum
from stdrl_lib.td.equations import steady_state


def chance_of_an_upset(answer: Any, depressed: Runs, plain: Runs) -> Mark:
    first, second = plain.n_success[:, None], depressed.n_success
    hint = "Compare every run of one agent with every run of the other, and give a share of 1."
    return between(answer, (first < second).mean() - 0.01, (first <= second).mean() + 0.01, hint)


def settled_rate(answer: Any) -> Mark:
    hint = "Multiply α by the level at which d settles in a cell that is visited at every step."
    return near(answer, 0.8 * steady_state(1, 0.6, 0.04), hint)


def late_without_recovery(answer: Any) -> Mark:
    seconds = pendulum(mu=0, runs=16).late.mean()
    hint = "Call `stdrl_lib.pendulum` with mu=0 and runs=16, and average its `late`."
    return between(answer, seconds - 0.5, seconds + 0.5, hint)
