"""One whole search, and what it found."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib.experiments.search import grids
from stdrl_lib.experiments.search._evolution import evolve
from stdrl_lib.experiments.search.objective import Measure, Objective
from stdrl_lib.experiments.search.parameters import changed, is_edge
from stdrl_lib.experiments.search.ranges import Axes, as_shown
from stdrl_lib.experiments.search.rounds import Evaluation, Rounds, Values


@dataclass(frozen=True)
class Search:
    """A search that is ready to run: which parameters of a setting to tune, and for what."""

    setting: Any
    axes: Axes
    runs: int  # the budget
    seed: int
    objective: Objective
    measure: str | Measure  # the name of one of the objective's, or the user's own

    @property
    def _measure(self) -> Measure:
        own = self.measure
        return self.objective.measures()[own] if isinstance(own, str) else own

    def grid(self) -> list[Values]:
        """Every combination of the listed values, less those that differ only in an unused μ."""
        every = grids.grid(self.axes)
        return [
            values
            for values in every
            if values.get("mu") == every[0].get("mu")
            or "mu" not in self.objective.unused(changed(self.setting, values))
        ]

    def _score(self, result: Any) -> float:
        score = self._measure.function(result)
        try:
            mean = float(np.mean(score))
        except (TypeError, ValueError):
            mean = math.nan
        if math.isnan(mean):
            raise checks.InputError("measure must give a number, or one for each run, and no NaN")
        return mean

    def play(self, entries: list[tuple[Values, range]], pool: Executor) -> list[tuple[float, int]]:
        """Play some settings, and return each one's score and how many of its runs diverged."""
        settings = [(changed(self.setting, values), runs) for values, runs in entries]
        name = self.measure if isinstance(self.measure, str) else None
        results = self.objective.play(settings, name, self.seed, pool)
        return [(self._score(result), self.objective.diverged(result)) for result in results]

    def badness(self, evaluation: Evaluation) -> tuple[float, float]:
        """The key that ranks settings: first by their share of diverged runs, and then by score."""
        sign = 1 if self._measure.goal == "min" else -1
        return evaluation.diverged / len(evaluation.runs), sign * evaluation.score

    def run(self, workers: int | None = None, executor: Executor | None = None) -> "Tuned":
        """Search, on workers that suit the setting."""
        with self.objective.pool(self.setting, workers, executor) as pool:
            return self.run_on(pool.executor)

    def run_on(self, pool: Executor) -> "Tuned":
        """Search, on workers that have already been chosen."""
        rounds = Rounds(lambda entries: self.play(entries, pool), self.badness)
        if not self.axes:
            values: Values = {}
        elif grids.is_grid(self.axes):
            values = grids.thin_out(rounds, self.grid(), self.runs)
        else:
            values = evolve(rounds, self.axes, self.runs, self.seed)
        return Tuned(values, self, rounds.evaluations)


@dataclass(frozen=True)
class Tuned:
    """What `tune` found. Printing it gives the best values, and marks any at an edge.

    Attributes:
        values (dict): The best value of each parameter that was tuned.

    Example:
        >>> from stdrl_lib import Settings, tune
        >>> found = tune(Settings(rho=1), {"alpha": [0.001, 0.01, 0.1]}, runs=12)
        >>> print(found)
        alpha 0.1 (edge)
        >>> found.best.alpha, found.edges, found.tried.shape
        (0.1, ['alpha'], (3, 5))
        >>> found.shown("alpha")
        '0.1 (edge)'
    """

    values: dict[str, Any]
    _search: Search = field(repr=False)
    _evaluations: Sequence[Evaluation] = field(repr=False)

    @property
    def best(self) -> Any:
        """The setting that was passed, with the best values in it."""
        return changed(self._search.setting, self.values)

    @property
    def edges(self) -> list[str]:
        """The parameters whose best value lies at an end of its range, and might lie beyond it.

        There are none if several settings were tried and all scored alike, since none was best.
        """
        if len(self._evaluations) > 1 and len({x.score for x in self._evaluations}) == 1:
            return []
        best, unused = self.best, self._search.objective.unused(self.best)
        axes = self._search.axes
        return [name for name in axes if name not in unused and is_edge(best, name, axes[name])]

    @property
    def tried(self) -> pd.DataFrame:
        """A row for each setting in each round.

        The columns are the tuned parameters, `score`, `diverged`, `runs`, and `round` from 1.
        """
        rows = [
            [*x.values.values(), x.score, x.diverged, len(x.runs), x.round]
            for x in self._evaluations
        ]
        return pd.DataFrame(rows, columns=[*self.values, "score", "diverged", "runs", "round"])

    def shown(self, name: str) -> str:
        """One parameter's best value as text.

        Args:
            name: The name of a parameter.

        Returns:
            The value, marked if it is at an edge, or nothing if it is not tuned or has no effect.
        """
        if name not in self.values or name in self._search.objective.unused(self.best):
            return ""
        return as_shown(self.values[name]) + " (edge)" * (name in self.edges)

    def __str__(self) -> str:
        return ", ".join(f"{name} {self.shown(name) or 'has no effect'}" for name in self.values)
