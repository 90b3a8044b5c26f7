"""The figure of a comparison on a Gymnasium task."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stdrl_lib._support.files import as_text
from stdrl_lib.figures import style
from stdrl_lib.figures.style import Plot, draw_band, log_axis, panels, styled

COLORS = style.BASELINE, style.MECHANISM, style.RIVAL, style.VARIANT, style.CONTROL, style.DATA


def _on_a_grid(axes: Axes, tried: pd.DataFrame, picked: float, color: str) -> pd.DataFrame:
    """A curve over the values of α, each with the best values of the rest."""
    first_round = tried[tried["round"] == 1]
    ranked = first_round.sort_values(["diverged", "mean_return"], ascending=[True, False])
    best = ranked.drop_duplicates("alpha").sort_values("alpha")
    axes.plot(best.alpha, best.mean_return, ".-", color=color)
    for rows, mark in (best.alpha == picked, "o"), (best.diverged > 0, "x"):
        axes.plot(best.alpha[rows], best.mean_return[rows], mark, color=color, ms=9, mfc="none")
    return best


def _over_ranges(axes: Axes, tried: pd.DataFrame, picked: float, color: str) -> pd.DataFrame:
    """A dot for each setting that was tried."""
    axes.plot(tried.alpha, tried.mean_return, ".", color=color, ms=2, alpha=0.5)
    axes.axvline(picked, color=color, linestyle=":")
    return tried


@styled
def comparison(
    middles: np.ndarray,
    curves: dict[str, Any],
    tuning: pd.DataFrame,
    picked: dict[str, float],
    on_a_grid: bool,
) -> Plot:
    """Return against α on the tuning runs, and against trial on the reported ones.

    `curves` has each method's band of returns, in blocks of trials that have these `middles`.
    """
    figure, (left, right) = panels(1, 2, height=3.4)
    draw_tuning, drawn = _on_a_grid if on_a_grid else _over_ranges, []
    for (name, band), color in zip(curves.items(), cycle(COLORS), strict=False):
        tried = tuning[tuning.method == as_text(name)]
        drawn.append(draw_tuning(left, tried, picked[name], color).assign(panel="A"))
        drawn.append(draw_band(right, middles, band, color, as_text(name)).assign(panel="B"))
    alphas = sorted({*tuning.alpha, *picked.values()}) if on_a_grid else [0.01, 0.1, 1]
    log_axis(left.xaxis, alphas[:: 1 + len(alphas) // 8])
    key = "○ picked, × some diverged" if on_a_grid else "dotted: picked"
    left.set(xlabel=f"α  ({key})", ylabel="mean return", title="A  Tuning runs")
    right.set(xlabel="trial", ylabel="return", title="B  Fresh runs")
    legend = figure.legend(
        right.lines,
        list(curves),
        loc="outside lower center",
        ncols=min(len(curves), 2 + len(curves) % 2),
    )
    for text in legend.get_texts():
        text.set_parse_math(False)  # a rule's name is the user's text
    return Plot(figure, pd.concat(drawn, ignore_index=True))
