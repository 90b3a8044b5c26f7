"""The pendulum lab: two agents learn side by side, in the reader's browser."""

import math
from typing import Any

import ipywidgets as widgets
from scipy.special import stdtrit

from stdrl_lib._support import checks
from stdrl_lib.td import pendulum
from stdrl_lib.td.agent import DIVERGENCE
from stdrl_lib.td.settings import Settings
from stdrl_lib.widgets.lab import Lab, bundle, slider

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
    """A slider that moves a learning rate by equal factors."""
    low, high = map(math.log10, ALPHAS)
    return widgets.FloatLogSlider(value, min=low, max=high, step=0.025, description=label)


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
            "mu": slider("μ, recovery", p.mu, 0, 0.5, 0.005, readout_format=".3f"),
            "lam": slider("λ, trace decay", p.lam, 0, 1, 0.01),
            "epsilon": slider("ε, exploration", p.epsilon, 0, 1, 0.01),
            "cells": slider("cells a side", p.cells, 6, 96, 1),
            "seed": widgets.BoundedIntText(0, min=0, max=999_999, description="seed"),
        }
        for control in controls.values():
            control.continuous_update = False  # a change restarts the run, so wait for the release
        tuned = {name: control.value for name, control in controls.items() if name != "seed"}
        limits = {name: (control.min, control.max) for name, control in controls.items()}
        super().__init__(
            "pendulum",
            controls,
            task=TASK,
            worker=bundle("worker"),
            limits=limits | {"alpha": ALPHAS, "alpha_plain": ALPHAS},
            batch=BATCH,
            defaults=tuned | {"seed": 0},
            presets=[  # a list, since a saved notebook sorts the keys of a dict
                ("Table 1", tuned | {"alpha_plain": p.alpha}),
                ("Tuned baseline", tuned),
                ("Divergence", tuned | {"alpha": 5, "alpha_plain": 5}),
            ],
        )
