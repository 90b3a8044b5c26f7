"""A search over lists of values, in which every combination is tried.

With many combinations and few runs for each, the first winner is mostly the luckiest. So the best
few meet again on new runs, until only a handful are left. This is known as successive halving,
though we keep a sixth each time.
"""

import itertools
from collections.abc import Sequence

from stdrl_lib.experiments.search.ranges import Axes, Listed
from stdrl_lib.experiments.search.rounds import Rounds, Values

THINNING = 6  # one setting in this many goes on to the next round


def is_grid(axes: Axes) -> bool:
    """Whether every parameter has a list of values, and none a whole range."""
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
    """How many runs all the rounds take, if each setting gets `runs_each` in the first."""
    first_round = runs_each * len(entrants)
    return first_round + len(_survivors(entrants)) * (first_round // 3)


def thin_out(rounds: Rounds, entrants: Sequence[Values], budget: int) -> Values:
    """The best setting of a grid. Each later round has a third of the runs of the first."""
    counts = _survivors(entrants)
    later = budget // (3 + len(counts))
    if budget - later * len(counts) < len(entrants):
        counts = []
    order = rounds.ranking(entrants, budget - later * len(counts))
    for count in counts:
        entrants = [entrants[i] for i in order[:count]]
        order = rounds.ranking(entrants, later)
    return entrants[order[0]]
