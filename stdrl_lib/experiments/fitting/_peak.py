"""Finding the highest peak of a Q-learner's likelihood, and which parameters are determined there.

The likelihood of a short session has several peaks, and a climb finds only the nearest. So we start
many climbs, stop them after a few steps, and let only the highest go on.
"""

from collections.abc import Sequence

import numpy as np

from stdrl_lib._support.exact import blas
from stdrl_lib.experiments.fitting._climb import Bounds, Reached, climb
from stdrl_lib.experiments.fitting._likelihood import History

TIE = 1e-7  # nats: fits that are this close are equally good, whatever a processor's rounding
HEATS = 6, 12  # the steps in each early round, after which the highest quarter go on
FINAL = 1000  # the most steps of the climbs that are left
FLAT = 100  # a standard error of this many times a parameter's range means that it is undetermined


def best_ones(log_likelihoods: Sequence[float]) -> list[int]:
    """The places of all the fits that tie for the best, in order."""
    best = max(log_likelihoods)
    return [i for i, x in enumerate(log_likelihoods) if x >= best - TIE]


def undetermined(information: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Whether each parameter can change at no cost, alone or with others making up for it.

    `information` is Fisher's, at the peak, and `widths` are the lengths of the parameters' ranges.
    """
    with blas.one_thread():
        curvatures, directions = np.linalg.eigh(information * np.outer(widths, widths))
    variances = (directions**2 / np.maximum(curvatures, 1e-12)).sum(axis=1)
    return variances > FLAT**2


def _starts(count: int) -> np.ndarray:
    """The points from which climbs start.

    The fractional parts of the multiples of an irrational number cover 0 to 1 evenly, however many
    we take. We bend them so that they crowd where peaks are narrow: at slow rates, at ρ near 1, and
    on the edges α = 1 and μ = 0.
    """
    evenly = np.outer(np.sqrt([2, 3, 5, 7, 11]), np.arange(1, count + 1)) % 1
    alpha = np.minimum(1.3 * evenly[0], 1) ** 3
    beta = 10 ** evenly[1]
    forgetting = evenly[2] ** 3
    rho = 1 - evenly[3] ** 2
    mu = np.maximum(1.3 * evenly[4] - 0.3, 0) ** 3
    return np.column_stack([alpha, beta, forgetting, rho, mu]).round(6)


def _leaders(climbs: list[Reached]) -> list[Reached]:
    """The highest quarter of some climbs, or at least two, in the order in which they came.

    Of the climbs that stand at one height only the first goes on, so that a broad peak does not
    crowd out a narrow one.
    """
    depths = np.round([-x.log_likelihood for x in climbs], 3)
    _, highest_first = np.unique(depths, return_index=True)
    return [climbs[i] for i in sorted(highest_first[: max(2, len(climbs) // 4)])]


def highest(
    past: History, used: np.ndarray, bounds: Bounds, simpler: np.ndarray, starts: int
) -> Reached:
    """The likeliest point within `bounds` for the trials that are `used`.

    `simpler` is the best point of a model that this one contains. It is kept unless it is beaten,
    so a larger model never fits worse. Among other ties, the earliest start wins.
    """
    points = [simpler, *np.clip(_starts(starts), bounds.low, bounds.high)]
    for steps in HEATS:
        climbs = [climb(past, used, point, bounds, steps) for point in points]
        points = [x.point for x in _leaders(climbs)]
    finalists = [climb(past, used, simpler, bounds, 0)]
    finalists += [climb(past, used, point, bounds, FINAL) for point in points]
    return finalists[best_ones([x.log_likelihood for x in finalists])[0]]
