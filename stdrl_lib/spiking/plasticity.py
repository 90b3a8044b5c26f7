"""The triplet rule of Pfister and Gerstner (2006), and the error-modulated rules built on it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from stdrl_lib._support import checks


@dataclass(frozen=True)
class Triplet:
    """The defaults are the published nearest-spike fit to visual cortex. Times are in seconds."""

    a2_plus: float = 8.8e-11
    a3_plus: float = 5.3e-2
    a2_minus: float = 6.6e-3
    a3_minus: float = 3.1e-3
    tau_plus: float = 0.0168  # of r1, the fast presynaptic trace
    tau_x: float = 0.714  # of r2, the slow one
    tau_minus: float = 0.0337  # of o1, the fast postsynaptic trace
    tau_y: float = 0.040  # of o2, the slow one
    nearest: bool = True  # a spike sets its traces to 1; otherwise it adds 1

    def potentiation_only(self) -> "Triplet":
        """The half that the poster keeps."""
        return replace(self, a2_minus=0.0, a3_minus=0.0)


POSTER = Triplet().potentiation_only()


def trace(spikes: ArrayLike, times: ArrayLike, tau: float, nearest: bool) -> np.ndarray:
    """A trace just before each of `times`: a spike at that very time does not count yet."""
    age = np.subtract.outer(np.asarray(times, float), np.asarray(spikes, float))
    left = np.exp(-np.where(age > 0, age, np.inf) / tau)
    return left.max(axis=-1, initial=0) if nearest else left.sum(axis=-1)


@register_jitable
def pairing(a2: Any, a3: Any, slow_trace: Any) -> Any:
    """A2 + A3·o2: what a spike makes of the other neuron's fast trace."""
    return a2 + a3 * slow_trace


def weight_change(pre: ArrayLike, post: ArrayLike, p: Triplet) -> float:
    """The triplet rule's total change for two lists of spike times."""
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

    printed: Δω_ij = κ α_j ⟨e_j, δ⟩ r1 (A2 + A3 o2) at each spike of j, with traces that add up.
    nearest: the same, with traces that remember only the latest spike.
    rate:    dω_ij/dt = κ α_j ⟨e_j, δ⟩ a_i, where a_i is the rate that r1 estimates.

    With `rho` below 1, κ is scaled by Kubota's d as the latest spike of neuron i found it. Each
    spike multiplies d by `rho`, and d returns to 1 with the time constant `recovery`, in seconds.
    """

    name: str = "nearest"
    kappa: float | None = None
    rho: float = 1.0
    recovery: float = 1.0

    def __post_init__(self) -> None:
        checks.one_of("rule", self.name, RULES)
        kappa = RULES[self.name] if self.kappa is None else self.kappa
        object.__setattr__(self, "kappa", checks.number("kappa", kappa, 0, 1))
        checks.number("rho", self.rho, 0, 1)
        checks.number("recovery", self.recovery, 0, above=True)

    def terms(self, dt: float) -> tuple[float, float, float]:
        """The c, A2 and A3 that make a step of this rule κ α_j ⟨e_j, δ⟩ r1 (c + spike·pairing)."""
        if self.name == "rate":
            return math.expm1(dt / POSTER.tau_plus), 0.0, 0.0  # r1 times this averages a_i·dt
        return 0.0, POSTER.a2_plus, POSTER.a3_plus
