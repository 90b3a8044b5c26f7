"""Tune and compare learners on any Gymnasium task with discrete actions."""

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import gymnasium as gym

from stdrl_lib._support import checks
from stdrl_lib._support.caching.keys import is_cacheable
from stdrl_lib._support.users_code.workers import pool_for
from stdrl_lib.experiments.compare._report import Comparison
from stdrl_lib.experiments.compare.methods import AnyMethod, Entrant, Lists, chosen_methods
from stdrl_lib.experiments.compare.objective import OnATask, Played
from stdrl_lib.experiments.compare.problem import prepare_task
from stdrl_lib.experiments.search.grids import grid_budget, is_grid
from stdrl_lib.experiments.search.parameters import axes_of
from stdrl_lib.experiments.search.search import Search, Tuned
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.grid import Bounds, Cells

RUNS_OVER_RANGES = 100  # a search of whole ranges gets this many times `tuning_runs`
ON_ONE_CORE = (
    "It ran on one core, since workers gave other returns: they miss what has been set in a module "
    "since its import."
)


def _searches(
    entrants: Mapping[str, Entrant],
    tasks: Mapping[str, OnATask],
    lists: Lists,
    tuning_runs: int,
    seed: int,
) -> dict[str, Search]:
    """Each method's search. To be fair, all get the budget of the one that needs the most runs."""
    searches, budgets = {}, []
    for name, entrant in entrants.items():
        task, learning = tasks[name], entrant.learning
        unused = task.unused(learning)
        over = {k: values for k, values in lists.items() if not (k in unused or entrant.holds(k))}
        axes = axes_of(learning, over, task.RANGES) if over else {}
        searches[name] = search = Search(learning, axes, 0, seed, task, "return")
        on_a_grid = is_grid(axes)
        budgets.append(
            grid_budget(search.grid(), tuning_runs) if on_a_grid else RUNS_OVER_RANGES * tuning_runs
        )
    return {name: replace(search, runs=max(budgets)) for name, search in searches.items()}


def _all_repeat(
    tasks: Mapping[str, OnATask],
    tuned: Mapping[str, Tuned],
    reported: Mapping[str, Played],
    seed: int,
) -> bool:
    """Whether the user's code gives the same returns when a run is played again.

    Their task is checked once, with the first method. Each rule of their own is checked too.
    """
    first = next(iter(tasks))
    return all(
        task.repeats(tuned[name].best, seed, reported[name].returns)
        for name, task in tasks.items()
        if not is_cacheable((task.own_rule, task.problem if name == first else None))
    )


def compare(
    env: str | Callable[[], gym.Env] | CompiledTask,
    *,
    cells: Cells = None,
    bounds: Bounds | None = None,
    max_steps: int | None = None,
    rules: Mapping[str, AnyMethod] | None = None,
    methods: Mapping[str, AnyMethod] | None = None,
    alphas: Sequence[float] | None = None,
    tune_all: bool = False,
    tuning_runs: int = 8,
    runs: int = 32,
    trials: int = 200,
    window: tuple[int, int] | None = None,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **learning: Any,
) -> Comparison:
    """Tune a constant rate, depression and replacing traces alike, and compare them on fresh runs.

    Each method is searched as by `tune`, for the highest mean return, and all get the same number
    of runs for that. By default only α is tuned, which is quick but settles little: pass `tune_all`
    before you draw a conclusion. A run that diverges ends with random actions.

    Each run gets its own copy of the task, and of what was handed in with it. One run on a task of
    your own is played twice, and the output says so if the two differ.

    Args:
        env: A Gymnasium id, a function that makes the task, or a `CompiledTask`. Its actions must
            be `Discrete`.
        cells: How finely continuous observations are cut, as for `Grid`.
        bounds: A pair (low, high) for each dimension of the observation, as for `Grid`.
        max_steps: The most steps in a trial, at least 1. By default it is the task's own limit, or
            1,000 if it has none.
        rules: Further methods, by name. Each is a `Learning`, a `FastRule`, a subclass of `Rule`,
            or the name of a built-in rule or method. A `Learning` is used as it stands, and is
            tuned only over the parameters that it was not given. The others take their parameters
            from `**learning`.
        methods: Methods of the same kinds, in place of the usual three.
        alphas: The learning rates to try, each above 0. By default they are 0.05 to 3.2, doubling.
        tune_all: Whether to search the whole ranges of α and λ, of depression's ρ and μ, and of a
            count's n₀ and p. One that you give a value or a list keeps to that.
        tuning_runs: The runs for each setting of the method that has the most, at least 1. With
            `tune_all`, each method gets 100 times this many in all.
        runs: The runs that are reported for each method, at least 2.
        trials: The trials in a run, at least 1.
        window: The first and the last trial, from 1, over which the mean return is taken, for
            tuning and for gains. By default it is all of them.
        seed: A whole number from 0, on which all random draws depend.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.
        **learning: Any keyword of `Learning` but `alpha` and `rule`. Give `rho`, `mu`, `lam`, `n0`
            or `power` a list of values to have it tuned.

    Returns:
        Each method's best setting and its reported runs.

    Example:
        >>> from stdrl_lib import compare
        >>> found = compare(
        ...     "CliffWalking-v1", max_steps=200, rules={"by visits": "count"},
        ...     alphas=[0.1, 0.4], lam=[0, 0.8], tuning_runs=2, runs=4, trials=30,
        ... )
        >>> list(found.returns)[1:]
        ['depression', 'replacing traces', 'by visits']
    """
    for name, count in ("tuning_runs", tuning_runs), ("trials", trials):
        checks.whole(name, count)
    runs, seed = checks.whole("runs", runs, 2), checks.whole("seed", seed, 0)
    checks.one_of("tune_all", tune_all, [False, True])
    entrants, lists = chosen_methods(methods, rules, alphas, learning, tune_all)
    settings = math.prod(len(values) for values in lists.values() if values)
    tuning = tuning_runs * max(settings, RUNS_OVER_RANGES * tune_all)
    size = runs * (2000 + 150 * trials) + tuning * (4000 + 16 * trials)
    checks.fits_in_memory("runs × trials, or the tuning", len(entrants) * size)
    problem, about_limit = prepare_task(env, cells, bounds, max_steps)
    with problem.make() as grid:
        about_task = f"The grid has {' x '.join(map(str, grid.cells))} states. {about_limit}"
    tasks = {name: OnATask(problem, trials, window, x.own_rule) for name, x in entrants.items()}
    searches = _searches(entrants, tasks, lists, tuning_runs, seed)

    # Methods share their task, so workers are tried out with the first, and with each own rule.
    first = next(iter(entrants))
    to_try = [name for name, entrant in entrants.items() if name == first or entrant.own_rule]
    probes = [probe for name in to_try for probe in tasks[name].probes(entrants[name].learning)]
    in_python = any(tasks[name].is_in_python for name in to_try)
    chosen = pool_for(probes, workers, executor, in_python=in_python, trust_unrepeatable=True)
    with chosen as (pool, has_fallen_back):
        tuned = {name: search.run_on(pool) for name, search in searches.items()}
        reported = {
            name: tasks[name].play([(found.best, range(runs))], None, seed, pool)[0]
            for name, found in tuned.items()
        }
    return Comparison(
        returns={name: played.returns for name, played in reported.items()},
        diverged={name: int(played.diverged.sum()) for name, played in reported.items()},
        _tuned=tuned,
        _tasks=tasks,
        _seed=seed,
        _about_task=f"{about_task} {ON_ONE_CORE}" if has_fallen_back else about_task,
        _repeats=_all_repeat(tasks, tuned, reported, seed),
    )
