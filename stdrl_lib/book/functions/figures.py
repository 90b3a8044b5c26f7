"""Figures of function learning. Runs vary widely, so lines are medians, with 95% bands."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.rule.figures import COLORS
from stdrl_lib.experiments.functions import FunctionRuns
from stdrl_lib.experiments.stats import median_band
from stdrl_lib.figures.style import BASELINE, CONTROL, DATA, MECHANISM, Plot, panels, shade, styled
from stdrl_lib.spiking.function_learning import Learner, Shown, smooth
from stdrl_lib.spiking.nef import order


def _band(axes: Axes, x: np.ndarray, runs: np.ndarray, label: str, **line: Any) -> pd.DataFrame:
    median, low, high = median_band(runs)
    shade(axes, x, low, high, line["color"])
    axes.plot(x, median, label=label, **line)
    return pd.DataFrame({"series": label, "seconds": x, "median": median, "low": low, "high": high})


def _level(axes: Axes, x: np.ndarray, runs: np.ndarray, label: str, **line: Any) -> pd.DataFrame:
    return _band(axes, x[[0, -1]], np.column_stack([runs, runs]), label, linewidth=1, **line)


@styled
def curves(
    results: Mapping[str, FunctionRuns],
    rivals: Mapping[str, FunctionRuns] | None = None,
    *,
    labels: tuple[str, str] = ("learning", "rival"),
) -> Plot:
    """A panel for each task: RMSE against training time, with controls."""
    rows = (len(results) + 1) // 2
    figure, grid = panels(rows, 2, height=1.3 + 1.6 * rows, sharex=True, squeeze=False)
    drawn = []
    for axes, (task, found) in zip(grid.flat, results.items(), strict=False):
        x, error = found.times, found.learned.rmse
        best = found.control.rmse
        lines = [_band(axes, x, error, labels[0], color=MECHANISM, marker="o", markersize=3)]
        if rivals:
            other = rivals[task].learned.rmse
            lines.append(_band(axes, x, other, labels[1], color=BASELINE, marker="s", markersize=3))
        lines.append(_level(axes, x, error[:, 0], "no learning", color=CONTROL, linestyle=":"))
        lines.append(_level(axes, x, best, "least squares", color=DATA, linestyle="--"))
        axes.set(title=task, ylim=(0, None))
        drawn.append(pd.concat(lines).assign(task=task))
    for axes in grid[-1]:
        axes.set_xlabel("training (s)")
    for axes in grid[:, 0]:
        axes.set_ylabel("RMSE")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return Plot(figure, named(pd.concat(drawn), median="median RMSE"))


@styled
def outputs(shown: Mapping[str, Shown], dt: float) -> Plot:
    """A panel for each result of `Learner.present`: the first output and its delayed target."""
    figure, grid = panels(
        len(shown), height=1.8 * len(shown), sharex=True, sharey=True, squeeze=False
    )
    drawn = []
    for axes, (title, (target, output, _)) in zip(grid.flat, shown.items(), strict=True):
        t, wanted = np.arange(len(target)) * dt, smooth(smooth(target[:, 0], dt), dt)
        axes.plot(t, output[:, 0], color=MECHANISM, linewidth=0.8, label="output")
        axes.plot(t, wanted, color=DATA, linewidth=1.2, label="target")
        axes.set(title=title, ylabel="value")
        drawn.append(
            pd.DataFrame({"panel": title, "time": t, "target": wanted, "output": output[:, 0]})
        )
    axes.set_xlabel("time in the test (s)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Plot(figure, named(pd.concat(drawn), target="target value", output="decoded output"))


@styled
def matrices(learner: Learner) -> Plot:
    """Learned and analytic weights for a task of one dimension, with the neurons sorted."""
    figure, both = panels(1, 2, height=3.6, sharey=True)
    pre, post = order(learner.synapses.pre), order(learner.synapses.post)
    data = pd.DataFrame(
        np.indices((len(pre), len(post))).reshape(2, -1).T,
        columns=["input neuron", "output neuron"],
    )
    for axes, title, matrix in zip(
        both, ["A  Learned", "B  Analytic"], learner.matrices(), strict=True
    ):
        shown = 1000 * matrix[np.ix_(pre, post)]
        limit = np.quantile(np.abs(shown), 0.99)
        image = axes.imshow(shown, cmap="PuOr_r", vmin=-limit, vmax=limit, aspect="auto")
        figure.colorbar(image, location="bottom", label="ω (current per kHz)", extend="both")
        axes.set(title=title, xlabel="output neuron j")
        data[f"{title[3:].lower()} weight (current per kHz)"] = shown.ravel()
    both[0].set_ylabel("input neuron i")
    return Plot(figure, data)


@styled
def final_errors(found: Mapping[tuple[str, str], FunctionRuns]) -> Plot:
    """The last RMSE of every run. `found` is keyed by task and condition."""
    tasks = list(dict.fromkeys(task for task, _ in found))
    conditions = list(dict.fromkeys(condition for _, condition in found))
    figure, grid = panels(1, len(tasks), 1.2 + 0.4 * len(conditions), sharey=True, squeeze=False)
    rows = []
    for axes, task in zip(grid.flat, tasks, strict=True):
        for place, condition in enumerate(conditions):
            result = found[task, condition]
            first, last = result.learned.rmse.T[[0, -1]]
            span, best = [place - 0.45, place + 0.45], np.median(result.control.rmse)
            axes.plot([np.median(first)] * 2, span, ":", color=CONTROL, label="no learning")
            axes.plot([best] * 2, span, "--", color=DATA, linewidth=1, label="least squares")
            spread = place + np.linspace(-0.25, 0.25, len(last))
            axes.plot(last, spread, "o", color=MECHANISM, markersize=3, label="one run")
            scores = {"RMSE before training": first, "RMSE after training": last}
            scores["RMSE of least squares"] = result.control.rmse
            rows.append(pd.DataFrame({"task": task, "condition": condition} | scores))
        axes.set(title=task, xlabel="RMSE", xlim=(0, None), ylim=(len(conditions) - 0.5, -0.5))
    grid[0, 0].set_yticks(range(len(conditions)), conditions)
    figure.legend(handles=grid[0, 0].lines[:3], loc="outside lower center", ncols=3)
    return Plot(figure, pd.concat(rows))


@styled
def health(results: Mapping[str, FunctionRuns]) -> Plot:
    """For up to four conditions: the error, the output neurons' rate and their silent share."""
    figure, grid = panels(2, 2, height=4.8, sharex=True)
    styles = (CONTROL, "x"), (BASELINE, "s"), (MECHANISM, "o"), (COLORS["rate"], "^")
    measures = {"rmse": "RMSE", "silent": "share silent", "rate": "mean rate (Hz)"}
    titles, drawn = ["A  Error", "B  Silence", "C  Firing"], []
    for axes, title, (measure, label) in zip(grid.flat, titles, measures.items(), strict=False):
        for (kind, found), (color, marker) in zip(results.items(), styles, strict=False):
            runs = getattr(found.learned, measure)
            band = _band(axes, found.times, runs, kind, color=color, marker=marker)
            drawn.append(named(band, median=label))
        axes.set(title=title, ylabel=label, xlabel="training (s)", ylim=(0, None))
        axes.tick_params(labelbottom=True)
    grid[1, 1].set_axis_off()
    grid[1, 1].legend(*axes.get_legend_handles_labels(), loc="center")
    return Plot(figure, pd.concat(drawn))
