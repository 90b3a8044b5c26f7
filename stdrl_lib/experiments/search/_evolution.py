"""A search over whole ranges, by the evolution strategy CMA-ES (Hansen 2016).

It draws a generation of settings from a cloud, plays them, and moves and reshapes the cloud towards
the better ones.
"""

import math

import numpy as np
from cmaes import CMA

from stdrl_lib.experiments.search.ranges import Axes
from stdrl_lib.experiments.search.rounds import Rounds, Values

RUNS_FOR_A_START = 2000  # one evolution can miss, so a larger budget is shared among several
MARGIN = 0.1  # the cloud may reach this far beyond a range, so that the very ends get tried


def _at(axes: Axes, point: np.ndarray) -> Values:
    return {name: axes[name].value(place) for name, place in zip(axes, point.tolist(), strict=True)}


def _evolve_once(rounds: Rounds, axes: Axes, budget: int, rng: np.random.Generator) -> Values:
    """Evolve from the middle of the ranges, and return the centre of the last generations.

    Scores are noisy, so the population is large. A setting gets one run at first, and three in the
    last generations, where one that often fails must be told from one that seldom does.
    """
    size = int(np.clip(math.isqrt(2 * budget), 4, 64))
    careful = max(budget // size - 6, 0) // 4
    runs_each = [1] * (budget // size - 3 * careful) + [3] * careful
    optimiser = CMA(
        mean=np.full(len(axes), 0.5),
        sigma=0.3,
        bounds=np.tile([-MARGIN, 1 + MARGIN], (len(axes), 1)),
        seed=int(rng.integers(2**31)),
        population_size=size,
    )
    centres = []
    for runs in runs_each:
        points = [optimiser.ask() for _ in range(size)]
        order = rounds.ranking([_at(axes, point) for point in points], runs * size)
        optimiser.tell([(points[i], rank) for rank, i in enumerate(order)])
        centres.append(optimiser.mean.copy())
    return _at(axes, np.mean(centres[-2:], axis=0) if careful else centres[-1])


def evolve(rounds: Rounds, axes: Axes, budget: int, seed: int) -> Values:
    """The best setting in some ranges.

    If the budget allows several evolutions, their results meet in a final, which gets a tenth of
    the runs.
    """
    rng, starts = np.random.default_rng(seed), budget // RUNS_FOR_A_START
    if starts < 2:
        return _evolve_once(rounds, axes, budget, rng)
    final = budget // 10
    found = [_evolve_once(rounds, axes, (budget - final) // starts, rng) for _ in range(starts)]
    return found[rounds.ranking(found, final)[0]]
