"""What the comparison on each task found, beside what random actions do there."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stdrl_lib.book.kit.methods import BOTH, CONSTANT, COUNT, DEPRESSION, REPLACING
from stdrl_lib.experiments._problem import pose
from stdrl_lib.experiments.comparison import Comparison

CONTRASTS = {
    "depression, over a constant rate": (DEPRESSION, CONSTANT),
    "depression, added to replacing traces": (BOTH, REPLACING),
    "replacing traces, over a constant rate": (REPLACING, CONSTANT),
    "a count-based rate, over a constant rate": (COUNT, CONSTANT),
}


@dataclass(frozen=True)
class Outcome:
    """The comparison on one task, and what random actions do there."""

    found: Comparison
    penalised: float  # the share of steps with a negative reward
    lingering: float  # the share that end in the state where they began


def outcome(found: Comparison, task: dict[str, Any], steps: int = 30_000) -> Outcome:
    """Add what a reader can measure on any task, before any learning."""
    problem, _ = pose(task["env"], task.get("cells"), task.get("bounds"), task["max_steps"])
    penalised = stays = 0
    with problem.make() as grid:
        state, _ = grid.reset(seed=0)
        for action in np.random.default_rng(0).integers(grid.actions, size=steps).tolist():
            next_state, reward, terminated, truncated, _ = grid.step(action)
            penalised += float(reward) < 0
            stays += next_state == state
            state = grid.reset()[0] if terminated or truncated else next_state
    return Outcome(found, penalised / steps, stays / steps)
