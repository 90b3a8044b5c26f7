"""The front page's two pendulums."""

from stdrl_lib._support import checks
from stdrl_lib.widgets.lab import Lab, slider
from stdrl_lib.widgets.pendulum import ALPHAS, TABLE_1, TASK, alpha_slider


class FrontLab(Lab):
    """An agent with depression, whose ρ and α the reader sets, beside one at `tuned_alpha`."""

    def __init__(self, tuned_alpha: float) -> None:
        controls = {
            "rho": slider("ρ, share kept", TABLE_1.rho, 0, 1, 0.05),
            "alpha": alpha_slider("α, learning rate", TABLE_1.alpha),
        }
        for control in controls.values():
            control.continuous_update = False  # a change restarts the run
        super().__init__(
            "front",
            controls,
            task=TASK,
            shared={name: getattr(TABLE_1, name) for name in ("mu", "lam", "epsilon", "cells")},
            baseline={"rho": 1, "alpha": checks.number("tuned_alpha", tuned_alpha, *ALPHAS)},
        )
