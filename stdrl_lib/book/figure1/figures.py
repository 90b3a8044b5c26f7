"""Kubota's Fig. 1."""

import numpy as np
import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    MECHANISM,
    Plot,
    panels,
    shade,
    styled,
)
from stdrl_lib.td.pendulum import SUCCESS


def _label(runs: Runs) -> str:
    return f"ρ = {runs.settings.rho:g}, α = {runs.settings.alpha:g}"


@styled
def figure1(depressed: Runs, plain: Runs) -> Plot:
    """T_stand over trials, with and without depression: each alone, then means and spreads."""
    figure, ((a, b), (c, d)) = panels(2, 2, height=5, sharex=True)
    tables = []
    for axes, name, runs, color, line in (
        (a, "A", depressed, MECHANISM, "-"),
        (b, "B", plain, BASELINE, "--"),
    ):
        trial = np.arange(runs.t_stand.shape[1]) + 1
        (mean, low, high), spread = stats.band(runs.t_stand), runs.t_stand.std(axis=0, ddof=1)
        diverged = runs.stopped.mean(axis=0)
        axes.plot(trial, mean, color=color, linewidth=1)
        axes.errorbar(trial[9::15], mean[9::15], spread[9::15], fmt="none", color=color, lw=1)
        axes.axhline(SUCCESS, color=CONTROL, linestyle="--", linewidth=1)
        axes.set(ylim=(-1, 13), ylabel="$T_{stand}$ (s)", title=f"{name}  {_label(runs)}")
        axes.text(0, 12.7, f"{runs.diverged.sum()} of {len(runs.late)} runs diverged", va="top")
        shade(c, trial, low, high, color)
        c.plot(trial, mean, line, color=color, linewidth=1, label=_label(runs))
        d.plot(trial, spread, line, color=color, linewidth=1)
        columns = {"mean": mean, "low": low, "high": high, "sd": spread, "diverged": diverged}
        tables.append(pd.DataFrame({"series": _label(runs), "trial": trial} | columns))
    c.set(xlabel="trial", ylabel="$T_{stand}$ (s)", title="C  Means")
    d.set(xlabel="trial", ylabel="s.d. across runs (s)", title="D  Standard deviations")
    figure.legend(*c.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    names = {"sd": "s.d. of T_stand (s)", "diverged": "share of runs that have diverged"}
    return Plot(figure, named(pd.concat(tables), mean="T_stand (s)", **names))
