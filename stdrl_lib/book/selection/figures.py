"""Figures of action selection, in the rate model and in spikes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from stdrl_lib.book.kit.columns import named
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.selection import HOLD, Selection
from stdrl_lib.figures.style import (
    CONTROL,
    DATA,
    LEFT,
    MECHANISM,
    RIGHT,
    RIVAL,
    Plot,
    draw_band,
    log_axis,
    panels,
    styled,
)
from stdrl_lib.spiking.basal_ganglia import equilibrium
from stdrl_lib.spiking.running import DT

CHANNELS = (LEFT, RIGHT, RIVAL)
SIZES = (CONTROL, MECHANISM, DATA)


def draw_raster(axes: Axes, spikes: np.ndarray, colours: Sequence[str]) -> pd.DataFrame:
    """Draw spikes given by step, group and row, a colour to a group. Return their places."""
    step, group, row = np.nonzero(spikes)
    height = group * spikes.shape[2] + row
    axes.vlines(
        step * DT, height, height + 0.85, [colours[k] for k in group], lw=0.7, rasterized=True
    )
    axes.set(xlim=(0, len(spikes) * DT), ylim=(spikes[0].size, 0), yticks=[])
    return pd.DataFrame({"time": (step * DT).round(6), "group": group, "row": row})


@styled
def rate_model() -> Plot:
    """The GPi as a rival grows, and the actions released for each pair of saliences."""
    figure, (line, plane) = panels(1, 2)
    x = np.linspace(0, 1, 101)
    gpi = equilibrium(np.c_[np.full_like(x, 0.4), x])["GPi"]
    line.plot(x, gpi[:, 0], color=LEFT, label="action 1, held at 0.4")
    line.plot(x, gpi[:, 1], "--", color=RIGHT, label="action 2")
    line.set(title="A  Inhibition", xlabel="Salience of action 2", ylabel="GPi output")
    line.legend(loc="upper center")
    pairs = np.dstack(np.meshgrid(x, x)[::-1])
    released = (equilibrium(pairs)["thalamus"] > 0) @ [1, 2]
    shades = ListedColormap(["#F2F2F2", LEFT, RIGHT, "#BBBBBB"])
    plane.pcolormesh(x, x, released, cmap=shades, vmin=0, vmax=3, rasterized=True)
    labels = {"neither": (0.15, 0.1), "1": (0.25, 0.75), "2": (0.75, 0.25), "both": (0.87, 0.87)}
    for label, place in labels.items():
        plane.text(*place, label, ha="center", va="center")
    plane.set(title="B  Released", xlabel="Salience of action 2", ylabel="Salience of action 1")
    first, second = pairs.reshape(-1, 2).T
    data = pd.DataFrame({"salience_1": first, "salience_2": second, "released": released.ravel()})
    data[["GPi output 1", "GPi output 2"]] = equilibrium(pairs.reshape(-1, 2))["GPi"]
    return Plot(figure, named(data, released="action released (0 is neither and 3 both)"))


@styled
def nuclei(run: Selection) -> Plot:
    """Each nucleus's spikes, and its decoded output beside the rate model's."""
    figure, axes = panels(len(run.outputs), 2, height=7.6, sharex=True)
    time, tables = np.arange(len(run.salience)) * DT, []
    exact = equilibrium(run.salience[::HOLD])
    for (raster, trace), (nucleus, output) in zip(axes, run.outputs.items(), strict=True):
        draw_raster(raster, run.spikes[nucleus], CHANNELS)
        rate = exact[nucleus].repeat(HOLD, axis=0)
        for k, colour in enumerate(CHANNELS[: output.shape[1]]):
            trace.plot(time, output[:, k], color=colour, label=f"action {k + 1}", linewidth=1.2)
            table = {"nucleus": nucleus, "action": k + 1, "time": time, "decoded": output[:, k]}
            tables.append(pd.DataFrame(table | {"rate_model": rate[:, k]}))
        trace.plot(time, rate, ":", color=DATA, linewidth=0.8)[0].set_label("rate model")
        raster.set_ylabel(nucleus, fontweight="bold")
    for column, title in enumerate(["Spikes", "Decoded output"]):
        axes[0, column].set_title(title)
        axes[-1, column].set_xlabel("Time (s)")
    figure.legend(*axes[0, 1].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    names = {"decoded": "decoded output", "rate_model": "output of the rate model"}
    return Plot(figure, named(pd.concat(tables), **names))


@styled
def accuracy(leads: np.ndarray, correct: dict[int, np.ndarray]) -> Plot:
    """How often the more salient action wins. `correct` has a row a network, for three sizes."""
    figure, axes = panels(height=2.8)
    tables = [
        draw_band(axes, leads, stats.band(runs), colour, f"{n} neurons a channel", marker=marker)
        for (n, runs), colour, marker in zip(correct.items(), SIZES, "osD", strict=True)
    ]
    axes.set(xlabel="Lead in salience", ylabel="Share won by the leader", ylim=(0.45, 1.02))
    log_axis(axes.xaxis, leads)
    axes.legend(loc="lower right")
    return Plot(figure, named(pd.concat(tables), x="lead in salience", mean="share won"))
