"""Figures that set choosers, and models of them, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from stdrl_lib.figures.style import CONTROL, MECHANISM, Plot, panels, shade, styled


class Chooser(NamedTuple):
    """Each row of these arrays is a share, and the low and high ends of its interval."""

    measures: np.ndarray
    after_change: np.ndarray  # the better arm's, in each trial of a new block


@styled
def comparison(
    summaries: dict[str, Chooser], measures: dict[str, str], colours: Sequence[str]
) -> Plot:
    """Three measures of choice, given with their labels, and the curve after a block change."""
    figure, (dots, curves) = panels(2, 1, height=5.2)
    names, tables = list(measures), []
    for i, ((label, summary), colour) in enumerate(zip(summaries.items(), colours, strict=True)):
        points, curve = summary
        trial = np.arange(1, len(curve) + 1)
        x, marker = np.arange(3) + 0.12 * (i - (len(summaries) - 1) / 2), "osD^vP"[i % 6]
        dots.vlines(x, points[:, 1], points[:, 2], color=colour)
        dots.plot(x, points[:, 0], marker, color=colour, label=label)
        if i == 0 or len(summaries) == 2:  # more bands would hide the lines
            shade(curves, trial, curve[:, 1], curve[:, 2], colour)
        curves.plot(trial, curve[:, 0], color=colour, marker=marker, markevery=(i, 6))
        table = pd.DataFrame([*points, *curve], columns=["share", "low", "high"])
        tables.append(table.assign(series=label, measure=names + [f"trial {k}" for k in trial]))
    dots.set(title="A  Over all trials", ylabel="Share of trials", xlim=(-0.5, 2.5))
    dots.set_xticks(range(3), list(measures.values()))
    curves.set(title="B  After a block change", xlabel="Trial of the new block")
    curves.set(ylabel="Better arm", xlim=(0.5, len(trial) + 0.5), xticks=[1, 5, 10, 15, 20])
    for axes in (dots, curves):
        axes.axhline(0.5, color=CONTROL, linewidth=0.8, linestyle=":")
        axes.set_ylim(0, 1.03)
    figure.legend(loc="outside lower center", ncols=3)
    return Plot(figure, pd.concat(tables)[["series", "measure", "share", "low", "high"]])


@styled
def held_out(scores: pd.DataFrame, ratios: pd.DataFrame, best: str) -> Plot:
    """Each model's held-out chance per choice, and its ratio to that of the `best` model.

    Both tables have the columns `model`, `value`, `low` and `high`.
    """
    figure, both = panels(1, 2, height=3, sharey=True)
    tables = []
    for axes, found, level, title in zip(
        both, [scores, ratios], [0.5, 1], ["A  Held-out score", f"B  Against “{best}”"], strict=True
    ):
        table = found.assign(panel=title[0])[["panel", *found]]
        axes.plot(table.value, table.model, "o", color=MECHANISM)
        axes.hlines(table.model, table.low, table.high, MECHANISM)
        axes.axvline(level, color=CONTROL, linestyle=":")
        axes.set(title=title, ylim=(len(table) - 0.5, -0.5))
        tables.append(table)
    both[0].set_xlabel("mean chance given to each choice")
    both[1].set_xlabel("ratio, recording by recording")
    return Plot(figure, pd.concat(tables))
