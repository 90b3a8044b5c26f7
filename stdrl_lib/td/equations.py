"""Kubota's equations, one function each. They take numbers or whole tables, and change nothing."""

from typing import Any

import numpy as np


def update_values(q: np.ndarray, e: np.ndarray, delta: float, alpha: float) -> np.ndarray:
    """Eq. 1: move every value by the TD error, in proportion to its trace.

    Args:
        q: The values, with shape (states, actions).
        e: The traces, with the same shape.
        delta: The TD error.
        alpha: The learning rate, above 0.

    Returns:
        The new values, with the same shape.

    Example:
        >>> from stdrl_lib.td.equations import update_values
        >>> import numpy as np
        >>> update_values(np.zeros((1, 2)), np.array([[1, 0.5]]), delta=2, alpha=0.1)
        array([[0.2, 0.1]])
    """
    return q + alpha * e * delta


def td_error(reward: float, q_now: float, q_next: float, gamma: float) -> float:
    """Eq. 2: how much better the step turned out than was expected.

    Args:
        reward: The step's reward.
        q_now: The value of the state and action just left.
        q_next: The value of the next state and action.
        gamma: The discount, from 0 to 1. It is 0 if the next state is terminal.

    Returns:
        The TD error δ, in the units of the reward.

    Example:
        >>> from stdrl_lib.td.equations import td_error
        >>> td_error(reward=1, q_now=2, q_next=4, gamma=0.5)
        1.0
    """
    return reward + gamma * q_next - q_now


def update_traces(e: np.ndarray, s: int, a: int, gamma: float, lam: float) -> np.ndarray:
    """Eq. 3: every trace fades, and the pair just taken gains 1.

    Args:
        e: The traces, with shape (states, actions).
        s: The state just left.
        a: The action taken in it.
        gamma: The discount, from 0 to 1.
        lam: The trace's decay λ, from 0 to 1.

    Returns:
        The new traces, with the same shape.

    Example:
        >>> from stdrl_lib.td.equations import update_traces
        >>> import numpy as np
        >>> update_traces(np.ones((1, 2)), s=0, a=1, gamma=1, lam=0.8)
        array([[0.8, 1.8]])
    """
    e = gamma * lam * e
    e[s, a] += 1
    return e


def synapse(times: np.ndarray, spikes: np.ndarray, rho_v: float, tau_r: float) -> np.ndarray:
    """Eq. 4, solved exactly: the strength D at `times`. At a spike it is the value just before.

    Args:
        times: When to read D, in seconds, with any shape.
        spikes: The times of the spikes, in seconds.
        rho_v: The share of D that a spike uses, from 0 to 1.
        tau_r: The time constant of recovery, in seconds, above 0.

    Returns:
        D, from 0 to 1, with the shape of `times`.

    Example:
        >>> from stdrl_lib.td.equations import synapse
        >>> synapse([0, 0.5], spikes=[0], rho_v=0.4, tau_r=0.5).round(2)
        array([1.  , 0.85])
    """
    anchors = np.concatenate([[-np.inf], np.sort(spikes)])
    after = np.ones(len(anchors))
    for j, gap in enumerate(np.diff(anchors), start=1):
        after[j] = (1 - rho_v) * (1 - (1 - after[j - 1]) * np.exp(-gap / tau_r))
    last = np.searchsorted(anchors, np.asarray(times) - 1e-12) - 1  # any nearer is mere rounding
    return 1 - (1 - after[last]) * np.exp(-(times - anchors[last]) / tau_r)


def synapse_step(d: Any, active: bool, rho: float, mu: float) -> Any:
    """Eq. 5: one Euler step of Eq. 4.

    Args:
        d: The strength, from 0 to 1, as a number or an array.
        active: Whether the step holds a spike.
        rho: The share that survives a use, from 0 to 1.
        mu: The recovery in one step, from 0 to 1.

    Returns:
        The new strength, with the shape of `d`.

    Example:
        >>> from stdrl_lib.td.equations import synapse_step
        >>> synapse_step(1.0, True, rho=0.6, mu=0.04)
        0.6
    """
    return (rho * d if active else d) + mu * (1 - d)


def depress(d: np.ndarray, s: int, rho: float, mu: float) -> np.ndarray:
    """Eq. 6: each state is a synapse, and the one just visited is active.

    Args:
        d: Each state's share of the learning rate, with shape (states,).
        s: The state just visited.
        rho: The share that survives a use, from 0 to 1.
        mu: The recovery in one step, from 0 to 1.

    Returns:
        The new d, with the same shape.

    Example:
        >>> from stdrl_lib.td.equations import depress
        >>> import numpy as np
        >>> depress(np.array([1, 0.5]), s=0, rho=0.6, mu=0.04)
        array([0.6 , 0.52])
    """
    new = synapse_step(d, False, rho, mu)
    new[s] = synapse_step(d[s], True, rho, mu)
    return new


def update_values_depressed(
    q: np.ndarray, e: np.ndarray, delta: float, alpha: float, d: np.ndarray | float
) -> np.ndarray:
    """Eq. 7: Eq. 1, with each state's learning rate multiplied by its d.

    Args:
        q: The values, with shape (states, actions).
        e: The traces, with the same shape.
        delta: The TD error.
        alpha: The learning rate, above 0.
        d: One factor for all states, or an array of them with shape (states,).

    Returns:
        The new values, with the shape of `q`.

    Example:
        >>> from stdrl_lib.td.equations import update_values_depressed
        >>> import numpy as np
        >>> update_values_depressed(np.zeros((2, 1)), np.ones((2, 1)), 1, 0.8, [1, 0.5]).ravel()
        array([0.8, 0.4])
    """
    return update_values(q, np.asarray(d)[..., None] * e, delta, alpha)


def steady_state(period: Any, rho: float, mu: float) -> Any:
    """Where Eq. 6 settles, just before a visit, for a state visited every `period` steps.

    Args:
        period: The steps from one visit to the next, at least 1, as a number or an array.
        rho: The share that survives a use, from 0 to 1.
        mu: The recovery in one step, from 0 to 1.

    Returns:
        The settled d, with the shape of `period`.

    Example:
        >>> from stdrl_lib.td.equations import steady_state
        >>> round(steady_state(1, rho=0.6, mu=0.04), 3)
        0.091
    """
    m = 1 - mu
    return (1 - m**period) / (1 - (rho - mu) * m ** (period - 1))
