"""Runs a network, a stretch of time at each call, and returns what was recorded."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks, stopping
from stdrl_lib.spiking import lif
from stdrl_lib.spiking._kernel import loop
from stdrl_lib.spiking._kernel.layout import Layout
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Input, Network, Plastic, Port

DT = 0.001
WORK_AT_ONCE = 10**8  # neurons and synapses, times steps; Ctrl-C is heard between such parts


class Simulator:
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
    """

    def __init__(self, network: Network, dt: float = DT) -> None:
        checks.instance("network", network, Network)
        self.dt = checks.number("dt", dt, 1e-5, lif.TAU_REF)
        self.steps = 0
        self._owed = 0.0  # the part of a step by which the simulated time lags the time asked for
        self._layout = Layout(network, self.dt)
        self._inputs, self._probes = set(network.inputs), list(network.probes)
        self._plastic = list(network.plastic)

    def run(
        self, seconds: float, inputs: Mapping[Input, ArrayLike] | None = None, *, learn: bool = True
    ) -> dict[Port | Ensemble, np.ndarray]:
        """Simulate a stretch of time.

        Args:
            seconds: How long, at least 0. A part of a step is carried over to the next call.
            inputs: The value of each input, with shape (dims,), or (steps, dims) if it changes.
                One that is left out keeps its last value.
            learn: Whether plastic weights may change.

        Returns:
            For each probe, its values, with shape (steps, dims). For each recorded ensemble,
            whether each neuron fired, with shape (steps, neurons).
        """
        due = checks.number("seconds", seconds, 0, 1e9) / self.dt + self._owed
        checks.one_of("learn", learn, [True, False])
        at, steps = self._layout, math.floor(due + 0.500001)
        size = steps * (4 * at.n_inputs + 4 * at.n_probed + at.raster.size)
        if size > 2**26:  # asking the system takes longer than a short run
            checks.fits_in_memory("seconds", size)
        given = self._given({} if inputs is None else inputs, steps)
        values = np.empty((steps, at.n_probed), np.float32)
        raster = np.empty((steps, at.raster.size), bool)
        at_once = 1 + WORK_AT_ONCE // (1 + len(at.state.weights) + len(at.state.table))
        for first in range(0, steps, at_once):
            stopping.check()
            parts = [array[first : first + at_once] for array in (given, values, raster)]
            loop.advance(at.state, self.steps, self.dt, float(learn), *parts)
            self.steps += len(parts[0])
        self._owed = due - steps
        spikes = {ensemble: raster[:, where] for ensemble, where in at.raster.items()}
        return {probe: values[:, at.sums[probe]] for probe in self._probes} | spikes

    def _given(self, inputs: Mapping[Input, ArrayLike], steps: int) -> np.ndarray:
        """All the inputs, with a row for each step. They are held even if no step is taken."""
        checks.instance("inputs", inputs, Mapping, "a dict from inputs to their values")
        held = self._layout.state.sources[: self._layout.n_inputs]
        given = np.tile(held, (max(steps, 1), 1))
        for signal, value in inputs.items():
            if signal not in self._inputs:
                raise checks.InputError("inputs must be keyed by this network's own inputs")
            given[:, self._layout.sources[signal]] = _rows(value, len(given), signal.dims)
        held[:] = given[-1]
        return given[:steps]

    def weights(self, connection: Plastic) -> np.ndarray:
        """The weights of a plastic connection as they are now.

        Args:
            connection: What the network's `learn` returned.

        Returns:
            A copy, in current per Hz, with shape (presynaptic neurons, postsynaptic neurons).
        """
        if connection not in self._plastic:
            raise checks.InputError("connection must be one that this network's `learn` returned")
        index = self._plastic.index(connection)
        return loop.current_weights(self._layout.state, index)[:, : connection.post.n]


def _rows(value: ArrayLike, steps: int, dims: int) -> np.ndarray:
    array = checks.finite("an input", value)
    if array.shape in ((), (dims,), (steps, dims)):
        return array
    if dims == 1 and array.shape == (steps,):
        return array[:, None]
    raise checks.InputError(
        f"an input must have shape {(dims,)} or {steps, dims}, not {array.shape}"
    )
