"""The spike-timing lab: drag spikes, set the error, and see the weight change."""

from dataclasses import asdict

import ipywidgets as widgets

from stdrl_lib.spiking.plasticity import POSTER
from stdrl_lib.widgets.lab import Lab, slider

PRE, POST = [45, 120], [20, 55, 150]  # the first spikes, in milliseconds


class TimingLab(Lab):
    """The poster's combined rule at one synapse.

    Example:
        >>> from stdrl_lib.widgets.timing import TimingLab
        >>> lab = TimingLab()
    """

    def __init__(self) -> None:
        controls = {
            "error": slider("error ⟨e, δ⟩", 1, -1, 1, 0.05),
            "traces": widgets.Dropdown(
                options=["nearest-spike", "all-to-all"], description="traces"
            ),
        }
        super().__init__("timing", controls, triplet=asdict(POSTER), pre=PRE, post=POST)
