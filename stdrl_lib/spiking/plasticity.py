"""The triplet rule of Pfister and Gerstner (2006), and the error-modulated rules built on it."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.exact.arithmetic import exp
from stdrl_lib._support.parameters import Checked, choice, number

SIMULTANEOUS = 1e-9  # seconds; times that differ by less differ only in their rounding


@dataclass(frozen=True)
class Triplet(Checked):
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

    a2_plus: float = number(8.8e-11, 0)
    a3_plus: float = number(5.3e-2, 0)
    a2_minus: float = number(6.6e-3, 0)
    a3_minus: float = number(3.1e-3, 0)
    tau_plus: float = number(0.0168, 0, above=True)
    tau_x: float = number(0.714, 0, above=True)
    tau_minus: float = number(0.0337, 0, above=True)
    tau_y: float = number(0.040, 0, above=True)
    nearest: bool = choice(True, False)

    def potentiation_only(self) -> "Triplet":
        """The half that the poster keeps.

        Returns:
            A copy with no depression.
        """
        return replace(self, a2_minus=0.0, a3_minus=0.0)


POSTER = Triplet().potentiation_only()
ALL_TO_ALL = replace(POSTER, nearest=False)


def trace(spikes: ArrayLike, times: ArrayLike, tau: float, nearest: bool) -> np.ndarray:
    """A trace just before each of `times`: a spike at that very time does not count yet.

    Args:
        spikes (array): The times of the spikes, in seconds, in any order.
        times (array): When to read the trace, in seconds, with any shape.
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
        pre (array): The times of the presynaptic spikes, in seconds, in any order.
        post (array): Those of the postsynaptic spikes. Spikes within a nanosecond count as
            simultaneous.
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


RULES = {  # each one's default κ, for 200–400 Hz neurons
    "printed": 1e-5,
    "nearest": 3e-4,
    "simulator": 3e-4,
    "rate": 3e-6,
}
RELAX_EVERY = 100  # steps from one application of a rule's slow `decay` to the next


@dataclass(frozen=True)
class PlasticityRule(Checked):
    """An error-modulated rule. Weights are in current per Hz, and δ is target minus output.

    All but the rate rule are Δω_ij = κ α_j ⟨e_j, δ⟩ times a spike-timing term. The last four
    arguments are additions of ours, which the poster does not have. In the `plasticity` module the
    class is also called `Rule`.

    Args:
        name: `"printed"` has the poster's term, r1 (A2 + A3 o2) at each spike of j, with traces
            that add up. `"nearest"` has traces that remember only the latest spike. `"simulator"`
            is the rule of the authors' simulator: it also adds o1 (A2− + A3− r2) at each spike of
            i, and sets a trace to zero once it is one time constant old. A `Triplet` gives the
            whole triplet rule with those constants, its depression included. `"rate"` has no spike
            timing: dω_ij/dt = κ α_j ⟨e_j, δ⟩ a_i, where a_i is the rate that r1 estimates.
        kappa: The learning rate κ, from 0 to 1. Each rule's default suits 200–400 Hz neurons.
        rho: Kubota's depression, from 0 to 1. Each spike of neuron i multiplies its d by this, and
            κ is scaled by the d that the latest spike found.
        recovery: The time constant with which d returns to 1, in seconds, above 0.
        inhibition: Whether shared inhibition cancels, at each moment, the drive that these
            synapses give to all postsynaptic neurons alike.
        homeostasis: The time constant, in seconds, with which each postsynaptic neuron's bias
            adapts to hold the mean rate that its tuning curve has. By default it does not adapt.
        decay: The time constant, in seconds, with which each weight returns to where it started.
            By default it does not.
        eligibility: The time constant, in seconds, of a trace in each synapse, which holds the
            spike-timing term until an error comes. By default there is none.

    Example:
        >>> from stdrl_lib import PlasticityRule, Triplet
        >>> PlasticityRule("rate").kappa, PlasticityRule(Triplet(), inhibition=True).kappa
        (3e-06, 0.0003)
    """

    name: str | Triplet = "nearest"
    kappa: float | None = number(None, 0, 1)
    rho: float = number(1.0, 0, 1)
    recovery: float = number(1.0, 0, above=True)
    inhibition: bool = choice(False, True)
    homeostasis: float | None = number(None, 0, above=True)
    decay: float | None = number(None, 0, above=True)
    eligibility: float | None = number(None, 0, above=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.name, Triplet):
            usual = RULES["nearest" if self.name.nearest else "printed"]
        else:
            checks.one_of("rule name", self.name, RULES)
            usual = RULES[self.name]
        object.__setattr__(self, "kappa", usual if self.kappa is None else self.kappa)


Rule = PlasticityRule  # its other documented name


class Terms(NamedTuple):
    """Any built-in rule as one formula. A step's spike-timing term, from neuron i to j, is

    r1_i (steady + spike_j (a2_post + a3_post o2_j)) + spike_i o1_j (a2_pre + a3_pre r2_i).
    """

    steady: float
    a2_post: float
    a3_post: float
    a2_pre: float
    a3_pre: float
    r1_decay: float  # the share of each trace that outlasts a step
    r2_decay: float
    o1_decay: float
    o2_decay: float
    keep: float  # the share of a trace that outlasts its neuron's next spike
    cutoff: float  # a trace below this is set to zero


def terms(rule: PlasticityRule, dt: float) -> Terms:
    """A rule's constants for steps of `dt` seconds."""
    named = {"nearest": POSTER, "simulator": Triplet()}
    p = rule.name if isinstance(rule.name, Triplet) else named.get(rule.name, ALL_TO_ALL)
    timed, sign = rule.name != "rate", 1 if rule.name == "simulator" else -1
    return Terms(
        steady=0.0 if timed else 1 / decay(dt, p.tau_plus) - 1,  # r1 times this averages a_i·dt
        a2_post=timed * p.a2_plus,
        a3_post=timed * p.a3_plus,
        a2_pre=sign * p.a2_minus,
        a3_pre=sign * p.a3_minus,
        r1_decay=decay(dt, p.tau_plus),
        r2_decay=decay(dt, p.tau_x),
        o1_decay=decay(dt, p.tau_minus),
        o2_decay=decay(dt, p.tau_y),
        keep=float(not p.nearest),
        cutoff=0.9999 / math.e if rule.name == "simulator" else 0.0,
    )


def decay(dt: float, tau: float | None) -> float:
    """The share of something that is left after `dt`. With no time constant, nothing is."""
    return float(exp(-dt / tau)) if tau else 0.0


class Activity(NamedTuple):
    """What a plasticity rule of your own is shown at each step.

    Such a rule is a function that takes this, and returns the change in the weights. Pass it as
    the `rule` of a `FunctionLearning` or a `Rat`. Or pass it to `Network.learn`, and run the
    network on a `PlainSimulator`. Traces are the nearest-spike ones of the default `Triplet`, and
    do not yet include this step's spikes. The arrays are copies.

    Attributes:
        pre (numpy.ndarray): 1 for each presynaptic neuron that has just fired, and otherwise 0,
            with shape (pre, 1).
        r1 (numpy.ndarray): The fast presynaptic trace, with shape (pre, 1).
        r2 (numpy.ndarray): The slow presynaptic trace, with shape (pre, 1).
        post (numpy.ndarray): Likewise 1 for each postsynaptic spike, with shape (post,).
        o1 (numpy.ndarray): The fast postsynaptic trace, with shape (post,).
        o2 (numpy.ndarray): The slow postsynaptic trace, with shape (post,).
        error (numpy.ndarray): α_j ⟨e_j, δ⟩ for each postsynaptic neuron, with shape (post,).
        weights (numpy.ndarray): The weights, in current per Hz, with shape (pre, post).
        dt (float): The time step, in seconds.

    Example:
        >>> from stdrl_lib import Network, PlainSimulator
        >>> def hebb(now):
        ...     return 1e-6 * now.r1 * now.post * now.error
        >>> net = Network()
        >>> synapses = net.learn(net.ensemble(20), net.ensemble(10), hebb)
        >>> record = PlainSimulator(net).run(0.01)
    """

    pre: np.ndarray
    r1: np.ndarray
    r2: np.ndarray
    post: np.ndarray
    o1: np.ndarray
    o2: np.ndarray
    error: np.ndarray
    weights: np.ndarray
    dt: float
