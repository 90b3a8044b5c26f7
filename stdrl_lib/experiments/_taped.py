"""The jobs that record every step of a run on the pendulum, and then go through them again."""

from typing import NamedTuple

import numpy as np

from stdrl_lib._support.exact.arithmetic import log
from stdrl_lib._support.seeds import generator
from stdrl_lib.td._kernel import tasks
from stdrl_lib.td._kernel.learning import lazy_agent
from stdrl_lib.td._kernel.loop import AFTER, watch
from stdrl_lib.td.settings import Settings

TEST_TRIALS = 10  # after a replay
COPY = "copy"  # the watcher that ignores rewards


class Replayed(NamedTuple):
    """One run of `replay`."""

    t_stand: float
    diverged: bool


class Visits(NamedTuple):
    """One run's visits to each cell: how many there were, and the sum of the d that they left."""

    counts: np.ndarray
    d_sums: np.ndarray


class Explored(NamedTuple):
    """How one run spread its steps. `Runs.exploration` explains each measure."""

    action_entropy: float
    cell_entropy: float
    greedy_changes: float
    staying: float


def watched(
    settings: Settings, tape: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray | None, np.ndarray]:
    """The values that a learner takes from some steps, or None if they diverge, and each AFTER."""
    agent, after = lazy_agent(settings.cells**2, (0, 1), settings, rng), np.zeros(len(tape), AFTER)
    diverged = watch(agent, tape, after)
    return None if diverged else agent.table.q, after


def _tries(settings: Settings, tape: np.ndarray) -> np.ndarray:
    """How often each action was taken in each cell."""
    pairs = (2 * tape["state"] + tape["action"]).astype(int)
    return np.bincount(pairs, minlength=2 * settings.cells**2).reshape(-1, 2).astype(float)


def replay_runs(
    watcher: Settings | str, driver: Settings, seed: int, trials: int, runs: range
) -> list[Replayed]:
    """Some runs in which one learner watches another, and is then tested."""
    found, tested = [], watcher if isinstance(watcher, Settings) else driver
    for run in runs:
        rng = generator(seed, run)
        driven, tape = tasks.taped_pendulum(driver, rng, trials)
        q = _tries(driver, tape) if watcher == COPY else watched(tested, tape, rng)[0]
        if q is None or driven.diverged:
            found.append(Replayed(0.0, True))
        else:
            test = tasks.run_pendulum(tested, rng, TEST_TRIALS, frozen_q=q, first=trials + 1)
            found.append(Replayed(test.trials["rewarded"].mean() * driver.dt, False))
    return found


def _retraced(
    settings: Settings, seed: int, trials: int, run: int
) -> tuple[np.ndarray, np.ndarray]:
    """One run is played again, and watched by its own twin. Gives each STEP, and each AFTER."""
    _, tape = tasks.taped_pendulum(settings, generator(seed, run), trials)
    return tape, watched(settings, tape, generator(seed, run))[1]


def visits_of_run(settings: Settings, seed: int, trials: int, run: int) -> Visits:
    tape, after = _retraced(settings, seed, trials, run)
    cells, size = tape["state"].astype(int), settings.cells**2
    return Visits(np.bincount(cells, minlength=size), np.bincount(cells, after["d"], size))


def entropy(counts: np.ndarray) -> float:
    """In bits, of the shares that some counts have in their sum."""
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * log(shares)).sum() / log(2.0))


def changes_of_mind(cells: np.ndarray, preferences: np.ndarray) -> int:
    """How many visits gave a cell another greedy action than it had last. A tie gives none."""
    decided = preferences != 0
    order = np.argsort(cells[decided], kind="stable")
    cells, greedy = cells[decided][order], preferences[decided][order] > 0
    return int(np.sum((cells[1:] == cells[:-1]) & (greedy[1:] != greedy[:-1])))


def exploration_of_run(settings: Settings, seed: int, trials: int, run: int) -> Explored:
    tape, after = _retraced(settings, seed, trials, run)
    tries = _tries(settings, tape)
    of_cells = entropy(tries.sum(axis=1))
    return Explored(
        action_entropy=entropy(tries) - of_cells,
        cell_entropy=of_cells,
        greedy_changes=changes_of_mind(tape["state"], after["preference"]) / len(tape),
        staying=float(np.mean(tape["state"] == tape["next_state"])),
    )
