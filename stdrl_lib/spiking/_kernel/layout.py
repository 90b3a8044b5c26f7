"""Turns a network's description into the flat arrays that the kernel runs on."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.spiking._kernel import loop
from stdrl_lib.spiking._kernel.lanes import WIDTH
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Network, Plastic
from stdrl_lib.spiking.plasticity import POSTER


class Slots(dict[Any, slice]):
    """Gives each part its own stretch of an array."""

    size = 0

    def place(self, part: Any, size: int, spare: int = 0) -> slice:
        if part not in self:
            self[part] = slice(self.size, self.size + size)
            self.size += size + spare
        return self[part]


def _decay(dt: float, tau: float) -> float:
    return math.exp(-dt / tau) if tau > 0 else 0.0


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


class Layout:
    """Where each part of a network lies, and its `state` at time zero."""

    def __init__(self, net: Network, dt: float) -> None:
        synapses = sum(p.weights.size for p in net.plastic)
        checks.fits_in_memory("the number of plastic synapses", 16 * synapses)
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
            key: Any = c.pre
            if isinstance(c.pre, Ensemble) and (key := (c.pre, c.function)) not in self.sources:
                decoders = c.pre.decoders(c.function) / self.dt  # a spike has an area of 1
                values = self.sources.place(key, decoders.shape[1])
                decoding += self._rows(values, self.neurons[c.pre], decoders)
            targets, decay = self.sums.place(c.post, c.post.dims), _decay(self.dt, c.tau)
            for to, of in np.argwhere(c.transform):
                synapse = synapses.place((targets.start + to, decay), 1).start
                weight = c.transform[to, of] * (1 - decay)
                links.append((self.sources[key].start + of, synapse, weight))
        return decoding, links, [(target, decay, 0) for target, decay in synapses]

    def _encoding(self) -> list[Any]:
        net = self.net
        routes: list[Any] = [(e, e, e.scaled_encoders) for e in net.ensembles]
        routes += [(port, e, np.ones((e.n, 1))) for e, port in net.injected.items()]
        routes += [(p.error, p, p.feedback * p.rule.kappa) for p in net.plastic]
        return [
            row
            for port, target, matrix in routes
            if port in self.sums
            for row in self._rows(self.sums[port], self.neurons[target], matrix)
        ]

    def _plastic(self, p: Plastic, weights: Slots, pre: Slots) -> tuple[float, ...]:
        where, width = self.neurons, p.post.n + -p.post.n % WIDTH
        steady, a2, a3 = p.rule.terms(self.dt)
        fields = {
            "pre": where[p.pre].start,
            "n_pre": p.pre.n,
            "post": where[p.post].start,
            "n_post": width,
            "own": where[p].start,
            "weights_at": weights.place(p, p.pre.n * width).start,
            "pre_at": pre.place(p, p.pre.n).start,
            "decay": _decay(self.dt, p.tau),
            "r1_decay": _decay(self.dt, POSTER.tau_plus),
            "o2_decay": _decay(self.dt, POSTER.tau_y),
            "keep": p.rule.name != "nearest",
            "steady": steady,
            "a2": a2,
            "a3": a3,
            "rho": p.rule.rho,
            "recovery": p.rule.recovery,
            "fade": 1,
        }
        return tuple(fields[name] for name in loop.PLASTIC.names or ())

    def _state(self) -> loop.State:
        net, rng, size = self.net, np.random.default_rng(self.net.run_seed), self.neurons.size
        decoding, links, synapses = self._connections()
        encoding, weights, pre = self._encoding(), Slots(), Slots()
        watched = [(0, self.neurons[e].start, e.n, at.start) for e, at in self.raster.items()]
        bias, noise, voltage = _zeros(size), _zeros(self.n), _zeros(self.n)
        unit = math.sqrt(3 * 0.001 / self.dt) / 2**31  # scales a random int32 to the noise's s.d.
        for e, sd in net.ensembles.items():
            own = self.neurons[e]
            bias[own], noise[own], voltage[own] = e.bias, sd * unit, rng.random(e.n)
        factors = _flat(p.pre_factor for p in net.plastic)
        return loop.State(
            sources=_zeros(self.sources.size),
            links=np.array(links, loop.LINK),
            synapses=np.array(synapses, loop.SYNAPSE),
            sums=_zeros(self.sums.size),
            encoding=np.array(encoding, loop.ROW),
            decoding=np.array(decoding, loop.ROW),
            watched=np.array(watched, loop.ROW),
            table=_flat(self.table),
            bias=bias,
            voltage=voltage,
            noise=noise if noise.any() else noise[:0],
            random=rng.integers(1, 2**32, self.n, np.uint32),
            plastic=np.array([self._plastic(p, weights, pre) for p in net.plastic], loop.PLASTIC),
            weights=_flat(_padded(p.weights) for p in net.plastic),
            pre=np.array([(0, 0, 0, 0, factor, 1) for factor in factors], loop.PRE),
            fired=np.zeros(self.n + 1, np.uint32),
            **{x: _zeros(size) for x in ("current", "asleep", "spikes", "synaptic", "o2", "tally")},
        )
