"""The leaky integrate-and-fire neuron. Voltage and current are in units of the threshold."""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

f32: Any = np.float32
TAU_RC = 0.02  # the membrane's time constant, in seconds
TAU_REF = 0.002  # the refractory period


def rate(current: ArrayLike) -> np.ndarray:
    """G[J], the firing rate in Hz under a steady current. It is zero up to the threshold, J = 1.

    Args:
        current: The currents J, in units of the threshold, with any shape.

    Returns:
        The rates, from 0 to 500 Hz, with the same shape.

    Example:
        >>> from stdrl_lib.spiking.lif import rate
        >>> rate([0.5, 2]).round()
        array([ 0., 63.])
    """
    excess = np.maximum(np.asarray(current, float) - 1, 0)
    with np.errstate(divide="ignore"):
        return 1 / (TAU_REF + TAU_RC * np.log1p(1 / excess))


def gain_and_bias(peak: np.ndarray, intercept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """α and J_bias for neurons that start to fire at `intercept` and reach `peak` Hz at 1."""
    peak_current = -1 / np.expm1((TAU_REF - 1 / peak) / TAU_RC)
    gain = (peak_current - 1) / (1 - intercept)
    return gain, 1 - gain * intercept


# In the two halves of a step, series stand in for exp and log, so that a processor can take many
# neurons at once. For a step of 1 ms they are good to a few parts in 100,000.


@register_jitable(fastmath=True, error_model="numpy")
def charge(voltage: float, asleep: float, current: float, dt: float) -> float:
    """The voltage after a step of steady current, less the refractory time still left."""
    x = max(dt - asleep, f32(0)) * f32(1 / TAU_RC)
    charged = x * (f32(1) - x * (f32(1 / 2) - x * f32(1 / 6)))  # 1 − exp(−x)
    return max(voltage + (current - voltage) * charged, f32(0))


@register_jitable(fastmath=True, error_model="numpy")
def fire(voltage: float, asleep: float, current: float, dt: float) -> tuple[float, float, bool]:
    """Reset a neuron past its threshold. Its refractory time runs from the moment it crossed."""
    fired = voltage > f32(1)
    u = (voltage - f32(1)) / max(current - f32(1), f32(1e-6))
    since = f32(TAU_RC) * u * (f32(1) + u * (f32(1 / 2) + u * f32(1 / 3)))  # −τ log(1 − u)
    asleep = f32(TAU_REF) - since if fired else max(asleep - dt, f32(0))
    return f32(0) if fired else voltage, asleep, fired
