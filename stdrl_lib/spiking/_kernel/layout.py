"""Turns a network's description into the flat arrays that the kernel runs on."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.exact.lanes import WIDTH
from stdrl_lib.spiking._kernel import state
from stdrl_lib.spiking.network import Network, Plastic
from stdrl_lib.spiking.plasticity import RELAX_EVERY, PlasticityRule, decay, terms


class Slots(dict[Any, slice]):
    """Gives each part its own stretch of an array."""

    size = 0

    def place(self, part: Any, size: int, spare: int = 0) -> slice:
        if part not in self:
            self[part] = slice(self.size, self.size + size)
            self.size += size + spare
        return self[part]


def _padded(rows: np.ndarray) -> np.ndarray:
    """Rows lengthened with zeros to whole lanes. The spare neurons that they stand for are mute."""
    return np.pad(rows, [(0, 0), (0, -rows.shape[1] % WIDTH)])


def _zeros(n: int) -> np.ndarray:
    """Zeros that start at a cache line."""
    room = np.zeros(n + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][:n]


def _flat(arrays: Iterable[np.ndarray]) -> np.ndarray:
    parts = [array.ravel() for array in arrays]
    return np.concatenate([[], *parts], out=_zeros(sum(map(len, parts))))


def _built_in(p: Plastic) -> PlasticityRule:
    checks.instance(
        "rule", p.rule, PlasticityRule, "a built-in one: run your own on a PlainSimulator"
    )
    return p.rule  # type: ignore[return-value]


class Layout:
    """Where each part of a network lies, and its `state` at time zero."""

    def __init__(self, net: Network, dt: float) -> None:
        synapses = sum(p.weights.size for p in net.plastic)
        checks.fits_in_memory("the number of plastic synapses", 24 * synapses)
        self.net, self.dt = net, dt
        self.sources, self.sums, self.neurons, self.raster = Slots(), Slots(), Slots(), Slots()
        self.table: list[np.ndarray] = []
        self.table_size = 0
        for signal in net.inputs:
            self.sources.place(signal, signal.dims)
        for probe in net.probes:
            self.sums.place(probe, probe.dims)
        for e in net.ensembles:
            self.neurons.place(e, e.n, -e.n % WIDTH)
        for e in net.rasters:
            self.raster.place(e, e.n)
        self.n_inputs, self.n_probed, self.n = self.sources.size, self.sums.size, self.neurons.size
        for p in net.plastic:
            self.neurons.place(p, p.post.n, -p.post.n % WIDTH)
        self.state = self._state()

    def _rows(self, values: slice, neurons: slice, matrix: np.ndarray) -> list[Any]:
        rows = []
        for value, column in enumerate(_padded(matrix.T), values.start):
            if column.any():
                rows.append((value, neurons.start, len(column), self.table_size))
                self.table.append(column)
                self.table_size += len(column)
        return rows

    def _connections(self) -> tuple[list[Any], list[Any], list[Any]]:
        """Connections share decoders where they can, and synapses of the same target and τ."""
        decoding, links, synapses = [], [], Slots()
        for c in self.net.connections:
            key = c.pre if c.values is None else (c.pre, c.values.tobytes())
            if key not in self.sources:  # the inputs are there already
                decoders = c.decoders() / self.dt  # a spike has an area of 1
                values = self.sources.place(key, decoders.shape[1])
                decoding += self._rows(values, self.neurons[c.pre], decoders)
            targets, kept = self.sums.place(c.post, c.post.dims), decay(self.dt, c.tau)
            for to, of in np.argwhere(c.transform):
                synapse = synapses.place((targets.start + to, kept), 1).start
                weight = c.transform[to, of] * (1 - kept)
                links.append((self.sources[key].start + of, synapse, weight))
        return decoding, links, [(target, kept, 0) for target, kept in synapses]

    def _encoding(self) -> list[Any]:
        net = self.net
        routes: list[Any] = [(e, e, e.scaled_encoders) for e in net.ensembles]
        routes += [(port, e, np.ones((e.n, 1))) for e, port in net.injected.items()]
        routes += [(p.error, p, p.feedback * _built_in(p).kappa) for p in net.plastic]
        return [
            row
            for port, target, matrix in routes
            if port in self.sums
            for row in self._rows(self.sums[port], self.neurons[target], matrix)
        ]

    def _plastic(self, p: Plastic, weights: Slots, pre: Slots) -> tuple[float, ...]:
        where, width = self.neurons, p.post.n + -p.post.n % WIDTH
        rule = _built_in(p)
        formula = terms(rule, self.dt)
        fields = formula._asdict() | {
            "pre": where[p.pre].start,
            "n_pre": p.pre.n,
            "post": where[p.post].start,
            "n_post": width,
            "own": where[p].start,
            "weights_at": weights.place(p, p.pre.n * width).start,
            "pre_at": pre.place(p, p.pre.n).start,
            "is_dense": bool(
                formula.a2_pre or formula.a3_pre or rule.eligibility or formula.r1_decay < 0.1
            ),
            "adapts": bool(rule.homeostasis),
            "decay": decay(self.dt, p.tau),
            "rho": rule.rho,
            "recovering": 1 - decay(self.dt, rule.recovery),
            "fade": 1,
            "inhibited": rule.inhibition,
            "relaxing": 1 - decay(RELAX_EVERY * self.dt, rule.decay) if rule.decay else 0,
            "eligible_decay": decay(self.dt, rule.eligibility),
        }
        return tuple(fields[name] for name in state.PLASTIC.names or ())

    def _by_neuron(self, values: dict[Any, Any], size: int) -> np.ndarray:
        """One array, with each ensemble's or each plastic matrix's values in its own stretch."""
        array = _zeros(size)
        for part, own in values.items():
            array[self.neurons[part]] = own
        return array

    def _state(self) -> state.State:
        net, rng, size = self.net, np.random.default_rng([self.net.run_seed, 1]), self.neurons.size
        decoding, links, synapses = self._connections()
        encoding, weights, pre = self._encoding(), Slots(), Slots()
        watched = [(0, self.neurons[e].start, e.n, at.start) for e, at in self.raster.items()]
        unit = math.sqrt(3 * 0.001 / self.dt) / 2**31  # scales a random int32 to the noise's s.d.
        noise = self._by_neuron({e: sd * unit for e, sd in net.ensembles.items()}, self.n)
        plastic = np.array([self._plastic(p, weights, pre) for p in net.plastic], state.PLASTIC)
        rows = np.zeros(pre.size, state.PRE)
        rows["factor"], rows["d"], rows["d_found"] = _flat(p.pre_factor for p in net.plastic), 1, 1
        first_weights = _flat(_padded(p.weights) for p in net.plastic)
        adapting = {p: p.homeostasis(self.dt) for p in net.plastic if _built_in(p).homeostasis}
        at_rest = "current", "asleep", "spikes", "synaptic", "o1", "o2", "tally", "adapted"
        return state.State(
            sources=_zeros(self.sources.size),
            links=np.array(links, state.LINK),
            synapses=np.array(synapses, state.SYNAPSE),
            sums=_zeros(self.sums.size),
            encoding=np.array(encoding, state.ROW),
            decoding=np.array(decoding, state.ROW),
            watched=np.array(watched, state.ROW),
            table=_flat(self.table),
            bias=self._by_neuron({e: e.bias for e in net.ensembles}, size),
            voltage=self._by_neuron(net._first_voltages(), self.n),
            noise=noise if noise.any() else noise[:0],
            random=rng.integers(1, 2**32, self.n, np.uint32),
            plastic=plastic,
            weights=_flat([first_weights]),
            first_weights=first_weights if plastic["relaxing"].any() else _zeros(0),
            eligible=_zeros(weights.size if plastic["eligible_decay"].any() else 0),
            pre=rows,
            gain=self._by_neuron({p: p.post.gain for p in net.plastic}, size),
            pooling=self._by_neuron(
                {p: 1 / (p.post.n * p.post.gain) for p in net.plastic if _built_in(p).inhibition},
                size,
            ),
            rise=self._by_neuron({p: rise for p, (rise, _) in adapting.items()}, size),
            drop=self._by_neuron({p: drop for p, (_, drop) in adapting.items()}, size),
            fired=np.zeros(self.n + 1, np.uint32),
            **{name: _zeros(size) for name in at_rest},
        )
