"""What an interval says about a statement: that it holds, that it fails, or neither.

An estimate with no interval comes from runs that all agree, and is taken as it stands.
"""

import math
from enum import IntEnum

from stdrl_lib.experiments.stats import Estimate

# The smallest effects that matter. Each is a twentieth of its scale.
RATIO = 1.05  # of two learners' trials, standing times or returns, either way round
SECONDS = 0.5  # of T_stand, where 10 make a success
SHARE = 0.05  # of a rat's choices
OF_A_RATIO = f"The smallest effect that matters is a factor of {RATIO}."
OF_SECONDS = f"The smallest effect that matters is {SECONDS} s."


class Evidence(IntEnum):
    """`min` gives the evidence that all of some statements hold, and `max` that any does."""

    AGAINST = 0
    OPEN = 1
    FOR = 2

    def __bool__(self) -> bool:
        """Only a statement that is supported counts as true."""
        return self is Evidence.FOR

    @property
    def opposite(self) -> "Evidence":
        """The evidence that the statement is false."""
        return Evidence(Evidence.FOR - self)


def fact(is_true: object) -> Evidence:
    """For a statement that involves no estimate."""
    return Evidence.FOR if is_true else Evidence.AGAINST


def _ends(x: Estimate) -> tuple[float, float]:
    return (x.value, x.value) if math.isnan(x.low) else (x.low, x.high)


def above(x: Estimate, bar: float, matters: float | None = None) -> Evidence:
    """Whether a quantity is above a bar.

    For a claim of a difference, the bar stands for no effect, and `matters` is the smallest effect
    that would be worth having. The claim holds if the interval excludes no effect, and the estimate
    reaches `matters`. It fails if the whole interval falls short of `matters`.

    With a bar of 0, where 0.5 matters: 0.7 [0.1, 1.3] holds, 0.3 [0.2, 0.4] fails, and both
    0.7 [−0.1, 1.5] and 0.4 [0.1, 0.7] are open.
    """
    low, high = _ends(x)
    matters = bar if matters is None else matters
    if low > bar and x.value >= matters:
        return Evidence.FOR
    return Evidence.AGAINST if high < matters else Evidence.OPEN


def below(x: Estimate, bar: float, matters: float | None = None) -> Evidence:
    """Whether a quantity is below a bar, by the same rule."""
    mirrored = Estimate(-x.value, -x.high, -x.low)
    return above(mirrored, -bar, None if matters is None else -matters)


def within(x: Estimate, low: float, high: float) -> Evidence:
    """Whether a quantity lies between two bars, as a statement of sameness needs."""
    return min(above(x, low), below(x, high))


def larger(ratio: Estimate) -> Evidence:
    """Whether a ratio is above 1, by enough to matter."""
    return above(ratio, 1, RATIO)


def smaller(ratio: Estimate) -> Evidence:
    """Whether a ratio is below 1, by enough to matter."""
    return below(ratio, 1, 1 / RATIO)
