"""Eligibility traces, in pictures."""

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from stdrl_lib.figures.style import BASELINE, CONTROL, DATA, Plot, panels, styled
from stdrl_lib.td import equations as eq


@styled
def fading_path(path: list[tuple[int, int]], gamma: float, lam: float) -> Plot:
    """Which cells of a path learn from a reward at its end, with no traces and with them."""
    (across, up), rows = np.transpose(path), []
    figure, both = panels(1, 2, height=2.4)
    for axes, letter, decay in zip(both, "AB", [0, lam], strict=True):
        e = np.zeros((len(path), 1))
        for state in range(len(path)):
            e = eq.update_traces(e, state, 0, gamma, decay)
        cells = np.zeros((up.max() + 2, across.max() + 2))
        cells[up, across] = e.ravel()
        shades = LinearSegmentedColormap.from_list("e", ["white", BASELINE])
        mesh = axes.pcolormesh(cells, cmap=shades, edgecolor="#d5d5d5", linewidth=0.3)
        goal = across[-1] + 1.5, up[-1] + 0.5
        axes.plot([*across + 0.5, goal[0]], [*up + 0.5, goal[1]], "-o", color=DATA, markevery=[0])
        axes.plot(*goal, "*", color=DATA, markersize=15)
        axes.set(title=f"{letter}  λ = {decay:g}", aspect="equal")
        axes.set_axis_off()
        rows.append(
            pd.DataFrame({"lambda": decay, "column": across, "row": up, "trace e": e[:, 0]})
        )
    figure.colorbar(mesh, ax=both, label="trace e", shrink=0.8)
    return Plot(figure, pd.concat(rows))


@styled
def two_views(visits: list[int], steps: int, gamma: float, lam: float) -> Plot:
    """The weights of later errors for one visit, and the trace that several visits leave."""
    t, e, trace = np.arange(steps), np.zeros((2, 1)), []
    for step in t:
        e = eq.update_traces(e, int(step in visits), 0, gamma, lam)
        trace.append(e[1, 0])
    weight, ceiling = (gamma * lam) ** t, 1 / (1 - gamma * lam)
    figure, (left, right) = panels(1, 2, height=2.7, width_ratios=[2, 3])
    left.bar(t[:16], weight[:16], color=BASELINE)
    left.set(xlabel="steps after the visit", ylabel="weight of that step’s δ")
    right.bar(t, trace, color=BASELINE)
    right.plot(visits, np.full(len(visits), -0.25), "^", color=CONTROL, markersize=3.5)
    right.axhline(ceiling, color=CONTROL, linestyle=":")
    right.text(0, ceiling, "1/(1 − γλ)", va="bottom", color=CONTROL)
    right.set(xlabel="step  (▲ a visit)", ylabel="trace e", ylim=(-0.5, ceiling + 0.6))
    left.set_title("A  Looking forward")
    right.set_title("B  Looking back")
    return Plot(figure, pd.DataFrame({"step": t, "weight of the error": weight, "trace e": trace}))
