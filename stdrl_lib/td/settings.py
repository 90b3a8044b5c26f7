"""Every parameter of Kubota's experiment. The defaults are his Table 1 and our readings."""

import inspect
import math
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from stdrl_lib._support import checks
from stdrl_lib.td.fast_rule import FastRule

C = TypeVar("C", bound=type)


def _number(default: float, text: str, low: float, high: float, above: bool = False) -> Any:
    return field(default=default, metadata={"help": text, "range": (low, high), "above": above})


def _choice(text: str, *choices: str) -> Any:
    return field(default=choices[0], metadata={"help": text, "choices": choices})


def _documented(settings: C) -> C:
    """Add each field, with its range and its default, to the docstring of its class."""
    lines = []
    for item in fields(settings):
        about = item.metadata
        if "choices" in about:
            allowed = " or ".join(f'`"{choice}"`' for choice in about["choices"])
        else:
            allowed = (
                "above {:g} and up to {:g}" if about["above"] else "from {:g} to {:g}"
            ).format(*about["range"])
        lines.append(
            f"    {item.name}: The {about['help']}: {allowed}. The default is {item.default}.\n"
        )
    text = inspect.cleandoc(settings.__doc__ or "")
    settings.__doc__ = text.replace("Example:", f"Args:\n{''.join(lines)}\nExample:")
    return settings


@dataclass(frozen=True, kw_only=True)
class _Checked:
    def __post_init__(self) -> None:
        for item in fields(self):
            name, value, about = item.name, getattr(self, item.name), item.metadata
            if name == "rule" and not isinstance(value, str):
                checks.instance(name, value, FastRule, "a built-in rule's name or a FastRule")
            elif "choices" in about:
                checks.one_of(name, value, about["choices"])
            elif isinstance(item.default, int):
                value = checks.whole(name, value, *about["range"])
            else:
                value = checks.number(name, value, *about["range"], above=about["above"])
            object.__setattr__(self, name, value)


@_documented
@dataclass(frozen=True, kw_only=True)
class Learning(_Checked):
    """The learner's parameters. `rho=1` switches depression off, and `rule` may be a `FastRule`.

    Example:
        >>> from stdrl_lib import Learning
        >>> Learning(rho=1, alpha=0.2, traces="replacing").lam
        0.8
    """

    rho: float = _number(0.6, "share of d that survives a visit", 0.0, 1.0)
    alpha: float = _number(0.8, "learning rate", 0.0, 1000.0, above=True)
    mu: float = _number(0.04, "recovery of d per step", 0.0, 1.0)
    gamma: float = _number(0.98, "discount per step", 0.0, 1.0)
    lam: float = _number(0.8, "decay of the eligibility trace per step", 0.0, 1.0)
    epsilon: float = _number(0.1, "chance of a random action", 0.0, 1.0)
    order: str = _choice("order of Eqs. 6 and 7 in a step", "depress-first", "learn-first")
    between_trials: str = _choice("fate of d between trials", "keep", "reset")
    time_limit: str = _choice("value of a trial's last step", "bootstrap", "terminal")
    traces: str = _choice("kind of eligibility trace", "accumulating", "replacing", "true-online")
    rule: str | FastRule = _choice(  # noqa: RUF009
        "step-size rule", "depression", "shuffled", "global", "count", "bound"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.traces == "true-online" and not self.is_constant:
            raise checks.InputError("traces true-online needs a constant rate: rho 1 and no rule")

    @property
    def is_constant(self) -> bool:
        """Whether the learning rate is α in every state and at every step."""
        return self.rho == 1 and self.rule == "depression"

    @property
    def recovery(self) -> float:
        """The share of 1 − d that a state regains in a step without a visit."""
        if isinstance(self.rule, FastRule) and self.rule.recovery is not None:
            return float(self.rule.recovery)
        return 0.0 if self.rule in ("count", "bound") else self.mu


@_documented
@dataclass(frozen=True, kw_only=True)
class Task(_Checked):
    """The pendulum and its grid. A time step too long for Euler's method to follow is refused.

    Example:
        >>> from stdrl_lib.td.settings import Task
        >>> Task(start="hanging", torque=3).dt
        0.02
    """

    start: str = _choice("angle at which a trial starts", "random", "hanging")
    euler: str = _choice("order of the Euler step", "explicit", "omega-first")
    upright: str = _choice("angle used in the upright test", "unwrapped", "wrapped")
    cells: int = _number(24, "number of cells along each of theta and omega", 2, 1000)
    dt: float = _number(0.02, "time step in s", 0.001, 0.2)
    mass: float = _number(1.0, "mass in kg", 0.01, 100.0)
    length: float = _number(1.0, "length in m", 0.01, 100.0)
    gravity: float = _number(9.8, "acceleration of gravity in m/s²", 0.0, 100.0)
    friction: float = _number(0.01, "friction coefficient in N m s", 0.0, 10.0)
    torque: float = _number(5.0, "size of the motor's torque in N m", 0.0, 1000.0)

    def __post_init__(self) -> None:
        super().__post_init__()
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
