"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, between, near


def five_values(answer: Any) -> Mark:
    hint = "The reward comes on leaving the approach, and each earlier phase is discounted by 0.9."
    return near(answer, 0.5 * np.array([0.81, 0.9, 1, 0, 0]), hint)


def rate_kept(answer: Any) -> Mark:
    hint = 'Triple κ in the rat with no decay. Average `rates["D1"]` over five trials at each end.'
    return between(answer, 0, 0.7, hint)


def share_of_the_better_arm(answer: Any) -> Mark:
    hint = "In the long run, the rat leaves each arm as often as it leaves the other."
    return near(answer, 0.79 / (0.79 + 0.37), hint, share=0.01)
