"""A matrix of plastic synapses, as the plain simulator steps it."""

import copy

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib.spiking.network import Plastic
from stdrl_lib.spiking.plasticity import (
    RELAX_EVERY,
    Activity,
    PlasticityRule,
    decay,
    pairing,
    terms,
)


class Synapses:
    """The weights, the traces, and the current that they deliver."""

    def __init__(self, plastic: Plastic, dt: float, seed: int) -> None:
        self.plastic, self.dt, self.weights = plastic, dt, plastic.weights.copy()
        if isinstance(plastic.rule, PlasticityRule):
            self.rule, self.function = plastic.rule, None
        else:
            self.rule = PlasticityRule(decay=plastic.own_decay)
            self.function = plastic.rule.copy(seed)
        self.terms = terms(self.rule, dt)
        self.rise, self.drop = plastic.homeostasis(dt)
        self.r1, self.r2 = np.zeros((2, plastic.pre.n, 1))
        self.d, self.d_found = np.ones((2, plastic.pre.n, 1))  # now, and at the latest spike
        self.o1, self.o2, self.filtered, self.bias = np.zeros((4, plastic.post.n))
        self.eligible = np.zeros_like(self.weights)

    def current(self) -> np.ndarray:
        """What each postsynaptic neuron gets, with any shared inhibition and any change of bias."""
        gain = self.plastic.post.gain
        shared = gain * np.mean(self.filtered / gain) if self.rule.inhibition else 0
        return self.filtered - shared + self.bias

    def built_in(self, now: Activity) -> np.ndarray:
        """The change that a `PlasticityRule` makes."""
        p, kept = self.terms, decay(self.dt, self.rule.eligibility)
        timing = now.r1 * (p.steady + now.post * pairing(p.a2_post, p.a3_post, now.o2))
        timing += now.pre * now.o1 * pairing(p.a2_pre, p.a3_pre, now.r2)
        self.eligible = kept * self.eligible + (1 - kept) * self.d_found * timing
        return self.rule.kappa * now.error * self.eligible

    def own(self, now: Activity, learn: bool) -> ArrayLike:
        """The change that a user's function makes. It is shown copies, which it may keep."""
        assert self.function is not None
        shown = copy.deepcopy(now)
        change = self.function(shown)
        if learn and change is not shown.weights and (shown.weights != now.weights).any():
            raise checks.InputError("rule must return its change, and not edit the weights")
        return change

    def step(
        self, pre: np.ndarray, post: np.ndarray, delta: np.ndarray, steps: int, learn: bool
    ) -> None:
        """Learn from one step's spikes and its error, then pass the spikes on."""
        p, plastic, rule, column = self.terms, self.plastic, self.rule, pre[:, None]
        traces = self.r1, self.r2, self.o1, self.o2
        shares = p.r1_decay, p.r2_decay, p.o1_decay, p.o2_decay
        for trace, share in zip(traces, shares, strict=True):
            trace *= share * (share * trace >= p.cutoff)
        error = (plastic.feedback * delta).sum(axis=1)
        now = Activity(
            pre=column.astype(float),
            r1=self.r1,
            r2=self.r2,
            post=post.astype(float),
            o1=self.o1,
            o2=self.o2,
            error=error,
            weights=self.weights,
            dt=self.dt,
        )
        change = self.built_in(now) if self.function is None else self.own(now, learn)
        if learn:
            change = checks.finite("rule's change", change, self.weights.shape)
            self.weights += plastic.pre_factor[:, None] * change
            self.bias += self.rise - self.drop * post
        for trace, spikes in zip(traces, [column, column, post, post], strict=True):
            trace[spikes] = p.keep * trace[spikes] + 1
        self.d = 1 - (1 - self.d) * decay(self.dt, rule.recovery)
        self.d_found[column], self.d[column] = self.d[column], rule.rho * self.d[column]
        arriving = pre @ self.weights / self.dt
        self.filtered += (1 - decay(self.dt, plastic.tau)) * (arriving - self.filtered)
        if learn and rule.decay and steps % RELAX_EVERY == 0:
            undone = 1 - decay(RELAX_EVERY * self.dt, rule.decay)
            self.weights += undone * (plastic.weights - self.weights)
