"""Six small models of choice, and how each is fitted by maximum likelihood."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_expit, logit

from stdrl_lib.experiments.fitting import _likelihood, _peak
from stdrl_lib.experiments.fitting._climb import Bounds
from stdrl_lib.experiments.fitting._likelihood import PARAMETERS, History

CHANCE, SHARE, WEIGHT = (0.001, 0.999), (0.0, 1.0), (0.0, 50.0)
MODELS = {  # the range of each parameter
    "coin": {"right": CHANCE},
    "wsls": {"win_stay": CHANCE, "lose_switch": CHANCE},
    "q": {"alpha": SHARE, "beta": WEIGHT},
    "forgetting": {"alpha": SHARE, "beta": WEIGHT, "forgetting": SHARE},
    "depression": {"alpha": SHARE, "beta": WEIGHT, "rho": SHARE, "mu": SHARE},
    "both": {"alpha": SHARE, "beta": WEIGHT, "forgetting": SHARE, "rho": SHARE, "mu": SHARE},
}
SWITCHED_OFF = {"alpha": 0.0, "beta": 0.0, "forgetting": 0.0, "rho": 1.0, "mu": 0.0}
FEWEST_STARTS = {"q": 2, "forgetting": 2, "depression": 8, "both": 8}


class Fit(NamedTuple):
    """A model whose parameters were fitted to some of the trials."""

    parameters: dict[str, float]  # NaN for one that those trials do not determine
    logs: np.ndarray  # the log of the chance that it gives to each choice, in all the trials


def history(trials: pd.DataFrame) -> History:
    """A table of trials as the arrays that compiled code takes. The table must be in order."""
    first = (trials.session != trials.session.shift()).to_numpy(bool, copy=True)
    arms = (trials.choice == "right").to_numpy(int)
    rewards = trials.reward.to_numpy(float, copy=True)
    return History(first, arms, rewards, ~first & (trials.trial.diff() == 1).to_numpy(bool))


def choice_logs(past: History, log_odds: np.ndarray) -> np.ndarray:
    """The log of each choice's chance, from the log odds of going right."""
    return log_expit((2 * past.arms - 1) * log_odds)


def _share(happened: np.ndarray) -> float:
    """The chance of an event, estimated as its share. It is NaN if the event had no occasion."""
    return float(np.clip(happened.mean(), *CHANCE)) if len(happened) else np.nan


def _coin(past: History, used: np.ndarray) -> Fit:
    right = _share(past.arms[used])
    return Fit({"right": right}, choice_logs(past, logit(right)))


def _win_stay(past: History, used: np.ndarray) -> Fit:
    last_arm, won = np.roll(past.arms, 1), np.roll(past.rewards, 1) == 1
    stayed = past.arms == last_arm
    win_stay = _share(stayed[used & past.paired & won])
    lose_switch = _share(~stayed[used & past.paired & ~won])
    staying = np.nan_to_num(np.where(won, logit(win_stay), -logit(lose_switch)))  # or even odds
    logs = choice_logs(past, past.paired * staying * (2 * last_arm - 1))
    return Fit({"win_stay": win_stay, "lose_switch": lose_switch}, logs)


def _bounds(model: str) -> Bounds:
    """The range of each parameter. Those that this model lacks are fixed where they do nothing."""
    ranges = {name: (x, x) for name, x in SWITCHED_OFF.items()} | MODELS[model]
    low, high = zip(*(ranges[name] for name in PARAMETERS), strict=True)
    return Bounds(np.array(low), np.array(high))


def _search(model: str, past: History, used: np.ndarray, simpler: np.ndarray) -> _peak.Reached:
    """Find a Q-learner's best parameters.

    With few trials the likelihood has more peaks, and each climb is cheap, so we make more starts.
    """
    effort = min(2 + 4000 / len(past.arms), 16)
    return _peak.highest(past, used, _bounds(model), simpler, int(effort * FEWEST_STARTS[model]))


def _learner(model: str, past: History, peak: _peak.Reached) -> Fit:
    bounds = _bounds(model)
    unknown = _peak.undetermined(peak.information, bounds.high - bounds.low)
    found = dict(zip(PARAMETERS, np.where(unknown, np.nan, peak.point).tolist(), strict=True))
    logs = choice_logs(past, _likelihood.log_odds(past, peak.point))
    return Fit({name: found[name] for name in MODELS[model]}, logs)


def fit_models(past: History, used: np.ndarray) -> dict[str, Fit]:
    """Fit each of `MODELS` to the trials that are `used`."""
    fair_coin = np.array([SWITCHED_OFF[name] for name in PARAMETERS])
    q = _search("q", past, used, fair_coin)
    fits = {"coin": _coin(past, used), "wsls": _win_stay(past, used), "q": _learner("q", past, q)}
    peaks = {model: _search(model, past, used, q.point) for model in ("forgetting", "depression")}
    higher = max(peaks.values(), key=lambda peak: peak.log_likelihood)
    peaks["both"] = _search("both", past, used, higher.point)
    return fits | {model: _learner(model, past, peak) for model, peak in peaks.items()}
