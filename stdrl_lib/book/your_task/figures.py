"""The map of where depression helps."""

import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.your_task.study import CONTRASTS, Outcome
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    MECHANISM,
    RIVAL,
    VARIANT,
    Plot,
    panels,
    styled,
)


@styled
def gains(outcomes: dict[str, Outcome]) -> Plot:
    """Four tuned gains on each task, in that task's own units of return."""
    figure, grid = panels(len(outcomes) // 2 + 1, 2, height=1.4 * (len(outcomes) // 2 + 1))
    looks, rows = list(zip([MECHANISM, VARIANT, RIVAL, CONTROL], "oDs^", strict=True)), []
    for axes, (task, x) in zip(grid.flat, outcomes.items(), strict=False):
        for row, (label, pair) in enumerate(CONTRASTS.items()):
            gain, (color, mark) = x.found.gain(*pair), looks[row]
            axes.hlines(row, gain.low, gain.high, color)
            axes.plot(gain.value, row, mark, color=color, label=label)
            rows.append({"task": task, "contrast": label} | vars(gain))
        axes.axvline(0, color=BASELINE, linestyle=":", linewidth=1)
        axes.set(title=task, yticks=[], ylim=(len(CONTRASTS) - 0.4, -0.6))
        axes.spines["left"].set_visible(False)
    for spare in grid.flat[len(outcomes) :]:
        spare.set_axis_off()
    marks = grid.flat[0].get_legend_handles_labels()
    grid.flat[-1].legend(*marks, loc="center", fontsize=8, borderpad=0).set_in_layout(False)
    figure.supxlabel("gain in mean return", fontsize=10)
    return Plot(figure, named(pd.DataFrame(rows), value="gain in mean return"))
