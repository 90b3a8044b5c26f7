"""Experiments on the spiking rat: long sessions, lesions, and a trace in place of the gates."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.book.bandit.ungated import PhaseBrain, Traced
from stdrl_lib.experiments import choices, stats
from stdrl_lib.experiments.bandit import record_session
from stdrl_lib.experiments.stats import starred
from stdrl_lib.spiking.actor_critic import NUCLEI, Rat
from stdrl_lib.spiking.brain import Brain
from stdrl_lib.spiking.maze import Schedule, play

TUNING_SEED, REPORT_SEED = 1, 2


def better_arm(trials: pd.DataFrame) -> stats.Estimate:
    """The better arm's share of all trials."""
    return choices.measures(trials)["better_arm"]


def _long_session(rat: Rat, schedule: Schedule, run: int) -> pd.DataFrame:
    recording = record_session(rat, schedule, REPORT_SEED, run, 0)
    rates = {name: recording.rates[name].mean(axis=1) for name in NUCLEI}
    return recording.trials.assign(better=choices.events(recording.trials).better_arm, **rates)


def long_sessions(rat: Rat, schedules: Sequence[Schedule]) -> pd.DataFrame:
    """A session on each schedule, with every nucleus's rate, and if each choice was `better`."""
    return pd.concat(
        run_jobs(_long_session, [(rat, x, run) for run, x in enumerate(schedules)]),
        ignore_index=True,
    )


def early_and_late(trials: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each session's means over its first tenth, and over its last."""
    tenth, columns = trials.trial.max() // 10, [*NUCLEI, "better"]
    sessions = trials.groupby("session")
    early, late = (
        part.groupby("session")[columns].mean()
        for part in (sessions.head(tenth), sessions.tail(tenth))
    )
    return early, late


def _session(rat: Rat, schedule: Schedule, seed: int, run: int) -> pd.DataFrame:
    own, maze = generator(seed, run).spawn(2)
    kind = PhaseBrain if isinstance(rat, Traced) and rat.knows_the_phase else Brain
    return play(kind(rat, own), schedule, maze, run)


def _sessions(rats: list[Rat], schedule: Schedule, seed: int, runs: range) -> list[pd.DataFrame]:
    done = iter(run_jobs(_session, [(rat, schedule, seed, run) for rat in rats for run in runs]))
    return [pd.concat(itertools.islice(done, len(runs)), ignore_index=True) for _ in rats]


@dataclass(frozen=True)
class Searched:
    """A rat's best setting, and what it did in sessions that took no part in the choice."""

    ranges: dict[str, Sequence[Any]]
    best: Rat
    trials: pd.DataFrame

    @property
    def setting(self) -> str:
        """The best values, with a star on any that ends its range, unless that is at 1."""
        symbols = {"kappa": "κ", "rho": "ρ", "mu": "μ", "eligibility": "τ"}
        values = [(symbols[name], getattr(self.best, name), x) for name, x in self.ranges.items()]
        return ", ".join(f"{symbol} {starred(x, tried, limits=[1])}" for symbol, x, tried in values)


def search(
    rat: Rat,
    ranges: dict[str, Sequence[Any]],
    schedule: Schedule,
    budget: int,
    report: int,
    merit: Callable[[pd.DataFrame], float] = lambda trials: better_arm(trials).value,
) -> Searched:
    """Tune a rat for the most `merit`, on about `budget` sessions.

    Half of them are shared among all the combinations of the ranges, and half among the best few.
    """
    points: Any = (dict(zip(ranges, x, strict=True)) for x in itertools.product(*ranges.values()))
    rats, first = [replace(rat, **point) for point in points], 0
    for _ in range(2):
        runs = range(first, first + max(budget // 2 // len(rats), 1))
        shares = [merit(x) for x in _sessions(rats, schedule, TUNING_SEED, runs)]
        ranking = np.argsort(shares, kind="stable")[::-1]  # so that ties fall alike everywhere
        rats, first = [rats[i] for i in ranking[: len(rats) // 4 + 1]], runs.stop
    return Searched(ranges, rats[0], _sessions(rats[:1], schedule, REPORT_SEED, range(report))[0])
