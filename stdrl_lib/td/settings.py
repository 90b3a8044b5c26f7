"""Every parameter of Kubota's experiment. The defaults are his Table 1 and our readings."""

import inspect
import math
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from stdrl_lib._support import checks
from stdrl_lib._support.parameters import Checked, choice, number
from stdrl_lib.td.fast_rule import FastRule

C = TypeVar("C", bound=type)
RULE_NAMES = "depression", "shuffled", "global", "count", "leaky-count", "bound"
COUNTS = "count", "leaky-count"
ABOUT_RULE = f"step-size rule: {', '.join(RULE_NAMES)}, or a FastRule (my_module:my_rule)"


def _documented(settings: C) -> C:
    """Add each field, with its range and its default, to the docstring of its class."""
    lines = []
    for item in fields(settings):
        about = item.metadata
        allowed = " or ".join(f'`"{x}"`' for x in about.get("choices", []))
        if "range" in about:
            wording = "above {:g} and up to {:g}" if about["above"] else "from {:g} to {:g}"
            allowed = wording.format(*about["range"])
        meaning = f"{about['help']}: {allowed}" if allowed else about["help"]
        lines.append(f"    {item.name}: The {meaning}. The default is {item.default}.\n")
    text = inspect.cleandoc(settings.__doc__ or "")
    settings.__doc__ = text.replace("Example:", f"Args:\n{''.join(lines)}\nExample:")
    return settings


@_documented
@dataclass(frozen=True, kw_only=True)
class Learning(Checked):
    """The learner's parameters. `rho=1` switches depression off.

    Example:
        >>> from stdrl_lib import Learning
        >>> Learning(rho=1, alpha=0.2, traces="replacing").lam
        0.8
    """

    rho: float = number(0.6, 0.0, 1.0, text="share of d that survives a visit")
    alpha: float = number(0.8, 0.0, 1000.0, above=True, text="learning rate")
    mu: float = number(0.04, 0.0, 1.0, text="recovery of d, or leak of a count, per step")
    gamma: float = number(0.98, 0.0, 1.0, text="discount per step")
    lam: float = number(0.8, 0.0, 1.0, text="decay of the eligibility trace per step")
    epsilon: float = number(0.1, 0.0, 1.0, text="chance of a random action")
    order: str = choice("depress-first", "learn-first", text="order of Eqs. 6 and 7 in a step")
    between_trials: str = choice("keep", "reset", text="fate of d between trials")
    time_limit: str = choice("bootstrap", "terminal", text="value of a trial's last step")
    traces: str = choice(
        "accumulating", "replacing", "true-online", text="kind of eligibility trace"
    )
    rule: str | FastRule = field(default="depression", metadata={"help": ABOUT_RULE})
    n0: float = number(1.0, 0.001, 1e9, text="number of visits at which a count starts to tell")
    power: float = number(0.5, 0.0, 10.0, text="power of a count by which the rate falls")

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.instance("rule", self.rule, str | FastRule, "a built-in rule's name or a FastRule")
        if isinstance(self.rule, str):
            checks.one_of("rule", self.rule, RULE_NAMES)
        if self.traces == "true-online" and not self.is_constant:
            raise checks.InputError("traces true-online needs a constant rate: rho 1 and no rule")

    def was_given(self, name: str) -> bool:
        """Whether a number was passed for a parameter, even one that equals its default.

        A parameter that was left out holds the class's own default object, and it still does after
        `dataclasses.replace`, which passes every parameter on.
        """
        return getattr(self, name) is not getattr(type(self), name, None)

    def __getstate__(self) -> dict[str, Any]:
        """Unpickling makes each number anew, so a pickle lists which parameters were left out."""
        left_out = [name for name in vars(self) if not self.was_given(name)]
        return vars(self) | {"left out": left_out}

    def __setstate__(self, state: dict[str, Any]) -> None:
        defaults = {name: getattr(type(self), name, None) for name in state.pop("left out", [])}
        vars(self).update(state | defaults)

    @property
    def is_constant(self) -> bool:
        """Whether the learning rate is α in every state and at every step."""
        return self.rho == 1 and self.rule == "depression"

    @property
    def recovery(self) -> float:
        """The share of 1 − d that a state regains in a step without a visit."""
        if isinstance(self.rule, FastRule) and self.rule.recovery is not None:
            return float(self.rule.recovery)
        return 0.0 if self.rule in (*COUNTS, "bound") else self.mu

    @property
    def leak(self) -> float:
        """The share of its count that a state loses in a step."""
        return self.mu if self.rule == "leaky-count" else 0.0


@_documented
@dataclass(frozen=True, kw_only=True)
class Task(Checked):
    """The pendulum and its grid. A time step too long for Euler's method to follow is refused.

    With `change="goal"`, the upright position that pays is θ = 2π in every second `period`. With
    `change="actions"`, the two torques swap places then.

    Example:
        >>> from stdrl_lib.td.settings import Task
        >>> Task(start="hanging", torque=3).dt
        0.02
    """

    start: str = choice("random", "hanging", text="angle at which a trial starts")
    euler: str = choice("explicit", "omega-first", text="order of the Euler step")
    upright: str = choice("unwrapped", "wrapped", text="angle used in the upright test")
    cells: int = number(24, 2, 1000, text="number of cells along each of theta and omega")
    dt: float = number(0.02, 0.001, 0.2, text="time step in s")
    mass: float = number(1.0, 0.01, 100.0, text="mass in kg")
    length: float = number(1.0, 0.01, 100.0, text="length in m")
    gravity: float = number(9.8, 0.0, 100.0, text="acceleration of gravity in m/s²")
    friction: float = number(0.01, 0.0, 10.0, text="friction coefficient in N m s")
    torque: float = number(5.0, 0.0, 1000.0, text="size of the motor's torque in N m")
    change: str = choice(
        "none", "goal", "actions", text="part of the task that changes in every second period"
    )
    period: int = number(100, 1, 10**9, text="number of trials between two changes")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.change == "goal" and self.upright == "wrapped":
            raise checks.InputError("change goal needs upright unwrapped: it moves by a whole turn")
        # In a longer step, friction would reverse the motion, or gravity throw it past the bottom.
        braking = self.friction / (self.mass * self.length**2)
        fastest = max(braking, math.sqrt(self.gravity / self.length))
        if self.dt * fastest > 1:
            raise checks.InputError(
                f"dt must be at most {1 / fastest:.3g} with this friction, mass, length and "
                f"gravity, not {self.dt:g}: Euler's step is unstable"
            )


@dataclass(frozen=True, kw_only=True)
class Settings(Task, Learning):
    """A learner and a pendulum together. It takes every keyword of `Learning` and of `Task`.

    Example:
        >>> from stdrl_lib.td.settings import Settings
        >>> Settings(alpha=0.4, cells=48).rho
        0.6
    """
