"""The pendulum lab: two agents learn side by side, in the reader's browser."""

import math
from typing import Any

import ipywidgets as widgets
from scipy.special import stdtrit

from stdrl_lib._support import checks
from stdrl_lib.td import pendulum
from stdrl_lib.td.agent import DIVERGENCE
from stdrl_lib.td.settings import Settings
from stdrl_lib.widgets.lab import READOUT, Lab, bundle, slider

RUNS, CAP = 32, 500
ALPHAS = (0.01, 10.0)
TABLE_1 = Settings()
STUDENT = [float(stdtrit(runs - 1, 0.975)) if runs > 1 else None for runs in range(RUNS + 1)]
BATCH = {"runs": RUNS, "cap": CAP, "student": STUDENT}


def task_of(settings: Settings) -> dict[str, Any]:
    """The constants that `agent.js` needs."""
    return pendulum.physics(settings)._asdict() | {
        "gamma": settings.gamma,
        "limit": pendulum.LIMIT,
        "successes": pendulum.SUCCESSES,
        "divergence": DIVERGENCE,
    }


TASK = task_of(TABLE_1)


def alpha_slider(label: str, value: float) -> Any:
    """A slider that moves a learning rate by equal factors. `value` and Table 1's α are steps."""
    anchor, step = math.log10(TABLE_1.alpha), math.log10(2) / 8
    if gap := abs(math.log10(value) - anchor):
        step = gap / max(round(gap / step), 1)
    below, above = ((math.log10(x) - anchor) / step for x in ALPHAS)
    # The top has a little to spare, so that rounding cannot cut off the last step.
    ends = {
        "min": anchor + math.floor(below) * step,
        "max": anchor + math.ceil(above) * step + 1e-9,
    }
    return widgets.FloatLogSlider(
        value, step=step, readout_format=READOUT, description=label, **ends
    )


def _nearest_step(control: Any, alpha: float) -> float:
    steps = round((math.log10(alpha) - control.min) / control.step)
    return float(f"{10 ** (control.min + steps * control.step):.3g}")


class PendulumLab(Lab):
    """Two agents that learn the swing-up live, one with depression and one without.

    Args:
        tuned_alpha: The α that the agent without depression starts with, from 0.01 to 10.

    Example:
        >>> from stdrl_lib.widgets.pendulum import PendulumLab
        >>> lab = PendulumLab(tuned_alpha=0.1)
    """

    def __init__(self, tuned_alpha: float) -> None:
        p, tuned_alpha = TABLE_1, checks.number("tuned_alpha", tuned_alpha, *ALPHAS)
        controls = {
            "alpha": alpha_slider("α, with depression", p.alpha),
            "alpha_plain": alpha_slider("α, no depression", tuned_alpha),
            "rho": slider("ρ, share kept", p.rho, 0, 1, 0.01),
            "mu": slider("μ, recovery", p.mu, 0, 0.5, 0.005),
            "lam": slider("λ, trace decay", p.lam, 0, 1, 0.01),
            "epsilon": slider("ε, exploration", p.epsilon, 0, 1, 0.01),
            "cells": slider("cells a side", p.cells, 6, 96, 1),
            "seed": widgets.BoundedIntText(0, min=0, max=999_999, description="seed"),
        }
        for control in controls.values():
            control.continuous_update = False  # a change restarts the run, so wait for the release
        tuned = {name: control.value for name, control in controls.items() if name != "seed"}
        limits = {name: [control.min, control.max] for name, control in controls.items()}
        alphas = {name: controls[name] for name in ("alpha", "alpha_plain")}
        limits |= {k: [_nearest_step(x, 10**end) for end in limits[k]] for k, x in alphas.items()}
        super().__init__(
            "pendulum",
            controls,
            task=TASK,
            worker=bundle("worker"),
            limits=limits,
            batch=BATCH,
            defaults=tuned | {"seed": 0},
            presets=[  # a list, since a saved notebook sorts the keys of a dict
                ("Table 1", tuned | {"alpha_plain": p.alpha}),
                ("Tuned baseline", tuned),
                ("Divergence", tuned | {k: _nearest_step(x, 5) for k, x in alphas.items()}),
            ],
        )
