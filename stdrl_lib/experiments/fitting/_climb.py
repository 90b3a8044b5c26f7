"""The climb from a point to the nearest peak of a Q-learner's likelihood.

This is Fisher's scoring with Levenberg and Marquardt's damping, kept within bounds. It calls no
linear algebra library, whose rounding would depend on the processor.
"""

from typing import NamedTuple

import numpy as np

from stdrl_lib._support.compiled import compiled, inlined
from stdrl_lib.experiments.fitting._likelihood import SIZE, History, Likelihood, likelihood

ARRIVED = 1e-11  # nats: a climb ends when its next step promises less than this
SWEEPS = 200  # the most that are spent on finding one step


class Bounds(NamedTuple):
    """The ends of each parameter's range. They are equal for one that is held fixed."""

    low: np.ndarray
    high: np.ndarray


class Reached(NamedTuple):
    """Where a climb ended."""

    point: np.ndarray
    log_likelihood: float
    information: np.ndarray


@inlined()
def _slope(here: Likelihood, point: np.ndarray, target: np.ndarray, i: int) -> float:
    """The slope along parameter `i` that is expected at `target`, judging from `point`."""
    slope = here.gradient[i]
    for j in range(SIZE):
        slope -= here.information[i, j] * (target[j] - point[j])
    return slope


@inlined()
def _aim(
    here: Likelihood, point: np.ndarray, target: np.ndarray, bounds: Bounds, damping: float
) -> None:
    """Choose the next step, and write where it leads into `target`.

    Around `point`, the log-likelihood is taken to be a quadratic. We move towards its top along one
    parameter at a time, which makes it easy to stay within bounds. Damping shortens the step.
    """
    for _ in range(SWEEPS):
        progress = 0.0
        for i in range(SIZE):
            curvature = here.information[i, i]
            if curvature > ARRIVED and bounds.low[i] < bounds.high[i]:
                slope = _slope(here, point, target, i) / curvature
                move = (slope - damping * (target[i] - point[i])) / (1 + damping)
                moved = min(max(target[i] + move, bounds.low[i]), bounds.high[i])
                progress += curvature * (moved - target[i]) ** 2
                target[i] = moved
        if progress < ARRIVED / SWEEPS:
            break


@inlined()
def _promise(here: Likelihood, point: np.ndarray, target: np.ndarray) -> float:
    """The rise in the log-likelihood that is expected from `point` to `target`."""
    rise = 0.0
    for i in range(SIZE):
        mean_slope = (here.gradient[i] + _slope(here, point, target, i)) / 2
        rise += mean_slope * (target[i] - point[i])
    return rise


@compiled()
def climb(
    past: History, used: np.ndarray, point: np.ndarray, bounds: Bounds, steps: int
) -> Reached:
    """Try at most `steps` steps from `point`, and take each one that leads uphill."""
    here, damping = likelihood(past, used, point), 0.1
    for _ in range(steps):
        target = point.copy()
        _aim(here, point, target, bounds, damping)
        promised = _promise(here, point, target)
        if promised < ARRIVED:
            break
        there = likelihood(past, used, target)
        kept_promise = (there.log - here.log) / promised
        if kept_promise > 0:
            point, here = target, there
        if kept_promise < 0.25:
            damping = max(4 * damping, 0.001)
        elif kept_promise > 0.75:
            damping /= 4
    return Reached(point, here.log, here.information)
