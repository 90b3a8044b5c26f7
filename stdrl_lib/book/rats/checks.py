"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, between, near


def stay_and_switch(answer: Any) -> Mark:
    hint = "If rewards are ignored, the chance of staying is the same after a win as after a loss."
    return between(answer, 0.96, 1.04, hint)


def recovered(answer: Any) -> Mark:
    hint = 'Simulate 32 sessions with `run_bandit`, and read `parameters["q"]` of `fit_choices`.'
    return near(answer, [0.3, 4], hint, share=0.2)
