"""Sessions of the two-armed bandit: their choices, and one recorded in full."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking.actor_critic import APPROACH, ASSEMBLY, PHASES, TRIAL, Brain, Rat
from stdrl_lib.spiking.maze import Blocks, Schedule, play
from stdrl_lib.spiking.q_learner import QLearner, Softmax
from stdrl_lib.spiking.simulator import DT

Model = Rat | Softmax
POSTER_RAT, POSTER_BLOCKS = Rat(), Blocks()
BIN = 0.1  # seconds


def _checked(schedule: Schedule, sessions: int, seed: int) -> tuple[int, int]:
    checks.instance("schedule", schedule, Schedule, "an object with trials, draw and over")
    checks.whole("the schedule's trials", schedule.trials)
    return checks.whole("sessions", sessions), checks.whole("seed", seed, 0)


def _session(model: Model, schedule: Schedule, seed: int, run: int) -> pd.DataFrame:
    own, maze = generator(seed, run).spawn(2)
    chooser = Brain(model, own) if isinstance(model, Rat) else QLearner(model, own)
    trials = play(chooser, schedule, maze)
    trials.insert(0, "session", run)
    return trials


def run_bandit(
    model: Model = POSTER_RAT,
    schedule: Schedule = POSTER_BLOCKS,
    sessions: int = 32,
    seed: int = 0,
    workers: int | None = None,
) -> pd.DataFrame:
    """Let a spiking rat or a Q-learner play the two-armed bandit.

    Args:
        model: A `Rat` or a `Softmax`.
        schedule: `Blocks`, `Mastery`, or a `Schedule` of your own.
        sessions: The number of sessions, at least 1. Each starts naive.
        seed: A whole number from 0. A session depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.

    Returns:
        A row for each trial, with `session` (from 0), `trial` and `block` (from 1), `p_left`,
        `p_right`, `choice` (left or right) and `reward` (0 or 1).

    Example:
        >>> from stdrl_lib import Blocks, Rat, run_bandit
        >>> trials = run_bandit(Rat(), Blocks([(0, 1)], length=20), sessions=2)
        >>> trials.choice.iloc[-1]
        'right'
    """
    checks.instance("model", model, Model, "a Rat or a Softmax")
    sessions, seed = _checked(schedule, sessions, seed)
    size = sessions * (20_000 + 500 * schedule.trials)
    checks.fits_in_memory("sessions × blocks × block-length", size)
    jobs = [(model, schedule, seed, run) for run in range(sessions)]
    return pd.concat(run_jobs(_session, jobs, workers=workers), ignore_index=True)


@dataclass(frozen=True)
class Recording:
    """One session from inside. A trial has 700 steps of 1 ms, and axes of 2 run left, right.

    Attributes:
        trials (pandas.DataFrame): The choices, as from `run_bandit`.
        phase (numpy.ndarray): Each step's phase, with shape (700,): 0 to 4 for delay, go, approach,
            reward and return.
        spikes (dict[str, numpy.ndarray]): For each nucleus, whether each sampled neuron fired, with
            shape (trials, 700, 2, sample).
        rates (dict[str, numpy.ndarray]): For each nucleus, the mean rate of all its neurons in Hz,
            in bins of 100 ms, with shape (trials, 7).
        values (numpy.ndarray): The critic's V for each arm and phase, read as the approach ends,
            with shape (trials, 2, 5).
        inhibition (numpy.ndarray): The GPi's mean output over the approach, with shape (trials, 2).

    Example:
        >>> from stdrl_lib import Blocks, record_bandit
        >>> [run] = record_bandit(schedule=Blocks(length=1))
        >>> run.rates["D1"].shape, run.values.shape
        ((4, 7), (4, 2, 5))
    """

    trials: pd.DataFrame
    phase: np.ndarray
    spikes: dict[str, np.ndarray]
    rates: dict[str, np.ndarray]
    values: np.ndarray
    inhibition: np.ndarray

    @property
    def nuclei(self) -> list[str]:
        """The names of the recorded nuclei, with the cortex, which drives the rest, first."""
        return sorted(self.spikes, key=lambda name: name != "cortex")


def _record(rat: Rat, schedule: Schedule, seed: int, run: int, sample: int) -> Recording:
    own, maze = generator(seed, run).spawn(2)
    brain = Brain(rat, own, record=True)
    trials, tape = play(brain, schedule, maze), brain.tape or []
    trials.insert(0, "session", run)
    spikes, rates = {}, {}
    for nucleus, groups in brain.nuclei.items():
        raster = np.vstack([np.hstack([out[cells] for cells in groups]) for out in tape])
        raster = raster.reshape(len(trials), round(TRIAL / DT), 2, -1)
        spikes[nucleus] = raster[..., np.linspace(0, raster.shape[-1] - 1, sample).astype(int)]
        rates[nucleus] = raster.reshape(len(trials), round(TRIAL / BIN), -1).mean(axis=-1) / DT
    approaches = tape[APPROACH :: len(PHASES)]
    values = [[out[probe][-50:].mean() for probe in brain.values] for out in approaches]
    return Recording(
        trials,
        np.repeat(range(len(PHASES)), [round(seconds / DT) for seconds in PHASES.values()]),
        spikes,
        rates,
        np.reshape(values, (len(trials), 2, len(PHASES))),
        np.array([[out[probe].mean() for probe in brain.inhibition] for out in approaches]),
    )


def record_bandit(
    rat: Rat = POSTER_RAT,
    schedule: Schedule = POSTER_BLOCKS,
    sessions: int = 1,
    seed: int = 0,
    sample: int = 10,
) -> list[Recording]:
    """Play the sessions of `run_bandit`, and record the rat's neurons.

    Args:
        rat: The rat's settings.
        schedule: `Blocks`, `Mastery`, or a `Schedule` of your own.
        sessions: The number of sessions, at least 1. Each starts naive.
        seed: A whole number from 0. A session depends on this and on its own number alone.
        sample: How many neurons of each nucleus and arm have their spikes kept, from 0 to 30.

    Returns:
        A recording of each session.

    Example:
        >>> from stdrl_lib import Blocks, Rat, record_bandit
        >>> [run] = record_bandit(Rat(), Blocks(length=1), sample=5)
        >>> run.spikes["GPi"].shape
        (4, 700, 2, 5)
    """
    checks.instance("rat", rat, Rat)
    sessions, seed = _checked(schedule, sessions, seed)
    sample = checks.whole("sample", sample, 0, ASSEMBLY)
    per_step = sessions * 18 * sample + 4000  # bytes: the samples, and the tape of one session
    checks.fits_in_memory("sessions × trials", round(schedule.trials * TRIAL / DT * per_step))
    return run_jobs(_record, [(rat, schedule, seed, run, sample) for run in range(sessions)])
