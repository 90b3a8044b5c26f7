"""The checks for “Spikes that learn”."""

from typing import Any

import numpy as np

from stdrl_lib.book.exercises.marks import Mark, between, near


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


def second_spike(answer: Any) -> Mark:
    hint = "At 20 ms, r₁ has faded for 20 ms, and o₂ for the 10 ms since the first spike."
    return near(answer, np.exp(-20 / 16.8) * 0.053 * np.exp(-10 / 40), hint)


def regular_trace(answer: Any) -> Mark:
    hint = "Add up what is left of the spikes 50, 100, 150 … ms ago, but not the present one."
    return near(answer, 1 / np.expm1(50 / 40), hint)


def decay_rate(answer: Any) -> Mark:
    hint = "Each decoder moves in proportion to its neuron's rate, and is then multiplied by it."
    return near(answer, 0.001 * (10**2 + 20**2 + 30**2), hint)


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


def resting_output(answer: Any) -> Mark:
    hint = "As n grows, the STN's output tends to 0, but n times that output does not."
    return near(answer, 0.175, hint, share=0.01)


def released(answer: Any) -> Mark:
    hint = 'Use `select`, and read the first action in each run\'s `settled("thalamus")`.'
    return between(answer, [0.15, -0.05], [0.6, 0.05], hint)


def least_salience(answer: Any) -> Mark:
    hint = "Which nucleus first treats the channels differently? Mind its weight from the cortex."
    return near(answer, 0.2 / 1.2, hint, share=0.03)


def five_values(answer: Any) -> Mark:
    hint = "The reward comes on leaving the approach, and each earlier phase is discounted by 0.9."
    return near(answer, 0.5 * np.array([0.81, 0.9, 1, 0, 0]), hint)


def rate_kept(answer: Any) -> Mark:
    hint = 'Triple κ in the rat with no decay. Average `rates["D1"]` over five trials at each end.'
    return between(answer, 0, 0.7, hint)


def share_of_the_better_arm(answer: Any) -> Mark:
    hint = "In the long run, the rat leaves each arm as often as it leaves the other."
    return near(answer, 0.79 / (0.79 + 0.37), hint, share=0.01)
