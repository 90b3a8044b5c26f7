"""The compiled loop that runs every network, over the flat arrays that `Layout` prepares.

Static connections stay factored: spikes are decoded to a few values, which are filtered and encoded
again. Plastic ones are full matrices, yet a row is touched only when its neuron fires. Every rule
changes ω_ij by r1_i times a postsynaptic factor, and between spikes all the r1 fade alike. So

    ω_ij = stored_ij + share_i · tally_j,

where the tally sums the postsynaptic factor times the fade, and the share is r1 before fading. A
spike changes the share, and the stored row makes up for it. This is exact, but for rounding.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import uint32 as u32

from stdrl_lib._support.compiled import compiled, inlined
from stdrl_lib.spiking import lif
from stdrl_lib.spiking._kernel.lanes import WIDTH, load, spread, store, total
from stdrl_lib.spiking.lif import f32
from stdrl_lib.spiking.plasticity import pairing

FADED = 0.02  # at this fade, tallies are folded into the stored weights, to keep their precision
TINY = f32(1e-12)  # keeps decaying values out of the slow, denormal range
inner = inlined(fastmath=True)


def _record(whole: str, real: str = "") -> np.dtype:
    fields = [(name, "i8") for name in whole.split()] + [(name, "f4") for name in real.split()]
    return np.dtype(fields, align=True)


ROW = _record("value start n at")  # joins one value to n neurons, by the n numbers at `at`
LINK = _record("source synapse", "weight")
SYNAPSE = _record("target", "decay level")
PLASTIC = _record(
    "pre n_pre post n_post own weights_at pre_at",
    "decay r1_decay o2_decay keep steady a2 a3 rho recovery fade",
)
PRE = _record("fired_at", "r1 share share_lost factor d")


class State(NamedTuple):
    """A network as the loop sees it. Arrays by neuron end in a stretch for each plastic matrix."""

    sources: np.ndarray  # the inputs, then the values decoded from the last step's spikes
    links: np.ndarray  # from sources to synapses
    synapses: np.ndarray
    sums: np.ndarray  # the probes, then whatever else synapses add up to
    encoding: np.ndarray  # rows from sums to currents
    decoding: np.ndarray  # rows from spikes to sources
    watched: np.ndarray  # rows from spikes to the raster
    table: np.ndarray  # the rows' encoders and decoders
    bias: np.ndarray
    current: np.ndarray  # in a plastic matrix's own stretch, this is κ α_j ⟨e_j, δ⟩
    voltage: np.ndarray
    asleep: np.ndarray  # the refractory time left
    spikes: np.ndarray
    noise: np.ndarray  # each neuron's amplitude; empty if there is none
    random: np.ndarray
    plastic: np.ndarray
    weights: np.ndarray
    pre: np.ndarray  # a record for each row of each plastic matrix
    synaptic: np.ndarray  # the current that a plastic matrix delivers
    o2: np.ndarray
    tally: np.ndarray
    fired: np.ndarray  # room for a list of neurons


@inner
def _filter(s: State) -> None:
    for synapse in s.synapses:
        synapse.level = synapse.level * synapse.decay + TINY
    for link in s.links:
        s.synapses[link.synapse].level += link.weight * s.sources[link.source]
    for k in range(len(s.sums)):
        s.sums[k] = 0
    for synapse in s.synapses:
        s.sums[synapse.target] += synapse.level


@inner
def _add(to: np.ndarray, start: int, scale: float, source: np.ndarray, at: int, n: int) -> None:
    """to[start : start + n] += scale * source[at : at + n]"""
    for j in range(0, n, WIDTH):
        store(to, start + j, load(to, start + j) + spread(scale) * load(source, at + j))


@inner
def _encode(s: State) -> None:
    for j in range(0, len(s.bias), WIDTH):
        store(s.current, j, load(s.bias, j))
    for row in s.encoding:
        _add(s.current, row.start, s.sums[row.value], s.table, row.at, row.n)
    for p in s.plastic:
        _add(s.current, p.post, f32(1), s.synaptic, p.own, p.n_post)
    for j in range(len(s.noise)):  # Marsaglia's xorshift, one generator for each neuron
        bits = s.random[j]
        bits = u32(bits ^ (bits << 13))
        bits = u32(bits ^ (bits >> 17))
        s.random[j] = bits = u32(bits ^ (bits << 5))
        s.current[j] += s.noise[j] * f32(np.int32(bits))


@inner
def _fire(s: State, dt: float) -> None:
    for j in range(len(s.voltage)):
        s.voltage[j] = lif.charge(s.voltage[j], s.asleep[j], s.current[j], dt)
    for j in range(len(s.voltage)):
        s.voltage[j], s.asleep[j], fired = lif.fire(s.voltage[j], s.asleep[j], s.current[j], dt)
        s.spikes[j] = f32(1) if fired else f32(0)


@inner
def _decode(s: State) -> None:
    for row in s.decoding:
        decoded = spread(0)
        for i in range(0, row.n, WIDTH):
            decoded = decoded + load(s.table, row.at + i) * load(s.spikes, row.start + i)
        s.sources[row.value] = total(decoded)


@inner
def _postsynaptic(s: State, p: Any, learn: float) -> None:
    """Add this step's postsynaptic factors to the tallies, and step the traces and synapses."""
    p.fade *= p.r1_decay
    scale, steady, a2, a3 = spread(p.fade * learn), spread(p.steady), spread(p.a2), spread(p.a3)
    decay, o2_decay, forget = spread(p.decay), spread(p.o2_decay), spread(1 - p.keep)
    post = p.post - p.own
    for j in range(p.own, p.own + p.n_post, WIDTH):
        spike, o2 = load(s.spikes, post + j), load(s.o2, j)
        change = load(s.current, j) * (steady + spike * pairing(a2, a3, o2))
        store(s.tally, j, load(s.tally, j) + scale * change)
        store(s.o2, j, (o2 + spike * (spread(1) - forget * o2)) * o2_decay + spread(TINY))
        store(s.synaptic, j, load(s.synaptic, j) * decay + spread(TINY))


@inner
def _row(s: State, p: Any, k: int) -> Any:
    """Where the weights of the k-th neuron that fired start, and the fall in its share."""
    i = s.fired[u32(k)]
    return p.weights_at + i * p.n_post, spread(s.pre[p.pre_at + i].share_lost)


@inner
def _take(s: State, row: Any, j: int, tally: Any) -> Any:
    """Some stored weights of a row. They then make up for the fall in its share."""
    stored = load(s.weights, row[0] + j)
    store(s.weights, row[0] + j, stored + row[1] * tally)
    return stored


@inner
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


@inner
def _presynaptic(s: State, p: Any, clock: int, dt: float) -> None:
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
            d = 1 - (1 - pre.d) * np.exp((pre.fired_at - clock) * dt / p.recovery)
            pre.share, pre.d, pre.fired_at = pre.share * d, p.rho * d, clock
        pre.share_lost = before - pre.share
        shares += before
    _send(s, p, count, size)
    _add(s.synaptic, p.own, size * shares, s.tally, p.own, p.n_post)


@inner
def _fold(s: State, p: Any) -> None:
    for i in range(p.n_pre):
        pre = s.pre[p.pre_at + i]
        if pre.r1 > 0:
            _add(s.weights, p.weights_at + i * p.n_post, pre.share, s.tally, p.own, p.n_post)
            fade = p.fade if pre.r1 * p.fade > 1e-7 else f32(0)
            pre.r1, pre.share = pre.r1 * fade, pre.share * fade
    for j in range(p.own, p.own + p.n_post):
        s.tally[j] = 0
    p.fade = 1


@compiled(fastmath=True, _nrt=False)  # nothing allocates, so arrays need no reference counts
def advance(
    s: State,
    clock: int,
    dt: float,
    learn: float,
    inputs: np.ndarray,
    values: np.ndarray,
    raster: np.ndarray,
) -> None:
    """Take a step for each row of `inputs`, and fill that row of `values` and of `raster`."""
    dt, learn = f32(dt), f32(learn)
    for t in range(len(inputs)):
        for k in range(inputs.shape[1]):
            s.sources[k] = inputs[t, k]
        _filter(s)
        _encode(s)
        _fire(s, dt)
        _decode(s)
        for p in s.plastic:
            _postsynaptic(s, p, learn)
            _presynaptic(s, p, clock + t, dt)
            if p.fade < FADED:
                _fold(s, p)
        for k in range(values.shape[1]):
            values[t, k] = s.sums[k]
        for row in s.watched:
            spikes, marks = s.spikes[row.start :], raster[t, row.at :]
            for j in range(row.n):
                marks[j] = spikes[j] > 0


def current_weights(s: State, index: int) -> np.ndarray:
    """A copy of one plastic matrix, with its padding."""
    p = s.plastic.view(np.recarray)[index]
    stored = s.weights[p.weights_at :][: p.n_pre * p.n_post].reshape(p.n_pre, p.n_post)
    return stored + np.outer(s.pre["share"][p.pre_at :][: p.n_pre], s.tally[p.own :][: p.n_post])
