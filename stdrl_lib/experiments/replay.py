"""`replay`: one agent acts on the pendulum, and another learns from watching it.

The watcher has no say in where the pendulum goes. So if it learns better than another watcher, that
cannot be because it explored better.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_batches
from stdrl_lib._support.seeds import generator
from stdrl_lib.experiments.sarsa import SarsaObjective
from stdrl_lib.experiments.search.objective import Entry, Measure
from stdrl_lib.experiments.search.ranges import Range
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.recording import action_counts, learn_from, record_run
from stdrl_lib.td.settings import Settings, Task

TEST_TRIALS = 10  # in which a watcher shows what it has learned
COPY = "copy"  # the watcher that ignores rewards, and only copies actions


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


class _Replayed(NamedTuple):
    """One run of `replay`."""

    t_stand: float
    diverged: bool


def _replay_runs(
    watcher: Settings | str, driver: Settings, seed: int, trials: int, runs: range
) -> list[_Replayed]:
    """Some runs in which one learner watches another, and is then tested."""
    found, tested = [], watcher if isinstance(watcher, Settings) else driver
    for run in runs:
        rng = generator(seed, run)
        driven, steps = record_run(driver, rng, trials)
        q = action_counts(driver, steps) if watcher == COPY else learn_from(tested, steps, rng)[0]
        if q is None or driven.diverged:
            found.append(_Replayed(0.0, True))
        else:
            test = run_pendulum(tested, rng, TEST_TRIALS, frozen_q=q, first=trials + 1)
            found.append(_Replayed(test.trials["rewarded"].mean() * driver.dt, False))
    return found


def _run_replays(
    entries: Sequence[tuple[Settings | str, range]],
    driver: Settings,
    trials: int,
    seed: int,
    **pool: Any,
) -> list[Replays]:
    """Let several watchers follow the same driver. Each entry is a watcher and its runs."""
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
        for runs in run_batches(_replay_runs, groups, 8, **pool)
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
    return _run_replays([entry], driver, trials, seed, workers=workers, executor=executor)[0]


@dataclass(frozen=True)
class InAReplay(SarsaObjective):
    """How `tune` plays and scores a setting that only watches the trials of a `driver`."""

    # A watcher need not act on its values as it goes, and may do best with very small steps.
    RANGES: ClassVar = SarsaObjective.RANGES | {"alpha": Range(1e-4, 5.0, origin=0.0)}

    driver: Settings
    trials: int = 60

    def measures(self) -> dict[str, Measure]:
        return {"t_stand": Measure(lambda replays: replays.t_stand, "max")}

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Replays]:
        return _run_replays(entries, self.driver, self.trials, seed, executor=pool)
