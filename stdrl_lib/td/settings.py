"""Every parameter of Kubota's experiment. The defaults are his Table 1 and our readings."""

from dataclasses import dataclass, field, fields
from typing import Any

from stdrl_lib._support import checks


def _number(default: float, text: str, low: float, high: float, above: bool = False) -> Any:
    return field(default=default, metadata={"help": text, "range": (low, high), "above": above})


def _choice(text: str, *choices: str) -> Any:
    return field(default=choices[0], metadata={"help": text, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class _Checked:
    def __post_init__(self) -> None:
        for item in fields(self):
            name, value, about = item.name, getattr(self, item.name), item.metadata
            if "choices" in about:
                checks.one_of(name, value, about["choices"])
            elif isinstance(item.default, int):
                value = checks.whole(name, value, *about["range"])
            else:
                value = checks.number(name, value, *about["range"], above=about["above"])
            object.__setattr__(self, name, value)


@dataclass(frozen=True, kw_only=True)
class Learning(_Checked):
    """The learner's parameters. `rho=1` switches depression off."""

    rho: float = _number(0.6, "share of d that survives a visit", 0.0, 1.0)
    alpha: float = _number(0.8, "learning rate", 0.0, 1000.0, above=True)
    mu: float = _number(0.04, "recovery of d per step", 0.0, 1.0)
    gamma: float = _number(0.98, "discount per step", 0.0, 1.0)
    lam: float = _number(0.8, "decay of the eligibility trace", 0.0, 1.0)
    epsilon: float = _number(0.1, "chance of a random action", 0.0, 1.0)
    order: str = _choice("Eq. 6 before or after Eq. 7", "depress-first", "learn-first")
    between_trials: str = _choice("what happens to d between trials", "keep", "reset")
    time_limit: str = _choice("how the last step is valued", "bootstrap", "terminal")
    traces: str = _choice("kind of eligibility trace", "accumulating", "replacing", "true-online")
    rule: str = _choice("step-size rule", "depression", "shuffled", "global", "count", "bound")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.traces == "true-online" and (self.rho, self.rule) != (1, "depression"):
            raise checks.InputError("traces true-online needs a constant rate: rho 1 and no rule")


@dataclass(frozen=True, kw_only=True)
class Task(_Checked):
    """The pendulum and its grid, in SI units."""

    start: str = _choice("where a trial starts", "random", "hanging")
    euler: str = _choice("order of the Euler step", "explicit", "omega-first")
    upright: str = _choice("angle used in the upright test", "unwrapped", "wrapped")
    cells: int = _number(24, "grid cells along each of theta and omega", 2, 1000)
    dt: float = _number(0.02, "time step", 0.001, 0.2)
    mass: float = _number(1.0, "mass", 0.01, 100.0)
    length: float = _number(1.0, "length", 0.01, 100.0)
    gravity: float = _number(9.8, "acceleration of gravity", 0.0, 100.0)
    friction: float = _number(0.01, "friction coefficient", 0.0, 10.0)
    torque: float = _number(5.0, "size of the motor's torque", 0.0, 1000.0)


@dataclass(frozen=True, kw_only=True)
class Settings(Task, Learning):
    """A learner and a pendulum together: all the fields of `Learning` and of `Task`."""
