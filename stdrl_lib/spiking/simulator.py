"""Runs a network, a stretch of time at each call, and returns what was recorded."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.checks import finite
from stdrl_lib.spiking import lif
from stdrl_lib.spiking._kernel import loop as kernel
from stdrl_lib.spiking._kernel.layout import Layout
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Input, Network, Plastic, Port

DT = 0.001


class Simulator:
    """A network in motion. Each `run` carries on from where the last one stopped."""

    def __init__(self, network: Network, dt: float = DT) -> None:
        self.dt = checks.number("dt", dt, 1e-5, lif.TAU_REF)
        self.steps = 0
        self._layout = Layout(network, self.dt)
        self._inputs, self._probes = set(network.inputs), list(network.probes)
        self._plastic = list(network.plastic)

    def run(
        self, seconds: float, inputs: Mapping[Input, ArrayLike] | None = None, *, learn: bool = True
    ) -> dict[Port | Ensemble, np.ndarray]:
        """Return each probe's values and each recorded ensemble's spikes, a row for each step.

        An input is one vector, or a row for each step. One that is left out keeps its last value.
        """
        at, steps = self._layout, round(checks.number("seconds", seconds, 0, 1e9) / self.dt)
        size = steps * (4 * at.n_inputs + 4 * at.n_probed + at.raster.size)
        if size > 2**26:  # asking the system takes longer than a short run
            checks.fits_in_memory("seconds", size)
        given = np.empty((steps, at.n_inputs), np.float32)
        given[:] = at.state.sources[: at.n_inputs]
        for signal, value in (inputs or {}).items():
            if signal not in self._inputs:
                raise checks.InputError("inputs must be keyed by this network's own inputs")
            given[:, at.sources[signal]] = _rows(value, steps, signal.dims)
        values = np.empty((steps, at.n_probed), np.float32)
        raster = np.empty((steps, at.raster.size), bool)
        kernel.advance(at.state, self.steps, self.dt, float(learn), given, values, raster)
        self.steps += steps
        spikes = {ensemble: raster[:, where] for ensemble, where in at.raster.items()}
        return {probe: values[:, at.sums[probe]] for probe in self._probes} | spikes

    def weights(self, connection: Plastic) -> np.ndarray:
        """A copy of the weights as they are now, with a row for each presynaptic neuron."""
        if connection not in self._plastic:
            raise checks.InputError("connection must be one that this network's `learn` returned")
        index = self._plastic.index(connection)
        return kernel.current_weights(self._layout.state, index)[:, : connection.post.n]


def _rows(value: ArrayLike, steps: int, dims: int) -> np.ndarray:
    array = finite("an input", value)
    if array.shape in ((), (dims,), (steps, dims)):
        return array
    if dims == 1 and array.shape == (steps,):
        return array[:, None]
    raise checks.InputError(
        f"an input must have shape {(dims,)} or {steps, dims}, not {array.shape}"
    )
