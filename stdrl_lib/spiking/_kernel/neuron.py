"""A step of the leaky integrate-and-fire neuron, in single precision."""

from numba.extending import register_jitable

from stdrl_lib.spiking._kernel.state import f32
from stdrl_lib.spiking.lif import TAU_RC, TAU_REF

# In the two halves of a step, series stand in for exp and log, so that a processor can take many
# neurons at once. For a step of 1 ms they are good to a few parts in 100,000.


@register_jitable(error_model="numpy")
def charge(voltage: float, asleep: float, current: float, dt: float) -> float:
    """The voltage after a step of steady current, less the refractory time still left."""
    x = max(dt - asleep, f32(0)) * f32(1 / TAU_RC)
    charged = x * (f32(1) - x * (f32(1 / 2) - x * f32(1 / 6)))  # 1 − exp(−x)
    return max(voltage + (current - voltage) * charged, f32(0))


@register_jitable(error_model="numpy")
def fire(voltage: float, asleep: float, current: float, dt: float) -> tuple[float, float, bool]:
    """Reset a neuron past its threshold. Its refractory time runs from the moment it crossed."""
    fired = voltage > f32(1)
    u = (voltage - f32(1)) / max(current - f32(1), f32(1e-6))
    since = f32(TAU_RC) * u * (f32(1) + u * (f32(1 / 2) + u * f32(1 / 3)))  # −τ log(1 − u)
    asleep = f32(TAU_REF) - since if fired else max(asleep - dt, f32(0))
    return f32(0) if fired else voltage, asleep, fired
