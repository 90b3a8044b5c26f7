"""The figure of a comparison on a Gymnasium task."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support.files import as_text
from stdrl_lib.figures import style
from stdrl_lib.figures.style import Plot, draw_band, log_axis, panels, styled

COLORS = style.BASELINE, style.MECHANISM, style.RIVAL, style.VARIANT, style.CONTROL, style.DATA


@styled
def comparison(
    middles: np.ndarray, curves: dict[str, Any], tuning: pd.DataFrame, picked: dict[str, float]
) -> Plot:
    """Return against α on the tuning runs, and against trial on the reported ones.

    `curves` has each method's band of returns, in blocks of trials that have these `middles`.
    Where more than α was tuned, each α is shown with the best values of the rest.
    """
    figure, (left, right) = panels(1, 2, height=3.4)
    ranked = tuning[tuning["round"] == 1].sort_values(
        ["diverged", "mean_return"], ascending=[True, False]
    )
    best = ranked.drop_duplicates(["method", "alpha"]).sort_values("alpha", kind="stable")
    drawn = [best.assign(panel="A")]
    for (name, band), color in zip(curves.items(), cycle(COLORS), strict=False):
        tried = best[best.method == as_text(name)]
        left.plot(tried.alpha, tried.mean_return, ".-", color=color)
        for rows, mark in (tried.alpha == picked[name], "o"), (tried.diverged > 0, "x"):
            left.plot(
                tried.alpha[rows], tried.mean_return[rows], mark, color=color, ms=9, mfc="none"
            )
        drawn.append(draw_band(right, middles, band, color, as_text(name)).assign(panel="B"))
    alphas = sorted(set(tuning.alpha))
    log_axis(left.xaxis, alphas[:: 1 + len(alphas) // 8])
    left.set(xlabel="α  (○ picked, × some diverged)", ylabel="mean return", title="A  Tuning runs")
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
