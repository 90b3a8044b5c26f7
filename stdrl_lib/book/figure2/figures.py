"""Kubota's Fig. 2."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from stdrl_lib.book.figure2.study import THRESHOLD
from stdrl_lib.book.kit.columns import named
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    MECHANISM,
    Plot,
    log_axis,
    panels,
    shade,
    styled,
)


def _summary(swept: pd.DataFrame) -> pd.DataFrame:
    """A row for each setting of a sweep."""
    rows = []
    for (rho, alpha), runs in swept.groupby(["rho", "alpha"]):
        n = stats.mean(runs.n_success, floor=0)
        row = {"rho": rho, "alpha": alpha, "runs": len(runs), "n_success": n.value}
        counts = {name: runs[name].sum() for name in ("censored", "diverged")}
        rows.append(row | {"low": n.low, "high": n.high} | counts)
    return pd.DataFrame(rows)


@styled
def figure2a(swept: pd.DataFrame) -> Plot:
    """N_success against α. Each panel has some values of ρ, and the baseline."""
    table = _summary(swept)
    figure, grid = panels(3, 1, height=7.2, sharex=True, sharey=True)
    groups = np.array_split(sorted(set(table.rho) - {1}, reverse=True), 3)
    shades = colormaps["viridis"]  # a colour for each ρ, from dark to bright
    for axes, rhos in zip(grid, groups, strict=True):
        for rho, mark, line in zip((1.0, *rhos), cycle("oosD"), cycle(["-", "-", "--", ":"])):
            color = BASELINE if rho == 1 else to_hex(shades(max(0.9 - rho, 0)))
            curve = table[table.rho == rho]
            low = curve.low.clip(lower=60)
            shade(axes, curve.alpha, low, curve.high, color)
            axes.plot(curve.alpha, curve.n_success, line + mark, color=color, label=f"ρ = {rho:g}")
            for rows, sign in (curve.censored > 0, mark), (curve.diverged > 0, "X"):
                marked = curve.alpha[rows], curve.n_success[rows]
                axes.plot(*marked, sign, color=color, mfc="white", ms=7 if sign == "X" else 4.5)
        axes.axhline(THRESHOLD, color=CONTROL, linestyle=":")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        axes.set(ylabel="$N_{success}$")
        log_axis(axes.yaxis, [100, 250, 500, 1000])
    log_axis(grid[-1].xaxis, [0.025, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2])
    grid[-1].set(xlabel="α   (hollow: some runs censored;  ×: some diverged)", ylim=(85, 1150))
    grid[0].set_title("A  Trials to the tenth success")
    return Plot(figure, named(table))


def _against_rho(axes: Axes, table: pd.DataFrame, column: str) -> None:
    *_, baseline = table.itertuples()
    axes.axhspan(baseline.low, baseline.high, color=BASELINE, alpha=0.15, linewidth=0)
    axes.axhline(getattr(baseline, column), color=BASELINE, linestyle="--", label="no depression")
    colors = [MECHANISM] * (len(table) - 1) + [BASELINE]
    axes.plot(table.rho, table[column], color=MECHANISM, linewidth=1)
    axes.vlines(table.rho, table.low, table.high, colors)
    axes.scatter(table.rho, table[column], 20, colors, zorder=3)
    axes.set(xlabel="ρ", xticks=[0.2, 0.4, 0.6, 0.8, 1])


@styled
def figure2bc(best: dict[float, Runs], ratios: dict[float, stats.Estimate]) -> Plot:
    """The least N_success, and the width of the useful range of α, against ρ."""
    least = pd.DataFrame(map(Runs.summary, best.values()))
    rows = [{"rho": rho} | vars(x) for rho, x in ratios.items()]
    widths = pd.DataFrame(rows).rename(columns={"value": "ratio"})
    figure, (left, right) = panels(1, 2, height=3.1)
    _against_rho(left, least, "n_success")
    _against_rho(right, widths, "ratio")
    for axes, hollow in (
        (left, least[least.censored > 0][["rho", "n_success"]]),
        (right, widths[widths.ratio == 1][["rho", "ratio"]]),
    ):
        axes.plot(*hollow.to_numpy().T, "o", color=MECHANISM, mfc="white", zorder=4)
    log_axis(left.yaxis, [100, 150, 250, 500, 1000])
    left.set(ylabel="$N_{success}$", title="B  At the best α")
    right.set(ylabel=r"$\alpha_U / \alpha_L$", ylim=(0, None), title="C  Useful range of α")
    left.legend()
    widths = named(widths.rename(columns={"ratio": "value"}), value="alpha_U / alpha_L")
    return Plot(figure, pd.concat([named(least).assign(panel="B"), widths.assign(panel="C")]))
