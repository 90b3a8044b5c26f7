"""The likelihood of some recorded choices under a Q-learner, with its derivatives.

The learner is led through the trials: it learns from each recorded choice and reward in turn, and
we ask what chance it would have given to that choice.

A `point` is an array of α, β, the forgetting, ρ and μ. With no forgetting and with ρ = 1, the
learner is `QLearner`. Each arm is one of Kubota's states.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from stdrl_lib._support.compiled import compiled, inlined
from stdrl_lib.td.jitable import synapse_step

PARAMETERS = "alpha", "beta", "forgetting", "rho", "mu"
SIZE = len(PARAMETERS)
ALPHA, BETA, FORGETTING, RHO, MU = range(SIZE)


class History(NamedTuple):
    """Recorded trials, in order, as arrays with an entry for each."""

    first: np.ndarray  # whether it begins a recording
    arms: np.ndarray  # 0 for left, and 1 for right
    rewards: np.ndarray
    paired: np.ndarray  # whether it directly follows the entry before it


class Learner(NamedTuple):
    """Each arm's value and strength, with their derivatives by each parameter."""

    q: np.ndarray
    d: np.ndarray
    q_slopes: np.ndarray
    d_slopes: np.ndarray


class Likelihood(NamedTuple):
    """The log-likelihood at one point, and its shape around that point."""

    log: float
    gradient: np.ndarray
    information: np.ndarray  # Fisher's, which is the expected curvature of `log`


@register_jitable
def _new_learner() -> Learner:
    return Learner(np.zeros(2), np.zeros(2), np.zeros((2, SIZE)), np.zeros((2, SIZE)))


@inlined()
def _begin_recording(learner: Learner) -> None:
    for arm in range(2):
        learner.q[arm], learner.d[arm] = 0.5, 1.0
        for i in range(SIZE):
            learner.q_slopes[arm, i] = learner.d_slopes[arm, i] = 0.0


@inlined()
def _depress(learner: Learner, arm: int, taken: bool, point: np.ndarray) -> None:
    """Take one step of Eq. 5, and of its derivatives."""
    d, slopes = learner.d[arm], learner.d_slopes
    kept = (point[RHO] if taken else 1.0) - point[MU]
    slopes[arm, RHO] = kept * slopes[arm, RHO] + taken * d
    slopes[arm, MU] = kept * slopes[arm, MU] + 1 - d
    learner.d[arm] = synapse_step(d, taken, point[RHO], point[MU])


@inlined()
def _learn(learner: Learner, arm: int, reward: float, point: np.ndarray) -> None:
    """Move the value of the arm taken towards its reward, and let the other one fade."""
    q, d, slopes, other = learner.q, learner.d, learner.q_slopes, 1 - arm
    _depress(learner, arm, True, point)
    _depress(learner, other, False, point)
    rate, error = point[ALPHA] * d[arm], reward - q[arm]
    for i in range(SIZE):
        slopes[arm, i] *= 1 - rate
        slopes[arm, i] += point[ALPHA] * learner.d_slopes[arm, i] * error
        slopes[other, i] *= 1 - point[FORGETTING]
    slopes[arm, ALPHA] += d[arm] * error
    slopes[other, FORGETTING] -= q[other]
    q[arm] += rate * error
    q[other] *= 1 - point[FORGETTING]


@compiled()
def log_odds(past: History, point: np.ndarray) -> np.ndarray:
    """β (Q(right) − Q(left)) before each choice."""
    learner, odds = _new_learner(), np.empty(len(past.arms))
    for t, arm in enumerate(past.arms):
        if past.first[t]:
            _begin_recording(learner)
        odds[t] = point[BETA] * (learner.q[1] - learner.q[0])
        _learn(learner, arm, past.rewards[t], point)
    return odds


@register_jitable(error_model="numpy")
def likelihood(past: History, used: np.ndarray, point: np.ndarray) -> Likelihood:
    """The likelihood of the choices that are `used`. The learner learns from the others too."""
    learner, odds_slopes = _new_learner(), np.zeros(SIZE)
    gradient, information = np.zeros(SIZE), np.zeros((SIZE, SIZE))
    log, product = 0.0, 1.0
    for t, arm in enumerate(past.arms):
        if past.first[t]:
            _begin_recording(learner)
        if used[t]:
            lead = learner.q[arm] - learner.q[1 - arm]
            for i in range(SIZE):
                lead_slope = learner.q_slopes[arm, i] - learner.q_slopes[1 - arm, i]
                odds_slopes[i] = lead if i == BETA else point[BETA] * lead_slope
            chance = 1 / (1 + math.exp(-point[BETA] * lead))
            for i in range(SIZE):
                gradient[i] += (1 - chance) * odds_slopes[i]
                weighted = chance * (1 - chance) * odds_slopes[i]
                for j in range(SIZE):
                    information[i, j] += weighted * odds_slopes[j]
            product *= chance
            if product < 1e-200:  # a logarithm for every trial would be slower, and less exact
                log, product = log + math.log(product), 1.0
        _learn(learner, arm, past.rewards[t], point)
    return Likelihood(log + math.log(product), gradient, information)
