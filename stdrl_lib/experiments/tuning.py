"""The one search, which finds the best setting of any model within a budget of runs."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib.experiments import _search
from stdrl_lib.experiments._objectives import InAReplay, Measure, Objective, OnThePendulum
from stdrl_lib.experiments._on_task import OnATask
from stdrl_lib.experiments._problem import pose
from stdrl_lib.experiments._ranges import Axes, as_shown, axes_of, changed, is_edge
from stdrl_lib.experiments._search import Evaluation, Rounds, Values
from stdrl_lib.experiments._spiking_objectives import InTheMaze, OnFunctions
from stdrl_lib.experiments.bandit import Model
from stdrl_lib.spiking.function_learning import FunctionLearning
from stdrl_lib.td.settings import Learning, Settings

FEWEST_RUNS, MOST_RUNS = 8, 1_000_000


@dataclass(frozen=True)
class Search:
    """A search that has been posed, and not yet run."""

    setting: Any
    axes: Axes
    runs: int
    seed: int
    objective: Objective
    measure: str | Measure  # one of the objective's, or the user's own

    @property
    def _measure(self) -> Measure:
        own = self.measure
        return self.objective.measures()[own] if isinstance(own, str) else own

    def grid(self) -> list[Values]:
        """Every combination of the listed values, but one value of μ where it has nothing to do."""
        every = _search.grid(self.axes)
        return [
            values
            for values in every
            if values.get("mu") == every[0].get("mu")
            or "mu" not in self.objective.idle(changed(self.setting, values))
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
        """For some settings and their runs: each one's score, and how many of its runs diverged."""
        settings = [(changed(self.setting, values), runs) for values, runs in entries]
        name = self.measure if isinstance(self.measure, str) else None
        results = self.objective.play(settings, name, self.seed, pool)
        return [(self._score(result), self.objective.diverged(result)) for result in results]

    def badness(self, evaluation: Evaluation) -> tuple[float, float]:
        """The best setting has the smallest share of diverged runs, and then the best score."""
        sign = 1 if self._measure.goal == "min" else -1
        return evaluation.diverged / len(evaluation.runs), sign * evaluation.score

    def run(self, pool: Executor) -> "Tuned":
        rounds = Rounds(lambda entries: self.play(entries, pool), self.badness)
        if not self.axes:
            values: Values = {}
        elif _search.is_grid(self.axes):
            values = _search.thin_out(rounds, self.grid(), self.runs)
        else:
            values = _search.evolve(rounds, self.axes, self.runs, self.seed)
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
        """The parameters whose best value ends its range, though a value beyond it is possible.

        There are none if several settings were tried and all scored alike, since none was best.
        """
        if len(self._evaluations) > 1 and len({x.score for x in self._evaluations}) == 1:
            return []
        best, idle = self.best, self._search.objective.idle(self.best)
        axes = self._search.axes
        return [name for name in axes if name not in idle and is_edge(best, name, axes[name])]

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
        if name not in self.values or name in self._search.objective.idle(self.best):
            return ""
        return as_shown(self.values[name]) + " (edge)" * (name in self.edges)

    def __str__(self) -> str:
        return ", ".join(f"{name} {self.shown(name) or 'has no effect'}" for name in self.values)


def _on_a_task(
    env: Any,
    cells: Any = None,
    bounds: Any = None,
    max_steps: int | None = None,
    trials: int = 200,
    window: Any = None,
) -> OnATask:
    return OnATask(pose(env, cells, bounds, max_steps)[0], trials, window)


def _objective(setting: Any, experiment: dict[str, Any]) -> Objective:
    """The experiment that a setting belongs to, with the keywords that were passed for it."""
    kinds = "a Settings, a Learning, a FunctionLearning, a Rat or a Softmax"
    checks.instance("setting", setting, Learning | FunctionLearning | Model, kinds)
    make: Callable[..., Objective]
    if isinstance(setting, FunctionLearning):
        make = OnFunctions
    elif isinstance(setting, Model):
        make = InTheMaze
    elif "env" in experiment:
        make = _on_a_task
    elif isinstance(setting, Settings):
        make = InAReplay if "driver" in experiment else OnThePendulum
    else:
        raise checks.InputError(
            "setting is a Learning, which needs env. The pendulum takes Settings"
        )
    for name in experiment:
        checks.one_of("each further keyword", name, inspect.signature(make).parameters)
    return make(**experiment)


def _measure(objective: Objective, measure: Any, goal: Any) -> str | Measure:
    named = objective.measures()
    if callable(measure):
        checks.one_of("goal, for a measure of your own,", goal, ["min", "max"])
        if getattr(objective, "window", None) is not None:
            raise checks.InputError("window cannot narrow a measure of your own: pick trials in it")
        return Measure(measure, goal)
    name = next(iter(named)) if measure is None else measure
    checks.one_of("measure", name, named)
    checks.one_of(f"goal, for {name},", goal, [None, named[name].goal])
    return name


def posed(
    setting: Any,
    over: Any = None,
    *,
    runs: int = 2000,
    seed: int = 0,
    measure: Any = None,
    goal: str | None = None,
    **experiment: Any,
) -> Search:
    """Check the arguments of `tune`, and return the search that they ask for."""
    objective = _objective(setting, experiment)
    over = objective.usually_tuned(setting) if over is None else over
    axes = axes_of(setting, over, objective.RANGES)
    runs = checks.whole("runs", runs, 1 if _search.is_grid(axes) else FEWEST_RUNS, MOST_RUNS)
    seed = checks.whole("seed", seed, 0)
    search = Search(setting, axes, runs, seed, objective, _measure(objective, measure, goal))
    if _search.is_grid(axes):
        settings = math.prod(len(getattr(axis, "values", ())) for axis in axes.values())
        if settings > MOST_RUNS or runs < (settings := len(search.grid())):
            raise checks.InputError(f"runs must be at least {settings:,}, one for each setting")
    return search


def tune(
    setting: Any,
    over: Sequence[str] | Mapping[str, Any] | None = None,
    *,
    runs: int = 2000,
    seed: int = 0,
    measure: str | Callable[[Any], Any] | None = None,
    goal: str | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    **experiment: Any,
) -> Tuned:
    """Search for the best values of some parameters, within a budget of runs.

    The best setting has the fewest diverged runs, and then the best mean of the measure. A search's
    runs are never among those that an experiment reports, whatever their seeds. So run the best
    setting afresh to measure it: its score here is partly luck.

    Args:
        setting: A `Settings` for the pendulum, or a `Learning` with `env` for any task. It may also
            be a `FunctionLearning`, or a `Rat` or a `Softmax` for the bandit. Parameters that are
            not tuned keep their values.
        over: The names of the parameters to tune, or a dict from each name to what to try: a tuple
            (low, high) for a range, a list for just those values, or None for its usual range. A
            `FastRule`'s constants go by the names of its function's arguments. A plasticity
            rule's go by the names of its fields, if it is a `PlasticityRule` or a dataclass of your
            own. By default it is the model's rates, such as α, λ and κ, the ρ and μ of a learner
            that depresses, and the n₀ and p of one that counts.
        runs: The budget, up to a million. Ranges need at least 8 runs, and lists one for each of
            their combinations.
        seed: A whole number from 0, on which all random draws depend.
        measure: The name of one of the experiment's measures, or a function that takes its result
            and gives a number, or a number for each run.
        goal: `"min"` or `"max"`, which a measure of your own needs.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.
        **experiment: The keywords of the experiment, such as `trials`, as in the table above.

    Returns:
        The best setting, and all that was tried.

    Example:
        >>> from stdrl_lib import Settings, pendulum, tune
        >>> found = tune(Settings(traces="replacing"), over=["alpha", "lam"], runs=100)
        >>> bool(pendulum(found.best, runs=16).n_success.mean() < 150)
        True
    """
    search = posed(setting, over, runs=runs, seed=seed, measure=measure, goal=goal, **experiment)
    with search.objective.pool(setting, workers, executor) as pool:
        return search.run(pool)
