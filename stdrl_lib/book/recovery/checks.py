"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, near


def half_rate(answer: Any) -> Mark:
    return near(answer, 3e-5 / 0.003, "Set μ / (μ + (1 − ρ) f) equal to one half, and solve for f.")


def same_steady_state(answer: Any) -> Mark:
    hint = "The count settles where its leak, μn, equals its gain, f. Put that n into its rate."
    return near(answer, 1 / 0.003, hint)
