"""A step-size rule that is one small function, and so can run in the compiled agent."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from stdrl_lib._support import checks
from stdrl_lib._support.parameters import Checked, number
from stdrl_lib._support.users_code.frozen import Frozen, freeze
from stdrl_lib._support.users_code.snapshot import snapshot
from stdrl_lib.td.visit import Visit

__all__ = ["FastRule", "Visit"]


@dataclass(frozen=True)
class FastRule(Checked):
    """A rule that sets d in the visited state, while d recovers towards 1 in all the others.

    Each state's d starts at 1, and multiplies its learning rate as in Eq. 7. Pass the rule as
    `rule` to `pendulum`, `sweep` or `Learning`, or among the methods of `compare`.

    The rule keeps its constants, and the variables that its function reads, as they were when it
    was made. Draws from `np.random` follow the run's seed.

    Args:
        function: Takes the visited state's d and a `Visit`, and returns its new d, a finite
            number. Numba compiles it, so keep to arithmetic, `if`, `math`, NumPy and
            helper functions of the same kind.
        recovery: The share of 1 − d that every other state regains in a step, from 0 to 1. By
            default it is the learner's μ.
        constants: Numbers or arrays that are passed to `function` after the `Visit`, to be read.

    Example:
        >>> from stdrl_lib import FastRule, pendulum
        >>> def only_when_staying(d, visit):
        ...     kept = visit.rho if visit.next_state == visit.state else 1.0
        ...     return kept * d + visit.mu * (1 - d)
        >>> pendulum(rule=FastRule(only_when_staying), runs=2, trials=10).t_stand.shape
        (2, 10)
    """

    function: Callable[..., float]
    recovery: float | None = number(None, 0, 1)
    constants: tuple[Any, ...] = ()
    frozen: Frozen = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "frozen", freeze("function", self.function))
        super().__post_init__()
        checks.instance("constants", self.constants, tuple)
        object.__setattr__(self, "constants", snapshot("constants", self.constants).copy())

    @property
    def parameters(self) -> dict[str, Any]:
        """The constants, by the names that the function gives them. `tune` takes these names."""
        names = list(inspect.signature(self.function).parameters)[2:]
        return dict(zip(names, self.constants, strict=False))

    def changed(self, name: str, value: Any) -> "FastRule":
        """A copy with another `recovery` or constant. Its function stays as it was frozen."""
        other = copy.copy(self)
        if name in self.parameters:
            constants = list(self.constants)
            constants[list(self.parameters).index(name)] = value
            object.__setattr__(other, "constants", tuple(constants))
        else:
            object.__setattr__(other, name, checks.number(name, value, 0, 1))
        return other

    def __str__(self) -> str:
        return f"{self.function.__module__}:{self.function.__name__}"
