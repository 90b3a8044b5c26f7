"""The triplet rule of Pfister and Gerstner (2006), and the error-modulated rules built on it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from stdrl_lib._support import checks

SIMULTANEOUS = 1e-9  # seconds; times that differ by less differ only in their rounding


@dataclass(frozen=True)
class Triplet:
    """The constants of the triplet rule. The defaults are the published fit to visual cortex.

    Args:
        a2_plus: The potentiation from a pair of spikes, at least 0.
        a3_plus: The potentiation from a triplet, at least 0.
        a2_minus: The depression from a pair, at least 0.
        a3_minus: The depression from a triplet, at least 0.
        tau_plus: The time constant of r1, the fast presynaptic trace, in seconds, above 0.
        tau_x: That of r2, the slow presynaptic trace.
        tau_minus: That of o1, the fast postsynaptic trace.
        tau_y: That of o2, the slow postsynaptic trace.
        nearest: Whether a spike sets its traces to 1. Otherwise it adds 1 to them.

    Example:
        >>> from stdrl_lib import Triplet
        >>> Triplet(nearest=False).potentiation_only().a2_minus
        0.0
    """

    a2_plus: float = 8.8e-11
    a3_plus: float = 5.3e-2
    a2_minus: float = 6.6e-3
    a3_minus: float = 3.1e-3
    tau_plus: float = 0.0168
    tau_x: float = 0.714
    tau_minus: float = 0.0337
    tau_y: float = 0.040
    nearest: bool = True

    def __post_init__(self) -> None:
        for name in "a2_plus", "a3_plus", "a2_minus", "a3_minus":
            checks.number(name, getattr(self, name), 0)
        for name in "tau_plus", "tau_x", "tau_minus", "tau_y":
            checks.number(name, getattr(self, name), 0, above=True)
        checks.one_of("nearest", self.nearest, [True, False])

    def potentiation_only(self) -> "Triplet":
        """The half that the poster keeps.

        Returns:
            A copy with no depression.
        """
        return replace(self, a2_minus=0.0, a3_minus=0.0)


POSTER = Triplet().potentiation_only()


def trace(spikes: ArrayLike, times: ArrayLike, tau: float, nearest: bool) -> np.ndarray:
    """A trace just before each of `times`: a spike at that very time does not count yet.

    Args:
        spikes: The times of the spikes, in seconds, in any order.
        times: When to read the trace, in seconds, with any shape.
        tau: The trace's time constant, in seconds, above 0.
        nearest: Whether a spike sets the trace to 1. Otherwise it adds 1.

    Returns:
        The trace, with the shape of `times`.

    Example:
        >>> from stdrl_lib.spiking.plasticity import trace
        >>> trace([0, 0.01], [0, 0.02], tau=0.04, nearest=False).round(2)
        array([0.  , 1.39])
    """
    times, spikes = np.asarray(times, float), np.sort(np.append(spikes, -np.inf))
    # The logarithm of what the trace would be at time zero, if it were faded backwards.
    logs = spikes / tau if nearest else np.logaddexp.accumulate(spikes / tau)
    latest = np.searchsorted(spikes, times - SIMULTANEOUS) - 1
    return np.exp(logs[latest] - times / tau)


@register_jitable
def pairing(a2: Any, a3: Any, slow_trace: Any) -> Any:
    """A2 + A3·o2: what a spike makes of the other neuron's fast trace."""
    return a2 + a3 * slow_trace


def weight_change(pre: ArrayLike, post: ArrayLike, p: Triplet) -> float:
    """The triplet rule's total change for two lists of spike times.

    Args:
        pre: The times of the presynaptic spikes, in seconds, in any order.
        post: Those of the postsynaptic spikes. Spikes within a nanosecond count as simultaneous.
        p: The rule's constants.

    Returns:
        The change, as a share of the weight.

    Example:
        >>> from stdrl_lib.spiking.plasticity import Triplet, weight_change
        >>> round(weight_change([0], [0.01, 0.02], Triplet()), 4)
        0.0126
    """
    pre, post = checks.finite("pre", pre).ravel(), checks.finite("post", post).ravel()
    checks.instance("p", p, Triplet)
    r1, o2 = trace(pre, post, p.tau_plus, p.nearest), trace(post, post, p.tau_y, p.nearest)
    o1, r2 = trace(post, pre, p.tau_minus, p.nearest), trace(pre, pre, p.tau_x, p.nearest)
    up = r1 * pairing(p.a2_plus, p.a3_plus, o2)  # at each postsynaptic spike
    down = o1 * pairing(p.a2_minus, p.a3_minus, r2)  # at each presynaptic spike
    return float(up.sum() - down.sum())


def mean_drift(pre_rate: ArrayLike, post_rate: ArrayLike, nearest: bool) -> np.ndarray:
    """The poster's spike-timing factor, summed over a second of independent Poisson spikes."""
    r1, o2 = np.multiply(pre_rate, POSTER.tau_plus), np.multiply(post_rate, POSTER.tau_y)
    if nearest:
        r1, o2 = r1 / (1 + r1), o2 / (1 + o2)
    return np.multiply(post_rate, r1 * pairing(POSTER.a2_plus, POSTER.a3_plus, o2))


RULES = {"printed": 1e-5, "nearest": 3e-4, "rate": 3e-6}  # default κ, for 200–400 Hz neurons


@dataclass(frozen=True)
class Rule:
    """An error-modulated rule. Weights are in current per Hz, and δ is target minus output.

    Args:
        name: `"printed"` is Δω_ij = κ α_j ⟨e_j, δ⟩ r1 (A2 + A3 o2) at each spike of j, with traces
            that add up. `"nearest"` is the same, with traces that remember only the latest spike.
            `"rate"` is dω_ij/dt = κ α_j ⟨e_j, δ⟩ a_i, where a_i is the rate that r1 estimates.
        kappa: The learning rate κ, from 0 to 1. Each rule's default suits 200–400 Hz neurons.
        rho: Kubota's depression, from 0 to 1. Each spike of neuron i multiplies its d by this, and
            κ is scaled by the d that the latest spike found.
        recovery: The time constant with which d returns to 1, in seconds, above 0.

    Example:
        >>> from stdrl_lib.spiking.plasticity import Rule
        >>> Rule("rate").kappa
        3e-06
    """

    name: str = "nearest"
    kappa: float | None = None
    rho: float = 1.0
    recovery: float = 1.0

    def __post_init__(self) -> None:
        checks.one_of("rule name", self.name, RULES)
        kappa = RULES[self.name] if self.kappa is None else self.kappa
        object.__setattr__(self, "kappa", checks.number("kappa", kappa, 0, 1))
        checks.number("rho", self.rho, 0, 1)
        checks.number("recovery", self.recovery, 0, above=True)

    def terms(self, dt: float) -> tuple[float, float, float]:
        """The c, A2 and A3 that make a step of this rule κ α_j ⟨e_j, δ⟩ r1 (c + spike·pairing)."""
        if self.name == "rate":
            return math.expm1(dt / POSTER.tau_plus), 0.0, 0.0  # r1 times this averages a_i·dt
        return 0.0, POSTER.a2_plus, POSTER.a3_plus
