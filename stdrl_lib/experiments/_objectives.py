"""What a search needs to know of an experiment, and that for Sarsa on the pendulum."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from stdrl_lib._support import checks, jobs
from stdrl_lib.experiments._ranges import Range
from stdrl_lib.experiments.pendulum import MAX_TRIALS, Runs, run_settings
from stdrl_lib.experiments.replay import Replays, run_replays
from stdrl_lib.experiments.stats import counted
from stdrl_lib.td.settings import COUNTS, Learning, Settings

Entry = tuple[Any, range]  # a setting, and the numbers of the runs that it is to get
Window = tuple[int, int]  # the first and the last trial that count, from 1
TUNABLE = "alpha", "lam", "rho", "mu", "n0", "power"  # the rates of a Sarsa learner
OF_A_COUNT = {"n0", "power"}


class Measure(NamedTuple):
    """`function` takes an experiment's result, and gives a number, or one for each run."""

    function: Callable[[Any], Any]
    goal: str  # "min" or "max"


class Objective(ABC):
    """An experiment whose settings can be tuned. Its fields are keywords of `tune`."""

    RANGES: ClassVar[dict[str, Range]]  # the usual one, for each parameter that has one

    @abstractmethod
    def measures(self) -> dict[str, Measure]:
        """The measures that have names. The first is the usual one."""

    @abstractmethod
    def usually_tuned(self, setting: Any) -> list[str]:
        """The parameters to tune if none are named."""

    @abstractmethod
    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Any]:
        """Each entry's result, as its public call gives it, or as much as `measure` needs."""

    def diverged(self, result: Any) -> int:
        """How many of a result's runs blew up."""
        return 0

    def idle(self, setting: Any) -> set[str]:
        """The parameters that have no effect in a setting."""
        return set()

    def pool(
        self, setting: Any, workers: int | None, executor: Executor | None
    ) -> AbstractContextManager[Executor]:
        """What to run a search on."""
        return jobs.pool(workers, executor)


class OfSarsa(Objective):
    """Any experiment on Kubota's learner."""

    # What matters about λ and ρ is how far they are below 1. Each origin lies just beyond an end of
    # its range, so that the end itself can be reached.
    RANGES: ClassVar = {
        "alpha": Range(0.005, 5.0, origin=0.0),
        "lam": Range(0.0, 1.0, origin=1.02),
        "rho": Range(0.0, 1.0, origin=1.0003),
        "mu": Range(0.0, 1.0, origin=-2e-6),
        "n0": Range(0.1, 1e5, origin=0.0),
        "power": Range(0.0, 4.0, origin=-0.3),
        "recovery": Range(0.0, 1.0, origin=-2e-6),
        "gamma": Range(0.0, 1.0, origin=1.003),
        "epsilon": Range(0.0, 1.0, origin=-0.01),
    }

    def usually_tuned(self, setting: Learning) -> list[str]:
        return [name for name in TUNABLE if name not in self.idle(setting)]

    def idle(self, setting: Learning) -> set[str]:
        if setting.rule in COUNTS:
            return {"rho", "mu"} if setting.rule == "count" else {"rho"}
        depresses = not setting.is_constant and setting.rule != "bound"
        return OF_A_COUNT if depresses else OF_A_COUNT | {"rho", "mu"}

    def diverged(self, result: Any) -> int:
        return int(np.sum(result.diverged))


@dataclass(frozen=True)
class OnThePendulum(OfSarsa):
    """Runs of at most `trials` trials."""

    trials: int = 300
    window: Window | None = None

    def __post_init__(self) -> None:
        counted(self.window, checks.whole("trials", self.trials, 1, MAX_TRIALS))

    def measures(self) -> dict[str, Measure]:
        columns = counted(self.window, self.trials)
        standing = {"t_stand": Measure(lambda runs: runs.t_stand[:, columns], "max")}
        if self.window is not None:
            return standing
        soonest = {"n_success": Measure(lambda runs: runs.n_success, "min")}
        return soonest | standing | {"late": Measure(lambda runs: runs.late, "max")}

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Runs]:
        settings, runs = zip(*entries, strict=True)
        recorded = 0 if measure == "n_success" else self.trials  # so a run stops at its success
        return run_settings(
            settings, runs=runs, trials=recorded, cap=self.trials, seed=seed, executor=pool
        )


@dataclass(frozen=True)
class InAReplay(OfSarsa):
    """Runs in which the setting only watches the trials of a `driver`."""

    # A watcher need not act on its values as it goes, and may do best with very small steps.
    RANGES: ClassVar = OfSarsa.RANGES | {"alpha": Range(1e-4, 5.0, origin=0.0)}

    driver: Settings
    trials: int = 60

    def measures(self) -> dict[str, Measure]:
        return {"t_stand": Measure(lambda replays: replays.t_stand, "max")}

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Replays]:
        return run_replays(entries, self.driver, self.trials, seed, executor=pool)
