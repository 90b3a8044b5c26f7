"""The race, as Python runs it."""

import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.kit.strips import draw_strip
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.figures.style import BASELINE, MECHANISM, RIVAL, VARIANT, Plot, panels, styled


@styled
def lanes(found: dict[str, Runs]) -> Plot:
    """Every run of a new rule, and then of depression, a count and a constant rate."""
    figure, axes = panels(height=2.8)
    colors, tables = [VARIANT, MECHANISM, RIVAL, BASELINE], []
    for lane, ((name, runs), color) in enumerate(zip(found.items(), colors, strict=True)):
        n = runs.n_success
        draw_strip(axes, lane, n, runs.censored, color)
        rows = {"run": range(len(n)), "n_success": n, "censored": runs.censored.astype(int)}
        tables.append(pd.DataFrame({"learner": name} | rows))
    axes.set_yticks(range(len(found)), list(found))
    axes.set(xlabel="trials to the tenth success", xlim=(0, None), ylim=(len(found) - 0.4, -0.6))
    return Plot(figure, named(pd.concat(tables)))
