"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, near


def rescaled_rho(answer: Any) -> Mark:
    return near(answer, 0.6**0.5, "Two of the short steps must depress as much as one long one.")


def lowest_bound(answer: Any) -> Mark:
    hint = "The bound lowers α until α·e is 1. How large can a trace become?"
    return near(answer, 1 - 0.98 * 0.8, hint, share=0.03)
