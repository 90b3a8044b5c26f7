"""The size of a step in a state where the agent lingers."""

import numpy as np
import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.figures.style import BASELINE, CONTROL, MECHANISM, Plot, panels, styled
from stdrl_lib.td import equations as eq


def dwelling(steps: int, gamma: float, lam: float, rho: float, mu: float) -> pd.DataFrame:
    """The trace and the depression of a pair that is taken at every step."""
    e, d, rows = np.zeros((1, 1)), np.ones(1), []
    for step in range(1, steps + 1):
        e, d = eq.update_traces(e, 0, 0, gamma, lam), eq.depress(d, 0, rho, mu)
        rows.append((step, e[0, 0], d[0]))
    return pd.DataFrame(rows, columns=["step", "e", "d"])


@styled
def step_sizes(stay: pd.DataFrame, alpha: float, small_alpha: float) -> Plot:
    """The share of δ that a state takes up, against the time that it has been occupied."""
    figure, (left, right) = panels(1, 2, height=2.9)
    shares = {
        f"constant α = {alpha:g}": (alpha * stay.e, BASELINE, "--"),
        f"depressed α = {alpha:g}": (alpha * stay.d * stay.e, MECHANISM, "-"),
        f"constant α = {small_alpha:g}": (small_alpha * stay.e, BASELINE, "-"),
    }
    for label, (share, color, line) in shares.items():
        for axes in left, right:
            axes.plot(stay.step, share, line, color=color, label=label)
    left.axhline(1, color=CONTROL, linestyle=":")
    left.text(stay.step.max(), 1, "overshoots above here", ha="right", va="bottom", color=CONTROL)
    left.set(xlabel="steps in the same state", ylabel="step size α·d·e", title="A  All three")
    right.set(xlabel="steps in the same state", ylim=(0, 0.7), title="B  Close up")
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    sizes = {f"step size with {label}": share for label, (share, *_) in shares.items()}
    return Plot(figure, named(stay.assign(**sizes), e="trace e", d="depression d"))
