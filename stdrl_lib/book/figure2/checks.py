"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, near


def two_means(answer: Any, n_success: list[int]) -> Mark:
    every = np.array(n_success)
    hint = "For the second mean, leave out the runs that count as 1,000."
    return near(answer, [every.mean(), every[every < 1000].mean()], hint)


def useful_range(answer: Any) -> Mark:
    hint = "Half way from 0.1 to 0.2 in log α is their geometric mean, and not 0.15."
    return near(answer, 0.8 * 2**0.25 / (0.1 * 2**0.5), hint, share=0.005)
