"""The spiking rat as a model of an animal's choices.

We lead the rat through the animal's trials: it is made to take the animal's arm, and gets the
animal's reward. Before each trial we read which arm it would have preferred.
"""

import itertools
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.experiments.fitting import _peak
from stdrl_lib.experiments.fitting.models import WEIGHT, Fit, History, choice_logs
from stdrl_lib.spiking.actor_critic import Rat
from stdrl_lib.spiking.brain import Brain


class Led(NamedTuple):
    """The rat at one setting, after it was led through an animal's own choices and rewards."""

    setting: dict[str, float]
    preferences: np.ndarray  # the thalamus's output for right minus left, before each choice


def _led(rat: Rat, seed: int, recording: int, arms: np.ndarray, rewards: np.ndarray) -> list[float]:
    brain = Brain(rat, generator(seed, recording))
    preferences = []
    for arm, reward in zip(arms, rewards, strict=True):
        left, right = brain.support()
        preferences.append(right - left)
        brain.learn(arm, reward)
    return preferences


def lead(past: History, grid: dict[str, tuple[float, ...]], seed: int, pool: Executor) -> list[Led]:
    """Lead the rat through the trials at each setting of a grid. Each recording has new neurons."""
    starts = np.flatnonzero(past.first)[1:]
    recordings = list(zip(np.split(past.arms, starts), np.split(past.rewards, starts), strict=True))
    rats = []
    for values in itertools.product(*grid.values()):
        setting: dict[str, Any] = dict(zip(grid, values, strict=True))
        jobs = [(Rat(**setting), seed, number, *trials) for number, trials in enumerate(recordings)]
        rats.append(Led(setting, np.concatenate(run_jobs(_led, jobs, executor=pool))))
    return rats


def _weigh(rat: Led, past: History, used: np.ndarray) -> Fit:
    """Fit the β that turns preferences into log odds. Its likelihood has just one peak."""
    support = ((2 * past.arms - 1) * rat.preferences)[used].astype(float)  # for the arm taken

    def slope(beta: float) -> float:
        return (support * expit(-beta * support)).sum()

    low, high = WEIGHT
    if slope(low) <= 0:
        beta = low
    elif slope(high) >= 0:
        beta = high
    else:
        beta = brentq(slope, low, high)
    chances = expit(beta * support)
    information = (chances * (1 - chances) * support**2).sum()
    [unknown] = _peak.undetermined(np.array([[information]]), np.array([high - low]))
    parameters = rat.setting | {"beta": np.nan if unknown else beta}
    return Fit(parameters, choice_logs(past, beta * rat.preferences))


def fit_network(rats: list[Led], past: History, used: np.ndarray) -> Fit:
    """The setting of the rat that best fits the trials that are `used`.

    If several fit equally well, a parameter in which they differ is undetermined, and so is NaN.
    """
    fits = [_weigh(rat, past, used) for rat in rats]
    best, *tied = (fits[i] for i in _peak.best_ones([fit.logs[used].sum() for fit in fits]))
    parameters = {
        name: x if all(fit.parameters[name] == x for fit in tied) else np.nan
        for name, x in best.parameters.items()
    }
    return Fit(parameters, best.logs)
