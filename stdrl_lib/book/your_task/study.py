"""Depression and replacing traces on seven tasks, each learner tuned for each task."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib.book.tuning import BOTH, CONSTANT, COUNT, DEPRESSION, REPLACING, WideSearch
from stdrl_lib.book.your_task.tasks import compiled_copy
from stdrl_lib.experiments._problem import pose
from stdrl_lib.experiments.compare import compare
from stdrl_lib.experiments.comparison import Comparison

METHODS = {
    CONSTANT: "constant",
    DEPRESSION: "depression",
    REPLACING: "replacing",
    BOTH: "replacing+depression",
    COUNT: "count",
}
CONTRASTS = {
    "depression, over a constant rate": (DEPRESSION, CONSTANT),
    "depression, added to replacing traces": (BOTH, REPLACING),
    "replacing traces, over a constant rate": (REPLACING, CONSTANT),
    "a count-based rate, over a constant rate": (COUNT, CONSTANT),
}


@dataclass(frozen=True)
class Arena:
    """A task, with its grid and the length of a run."""

    id: str
    max_steps: int
    trials: int
    cells: Any = None
    bounds: Any = None
    copied: bool = False  # whether the book's compiled copy stands in for it

    @property
    def env(self) -> Any:
        return compiled_copy(self.id) if self.copied else self.id


POLE_BOUNDS = (-2.4, 2.4), (-3, 3), (-0.21, 0.21), (-3, 3)
TASKS = {
    "pendulum": Arena("stdrl/Pendulum-v0", max_steps=1000, trials=150, cells=24),
    "MountainCar": Arena("MountainCar-v0", max_steps=1000, trials=100, cells=10, copied=True),
    "CartPole": Arena(
        "CartPole-v1",
        max_steps=500,
        trials=200,
        cells=(1, 1, 8, 8),
        bounds=POLE_BOUNDS,
        copied=True,
    ),
    "Acrobot": Arena("Acrobot-v1", max_steps=500, trials=60, cells=(2, 2, 2, 2, 6, 6), copied=True),
    "CliffWalking": Arena("CliffWalking-v1", max_steps=200, trials=100),
    "Taxi": Arena("Taxi-v4", max_steps=200, trials=500),
    "FrozenLake": Arena("FrozenLake8x8-v1", max_steps=200, trials=1000),
}
PREVIEW = {
    name: replace(TASKS[name], trials=10) for name in ("MountainCar", "CartPole", "CliffWalking")
}


@dataclass(frozen=True)
class Outcome:
    """The comparison on one task, and what random actions do there."""

    found: Comparison
    penalised: float  # the share of steps with a negative reward
    lingering: float  # the share that end in the state where they began


def at_random(task: Arena, steps: int) -> dict[str, float]:
    """What a reader can measure on any task, before any learning."""
    problem, _ = pose(task.env, task.cells, task.bounds, task.max_steps)
    penalised = stays = 0
    with problem.make() as grid:
        state, _ = grid.reset(seed=0)
        for action in np.random.default_rng(0).integers(grid.actions, size=steps).tolist():
            next_state, reward, terminated, truncated, _ = grid.step(action)
            penalised += float(reward) < 0
            stays, state = stays + (next_state == state), next_state
            if terminated or truncated:
                state, _ = grid.reset()
    return {"penalised": penalised / steps, "lingering": stays / steps}


def outcome(task: Arena, plan: WideSearch, random_steps: int = 30_000) -> Outcome:
    """Tune and compare the five learners on one task."""
    ranges: dict[str, Any] = dict(plan.ranges)
    ranges["rho"] = [rho for rho in ranges["rho"] if rho > 0]  # to save time
    found = compare(
        task.env,
        cells=task.cells,
        bounds=task.bounds,
        max_steps=task.max_steps,
        trials=task.trials,
        methods=METHODS,
        alphas=ranges.pop("alpha"),
        tuning_runs=plan.first_runs,
        runs=plan.report_runs,
        **ranges,
    )
    return Outcome(found, **at_random(task, random_steps))


def described(tasks: dict[str, Arena]) -> list[dict[str, Any]]:
    """The tasks, as rows of a table."""
    return [
        {"task": x.id, "cells": str(x.cells or "–"), "most steps": x.max_steps, "trials": x.trials}
        for x in tasks.values()
    ]


def best_settings(outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """Each learner's tuned parameters and mean return, on each task."""
    tables = {
        name: x.found.table.drop(columns=["late return", "gain"]) for name, x in outcomes.items()
    }
    return pd.concat(tables, names=["task"]).reset_index("task")
