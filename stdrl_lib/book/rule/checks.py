"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, near


def second_spike(answer: Any) -> Mark:
    hint = "At 20 ms, r₁ has faded for 20 ms, and o₂ for the 10 ms since the first spike."
    return near(answer, np.exp(-20 / 16.8) * 0.053 * np.exp(-10 / 40), hint)


def regular_trace(answer: Any) -> Mark:
    hint = "Add up what is left of the spikes 50, 100, 150 … ms ago, but not the present one."
    return near(answer, 1 / np.expm1(50 / 40), hint)


def decay_rate(answer: Any) -> Mark:
    hint = "Each decoder moves in proportion to its neuron's rate, and is then multiplied by it."
    return near(answer, 0.001 * (10**2 + 20**2 + 30**2), hint)
