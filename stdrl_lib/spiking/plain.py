"""The plain simulator, written to be read beside the equations. Tests hold the fast one to it."""

from collections import defaultdict
from typing import Any

import numpy as np

from stdrl_lib.spiking.lif import TAU_RC, TAU_REF
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Network, Plastic
from stdrl_lib.spiking.plain_synapses import Synapses
from stdrl_lib.spiking.plasticity import decay
from stdrl_lib.spiking.running import DT, Record, Running


def lif_step(voltage: np.ndarray, asleep: np.ndarray, current: np.ndarray, dt: float) -> np.ndarray:
    """Step some neurons in place, and return which fired. `asleep` is the refractory time left."""
    awake = np.maximum(dt - asleep, 0)
    voltage[:] = np.maximum(current + (voltage - current) * np.exp(-awake / TAU_RC), 0)
    fired = voltage > 1
    since_crossing = -TAU_RC * np.log((current - voltage)[fired] / (current - 1)[fired])
    asleep[:] = np.maximum(asleep - dt, 0)
    voltage[fired], asleep[fired] = 0, TAU_REF - since_crossing
    return fired


class PlainSimulator(Running):
    """The same as `Simulator`, in NumPy. It is far slower, and also runs rules of your own.

    Args:
        network: What to simulate. Parts that are added to it later are left out.
        dt: The time step in seconds, from 0.00001 to 0.002.

    Example:
        >>> from stdrl_lib import Network, PlainSimulator
        >>> net = Network(seed=0)
        >>> signal, cells = net.input(), net.ensemble(100)
        >>> net.connect(signal, cells)
        >>> decoded = net.probe(cells)
        >>> round(float(PlainSimulator(net).run(0.5, {signal: 0.7})[decoded][100:].mean()), 1)
        0.7
    """

    def __init__(self, network: Network, dt: float = DT) -> None:
        super().__init__(network, dt)
        self.noise, self.gates = dict(network.ensembles), dict(network.injected)
        self.rng = np.random.default_rng([network.run_seed, 1])
        self.voltage = network._first_voltages()
        self.asleep = {cells: np.zeros(cells.n) for cells in self.voltage}
        self.sent: dict[Any, np.ndarray] = {cells: np.zeros(cells.n) for cells in self.voltage}
        self.matrix = {c: c.matrix() for c in network.connections}
        self.filtered = {c: np.zeros(c.post.dims) for c in network.connections}
        self.synapses = {
            p: Synapses(p, self.dt, network.run_seed + i) for i, p in enumerate(network.plastic)
        }

    def step(self, learn: bool) -> dict[Any, np.ndarray]:
        """Decode and filter, encode, fire, and learn. Returns what was summed, and the spikes."""
        summed: dict[Any, Any] = defaultdict(float)
        for c, value in self.filtered.items():  # x̂ = Σ h(t − t_spike) d
            value += (1 - decay(self.dt, c.tau)) * (self.sent[c.pre] @ self.matrix[c] - value)
            summed[c.post] = summed[c.post] + value
        fired: dict[Ensemble, np.ndarray] = {}
        for cells, noise in self.noise.items():  # J = α ⟨e, x⟩ + J_bias
            current = cells.bias + (cells.scaled_encoders * summed[cells]).sum(axis=1)
            current += summed[self.gates.get(cells)]
            current += sum(s.current() for p, s in self.synapses.items() if p.post is cells)
            current += self.rng.normal(0, noise * np.sqrt(DT / self.dt), cells.n)
            fired[cells] = lif_step(self.voltage[cells], self.asleep[cells], current, self.dt)
            self.sent[cells] = fired[cells] / self.dt  # a spike has an area of 1
        self.steps += 1
        for p, synapses in self.synapses.items():
            synapses.step(fired[p.pre], fired[p.post], summed[p.error], self.steps, learn)
        return summed | fired

    def _advance(self, given: np.ndarray, learn: bool) -> Record:
        record: Record = {x: np.empty((len(given), x.dims), np.float32) for x in self._probes}
        record |= {cells: np.empty((len(given), cells.n), bool) for cells in self._recorded}
        for t, row in enumerate(given):
            self.sent |= {signal: row[columns] for signal, columns in self._columns.items()}
            now = self.step(learn)
            for part, rows in record.items():
                rows[t] = now[part]
        return record

    def _weights(self, connection: Plastic) -> np.ndarray:
        return self.synapses[connection].weights.copy()
