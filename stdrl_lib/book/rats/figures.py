"""How the spiking rat relearns, and how well models predict real rats."""

import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.choices import events
from stdrl_lib.experiments.fitting import Fits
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
        tables.append(draw_band(axes, runs.columns, stats.band(runs), colour, label))
    axes.set(xlabel="Trial", ylabel="Better arm", ylim=(0, 1.03))
    figure.legend(loc="outside lower center", ncols=3)
    return Plot(figure, named(pd.concat(tables), x="trial", mean="share of the better arm"))


def held_out(fits: Fits) -> Plot:
    """The library's own figure of the scores, with headers for its download."""
    plot = fits.plot()
    quantities = {"A": "held-out chance per choice", "B": "ratio to the best model's score"}
    tables = [named(plot.data[plot.data.panel == k], value=name) for k, name in quantities.items()]
    return Plot(plot.figure, pd.concat(tables))
