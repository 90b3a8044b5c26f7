"""The map of where depression helps."""

import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.kit.methods import BOTH, CONSTANT, COUNT, DEPRESSION, REPLACING, REPLACING_COUNT
from stdrl_lib.book.your_task.study import Outcome
from stdrl_lib.figures.style import BASELINE, MECHANISM, RIVAL, VARIANT, Plot, panels, styled

LOOKS = {
    DEPRESSION: (MECHANISM, "o"),
    COUNT: (RIVAL, "^"),
    REPLACING: (RIVAL, "s"),
    BOTH: (VARIANT, "D"),
    REPLACING_COUNT: (RIVAL, "v"),
}


@styled
def gains(outcomes: dict[str, Outcome]) -> Plot:
    """Each method's gain over a constant rate, in each task's own units of return."""
    figure, grid = panels(len(outcomes) // 2 + 1, 2, height=1.5 * (len(outcomes) // 2 + 1))
    rows = []
    for axes, (task, x) in zip(grid.flat, outcomes.items(), strict=False):
        for row, (label, (color, mark)) in enumerate(LOOKS.items()):
            gain = x.found.gain(label, CONSTANT)
            axes.hlines(row, gain.low, gain.high, color)
            axes.plot(gain.value, row, mark, color=color, label=label)
            rows.append({"task": task, "method": label} | vars(gain))
        axes.axvline(0, color=BASELINE, linestyle=":", linewidth=1)
        axes.set(title=task, yticks=[], ylim=(len(LOOKS) - 0.4, -0.6))
        axes.spines["left"].set_visible(False)
    for spare in grid.flat[len(outcomes) :]:
        spare.set_axis_off()
    marks = grid.flat[0].get_legend_handles_labels()
    grid.flat[-1].legend(*marks, loc="center", fontsize=8, borderpad=0).set_in_layout(False)
    figure.supxlabel("gain in mean return over a constant rate", fontsize=10)
    return Plot(figure, named(pd.DataFrame(rows), value="gain in mean return"))
