"""How a search spends its runs: by evolution over ranges, or by thinning out a grid.

Each round is played on new runs, so that no setting is favoured twice for the same luck.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from cmaes import CMA

from stdrl_lib._support.seeds import FIRST_TUNING_RUN
from stdrl_lib.experiments._ranges import Axes, Listed

THINNING = 6  # one setting of a grid in this many goes on to the next round
RUNS_FOR_A_START = 2000  # an evolution can miss, so a larger budget is shared among several
MARGIN = 0.1  # evolution may stray this far beyond a range, so that the very ends get tried
Values = dict[str, Any]  # of the parameters that are tuned
# From settings with their runs, to each one's score and its number of diverged runs.
Play = Callable[[list[tuple[Values, range]]], list[tuple[float, int]]]


class Evaluation(NamedTuple):
    """How one setting did on some runs."""

    values: Values
    runs: range
    score: float
    diverged: int
    round: int  # from 1


class Rounds:
    """Plays the rounds of one search, and keeps every evaluation."""

    def __init__(self, play: Play, badness: Callable[[Evaluation], Any]) -> None:
        self.play, self.badness = play, badness
        self.evaluations: list[Evaluation] = []

    def ranking(self, entrants: Sequence[Values], runs: int) -> list[int]:
        """Share some runs among settings, and give their places in the list from the best down."""
        first = FIRST_TUNING_RUN + sum(len(x.runs) for x in self.evaluations)
        entries = [
            (values, range(first, first + (runs + i) // len(entrants)))
            for i, values in enumerate(entrants)
        ]
        number = self.evaluations[-1].round + 1 if self.evaluations else 1
        played = [
            Evaluation(*entry, *outcome, number)
            for entry, outcome in zip(entries, self.play(entries), strict=True)
        ]
        self.evaluations += played
        return sorted(range(len(played)), key=lambda i: self.badness(played[i]))


def is_grid(axes: Axes) -> bool:
    return all(isinstance(axis, Listed) for axis in axes.values())


def grid(axes: Axes) -> list[Values]:
    """Every combination of the listed values."""
    lists = [axis.values for axis in axes.values() if isinstance(axis, Listed)]
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*lists)]


def _survivors(entrants: Sequence[Values]) -> list[int]:
    """How many settings enter each later round. Along a single parameter, one round is enough."""
    counts, left = [], len(entrants)
    while len(entrants[0]) > 1 and (left := left // THINNING) > 1:
        counts.append(left)
    return counts


def grid_budget(entrants: Sequence[Values], runs_each: int) -> int:
    """The runs that a grid needs, for each of its settings to get so many in the first round."""
    first_round = runs_each * len(entrants)
    return first_round + len(_survivors(entrants)) * (first_round // 3)


def thin_out(rounds: Rounds, entrants: Sequence[Values], budget: int) -> Values:
    """The best of a grid. Its first winner is mostly luck, so the best few meet again.

    Each later round has a third of the runs of the first.
    """
    counts = _survivors(entrants)
    later = budget // (3 + len(counts))
    if budget - later * len(counts) < len(entrants):
        counts = []
    order = rounds.ranking(entrants, budget - later * len(counts))
    for count in counts:
        entrants = [entrants[i] for i in order[:count]]
        order = rounds.ranking(entrants, later)
    return entrants[order[0]]


def _at(axes: Axes, point: np.ndarray) -> Values:
    return {name: axes[name].value(place) for name, place in zip(axes, point.tolist(), strict=True)}


def _evolve_once(rounds: Rounds, axes: Axes, budget: int, rng: np.random.Generator) -> Values:
    """CMA-ES (Hansen 2016), from the middle of the ranges. It gives the centre where it ends.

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
    """The best setting in some ranges. A tenth of the runs picks among the starts."""
    rng, starts = np.random.default_rng(seed), budget // RUNS_FOR_A_START
    if starts < 2:
        return _evolve_once(rounds, axes, budget, rng)
    final = budget // 10
    found = [_evolve_once(rounds, axes, (budget - final) // starts, rng) for _ in range(starts)]
    return found[rounds.ranking(found, final)[0]]
