"""The fast simulator, which hands a network to the compiled loop."""

import numpy as np

from stdrl_lib._support import stopping
from stdrl_lib.spiking._kernel import loop
from stdrl_lib.spiking._kernel.layout import Layout
from stdrl_lib.spiking.network import Network, Plastic
from stdrl_lib.spiking.plain import PlainSimulator
from stdrl_lib.spiking.plasticity import PlasticityRule
from stdrl_lib.spiking.running import DT, Record, Running

WORK_AT_ONCE = 10**8  # neurons and synapses, times steps; Ctrl-C is heard between such parts


class Simulator(Running):
    """A network in motion. Each `run` carries on from where the last one stopped.

    Args:
        network: What to simulate. Parts that are added to it later are left out.
        dt: The time step in seconds, from 0.00001 to 0.002.

    Attributes:
        steps (int): The number of steps taken so far.

    Example:
        >>> from stdrl_lib import Network, Simulator
        >>> net = Network(seed=0)
        >>> signal, cells = net.input(), net.ensemble(100)
        >>> net.connect(signal, cells)
        >>> decoded = net.probe(cells)
        >>> record = Simulator(net).run(0.5, {signal: 0.7})
        >>> record[decoded].shape, round(float(record[decoded][100:].mean()), 1)
        ((500, 1), 0.7)
        >>> synapses = net.learn(cells, net.ensemble(20))
        >>> Simulator(net).weights(synapses).shape
        (100, 20)
    """

    def __init__(self, network: Network, dt: float = DT) -> None:
        super().__init__(network, dt)
        self._layout = Layout(network, self.dt)

    def _advance(self, given: np.ndarray, learn: bool) -> Record:
        at, steps = self._layout, len(given)
        values = np.empty((steps, at.n_probed), np.float32)
        raster = np.empty((steps, at.raster.size), bool)
        at_once = 1 + WORK_AT_ONCE // (1 + len(at.state.weights) + len(at.state.table))
        for first in range(0, steps, at_once):
            stopping.check()
            parts = [array[first : first + at_once] for array in (given, values, raster)]
            loop.advance(at.state, self.steps, self.dt, float(learn), *parts)
            self.steps += len(parts[0])
        spikes = {ensemble: raster[:, where] for ensemble, where in at.raster.items()}
        return {probe: values[:, at.sums[probe]] for probe in self._probes} | spikes

    def _weights(self, connection: Plastic) -> np.ndarray:
        padded = loop.current_weights(self._layout.state, self._plastic.index(connection))
        return padded[:, : connection.post.n]


def simulator_for(network: Network, dt: float = DT) -> Running:
    """The fast simulator, or the plain one if the network has a rule of the user's."""
    is_built_in = all(isinstance(p.rule, PlasticityRule) for p in network.plastic)
    return Simulator(network, dt) if is_built_in else PlainSimulator(network, dt)
