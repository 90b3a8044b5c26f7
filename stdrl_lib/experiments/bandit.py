"""Sessions of the two-armed bandit: their choices, and one recorded in full."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import generator, run_jobs
from stdrl_lib.spiking.actor_critic import APPROACH, ASSEMBLY, PHASES, TRIAL, Brain, Rat
from stdrl_lib.spiking.maze import Blocks, Schedule, play
from stdrl_lib.spiking.q_learner import QLearner, Softmax
from stdrl_lib.spiking.simulator import DT

Model = Rat | Softmax
POSTER_RAT, POSTER_BLOCKS = Rat(), Blocks()
BIN = 0.1  # seconds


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
    """A row for each trial of each session. Sessions count from 0, and each starts naive."""
    sessions, seed = checks.whole("sessions", sessions), checks.whole("seed", seed, 0)
    size = sessions * (20_000 + 500 * schedule.trials)
    checks.fits_in_memory("sessions × blocks × block-length", size)
    jobs = [(model, schedule, seed, run) for run in range(sessions)]
    return pd.concat(run_jobs(_session, jobs, workers=workers), ignore_index=True)


@dataclass(frozen=True)
class Recording:
    """One session from inside. A step is 1 ms, and axes of length 2 run left, right."""

    trials: pd.DataFrame  # as from `run_bandit`
    phase: np.ndarray  # (step of a trial): an index into PHASES
    spikes: dict[str, np.ndarray]  # by nucleus, (trial, step, 2, neuron): a sample of its neurons
    rates: dict[str, np.ndarray]  # by nucleus, (trial, 100 ms bin): the mean of all, in Hz
    values: np.ndarray  # (trial, 2, phase): the critic's V, read as the approach ends
    inhibition: np.ndarray  # (trial, 2): the GPi's mean output over the approach; less is chosen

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
    """The sessions of `run_bandit`, with the spikes of `sample` neurons a nucleus and arm."""
    sessions, seed = checks.whole("sessions", sessions), checks.whole("seed", seed, 0)
    sample = checks.whole("sample", sample, 0, ASSEMBLY)
    per_step = sessions * 18 * sample + 4000  # bytes: the samples, and the tape of one session
    checks.fits_in_memory("sessions × trials", round(schedule.trials * TRIAL / DT * per_step))
    return run_jobs(_record, [(rat, schedule, seed, run, sample) for run in range(sessions)])
