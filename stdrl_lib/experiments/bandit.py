"""Sessions of the two-armed bandit: their choices, and one recorded in full."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking.actor_critic import APPROACH, ASSEMBLY, NUCLEI, PHASES, TRIAL, Rat
from stdrl_lib.spiking.brain import Brain
from stdrl_lib.spiking.maze import ARMS, Blocks, Schedule, play
from stdrl_lib.spiking.q_learner import QLearner, Softmax
from stdrl_lib.spiking.running import DT

Model = Rat | Softmax
USUAL_RAT, POSTER_BLOCKS = Rat(), Blocks()
BIN = 0.1  # seconds


def _checked(schedule: Schedule, sessions: int, seed: int) -> tuple[int, int]:
    checks.instance("schedule", schedule, Schedule, "an object with trials, draw and over")
    checks.whole("the schedule's trials", schedule.trials)
    return checks.whole("sessions", sessions), checks.whole("seed", seed, 0)


def _session(model: Model, schedule: Schedule, seed: int, run: int) -> pd.DataFrame:
    own, maze = generator(seed, run).spawn(2)
    chooser = Brain(model, own) if isinstance(model, Rat) else QLearner(model, own)
    return play(chooser, schedule, maze, run)


def run_bandit(
    model: Model = USUAL_RAT,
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
        outputs (dict[str, numpy.ndarray]): The decoded outputs of the GPi and of the thalamus, with
            shape (trials, 700, 2).
        readout (str): Which of those the choice was read from.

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
    outputs: dict[str, np.ndarray]
    readout: str

    def spike_times(self, nucleus: str, arm: str = "left") -> list[np.ndarray]:
        """When each recorded neuron of one nucleus fired. Record with `sample=None` to have all.

        Args:
            nucleus: cortex, D1, D2, STN, GPe, GPi, thalamus, value or error.
            arm: left or right.

        Returns:
            An array for each neuron, of seconds since the session began.
        """
        checks.one_of("nucleus", nucleus, NUCLEI)
        checks.one_of("arm", arm, ARMS)
        by_neuron = np.moveaxis(self.spikes[nucleus][:, :, ARMS.index(arm)], -1, 0)
        return [np.flatnonzero(fired) * DT for fired in by_neuron]


class _Recorder(Brain):
    """A brain that boils each trial down as soon as it is over."""

    def __init__(self, rat: Rat, rng: np.random.Generator, sample: int | None) -> None:
        super().__init__(rat, rng, record=True)
        self.sample = sample
        self.kept: dict[tuple[str, str], list[Any]] = defaultdict(list)

    def learn(self, arm: int, reward: int) -> None:
        super().learn(arm, reward)
        assert self.tape
        for name, groups in self.nuclei.items():
            raster = np.vstack([np.hstack([out[cells] for cells in groups]) for out in self.tape])
            self.kept["rates", name].append(
                raster.reshape(round(TRIAL / BIN), -1).mean(axis=1) / DT
            )
            n = raster.shape[1] // 2
            shown = np.linspace(0, n - 1, n if self.sample is None else self.sample).astype(int)
            self.kept["spikes", name].append(raster.reshape(-1, 2, n)[..., shown])
        for name, probes in self.outputs.items():
            self.kept["outputs", name].append(
                np.vstack([np.hstack([out[x] for x in probes]) for out in self.tape])
            )
        self.kept["values", ""].append([self.tape[APPROACH][x][-50:].mean() for x in self.values])
        self.tape.clear()

    def gathered(self, kind: str) -> dict[str, np.ndarray]:
        return {name: np.array(rows) for (own, name), rows in self.kept.items() if own == kind}


def record_session(
    rat: Rat, schedule: Schedule, seed: int, run: int, sample: int | None
) -> Recording:
    own, maze = generator(seed, run).spawn(2)
    brain = _Recorder(rat, own, sample)
    trials, outputs = play(brain, schedule, maze, run), brain.gathered("outputs")
    phase = np.repeat(range(len(PHASES)), [round(seconds / DT) for seconds in PHASES.values()])
    return Recording(
        trials=trials,
        phase=phase,
        spikes=brain.gathered("spikes"),
        rates=brain.gathered("rates"),
        values=brain.gathered("values")[""].reshape(len(trials), 2, len(PHASES)),
        inhibition=outputs["GPi"][:, phase == APPROACH].mean(axis=1),
        outputs=outputs,
        readout=rat.readout,
    )


def record_bandit(
    rat: Rat = USUAL_RAT,
    schedule: Schedule = POSTER_BLOCKS,
    sessions: int = 1,
    seed: int = 0,
    sample: int | None = 10,
) -> list[Recording]:
    """Play the sessions of `run_bandit`, and record the rat's neurons.

    Args:
        rat: The rat's settings.
        schedule: `Blocks`, `Mastery`, or a `Schedule` of your own.
        sessions: The number of sessions, at least 1. Each starts naive.
        seed: A whole number from 0. A session depends on this and on its own number alone.
        sample: How many neurons of each nucleus and arm have their spikes kept, from 0 to 30.
            With None, all of them do.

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
    sample = None if sample is None else checks.whole("sample", sample, 0, ASSEMBLY)
    per_step = 3 * sessions * (1100 if sample is None else 18 * sample + 16)  # bytes, with copies
    checks.fits_in_memory("sessions × trials", round(schedule.trials * TRIAL / DT * per_step))
    return run_jobs(record_session, [(rat, schedule, seed, run, sample) for run in range(sessions)])
