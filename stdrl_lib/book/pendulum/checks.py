"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, between, near


def least_torque(answer: Any) -> Mark:
    angle = np.linspace(0.01, np.pi, 1000)
    hint = "The motor's work must exceed the gain in energy at every angle, not only at the top."
    return near(answer, (9.8 * (1 - np.cos(angle)) / angle).max(), hint)


def energy_kept(answer: Any) -> Mark:
    hint = "Release it 1 radian from the bottom, with u = 0, for 1,000 steps of the other method."
    return between(answer, 0.75, 0.9, hint)
