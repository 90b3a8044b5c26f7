"""Tune and compare learners on any Gymnasium task with discrete actions."""

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

import gymnasium as gym

from stdrl_lib._support import checks, jobs
from stdrl_lib.experiments._contest import Contest
from stdrl_lib.experiments._methods import AnyMethod, chosen_methods
from stdrl_lib.experiments._problem import pose
from stdrl_lib.experiments._tuning import tune
from stdrl_lib.experiments.comparison import Comparison
from stdrl_lib.td._kernel.tasks import compiled_form
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.grid import Bounds, Cells

ALPHAS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
ON_ONE_CORE = (
    "It ran on one core, since workers gave other returns: they miss what has been set in a module "
    "since its import."
)


def compare(
    env: str | Callable[[], gym.Env] | CompiledTask,
    *,
    cells: Cells = None,
    bounds: Bounds | None = None,
    max_steps: int | None = None,
    rules: Mapping[str, AnyMethod] | None = None,
    methods: Mapping[str, AnyMethod] | None = None,
    alphas: Sequence[float] = ALPHAS,
    tuning_runs: int = 8,
    runs: int = 32,
    trials: int = 200,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    **learning: Any,
) -> Comparison:
    """Tune a constant rate, depression and replacing traces alike, and compare them on fresh runs.

    Every method tries each combination of the values that apply to it, and all get the same number
    of runs for that. The best setting has the fewest diverged runs, and then the highest mean
    return. If more than α is tuned, the best sixth of the settings meet again on new runs,
    until few are left. The winner is reported on yet others. A run that diverges ends with random
    actions.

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
        alphas: The learning rates to try, each above 0.
        tuning_runs: The runs for each setting of the method that has the most, at least 1.
        runs: The runs that are reported for each method, at least 2.
        trials: The trials in a run, at least 1.
        seed: A whole number from 0, on which all random draws depend.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.
        **learning: Any keyword of `Learning` but `alpha` and `rule`. Give `rho`, `mu` or `lam` a
            list of values to have it tuned.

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
    entrants, ranges = chosen_methods(methods, rules, alphas, learning)
    searches = {name: (x.learning, x.search(ranges)) for name, x in entrants.items()}
    own_rules = {name: x.own_rule for name, x in entrants.items() if x.own_rule}
    settings = max(math.prod(map(len, own.values())) for _, own in searches.values())
    size = runs * (2000 + 150 * trials) + 4000 * settings * tuning_runs
    checks.fits_in_memory("runs × trials, or the tuning", len(searches) * size)
    problem, about_limit = pose(env, cells, bounds, max_steps)
    with problem.make() as grid:
        in_python = compiled_form(grid.env) is None or bool(own_rules)
        about_task = f"The grid has {' x '.join(map(str, grid.cells))} states. {about_limit}"
    contest = Contest(problem, own_rules, seed, trials, runs_in_a_job=1 if in_python else 8)
    with ExitStack() as pools:
        pool = pools.enter_context(jobs.pool(workers, executor, processes=in_python))
        doubted = {name: entrants[name].learning for name in [next(iter(entrants)), *own_rules]}
        on_processes = in_python and not isinstance(pool, ThreadPoolExecutor)
        if on_processes and any(contest.needs_this_process(pool, *x) for x in doubted.items()):
            pool = pools.enter_context(jobs.pool(workers=1))
            about_task += f" {ON_ONE_CORE}"
        tuned = tune(searches, partial(contest.score, pool), tuning_runs, own_rules)
        best = {name: search.best for name, search in tuned.items()}
        reported = contest.report(pool, best, runs)
    return Comparison(
        returns={name: played.returns for name, played in reported.items()},
        diverged={name: played.diverged for name, played in reported.items()},
        _tuned=tuned,
        _contest=contest,
        _about_task=about_task,
        _repeats=contest.repeats(best, reported),
    )
