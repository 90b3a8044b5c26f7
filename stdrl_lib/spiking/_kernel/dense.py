"""Plastic matrices in which every synapse is stepped, for the rules that the lazy form lacks.

Those have a term at presynaptic spikes, traces that are cut off, or a trace in each synapse.
"""

from typing import Any

from stdrl_lib._support.compiled import inlined
from stdrl_lib._support.exact.lanes import WIDTH, load, spread, store
from stdrl_lib.spiking._kernel.lazy import depress
from stdrl_lib.spiking._kernel.state import TINY, State, add_scaled, f32
from stdrl_lib.spiking.plasticity import pairing


@inlined()
def _faded(p: Any, trace: float, share: float) -> float:
    return trace * share + TINY if trace * share >= p.cutoff else f32(0)


@inlined()
def _change_row(s: State, p: Any, pre: Any, fired: float, row: int, learn: float) -> None:
    """Change the weights from one presynaptic neuron."""
    own, n, has_trace = p.own, p.n_post, p.eligible_decay > 0  # read once, and not at every store
    scale = (f32(1) - p.eligible_decay) * pre.d_found
    r1 = spread(scale * pre.r1)
    at_spike = spread(scale * fired * pairing(p.a2_pre, p.a3_pre, pre.r2))
    kept, factor = spread(p.eligible_decay), spread(learn * pre.factor)
    for j in range(0, n, WIDTH):
        timing = r1 * load(s.tally, own + j)
        if fired:
            timing = timing + at_spike * load(s.o1, own + j)
        if has_trace:
            timing = timing + kept * load(s.eligible, row + j)
            store(s.eligible, row + j, timing + spread(TINY * TINY))
        change = factor * timing * load(s.current, own + j)
        store(s.weights, row + j, load(s.weights, row + j) + change)


@inlined()
def step(s: State, p: Any, clock: int, dt: float, learn: float) -> None:
    """One step of `Terms`. The tally holds only this step's postsynaptic factor."""
    own, post = p.own, p.post - p.own
    for j in range(own, own + p.n_post):
        s.o1[j], s.o2[j] = _faded(p, s.o1[j], p.o1_decay), _faded(p, s.o2[j], p.o2_decay)
        s.tally[j] = p.steady + s.spikes[post + j] * pairing(p.a2_post, p.a3_post, s.o2[j])
        s.synaptic[j] = s.synaptic[j] * p.decay + TINY
    for i in range(p.n_pre):
        pre, fired, row = s.pre[p.pre_at + i], s.spikes[p.pre + i], p.weights_at + i * p.n_post
        pre.r1, pre.r2 = _faded(p, pre.r1, p.r1_decay), _faded(p, pre.r2, p.r2_decay)
        if p.eligible_decay or (learn and (pre.r1 or fired)):
            _change_row(s, p, pre, fired, row, learn)
        if fired:
            pre.r1, pre.r2 = p.keep * pre.r1 + 1, p.keep * pre.r2 + 1
            if p.rho < 1:
                depress(p, pre, clock)
            add_scaled(s.synaptic, own, (f32(1) - p.decay) / dt, s.weights, row, p.n_post)
    for j in range(own, own + p.n_post):
        if s.spikes[post + j]:
            s.o1[j], s.o2[j] = p.keep * s.o1[j] + 1, p.keep * s.o2[j] + 1
