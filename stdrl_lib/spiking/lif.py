"""The leaky integrate-and-fire neuron. Voltage and current are in units of the threshold."""

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support.compiled import compiled
from stdrl_lib._support.exact.arithmetic import exp, log

TAU_RC = 0.02  # the membrane's time constant, in seconds
TAU_REF = 0.002  # the refractory period


@compiled()
def _currents_to_rates(values: np.ndarray) -> None:
    for i in range(len(values)):
        current = values[i]
        values[i] = 0 if current <= 1 else 1 / (TAU_REF - TAU_RC * log(1 - 1 / current))


def rate(current: ArrayLike) -> np.ndarray:
    """G[J], the firing rate in Hz under a steady current. It is zero up to the threshold, J = 1.

    Args:
        current (array): The currents J, in units of the threshold, with any shape.

    Returns:
        The rates, from 0 to 500 Hz, with the same shape.

    Example:
        >>> from stdrl_lib.spiking.lif import rate
        >>> rate([0.5, 2]).round()
        array([ 0., 63.])
    """
    values = np.array(current, float, order="C")
    _currents_to_rates(values.reshape(-1))
    return values[()]


def gain_and_bias(peak: np.ndarray, intercept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """α and J_bias for neurons that start to fire at `intercept` and reach `peak` Hz at 1."""
    peak_current = 1 / (1 - exp((TAU_REF - 1 / peak) / TAU_RC))
    gain = (peak_current - 1) / (1 - intercept)
    return gain, 1 - gain * intercept
