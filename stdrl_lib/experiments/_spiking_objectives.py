"""What a search needs to know of function learning, and of the two-armed bandit."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, ClassVar

import pandas as pd

from stdrl_lib._support import checks, jobs
from stdrl_lib.experiments import bandit, choices, functions
from stdrl_lib.experiments._objectives import Entry, Measure, Objective
from stdrl_lib.experiments._own_plasticity import pool_for, taken
from stdrl_lib.experiments._ranges import Range
from stdrl_lib.experiments.functions import Training
from stdrl_lib.spiking.function_learning import TASKS, FunctionLearning
from stdrl_lib.spiking.maze import Schedule
from stdrl_lib.spiking.plasticity import PlasticityRule
from stdrl_lib.spiking.q_learner import Softmax

TIME_CONSTANTS = {  # of a built-in rule's additions, in seconds
    "homeostasis": Range(1.0, 100.0, origin=0.0),
    "eligibility": Range(0.03, 10.0, origin=0.0),
}


def _rates(rule: Any) -> list[str]:
    """A built-in rule's κ, and the time constants of the additions that it has."""
    if not isinstance(rule, PlasticityRule):
        raise checks.InputError("over must name what to tune, for a rule of your own")
    return ["kappa", *(name for name in TIME_CONSTANTS if getattr(rule, name))]


@dataclass(frozen=True)
class OnFunctions(Objective):
    """Runs of `learn_function`. With `tasks`, each run is played on every one of them."""

    seconds: float = 200.0
    test_seconds: float = 5.0
    tasks: Sequence[str] | None = None

    RANGES: ClassVar = TIME_CONSTANTS | {
        "kappa": Range(1e-7, 1e-2, origin=0.0),
        "control_noise": Range(3e-4, 0.3, origin=0.0),
    }

    def __post_init__(self) -> None:
        Training(self.seconds, 1, self.test_seconds)  # which checks them
        if self.tasks is not None:
            if not isinstance(self.tasks, list | tuple) or not self.tasks:
                raise checks.InputError("tasks must be a list of one or more names of tasks")
            for task in self.tasks:
                checks.one_of("each of the tasks", task, TASKS)

    def measures(self) -> dict[str, Measure]:
        return {
            "rmse": Measure(lambda found: found.learned.rmse[:, -1], "min"),
            "gap_closed": Measure(lambda found: found.gap_closed, "max"),
            "control_rmse": Measure(lambda control: control.rmse, "min"),
        }

    def usually_tuned(self, setting: FunctionLearning) -> list[str]:
        return _rates(setting.rule)

    def play(self, entries: list[Entry], measure: str | None, seed: int, pool: Executor) -> list:
        groups = [
            [(replace(setting, task=x), run) for x in self.tasks or [setting.task] for run in runs]
            for setting, runs in entries
        ]
        if measure == "control_rmse":  # which needs no training
            return functions.controls(groups, self.test_seconds, seed, pool)
        training = Training(self.seconds, 1, self.test_seconds)
        return functions.run_groups(groups, training, seed, pool)

    def pool(
        self, setting: FunctionLearning, workers: int | None, executor: Executor | None
    ) -> AbstractContextManager[Executor]:
        setting = replace(setting, task=self.tasks[0]) if self.tasks else setting
        return pool_for(setting, functions.first_weights, True, workers, executor)


def _share(name: str, trials: pd.DataFrame) -> float:
    return choices.events(trials)[name].mean()


@dataclass(frozen=True)
class InTheMaze(Objective):
    """Sessions of `run_bandit`."""

    schedule: Schedule = bandit.POSTER_BLOCKS

    RANGES: ClassVar = TIME_CONSTANTS | {
        "kappa": Range(1e-6, 2e-3, origin=0.0),
        "rho": Range(0.0, 1.0, origin=1.03),
        "mu": Range(0.01, 1.0, origin=0.0),
        "decay": Range(1.0, 1000.0, origin=0.0),
        "gamma": Range(0.0, 1.0),
        "noise": Range(0.0, 1.0),
        "fatigue": Range(0.0, 1.0),
        "alpha": Range(0.01, 1.0, origin=0.0),
        "beta": Range(0.3, 50.0, origin=0.0),
    }

    def __post_init__(self) -> None:
        bandit.check_schedule(self.schedule)

    def measures(self) -> dict[str, Measure]:
        return {
            "better_arm": Measure(partial(_share, "better_arm"), "max"),
            "after_change": Measure(choices.after_change, "max"),
            "reward_rate": Measure(partial(_share, "reward_rate"), "max"),
        }

    def usually_tuned(self, setting: bandit.Model) -> list[str]:
        if isinstance(setting, Softmax):
            return ["alpha", "beta"]
        return _rates(setting.rule) + (["rho", "mu"] if setting.rho < 1 else [])

    def idle(self, setting: bandit.Model) -> set[str]:
        return {"mu"} if getattr(setting, "rho", None) == 1 else set()

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[pd.DataFrame]:
        arguments = [
            (taken(model), self.schedule, seed, run) for model, runs in entries for run in runs
        ]
        done = iter(jobs.run_jobs(bandit.session, arguments, executor=pool))
        return [pd.concat(islice(done, len(runs)), ignore_index=True) for _, runs in entries]

    def pool(
        self, setting: bandit.Model, workers: int | None, executor: Executor | None
    ) -> AbstractContextManager[Executor]:
        return pool_for(setting, bandit.first_weights, True, workers, executor)
