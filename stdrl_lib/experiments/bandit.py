"""Sessions of the two-armed bandit.

`run_bandit` keeps only the choices. `record_bandit` also keeps what the rat's neurons did.
"""

from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import ClassVar

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib._support.users_code.workers import Pool, pool_for
from stdrl_lib.experiments import choices
from stdrl_lib.experiments._plasticity import (
    TIME_CONSTANTS,
    rule_probes,
    tunable_rates,
    with_snapshot,
)
from stdrl_lib.experiments.search.objective import Entry, Measure, Objective
from stdrl_lib.experiments.search.ranges import Range
from stdrl_lib.spiking.actor_critic import ASSEMBLY, NUCLEI, REWARD, Rat
from stdrl_lib.spiking.maze import ARMS, Blocks, Schedule, play
from stdrl_lib.spiking.phase_brain import brain_of
from stdrl_lib.spiking.q_learner import QLearner, Softmax
from stdrl_lib.spiking.recorder import PHASE, ByNucleus, Recorder, Wanted
from stdrl_lib.spiking.running import DT

Model = Rat | Softmax
USUAL_RAT, POSTER_BLOCKS = Rat(), Blocks()
WEIGHT_BYTES = 96_000  # of one trial's weights, in double precision


def check_schedule(schedule: Schedule) -> None:
    checks.instance("schedule", schedule, Schedule, "an object with trials, draw and over")
    checks.whole("the schedule's trials", schedule.trials)


def _checked(schedule: Schedule, sessions: int, seed: int) -> tuple[int, int]:
    check_schedule(schedule)
    return checks.whole("sessions", sessions), checks.whole("seed", seed, 0)


def table_bytes(sessions: int, trials: int) -> int:
    """The memory that the choices of some sessions take."""
    return sessions * (20_000 + 500 * trials)


def first_weights(rat: Rat) -> np.ndarray:
    """The rat's plastic weights after 50 ms of a reward, which is enough to try out its rule."""
    brain = brain_of(rat, generator(0, 0))
    brain.simulator.run(0.05, brain.inputs(REWARD, arm=0, reward=1))
    return np.hstack([brain.simulator.weights(p) for p in brain.net.plastic])


def session(model: Model, schedule: Schedule, seed: int, run: int) -> pd.DataFrame:
    """The choices of one session."""
    rng, schedule_rng = generator(seed, run).spawn(2)
    chooser = brain_of(model, rng) if isinstance(model, Rat) else QLearner(model, rng)
    return play(chooser, schedule, schedule_rng, run)


def run_bandit(
    model: Model = USUAL_RAT,
    schedule: Schedule = POSTER_BLOCKS,
    sessions: int = 32,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Let a spiking rat or a Q-learner play the two-armed bandit.

    Args:
        model: A `Rat` or a `Softmax`.
        schedule: `Blocks`, `Mastery`, or a `Schedule` of your own.
        sessions: The number of sessions, at least 1. Each starts naive.
        seed: A whole number from 0. A session depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.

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
    size = table_bytes(sessions, schedule.trials)
    checks.fits_in_memory("sessions × the schedule's trials", size)
    model = with_snapshot(model)
    jobs = [(model, schedule, seed, run) for run in range(sessions)]
    probes = rule_probes(model, first_weights)
    with pool_for(probes, workers, executor, is_short=sessions == 1) as pool:
        return pd.concat(run_jobs(session, jobs, executor=pool.executor), ignore_index=True)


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
            with shape (trials, 2, 5). A rat that `knows_phase` has one V for all five.
        inhibition (numpy.ndarray): The GPi's mean output over the approach, with shape (trials, 2).
        outputs (dict[str, numpy.ndarray]): The decoded outputs of the GPi and of the thalamus, with
            shape (trials, 700, 2). It is empty with `outputs=False`.
        readout (str): Which of those the choice was read from.
        weights (dict[str, numpy.ndarray]): With `weights=True`, those from the cortex onto D1, D2
            and the value cells after each trial, in current per Hz, with shape (trials, 2, 30,
            neurons).

    Example:
        >>> from stdrl_lib import Blocks, record_bandit
        >>> [run] = record_bandit(schedule=Blocks(length=1))
        >>> run.rates["D1"].shape, run.values.shape
        ((4, 7), (4, 2, 5))
        >>> first_neuron = run.spike_times("D1", arm="right")[0]
    """

    trials: pd.DataFrame
    phase: np.ndarray
    spikes: dict[str, np.ndarray]
    rates: dict[str, np.ndarray]
    values: np.ndarray
    inhibition: np.ndarray
    outputs: dict[str, np.ndarray]
    readout: str
    weights: dict[str, np.ndarray] = field(default_factory=dict)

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


def _stacked(trials: list[ByNucleus]) -> ByNucleus:
    return {name: np.array([trial[name] for trial in trials]) for name in trials[0]}


def record_session(rat: Rat, schedule: Schedule, seed: int, run: int, wanted: Wanted) -> Recording:
    """Play the same session as `session` does, and record the rat's neurons."""
    rng, schedule_rng = generator(seed, run).spawn(2)
    recorder = Recorder(rat, rng, wanted)
    trials = play(recorder, schedule, schedule_rng, run)
    kept = recorder.trials
    return Recording(
        trials=trials,
        phase=PHASE.copy(),
        spikes=_stacked([trial.spikes for trial in kept]),
        rates=_stacked([trial.rates for trial in kept]),
        values=np.array([trial.values for trial in kept]),
        inhibition=np.array([trial.inhibition for trial in kept]),
        outputs=_stacked([trial.outputs for trial in kept]),
        readout=rat.readout,
        weights=_stacked([trial.weights for trial in kept]),
    )


def record_bandit(
    rat: Rat = USUAL_RAT,
    schedule: Schedule = POSTER_BLOCKS,
    sessions: int = 1,
    seed: int = 0,
    sample: int | None = 10,
    *,
    outputs: bool = True,
    weights: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[Recording]:
    """Play the sessions of `run_bandit`, and record the rat's neurons.

    Args:
        rat: The rat's settings.
        schedule: `Blocks`, `Mastery`, or a `Schedule` of your own.
        sessions: The number of sessions, at least 1. Each starts naive.
        seed: A whole number from 0. A session depends on this and on its own number alone.
        sample: How many neurons of each nucleus and arm have their spikes kept, from 0 to 30.
            With None, all of them do.
        outputs: Whether to keep the decoded outputs at every step, which take 11 kB a trial.
        weights: Whether to keep the plastic weights after every trial, which take 48 kB.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.

    Returns:
        A recording of each session.

    Example:
        >>> from stdrl_lib import Blocks, Rat, record_bandit
        >>> [run] = record_bandit(Rat(), Blocks(length=1), sample=5, weights=True)
        >>> run.spikes["GPi"].shape, run.weights["D1"].shape
        ((4, 700, 2, 5), (4, 2, 30, 40))
    """
    checks.instance("rat", rat, Rat)
    sessions, seed = _checked(schedule, sessions, seed)
    sample = None if sample is None else checks.whole("sample", sample, 0, ASSEMBLY)
    checks.one_of("outputs", outputs, [True, False])
    checks.one_of("weights", weights, [True, False])
    per_step = (1100 if sample is None else 18 * sample) + 16 * outputs
    per_trial = 3 * (2000 + len(PHASE) * per_step + WEIGHT_BYTES * weights)  # bytes, with copies
    checks.fits_in_memory("sessions × trials", sessions * schedule.trials * per_trial)
    rat, wanted = with_snapshot(rat), Wanted(sample, outputs, weights)
    jobs = [(rat, schedule, seed, run, wanted) for run in range(sessions)]
    probes = rule_probes(rat, first_weights)
    with pool_for(probes, workers, executor, is_short=sessions == 1) as pool:
        return run_jobs(record_session, jobs, executor=pool.executor)


def _share(name: str, trials: pd.DataFrame) -> float:
    return choices.events(trials)[name].mean()


@dataclass(frozen=True)
class InTheMaze(Objective):
    """How `tune` plays and scores a `Rat` or a `Softmax`. Each run is a session of the bandit."""

    schedule: Schedule = POSTER_BLOCKS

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
        check_schedule(self.schedule)

    def measures(self) -> dict[str, Measure]:
        return {
            "better_arm": Measure(partial(_share, "better_arm"), "max"),
            "after_change": Measure(choices.after_change, "max"),
            "reward_rate": Measure(partial(_share, "reward_rate"), "max"),
        }

    def usually_tuned(self, setting: Model) -> list[str]:
        if isinstance(setting, Softmax):
            return ["alpha", "beta"]
        return tunable_rates(setting.rule) + (["rho", "mu"] if setting.rho < 1 else [])

    def unused(self, setting: Model) -> set[str]:
        return {"mu"} if getattr(setting, "rho", None) == 1 else set()

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[pd.DataFrame]:
        arguments = [
            (with_snapshot(model), self.schedule, seed, run)
            for model, runs in entries
            for run in runs
        ]
        done = iter(run_jobs(session, arguments, executor=pool))
        return [pd.concat(islice(done, len(runs)), ignore_index=True) for _, runs in entries]

    def pool(
        self, setting: Model, workers: int | None, executor: Executor | None
    ) -> AbstractContextManager[Pool]:
        return pool_for(rule_probes(setting, first_weights), workers, executor)
