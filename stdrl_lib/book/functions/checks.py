"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, between, near


def error_of_zero(answer: Any) -> Mark:
    hint = "Find the mean of x₁²x₂², which is a product of two means, and take its square root."
    return near(answer, 1 / 3, hint, share=0.06)


def chasing(answer: Any) -> Mark:
    hint = (
        "Present the signal with learn=True, then learn=False. Divide the first RMSE by the last."
    )
    return between(answer, 0.01, 2 / 3, hint)


def woken(answer: Any) -> Mark:
    hint = "Count only neurons whose bias is below −1. Which rule needs a postsynaptic spike?"
    return between(answer, [0, 1], [0, 84], hint)
