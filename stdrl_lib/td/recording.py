"""Recording every step of a run on the pendulum, and letting a learner watch the recording."""

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.td._kernel.learning import lazy_agent
from stdrl_lib.td._kernel.loop import AFTER, STEP, Run, watch
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.pendulum import physics
from stdrl_lib.td.settings import Settings


def record_run(settings: Settings, rng: np.random.Generator, trials: int) -> tuple[Run, np.ndarray]:
    """Play a run, and also return its steps.

    Each step is a record with the fields `state`, `action`, `reward`, `next_state`, `next_action`,
    `terminated` and `truncated`.
    """
    most = trials * physics(settings).max_steps
    checks.fits_in_memory("trials", most * (STEP.itemsize + AFTER.itemsize))
    steps = np.empty(most, STEP)
    played = run_pendulum(settings, rng, trials, recording=steps)
    return played, steps[: played.trials["steps"].sum()]


def learn_from(
    settings: Settings, steps: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray | None, np.ndarray]:
    """Let a new learner take in some recorded steps, as if they were its own.

    Returns its Q table, or None if that diverged. It also returns a record of what each step left
    in the cell that it visited: the cell's `d`, and its `preference` for action 1 over action 0.
    """
    agent = lazy_agent(settings.cells**2, (0, 1), settings, rng)
    after = np.zeros(len(steps), AFTER)
    diverged = watch(agent, steps, after)
    return None if diverged else agent.table.q, after


def action_counts(settings: Settings, steps: np.ndarray) -> np.ndarray:
    """How often each action was taken in each cell, with shape (cells², 2)."""
    pairs = (2 * steps["state"] + steps["action"]).astype(int)
    return np.bincount(pairs, minlength=2 * settings.cells**2).reshape(-1, 2).astype(float)
