"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, near

SETTLED_TRACE = 1 / (1 - 0.98 * 0.8)


def reversed_steps(answer: Any) -> Mark:
    hint = "Each value is its trace times its d at the last step, when the error arrives."
    return near(answer, [3 * 0.22, 1 - 0.5 * 0.9**3], hint, share=0.01)


def largest_rho(answer: Any) -> Mark:
    hint = "The trace settles at 1/(1 − γλ), and d at μ/(1 − ρ + μ). Set α·d·e to 1."
    return near(answer, 1.04 - 0.8 * 0.04 * SETTLED_TRACE, hint, share=0.005)


def without_recovery(answer: Any) -> Mark:
    return near(answer, 0.6**30, "With μ = 0, all that a visit does is multiply d by ρ.", 0.1)
