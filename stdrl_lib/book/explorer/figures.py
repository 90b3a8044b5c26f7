"""The chapter “Try it yourself”: stills of the explorer and the pendulum lab, for print."""

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.patches import Rectangle

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.kit.strips import draw_strip
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import BLOCK, Runs
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    DATA,
    MECHANISM,
    SHADES,
    Plot,
    draw_band,
    panels,
    styled,
)
from stdrl_lib.td.pendulum import SUCCESS


@styled
def explorer(points: dict[tuple[float, float], Runs], rho: float, alpha: float) -> Plot:
    """The map of N_success, and one point's learning curve beside those of two baselines."""
    table = pd.DataFrame(map(Runs.summary, points.values()))
    grid = table.set_index(["rho", "alpha"]).unstack()
    means = grid["n_success"]
    figure, (left, right) = panels(1, 2, height=4)
    image = left.imshow(means, cmap=SHADES, norm=LogNorm(), origin="lower", aspect="auto")
    bar = figure.colorbar(image, location="bottom", format="%g")
    bar.set_ticks([n for n in (125, 250, 500, 1000) if 0 <= image.norm(n) <= 1])
    bar.minorticks_off()
    diverged = grid["diverged"].to_numpy() > 0
    for where, mark in (diverged, "x"), ((grid["censored"].to_numpy() > 0) & ~diverged, "."):
        left.plot(*np.nonzero(where)[::-1], mark, color="white", markersize=3.5)
    corner = means.columns.get_loc(alpha) - 0.5, means.index.get_loc(rho) - 0.5
    left.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=DATA, linewidth=2))
    left.set_xticks(range(0, means.shape[1], 3), [f"{x:g}" for x in means.columns[::3]])
    left.set_yticks(range(len(means)), [f"{x:g}" for x in means.index])
    left.set(xlabel="α", ylabel="ρ", title="A  Trials to the tenth success")

    tables = [named(table).assign(panel="A")]
    for point, color, line in (
        ((rho, alpha), MECHANISM, "-"),
        ((1.0, means.loc[1.0].idxmin()), BASELINE, "-"),
        ((1.0, alpha), BASELINE, "--"),
    ):
        curves, label = points[point].in_blocks, "ρ = {:g}, α = {:g}".format(*point)
        trials = BLOCK * (np.arange(curves.shape[1]) + 0.5)
        drawn = draw_band(right, trials, stats.band(curves), color, label, ls=line)
        tables.append(named(drawn, x="trial", mean="T_stand (s)").assign(panel="B"))
    right.set(xlabel="trial", ylabel="$T_{stand}$ (s)", ylim=(-0.2, None))
    right.set_title("B  Learning curves")
    figure.legend(loc="outside lower center", ncols=3)
    return Plot(figure, pd.concat(tables))


@styled
def race(depressed: Runs, plain: Runs, seeds: int = 32) -> Plot:
    """The first run of each agent, and the N_success of their first `seeds` runs."""
    figure, (top, bottom) = panels(2, 1, height=4.4, height_ratios=[3, 2])
    tables = []
    for lane, (name, runs, color, mark) in enumerate(
        [("with depression", depressed, MECHANISM, "o"), ("without", plain, BASELINE, "^")]
    ):
        first = pd.Series(runs.t_stand[0]).rename(lambda i: i + 1)
        top.plot(first, mark, color=color, markersize=2, alpha=0.6)
        top.plot(first.rolling(BLOCK, min_periods=1).mean(), color=color)
        n = runs.n_success[:seeds]
        draw_strip(bottom, lane, n, runs.censored[:seeds], color, marker=mark, label=name)
        tables += [
            pd.DataFrame({"series": name, "run": 0, "trial": first.index, "t_stand": first}),
            pd.DataFrame({"series": name, "run": range(len(n)), "n_success": n}),
        ]
    top.axhline(SUCCESS, color=CONTROL, linestyle="--", linewidth=1)
    top.set(xlabel="trial", ylabel="$T_{stand}$ (s)", title="A  One run of each")
    bottom.set(xlabel="$N_{success}$", xlim=(0, None), ylim=(1.6, -0.6), yticks=[])
    bottom.set_title("B  Many runs")
    figure.legend(loc="outside lower center", ncols=2)
    return Plot(figure, named(pd.concat(tables)))
