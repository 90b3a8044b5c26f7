"""What a step-size rule is shown. It imports no compiler, so that a browser can load it."""

from typing import NamedTuple


class Visit(NamedTuple):
    """What a `FastRule` is told about one step.

    Attributes:
        state (int): The state being left, numbered from 0.
        action (int): The action that was taken in it, numbered from 0.
        reward (float): The reward that followed.
        next_state (int): The state being entered, which may be the same one.
        visits (int): How many steps this run has taken in `state`, counting this one.
        trace (float): The trace e(state, action), after this step has added to it.
        rho (float): The learner's ρ, from 0 to 1, for the rule to use as it likes.
        mu (float): The learner's μ, from 0 to 1, likewise.

    Example:
        >>> from stdrl_lib.td.fast_rule import Visit
        >>> def depression(d, visit):
        ...     return visit.rho * d + visit.mu * (1 - d)
        >>> depression(1.0, Visit(0, 1, 0.0, 0, visits=1, trace=1.0, rho=0.6, mu=0.04))
        0.6
    """

    state: int
    action: int
    reward: float
    next_state: int
    visits: int
    trace: float
    rho: float
    mu: float
