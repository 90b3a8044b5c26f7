"""Figures that set models beside real rats."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
import pandas as pd

from stdrl_lib.experiments.choices import AFTER_CHANGE, MEASURES, Summary, events
from stdrl_lib.experiments.fitting import Fit
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    DATA,
    MECHANISM,
    Plot,
    draw_band,
    log_axis,
    panels,
    shade,
    styled,
)


@styled
def comparison(summaries: dict[str, Summary], colours: Sequence[str]) -> Plot:
    """The measures of choice, and the curve after a block change, for each chooser."""
    figure, (dots, curves) = panels(2, 1, height=5.2)
    names, trial, tables = list(MEASURES)[:3], np.arange(1, AFTER_CHANGE + 1), []
    for i, ((label, summary), colour) in enumerate(zip(summaries.items(), colours, strict=True)):
        points = np.array([astuple(summary.measures[name]) for name in names])
        curve = np.array([astuple(point) for point in summary.after_change])
        x, marker = np.arange(3) + 0.12 * (i - (len(summaries) - 1) / 2), "osD^vP"[i % 6]
        dots.vlines(x, points[:, 1], points[:, 2], color=colour)
        dots.plot(x, points[:, 0], marker, color=colour, label=label)
        if i == 0 or len(summaries) == 2:  # more bands would hide the lines
            shade(curves, trial, curve[:, 1], curve[:, 2], colour)
        curves.plot(trial, curve[:, 0], color=colour, marker=marker, markevery=(i, 6))
        table = pd.DataFrame([*points, *curve], columns=["share", "low", "high"])
        tables.append(table.assign(series=label, measure=names + [f"trial {k}" for k in trial]))
    dots.set(title="A  Over all trials", ylabel="Share of trials", xlim=(-0.5, 2.5))
    dots.set_xticks(range(3), [MEASURES[name] for name in names])
    curves.set(title="B  After a block change", xlabel="Trial of the new block")
    curves.set(ylabel="Better arm", xlim=(0.5, AFTER_CHANGE + 0.5), xticks=[1, 5, 10, 15, 20])
    for axes in (dots, curves):
        axes.axhline(0.5, color=CONTROL, linewidth=0.8, linestyle=":")
        axes.set_ylim(0, 1.03)
    figure.legend(loc="outside lower center", ncols=3)
    return Plot(figure, pd.concat(tables)[["series", "measure", "share", "low", "high"]])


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
