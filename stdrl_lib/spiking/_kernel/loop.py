"""The compiled loop that runs every network, over the flat arrays that `Layout` prepares.

Static connections stay factored: spikes are decoded to a few values, which are filtered and encoded
again. Plastic ones are full matrices.
"""

from typing import Any

import numpy as np
from numba import uint32 as u32

from stdrl_lib._support.compiled import compiled, inlined
from stdrl_lib._support.exact.lanes import WIDTH, load, spread, store, total
from stdrl_lib.spiking._kernel import dense, lazy, neuron
from stdrl_lib.spiking._kernel.state import TINY, State, add_scaled, f32
from stdrl_lib.spiking.plasticity import RELAX_EVERY


@inlined()
def _filter(s: State) -> None:
    for synapse in s.synapses:
        synapse.level = synapse.level * synapse.decay + TINY
    for link in s.links:
        s.synapses[link.synapse].level += link.weight * s.sources[link.source]
    for k in range(len(s.sums)):
        s.sums[k] = 0
    for synapse in s.synapses:
        s.sums[synapse.target] += synapse.level


@inlined()
def _encode(s: State) -> None:
    for j in range(0, len(s.bias), WIDTH):
        store(s.current, j, load(s.bias, j))
    for row in s.encoding:
        add_scaled(s.current, row.start, s.sums[row.value], s.table, row.at, row.n)
    for p in s.plastic:
        add_scaled(s.current, p.post, f32(1), s.synaptic, p.own, p.n_post)
        if p.adapts:
            add_scaled(s.current, p.post, f32(1), s.adapted, p.own, p.n_post)
        if p.inhibited:  # shared inhibition
            drive = spread(0)
            for j in range(p.own, p.own + p.n_post, WIDTH):
                drive = drive + load(s.synaptic, j) * load(s.pooling, j)
            add_scaled(s.current, p.post, -total(drive), s.gain, p.own, p.n_post)
    for j in range(len(s.noise)):  # Marsaglia's xorshift, one generator for each neuron
        bits = s.random[j]
        bits = u32(bits ^ (bits << 13))
        bits = u32(bits ^ (bits >> 17))
        s.random[j] = bits = u32(bits ^ (bits << 5))
        s.current[j] += s.noise[j] * f32(np.int32(bits))


@inlined()
def _fire(s: State, dt: float) -> None:
    for j in range(len(s.voltage)):
        s.voltage[j] = neuron.charge(s.voltage[j], s.asleep[j], s.current[j], dt)
    for j in range(len(s.voltage)):
        s.voltage[j], s.asleep[j], fired = neuron.fire(s.voltage[j], s.asleep[j], s.current[j], dt)
        s.spikes[j] = f32(1) if fired else f32(0)


@inlined()
def _decode(s: State) -> None:
    for row in s.decoding:
        decoded = spread(0)
        for i in range(0, row.n, WIDTH):
            decoded = decoded + load(s.table, row.at + i) * load(s.spikes, row.start + i)
        s.sources[row.value] = total(decoded)


@inlined()
def _adapt(s: State, p: Any, learn: float) -> None:
    """Homeostasis."""
    for j in range(p.own, p.own + p.n_post):
        s.adapted[j] += learn * (s.rise[j] - s.drop[j] * s.spikes[p.post - p.own + j])


@inlined()
def _relax(s: State, p: Any) -> None:
    """Move each weight some of the way back to where it started."""
    if not p.is_dense:
        lazy.fold(s, p)
    for k in range(p.weights_at, p.weights_at + p.n_pre * p.n_post, WIDTH):
        weights = load(s.weights, k)
        store(s.weights, k, weights + spread(p.relaxing) * (load(s.first_weights, k) - weights))


@inlined()
def _learn(s: State, p: Any, clock: int, dt: float, learn: float) -> None:
    if p.is_dense:
        dense.step(s, p, clock, dt, learn)
    else:
        lazy.postsynaptic(s, p, learn)
        lazy.presynaptic(s, p, clock, dt)
        if p.fade < lazy.FADED:
            lazy.fold(s, p)
    if p.adapts:
        _adapt(s, p, learn)
    if p.relaxing and learn and (clock + 1) % RELAX_EVERY == 0:
        _relax(s, p)


@compiled(_nrt=False)  # nothing allocates, so arrays need no reference counts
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
            _learn(s, p, clock + t, dt, learn)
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
