"""The specification curve."""

import numpy as np
import pandas as pd

from stdrl_lib.book.kit.columns import USUAL, named
from stdrl_lib.book.silences.study import Pair
from stdrl_lib.experiments import stats
from stdrl_lib.figures import style
from stdrl_lib.figures.style import DATA, Plot, panels, styled

REPORTED = "alpha", "runs", "n_success", "censored", "diverged"
READING_LABELS = [
    "hanging start",
    "ω first",
    "wrapped angle",
    "Eq. 7 first",
    "d reset",
    "terminal limit",
]


@styled
def specification_curve(pairs: dict[tuple[str, ...], Pair]) -> Plot:
    """The headline ratio under each combination of readings, in rising order."""
    readings = max(pairs, key=len)
    table = pd.DataFrame(
        {name: int(name in subset) for name in readings}
        | vars(stats.ratio(a.n_success, b.n_success))
        | {f"{USUAL.get(k, k)} with depression": a.summary()[k] for k in REPORTED}
        | {f"{USUAL.get(k, k)} without": b.summary()[k] for k in REPORTED}
        for subset, (a, b) in pairs.items()
    ).sort_values("value", kind="stable", ignore_index=True)
    figure, (top, bottom) = panels(2, 1, height=4.6, sharex=True, height_ratios=[5, 3])
    censored = table.filter(like="censored").sum(axis=1) > 0
    top.vlines(table.index, table.low, table.high, style.MECHANISM, linewidth=1)
    faces = np.where(censored, "white", style.MECHANISM)
    top.scatter(table.index, table.value, 14, faces, edgecolors=style.MECHANISM, zorder=3)
    top.axhline(1, color=style.BASELINE, linestyle="--")
    top.text(0, 1.02, "no gain", color=style.BASELINE)
    ours = table[list(readings)].sum(axis=1).idxmin()
    top.annotate(
        "our readings", (ours, table.low[ours]), (ours, 0.12), arrowprops={"arrowstyle": "->"}
    )
    top.set(ylabel="$N_{success}$, with ÷ without", ylim=(0, max(1.15, table.high.max())))
    for row, name in enumerate(readings):
        used = table.index[table[name] == 1]
        bottom.plot(used, np.full(len(used), -row), "s", color=DATA, markersize=3.5)
    bottom.set_yticks(-np.arange(6), READING_LABELS)
    bottom.set(xlabel="the 64 combinations, in order of their ratio", xticks=[], ylim=(-5.6, 0.6))
    switches = {name: f"{x} (1 is yes)" for name, x in zip(readings, READING_LABELS, strict=True)}
    return Plot(figure, named(table, value="N_success with / without depression", **switches))
