"""What the plain simulator and the fast one share: the clock, the inputs, and their checks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib.spiking import lif
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Input, Network, Plastic, Port

DT = 0.001
Record = dict[Port | Ensemble, np.ndarray]


class Running(ABC):
    """A network in motion. Each `run` carries on from where the last one stopped."""

    def __init__(self, network: Network, dt: float) -> None:
        checks.instance("network", network, Network)
        self.dt = checks.number("dt", dt, 1e-5, lif.TAU_REF)
        self.steps = 0
        self._owed = 0.0  # the part of a step by which the simulated time lags the time asked for
        ends = np.cumsum([signal.dims for signal in network.inputs], dtype=int).tolist()
        self._columns = {
            x: slice(end - x.dims, end) for x, end in zip(network.inputs, ends, strict=True)
        }
        self._held = np.zeros(max(ends, default=0), np.float32)
        self._probes, self._plastic = list(network.probes), list(network.plastic)
        self._recorded = list(dict.fromkeys(network.rasters))
        values = len(self._held) + sum(probe.dims for probe in self._probes)
        self._bytes_a_step = 4 * values + sum(cells.n for cells in self._recorded)

    @abstractmethod
    def _advance(self, given: np.ndarray, learn: bool) -> Record:
        """Take a step for each row of inputs, and count it in `steps`."""

    @abstractmethod
    def _weights(self, connection: Plastic) -> np.ndarray:
        """A copy of a matrix as it is now."""

    def run(
        self, seconds: float, inputs: Mapping[Input, ArrayLike] | None = None, *, learn: bool = True
    ) -> Record:
        """Simulate a stretch of time.

        Args:
            seconds: How long, at least 0. A part of a step is carried over to the next call.
            inputs (dict | None): The value of each input, with shape (dims,), or (steps, dims) if
                it changes. One that is left out keeps its last value.
            learn: Whether plastic weights may change.

        Returns:
            For each probe, its values, with shape (steps, dims). For each recorded ensemble,
            whether each neuron fired, with shape (steps, neurons).
        """
        due = checks.number("seconds", seconds, 0, 1e9) / self.dt + self._owed
        checks.one_of("learn", learn, [True, False])
        steps = math.floor(due + 0.500001)
        if steps * self._bytes_a_step > 2**26:  # asking the system takes longer than a short run
            checks.fits_in_memory("seconds", steps * self._bytes_a_step)
        record = self._advance(self._given({} if inputs is None else inputs, steps), learn)
        self._owed = due - steps
        return record

    def _given(self, inputs: Mapping[Input, ArrayLike], steps: int) -> np.ndarray:
        """All the inputs, with a row for each step. They are held even if no step is taken."""
        checks.instance("inputs", inputs, Mapping, "a dict from inputs to their values")
        steady, changing = self._held.copy(), []
        for signal, value in inputs.items():
            if signal not in self._columns:
                raise checks.InputError("inputs must be keyed by this network's own inputs")
            rows = _rows(value, max(steps, 1), signal.dims)
            if rows.ndim == 2:
                changing.append((self._columns[signal], rows))
            else:
                steady[self._columns[signal]] = rows
        given = steady[None].repeat(max(steps, 1), axis=0)
        for columns, rows in changing:
            given[:, columns] = rows
        self._held[:] = given[-1]
        return given[:steps]

    def weights(self, connection: Plastic) -> np.ndarray:
        """The weights of a plastic connection as they are now.

        Args:
            connection: What the network's `learn` returned.

        Returns:
            A copy, in current per Hz, with shape (presynaptic neurons, postsynaptic neurons).
        """
        if connection not in self._plastic:
            raise checks.InputError("connection must be one that this network's learn returned")
        return self._weights(connection)


def _rows(value: ArrayLike, steps: int, dims: int) -> np.ndarray:
    array = checks.finite("an input", value)
    if array.shape in ((), (dims,), (steps, dims)):
        return array
    if dims == 1 and array.shape == (steps,):
        return array[:, None]
    raise checks.InputError(
        f"an input must have shape {(dims,)} or {steps, dims}, not {array.shape}"
    )
