"""The map of where depression helps."""

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from stdrl_lib.book.your_task.study import CONTRASTS, Outcome
from stdrl_lib.figures.style import CONTROL, MECHANISM, RIVAL, VARIANT, Plot, panels, styled


@styled
def gains(outcomes: dict[str, Outcome]) -> Plot:
    """Four tuned gains on each task, as shares of what its constant rate learns."""
    figure, axes = panels(height=1.5 + 0.6 * len(outcomes))
    rows, tables = np.arange(len(outcomes)), []
    looks = zip([-0.3, -0.1, 0.1, 0.3], [MECHANISM, VARIANT, RIVAL, CONTROL], "oDs^", strict=True)
    for (label, pair), (shift, color, mark) in zip(CONTRASTS.items(), looks, strict=True):
        table = pd.DataFrame(
            {"task": name} | vars(x.relative(*pair)) for name, x in outcomes.items()
        )
        axes.hlines(rows + shift, table.low, table.high, color)
        axes.plot(table.value, rows + shift, mark, color=color, label=label)
        tables.append(table.assign(contrast=label).rename(columns={"value": "relative_gain"}))
    for row in rows[::2]:
        axes.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", zorder=0)
    axes.axvline(0, color=CONTROL, linewidth=1)
    axes.set_yticks(rows, list(outcomes))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(
        xlabel="gain in mean return, as a share of what the constant rate learns",
        ylim=(len(rows) - 0.5, -0.5),
    )
    figure.legend(loc="outside lower center")
    return Plot(figure, pd.concat(tables))
