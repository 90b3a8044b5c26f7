"""How the spiking rat relearns, with depression and without."""

import pandas as pd

from stdrl_lib.experiments.choices import events
from stdrl_lib.figures.style import BASELINE, MECHANISM, VARIANT, Plot, draw_band, panels, styled


@styled
def relearning(conditions: dict[str, pd.DataFrame]) -> Plot:
    """The better arm's share of each trial, for up to three learners."""
    figure, axes = panels(height=3.2)
    tables = []
    for (label, trials), colour in zip(
        conditions.items(), [BASELINE, VARIANT, MECHANISM], strict=False
    ):
        runs = trials.assign(better=events(trials).better_arm).pivot_table(
            "better", "session", "trial"
        )
        tables.append(draw_band(axes, runs.columns, runs, colour, label))
    axes.set(xlabel="Trial", ylabel="Better arm", ylim=(0, 1.03))
    figure.legend(loc="outside lower center", ncols=3)
    return Plot(figure, pd.concat(tables))
