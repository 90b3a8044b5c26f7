"""The rival of depression that counts a state's visits."""

from numba.extending import register_jitable

from stdrl_lib._support.exact.arithmetic import exp, log


@register_jitable(forceinline=True, error_model="numpy")
def counted_rate(n: float, n0: float, power: float) -> float:
    """The factor (1 + (n − 1)/n₀)^−power, for a count n that includes the present visit."""
    return exp(-power * log(1 + (n - 1) / n0))
