"""Depression beside its rivals and controls, on the pendulum."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.kit.methods import parameters
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.experiments.sarsa import TUNABLE
from stdrl_lib.figures import style
from stdrl_lib.figures.style import CONTROL, Plot, log_axis, panels, shade, styled

LATE = "late $T_{stand}$ (s)"


def _color(method: str) -> str:
    if method in ("constant α", "depression"):
        return style.MECHANISM if method == "depression" else style.BASELINE
    if "depression" in method:
        return style.VARIANT
    return CONTROL if method in ("shuffled d", "global d", "fixed map") else style.RIVAL


def _row(runs: Runs) -> dict[str, float]:
    late = vars(stats.mean(runs.late, floor=0)) if runs.t_stand.size else {}
    outcome = {key: x for key, x in runs.summary().items() if key not in TUNABLE}
    return parameters(runs.settings) | outcome | {f"late_{key}": x for key, x in late.items()}


def _named(table: pd.DataFrame) -> pd.DataFrame:
    table = table.dropna(axis=1, how="all")  # a parameter that none of these learners has
    ends = {f"late_{end}": f"late T_stand (s) 95% {end}" for end in ("low", "high")}
    return named(table, late_value="late T_stand (s)", **ends)


@styled
def methods(soonest: dict[str, Runs], latest: dict[str, Runs]) -> Plot:
    """Each method's N_success, and some methods' late T_stand, tuned for the measure shown."""
    figure, (left, right) = panels(1, 2, height=4.3, sharey=True, width_ratios=[3, 2])
    tables = []
    for axes, found, columns, panel in (
        (left, soonest, ["n_success", "low", "high"], "A"),
        (right, latest, ["late_value", "late_low", "late_high"], "B"),
    ):
        table = pd.DataFrame({"panel": panel, "method": k} | _row(x) for k, x in found.items())
        (value, low, high), colors = table[columns].to_numpy().T, list(map(_color, found))
        hollow = (table.censored if panel == "A" else table.diverged) > 0
        axes.hlines(table.method, low, high, colors)
        faces = np.where(hollow, "white", colors)
        axes.scatter(value, table.method, 24, faces, edgecolors=colors, zorder=3)
        axes.axvline(value[0], color=style.BASELINE, linestyle=":", linewidth=1)
        axes.grid(axis="y", color="#eeeeee")
        tables.append(table)
    left.invert_yaxis()
    left.set(xlabel="$N_{success}$\n(less is better)", xlim=(0, None), title="A  How soon")
    right.set(xlabel=f"{LATE}\n(more is better)", xlim=(0, None), title="B  How well")
    return Plot(figure, _named(pd.concat(tables)))


def _against(axes: Axes, found: dict[Any, Runs], label: str, late: bool = False) -> pd.DataFrame:
    rows = [{"method": name, label: x} | _row(runs) for (name, x), runs in found.items()]
    table = pd.DataFrame(rows)
    columns = ["late_value", "late_low", "late_high"] if late else ["n_success", "low", "high"]
    for (name, curve), mark in zip(table.groupby("method", sort=False), "osD^", strict=False):
        x, (value, low, high), color = curve[label], curve[columns].to_numpy().T, _color(str(name))
        shade(axes, x, low, high, color)
        axes.plot(x, value, f"-{mark}", color=color, label=name)
        hollow = (curve.diverged if late else curve.censored) > 0
        axes.plot(x[hollow], value[hollow], mark, color=color, mfc="white")
    axes.set(xlabel=label, ylabel=LATE if late else "$N_{success}$", ylim=(0, None))
    return _named(table)


@styled
def grids(found: dict[tuple[str, float], Runs]) -> Plot:
    """N_success and late T_stand against the fineness of the grid."""
    figure, (left, right) = panels(1, 2, height=3.2)
    table = _against(left, found, "cells along each axis")
    _against(right, found, "cells along each axis", late=True)
    for axes, title in (left, "A  How soon"), (right, "B  How well"):
        log_axis(axes.xaxis, sorted({cells for _, cells in found}))
        axes.set_title(title)
    left.legend()
    return Plot(figure, table)


@styled
def decays(found: dict[tuple[str, float], Runs]) -> Plot:
    """N_success against λ, and Kubota's ratio."""
    figure, (left, right) = panels(1, 2, height=3.3)
    table = _against(left, found, "λ")
    ratios = pd.DataFrame(
        {"method": "ratio", "λ": lam}
        | vars(stats.ratio(runs.n_success, found["constant α", lam].n_success))
        | {"censored": runs.censored.sum() + found["constant α", lam].censored.sum()}
        for (name, lam), runs in found.items()
        if name == "depression"
    )
    shade(right, ratios["λ"], ratios.low, ratios.high, style.MECHANISM)
    right.plot(ratios["λ"], ratios.value, "-o", color=style.MECHANISM)
    hollow = ratios[ratios.censored > 0]
    right.plot(hollow["λ"], hollow.value, "o", color=style.MECHANISM, mfc="white")
    right.axhline(1, color=style.BASELINE, linestyle="--")
    left.set_title("A  How soon")
    right.set(
        xlabel="λ", ylabel="with ÷ without depression", ylim=(0, None), title="B  Kubota’s ratio"
    )
    figure.legend(loc="outside lower center", ncols=3)
    return Plot(
        figure, pd.concat([table, named(ratios, value="N_success with / without depression")])
    )
