"""Fair tuning: every method gets the same number of runs, over every parameter that it has."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from stdrl_lib.experiments.stats import at_edge
from stdrl_lib.td.settings import Learning

SYMBOLS = {"alpha": "α", "lam": "λ", "rho": "ρ", "mu": "μ"}
THINNING = 6  # one setting in this many goes on to the next round
Ranges = Mapping[str, Sequence[float]]  # the values to try, for some of SYMBOLS
Trial = tuple[Any, Any, range]  # a method's name, one setting of it, and the runs to give it
Scores = list[tuple[float, int]]  # for each: its mean score, of which more is better, and diverged


def applicable(learning: Learning, ranges: Ranges) -> dict[str, Sequence[float]]:
    """The ranges that matter to a learner. A rate that does not depress has no ρ and no μ."""
    depresses = not learning.is_constant and learning.rule not in ("count", "bound")
    return {name: x for name, x in ranges.items() if depresses or name in ("alpha", "lam")}


@dataclass(frozen=True)
class Tuned:
    """The outcome of one method's search."""

    best: Any  # the `Learning`, or the `Settings`, that was picked
    ranges: Ranges
    tried: pd.DataFrame  # a row for each setting in each `round`, with `runs`, `score`, `diverged`
    has_own_rule: bool  # a subclass of `Rule`, which may use any parameter in any way

    @property
    def _mattering(self) -> Ranges:
        return self.ranges if self.has_own_rule else applicable(self.best, self.ranges)

    @property
    def edges(self) -> list[str]:
        """The parameters whose best value ends its range, though a value beyond it is possible.

        There are none if several settings were tried and all scored alike, since none was best.
        """
        if len(self.tried) > 1 and self.tried.score.nunique() == 1:
            return []
        return [
            name
            for name, values in self._mattering.items()
            if at_edge(getattr(self.best, name), values, () if name == "alpha" else (0, 1))
        ]

    def shown(self, name: str) -> str:
        """One parameter's best value as text, or nothing if it was not tuned."""
        if name not in self._mattering:
            return ""
        value = f"{getattr(self.best, name):g}"
        return f"{value} (edge)" if name in self.edges else value


def _grid(learning: Learning, ranges: Ranges, has_own_rule: bool) -> list[Learning]:
    """Every combination, but only one value of μ where ρ = 1 leaves it nothing to do."""
    points: Any = (dict(zip(ranges, x, strict=True)) for x in itertools.product(*ranges.values()))
    grid = [replace(learning, **point) for point in points]
    if has_own_rule or not isinstance(learning.rule, str):
        return grid
    return [x for x in grid if x.rho < 1 or x.mu == grid[0].mu]


def _round(
    entrants: dict[Any, list[Learning]],
    score: Callable[[list[Trial]], Scores],
    first: int,
    total: int,
) -> dict[Any, pd.DataFrame]:
    """Share `total` runs among each method's settings, and rank those from the best down."""
    trials = [
        (name, setting, range(first, first + (total + i) // len(settings)))
        for name, settings in entrants.items()
        for i, setting in enumerate(settings)
    ]
    rows: dict[Any, list[Any]] = {name: [] for name in entrants}
    for (name, setting, runs), (mean, diverged) in zip(trials, score(trials), strict=True):
        row = {"setting": setting, "runs": len(runs), "score": mean, "diverged": diverged}
        rows[name].append(row | {"failing": diverged / len(runs)})
    order = {"by": ["failing", "score"], "ascending": [True, False]}
    return {name: pd.DataFrame(own).sort_values(**order) for name, own in rows.items()}


def tune(
    methods: Mapping[Any, tuple[Learning, Ranges]],
    score: Callable[[list[Trial]], Scores],
    runs: int,
    with_own_rule: Collection[Any] = (),
) -> dict[Any, Tuned]:
    """Try every combination of each method's ranges, and pick its best.

    The method with the most combinations gives each of them `runs` runs. One with fewer gives each
    more, to the same total. The winner of a large search is mostly luck. So if more than α is
    tuned, the best settings go on through later rounds, each with a third as many new runs.
    `with_own_rule` names the methods that run on a subclass of `Rule`.
    """
    grids = {name: _grid(*method, name in with_own_rule) for name, method in methods.items()}
    kept = max(map(len, grids.values()))
    spent, later = runs * kept, runs * kept // 3
    rounds = [_round(grids, score, 0, spent)]
    only_alpha = all(ranges.keys() <= {"alpha"} for _, ranges in methods.values())
    while (kept := kept // THINNING) > 1 and not only_alpha:
        best = {name: list(ranked.setting[:kept]) for name, ranked in rounds[-1].items()}
        rounds.append(_round(best, score, spent, later))
        spent += later
    return {
        name: Tuned(
            best=rounds[-1][name].setting.iloc[0],
            ranges=ranges,
            tried=pd.concat(
                [x[name].sort_index().assign(round=n) for n, x in enumerate(rounds, 1)]
            ),
            has_own_rule=name in with_own_rule,
        )
        for name, (_, ranges) in methods.items()
    }
