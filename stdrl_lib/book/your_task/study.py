"""What the comparison on each task found, beside what random actions do there."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stdrl_lib.experiments.compare import Comparison
from stdrl_lib.experiments.compare.problem import prepare_task


@dataclass(frozen=True)
class Outcome:
    """The comparison on one task, and what random actions do there."""

    found: Comparison
    penalised: float  # the share of steps with a negative reward


def outcome(found: Comparison, task: dict[str, Any], steps: int = 30_000) -> Outcome:
    """Add what a reader can measure on any task, before any learning."""
    problem, _ = prepare_task(task["env"], task.get("cells"), task.get("bounds"), task["max_steps"])
    penalised = 0
    with problem.make() as grid:
        grid.reset(seed=0)
        for action in np.random.default_rng(0).integers(grid.actions, size=steps).tolist():
            _, reward, terminated, truncated, _ = grid.step(action)
            penalised += float(reward) < 0
            if terminated or truncated:
                grid.reset()
    return Outcome(found, penalised / steps)
