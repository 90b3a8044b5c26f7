"""Figures that set models beside real rats."""

from dataclasses import astuple

import numpy as np
import pandas as pd

from stdrl_lib.book.rats.study import Fit
from stdrl_lib.experiments.choices import events
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.figures.style import (
    BASELINE,
    DATA,
    MECHANISM,
    Plot,
    draw_band,
    log_axis,
    panels,
    styled,
)


@styled
def relearning(fits: dict[str, Fit]) -> Plot:
    """Two learners, whose loss is the worse arm's share: their tuning of κ, and their curves."""
    figure, (tuning, curves) = panels(1, 2, height=3.3, width_ratios=[2, 3], sharey=True)
    tables = []
    for (label, fit), colour, marker in zip(fits.items(), [BASELINE, MECHANISM], "so", strict=True):
        kappa, loss = fit.tried.sort_values("kappa").to_numpy().T
        tuning.plot(kappa, 1 - loss, color=colour, marker=marker, label=label)
        tables.append(pd.DataFrame({"series": f"{label}, by κ", "x": kappa, "mean": 1 - loss}))
        better = fit.trials.assign(better=events(fit.trials).better_arm)
        runs = better.pivot_table("better", "session", "trial")
        tables.append(draw_band(curves, runs.columns, runs, colour, label))
    log_axis(tuning.xaxis, [1e-5, 1e-4, 1e-3])
    tuning.set(title="A  Tuning", xlabel="κ", ylabel="Better arm", ylim=(0, 1.03))
    curves.set(title="B  Fresh sessions at the best κ", xlabel="Trial")
    figure.legend(*tuning.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Plot(figure, pd.concat(tables))


@styled
def gaps(models: dict[str, Estimate], floor: float) -> Plot:
    """Each model's distance from the held-out rats, and that of the other rats."""
    figure, axes = panels(height=2.6)
    table = pd.DataFrame(map(astuple, models.values()), columns=["gap", "low", "high"])
    table.insert(0, "model", list(models))
    axes.hlines(table.model, table.low, table.high, color=MECHANISM)
    axes.plot(table.gap, table.model, "o", color=MECHANISM)
    axes.axvline(floor, color=DATA, linestyle="--", linewidth=1, label="the odd recordings")
    axes.set(xlabel="Gap to the even recordings", xlim=(0, None), ylim=(len(table) - 0.5, -0.5))
    axes.legend(loc="lower right")
    table.loc[len(table)] = ["the odd recordings", floor, np.nan, np.nan]
    return Plot(figure, table)
