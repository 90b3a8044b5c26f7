"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, between, near


def two_currents(answer: Any) -> Mark:
    right = 1 / (1 - np.exp((0.002 - 1 / np.array([100, 400])) / 0.02))
    return near(answer, right, "Solve G[J] = a for J. Both time constants must be in seconds.")


def product(answer: Any) -> Mark:
    hint = "Hold both numbers in one ensemble with dims=2, and skip the first 0.2 s of the output."
    return between(answer, -0.36, -0.24, hint)


def rank(answer: Any) -> Mark:
    return near(
        answer, 3, "The matrix is a product of decoders and encoders. What are their shapes?"
    )
