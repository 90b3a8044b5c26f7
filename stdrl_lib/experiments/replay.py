"""Learning on the pendulum with no say in where it goes: one agent acts, and another watches."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_batches
from stdrl_lib.experiments._taped import COPY, replay_runs
from stdrl_lib.td.settings import Settings, Task


@dataclass(frozen=True)
class Replays:
    """What a watcher learned, in each run of `replay`.

    Attributes:
        t_stand (numpy.ndarray): Its mean seconds upright in the test, with shape (runs,).
        diverged (numpy.ndarray): Whether it or the driver diverged, with shape (runs,). Its
            `t_stand` is then 0.

    Example:
        >>> from stdrl_lib import Settings, replay
        >>> replay(Settings(), driver=Settings(), runs=2, trials=5).diverged
        array([False, False])
    """

    t_stand: np.ndarray
    diverged: np.ndarray


def run_replays(
    entries: Sequence[tuple[Settings | str, range]],
    driver: Settings,
    trials: int,
    seed: int,
    **pool: Any,
) -> list[Replays]:
    """Some runs of each of some watchers."""
    checks.instance("driver", driver, Settings)
    for watcher in (watcher for watcher, _ in entries if watcher != COPY):
        checks.instance("watcher", watcher, Settings, f'a Settings, or "{COPY}"')
        for name in (item.name for item in fields(Task)):
            if getattr(watcher, name) != getattr(driver, name):
                raise checks.InputError(f"watcher and driver must have the same {name}")
    seed, trials = checks.whole("seed", seed, 0), checks.whole("trials", trials)
    groups = [((watcher, driver, seed, trials), runs) for watcher, runs in entries]
    return [
        Replays(np.array([x.t_stand for x in runs]), np.array([x.diverged for x in runs]))
        for runs in run_batches(replay_runs, groups, 8, **pool)
    ]


def replay(
    watcher: Settings | str,
    driver: Settings,
    *,
    runs: int = 32,
    trials: int = 60,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Replays:
    """Let a learner watch another's trials, then freeze its values and test it for ten trials.

    Args:
        watcher: The learner, which takes in the driver's steps as if they were its own. Or
            `"copy"`, a control that ignores rewards, and takes each cell's commonest action for
            the greedy one. It is tested with the driver's ε.
        driver: The agent that acts and learns as usual, on the same pendulum. Its runs are those
            of `pendulum`, whoever watches.
        runs: The number of runs, from 1 to a million.
        trials: The trials that are watched, at least 1.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.

    Returns:
        How long the watcher stood in each run's test.

    Example:
        >>> from stdrl_lib import Settings, replay
        >>> replay(Settings(rho=1, alpha=0.02), driver=Settings(), runs=4).t_stand.shape
        (4,)
    """
    entry = watcher, range(checks.whole("runs", runs, 1, 10**6))
    return run_replays([entry], driver, trials, seed, workers=workers, executor=executor)[0]
