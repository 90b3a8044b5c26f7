"""`tune`, which finds the best setting of any model within a budget of runs.

This module works out which experiment a setting belongs to. The search itself is in `search/`.
"""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from stdrl_lib._support import checks
from stdrl_lib.experiments.bandit import InTheMaze, Model
from stdrl_lib.experiments.compare.objective import OnATask
from stdrl_lib.experiments.compare.problem import prepare_task
from stdrl_lib.experiments.functions import OnFunctions
from stdrl_lib.experiments.pendulum.objective import OnThePendulum
from stdrl_lib.experiments.replay import InAReplay
from stdrl_lib.experiments.search.grids import is_grid
from stdrl_lib.experiments.search.objective import Measure, Objective
from stdrl_lib.experiments.search.parameters import axes_of
from stdrl_lib.experiments.search.search import Search, Tuned
from stdrl_lib.spiking.function_learning import FunctionLearning
from stdrl_lib.td.settings import Learning, Settings

FEWEST_RUNS, MOST_RUNS = 8, 1_000_000


def _on_a_task(
    env: Any,
    cells: Any = None,
    bounds: Any = None,
    max_steps: int | None = None,
    trials: int = 200,
    window: Any = None,
) -> OnATask:
    return OnATask(prepare_task(env, cells, bounds, max_steps)[0], trials, window)


def _objective(setting: Any, experiment: dict[str, Any]) -> Objective:
    """The objective for a kind of setting, made from the further keywords of `tune`."""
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


def prepare_search(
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
    runs = checks.whole("runs", runs, 1 if is_grid(axes) else FEWEST_RUNS, MOST_RUNS)
    seed = checks.whole("seed", seed, 0)
    search = Search(setting, axes, runs, seed, objective, _measure(objective, measure, goal))
    if is_grid(axes):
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
    search = prepare_search(
        setting, over, runs=runs, seed=seed, measure=measure, goal=goal, **experiment
    )
    return search.run(workers, executor)
