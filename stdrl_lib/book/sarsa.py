"""Figures of traces and learning rates, on examples small enough to follow by hand."""

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from stdrl_lib.book.columns import named
from stdrl_lib.figures.style import BASELINE, CONTROL, DATA, MECHANISM, Plot, panels, styled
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
