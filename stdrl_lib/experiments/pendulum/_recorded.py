"""The jobs that record every step of a run, to measure where it went and how it explored."""

from typing import NamedTuple

import numpy as np

from stdrl_lib._support.exact.arithmetic import log
from stdrl_lib._support.seeds import generator
from stdrl_lib.td.recording import action_counts, learn_from, record_run
from stdrl_lib.td.settings import Settings


class Depression(NamedTuple):
    """How depressed each cell was in one run. The second array over the first is the mean d."""

    visits: np.ndarray
    d_sums: np.ndarray  # of the d that each visit left


class Explored(NamedTuple):
    """How one run spread its steps. `Runs.exploration` explains each measure."""

    action_entropy: float
    cell_entropy: float
    greedy_changes: float
    staying: float


def _steps_and_effects(
    settings: Settings, seed: int, trials: int, run: int
) -> tuple[np.ndarray, np.ndarray]:
    """A run's steps, and the d and the preferred action that each step left in its cell.

    The agent itself keeps no history of those, which would slow every run. So a second learner
    with the same settings goes through the steps, and we look at that one.
    """
    _, steps = record_run(settings, generator(seed, run), trials)
    _, after = learn_from(settings, steps, generator(seed, run))
    return steps, after


def visits_of_run(settings: Settings, seed: int, trials: int, run: int) -> np.ndarray:
    """How many of one run's steps began in each cell."""
    _, steps = record_run(settings, generator(seed, run), trials)
    return action_counts(settings, steps).sum(axis=1)


def d_of_run(settings: Settings, seed: int, trials: int, run: int) -> Depression:
    """Each cell's visits in one run, and the d that they left."""
    steps, after = _steps_and_effects(settings, seed, trials, run)
    cells, size = steps["state"].astype(int), settings.cells**2
    return Depression(np.bincount(cells, minlength=size), np.bincount(cells, after["d"], size))


def entropy(counts: np.ndarray) -> float:
    """The entropy, in bits, of the distribution that some counts describe."""
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * log(shares)).sum() / log(2.0))


def changes_of_mind(cells: np.ndarray, preferences: np.ndarray) -> int:
    """How many steps left their cell with another greedy action than it had before.

    A step that leaves the two actions tied is passed over.
    """
    decided = preferences != 0
    order = np.argsort(cells[decided], kind="stable")
    cells, greedy = cells[decided][order], preferences[decided][order] > 0
    return int(np.sum((cells[1:] == cells[:-1]) & (greedy[1:] != greedy[:-1])))


def exploration_of_run(settings: Settings, seed: int, trials: int, run: int) -> Explored:
    """The four measures of exploration, for one run."""
    steps, after = _steps_and_effects(settings, seed, trials, run)
    counts = action_counts(settings, steps)
    of_cells = entropy(counts.sum(axis=1))
    return Explored(
        action_entropy=entropy(counts) - of_cells,
        cell_entropy=of_cells,
        greedy_changes=changes_of_mind(steps["state"], after["preference"]) / len(steps),
        staying=float(np.mean(steps["state"] == steps["next_state"])),
    )
