"""Plastic matrices whose rows are touched only when their neurons fire.

The poster's rules and the rate rule change ω_ij by r1_i times a postsynaptic factor, and between
spikes all the r1 fade alike. So

    ω_ij = stored_ij + share_i · tally_j,

where the tally sums the postsynaptic factor times the fade, and the share is r1 before fading. A
spike changes the share, and the stored row makes up for it. This is exact, but for rounding.
"""

from typing import Any

from numba import uint32 as u32

from stdrl_lib._support.compiled import inlined
from stdrl_lib._support.exact.arithmetic import whole_power
from stdrl_lib._support.exact.lanes import WIDTH, load, spread, store
from stdrl_lib.spiking._kernel.state import TINY, State, add_scaled, f32
from stdrl_lib.spiking.plasticity import pairing

FADED = 0.02  # at this fade, tallies are folded into the stored weights, to keep their precision


@inlined()
def postsynaptic(s: State, p: Any, learn: float) -> None:
    """Add this step's postsynaptic factors to the tallies, and step the traces and synapses."""
    p.fade *= p.r1_decay
    scale, steady, a2, a3 = (
        spread(p.fade * learn),
        spread(p.steady),
        spread(p.a2_post),
        spread(p.a3_post),
    )
    decay, o2_decay, forget = spread(p.decay), spread(p.o2_decay), spread(1 - p.keep)
    post = p.post - p.own
    for j in range(p.own, p.own + p.n_post, WIDTH):
        spike, o2 = load(s.spikes, post + j), load(s.o2, j)
        change = load(s.current, j) * (steady + spike * pairing(a2, a3, o2))
        store(s.tally, j, load(s.tally, j) + scale * change)
        store(s.o2, j, (o2 + spike * (spread(1) - forget * o2)) * o2_decay + spread(TINY))
        store(s.synaptic, j, load(s.synaptic, j) * decay + spread(TINY))


@inlined()
def _row(s: State, p: Any, k: int) -> Any:
    """Where the weights of the k-th neuron that fired start, and the fall in its share."""
    i = s.fired[u32(k)]
    return p.weights_at + i * p.n_post, spread(s.pre[p.pre_at + i].share_lost)


@inlined()
def _take(s: State, row: Any, j: int, tally: Any) -> Any:
    """Some stored weights of a row. They then make up for the fall in its share."""
    stored = load(s.weights, row[0] + j)
    store(s.weights, row[0] + j, stored + row[1] * tally)
    return stored


@inlined()
def _send(s: State, p: Any, count: int, size: float) -> None:
    """Add the stored rows of the neurons that fired to the synapses, four at a time if it can."""
    own, n = p.own, p.n_post
    for k in range(0, count - 3, 4):
        a, b, c, d = _row(s, p, k), _row(s, p, k + 1), _row(s, p, k + 2), _row(s, p, k + 3)
        for j in range(0, n, WIDTH):
            x = load(s.tally, own + j)
            rows = _take(s, a, j, x) + _take(s, b, j, x) + _take(s, c, j, x) + _take(s, d, j, x)
            store(s.synaptic, own + j, load(s.synaptic, own + j) + spread(size) * rows)
    for k in range(count - count % 4, count):
        a = _row(s, p, k)
        for j in range(0, n, WIDTH):
            rows = _take(s, a, j, load(s.tally, own + j))
            store(s.synaptic, own + j, load(s.synaptic, own + j) + spread(size) * rows)


@inlined()
def depress(p: Any, pre: Any, clock: int) -> None:
    """Kubota's depression, at a spike of one presynaptic neuron."""
    pre.d_found = 1 - (1 - pre.d) * whole_power(1.0 - p.recovering, clock - pre.fired_at)
    pre.d, pre.fired_at = p.rho * pre.d_found, clock


@inlined()
def presynaptic(s: State, p: Any, clock: int, dt: float) -> None:
    """Each spike raises its trace, and sends its row of weights to the synapses."""
    spikes, count = s.spikes[p.pre :], 0
    for i in range(p.n_pre):  # without a branch, which could not be predicted
        s.fired[u32(count)] = i
        count += spikes[i] > 0
    size, unfaded, shares = (f32(1) - p.decay) / dt, f32(1) / p.fade, f32(0)
    for i in s.fired[:count]:
        pre = s.pre[p.pre_at + i]
        pre.r1, before = p.keep * pre.r1 + unfaded, pre.share
        pre.share = pre.r1 * pre.factor
        if p.rho < 1:
            depress(p, pre, clock)
            pre.share *= pre.d_found
        pre.share_lost = before - pre.share
        shares += before
    _send(s, p, count, size)
    add_scaled(s.synaptic, p.own, size * shares, s.tally, p.own, p.n_post)


@inlined()
def fold(s: State, p: Any) -> None:
    """Move the tallies into the stored weights."""
    for i in range(p.n_pre):
        pre = s.pre[p.pre_at + i]
        if pre.r1 > 0:
            add_scaled(s.weights, p.weights_at + i * p.n_post, pre.share, s.tally, p.own, p.n_post)
            fade = p.fade if pre.r1 * p.fade > 1e-7 else f32(0)
            pre.r1, pre.share = pre.r1 * fade, pre.share * fade
    for j in range(p.own, p.own + p.n_post):
        s.tally[j] = 0
    p.fade = 1
