"""Small models of choice. Each gives, for every recorded trial, its log odds of going right."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.experiments._kernel.values import value_leads
from stdrl_lib.spiking.actor_critic import Rat
from stdrl_lib.spiking.brain import Brain

CHANCE, SHARE, WEIGHT = (0.001, 0.999), (0.0, 1.0), (0.0, 50.0)
NETWORKS = {"kappa": (2e-5, 8e-5, 3e-4), "decay": (2.0, 10.0, 100.0)}  # the settings that are tried


class History(NamedTuple):
    """Recorded trials, in order, as arrays with an entry for each."""

    first: np.ndarray  # whether it begins a recording
    arms: np.ndarray  # 0 for left, and 1 for right
    rewards: np.ndarray
    paired: np.ndarray  # whether it directly follows the entry before it


def history(trials: pd.DataFrame) -> History:
    """From a table that is in order."""
    first = (trials.session != trials.session.shift()).to_numpy(bool, copy=True)
    arms = (trials.choice == "right").to_numpy(int)
    rewards = trials.reward.to_numpy(float, copy=True)
    return History(first, arms, rewards, ~first & (trials.trial.diff() == 1).to_numpy(bool))


class Model(NamedTuple):
    """`log_odds` takes a `History`, and then a value for each parameter in `bounds`."""

    log_odds: Callable[..., np.ndarray]
    bounds: dict[str, tuple[float, float]]


def _coin(past: History, right: float) -> np.ndarray:
    return np.full(len(past.arms), logit(right))


def _win_stay(past: History, win_stay: float, lose_switch: float) -> np.ndarray:
    staying = np.where(np.roll(past.rewards, 1), logit(win_stay), -logit(lose_switch))
    return past.paired * staying * (2 * np.roll(past.arms, 1) - 1)


def _q(
    past: History,
    alpha: float,
    beta: float,
    forgetting: float = 0.0,
    rho: float = 1.0,
    mu: float = 0.0,
) -> np.ndarray:
    return beta * value_leads(past.first, past.arms, past.rewards, alpha, forgetting, rho, mu)


MODELS = {
    "coin": Model(_coin, {"right": CHANCE}),
    "wsls": Model(_win_stay, {"win_stay": CHANCE, "lose_switch": CHANCE}),
    "q": Model(_q, {"alpha": SHARE, "beta": WEIGHT}),
    "forgetting": Model(_q, {"alpha": SHARE, "beta": WEIGHT, "forgetting": SHARE}),
    "depression": Model(_q, {"alpha": SHARE, "beta": WEIGHT, "rho": SHARE, "mu": SHARE}),
}


def _led(rat: Rat, recording: int, arms: np.ndarray, rewards: np.ndarray) -> list[float]:
    brain, preferences = Brain(rat, generator(0, recording)), []
    for arm, reward in zip(arms, rewards, strict=True):
        left, right = brain.support()
        preferences.append(right - left)
        brain.learn(arm, reward)
    return preferences


def network(past: History, rat: Rat, workers: int | None) -> Model:
    """The spiking rat, led through an animal's own choices and rewards.

    Each recording has new neurons. The preference is the thalamus's output for right, less left.
    """
    starts = np.flatnonzero(past.first)[1:]
    recordings = zip(np.split(past.arms, starts), np.split(past.rewards, starts), strict=True)
    jobs = [(rat, number, *recording) for number, recording in enumerate(recordings)]
    preferences = np.concatenate(run_jobs(_led, jobs, workers=workers))
    return Model(lambda _, beta: beta * preferences, {"beta": WEIGHT})
