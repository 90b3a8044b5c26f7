"""The values of a Q-learner that is led through some recorded choices."""

import numpy as np

from stdrl_lib._support.compiled import compiled
from stdrl_lib.td.equations import synapse_step


@compiled()
def value_leads(
    first: np.ndarray,
    arms: np.ndarray,
    rewards: np.ndarray,
    alpha: float,
    forgetting: float,
    rho: float,
    mu: float,
) -> np.ndarray:
    """Q(right) − Q(left) before each choice. `first` marks the first trial of each recording.

    With no forgetting and with ρ = 1, this is `QLearner`. Each arm is one of Kubota's states.
    """
    q, d, leads = np.empty(2), np.empty(2), np.empty(len(arms))
    for t, arm in enumerate(arms):
        if first[t]:
            q[:], d[:] = 0.5, 1.0
        leads[t], other = q[1] - q[0], 1 - arm
        d[arm], d[other] = (
            synapse_step(d[arm], True, rho, mu),
            synapse_step(d[other], False, rho, mu),
        )
        q[arm] += alpha * d[arm] * (rewards[t] - q[arm])
        q[other] *= 1 - forgetting
    return leads
