"""The synapse lab: tap out spikes or set a rate, and watch Eq. 4 and Eq. 5."""

import ipywidgets as widgets

from stdrl_lib.td.settings import Settings
from stdrl_lib.widgets.lab import Lab, slider

PERIODS = [0, 100, 50, 25, 10, 5, 4, 3, 2, 1]  # steps from one regular spike to the next; 0 is off


class SynapseLab(Lab):
    """One depressing synapse, in real time.

    Example:
        >>> from stdrl_lib.widgets.synapse import SynapseLab
        >>> lab = SynapseLab()
    """

    def __init__(self) -> None:
        p = Settings()
        rates = [f"{1 / (steps * p.dt):.3g}" if steps else "off" for steps in PERIODS]
        controls = {
            "rho": slider("ρ, share kept", p.rho, 0, 1, 0.01),
            "mu": slider("μ, recovery", p.mu, 0.01, 1, 0.01),
            "rate": widgets.SelectionSlider(options=rates, description="spikes a second"),
        }
        super().__init__("synapse", controls, periods=PERIODS, dt=p.dt)
