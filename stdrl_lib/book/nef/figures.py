"""Figures of encoding and decoding."""

import numpy as np
import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.experiments import stats
from stdrl_lib.figures.style import (
    CONTROL,
    DATA,
    LEFT,
    MECHANISM,
    RIGHT,
    VARIANT,
    Plot,
    draw_band,
    log_axis,
    panels,
    styled,
)
from stdrl_lib.spiking.nef import Ensemble, order
from stdrl_lib.spiking.plain import lif_step


def _colors(neurons: Ensemble) -> list[str]:
    return [RIGHT if sign > 0 else LEFT for sign in neurons.encoders[:, 0]]


@styled
def voltages(currents: list[float], seconds: float, dt: float = 1e-4) -> Plot:
    """The voltage of a neuron under each of some steady currents, with its spikes."""
    t, (v, asleep) = np.arange(round(seconds / dt)) * dt, np.zeros((2, len(currents)))
    steps = [(lif_step(v, asleep, np.array(currents), dt), v.copy()) for _ in t]
    fired, history = map(np.transpose, zip(*steps, strict=True))
    figure, grid = panels(1, len(currents), height=2.3, sharey=True)
    for axes, current, spikes, voltage in zip(grid, currents, fired, history, strict=True):
        axes.axhline(1, color=CONTROL, linestyle=":")
        axes.plot(1000 * t, voltage, color=MECHANISM)
        axes.vlines(1000 * t[spikes], 1.05, 1.3, color=DATA)
        axes.set(
            title=f"J = {current:g}", xlabel="time (ms)", yticks=[0, 0.5, 1], ylim=(-0.05, 1.35)
        )
    grid[0].text(0, 1.03, "threshold", color=CONTROL)
    grid[0].set_ylabel("voltage v")
    columns = {
        f"voltage at J = {x:g} (thresholds)": y for x, y in zip(currents, history, strict=True)
    }
    return Plot(figure, pd.DataFrame({"time (s)": t} | columns))


@styled
def tuning(neurons: Ensemble) -> Plot:
    """Tuning curves in one dimension, and two functions decoded from them."""
    x = np.linspace(-1, 1, 201)[:, None] * neurons.radius
    rates = neurons.rates(x)
    data = pd.DataFrame({f"rate of neuron {i} (Hz)": a for i, a in enumerate(rates.T)})
    data.insert(0, "represented x", x[:, 0])
    figure, (left, right) = panels(1, 2)
    left.set_prop_cycle(color=_colors(neurons))
    left.plot(x, rates, linewidth=1)
    for name, function, color in ("x", np.positive, MECHANISM), ("x²", np.square, VARIANT):
        data[f"decoded {name}"] = rates @ neurons.decoders(function)
        right.plot(x, data[f"decoded {name}"], color=color, linewidth=2.5, label=f"decoded {name}")
        right.plot(x, function(x), "--", color=DATA, linewidth=1)
    left.set(title="A  Encoding", xlabel="x", ylabel="firing rate (Hz)")
    right.set(title="B  Decoding", xlabel="x", ylabel="estimate")
    right.legend(loc="lower right")
    return Plot(figure, data)


@styled
def raster(
    neurons: Ensemble, t: np.ndarray, x: np.ndarray, spikes: np.ndarray, decoded: np.ndarray
) -> Plot:
    """An ensemble's spikes under the signal `x`, and the value decoded from them."""
    figure, (top, bottom) = panels(2, height=4.2, sharex=True)
    rows = order(neurons)
    colors = [_colors(neurons)[i] for i in rows]
    top.eventplot([t[spikes[:, i]] for i in rows], colors=colors, linewidths=0.6, linelengths=0.8)
    top.set(title="A  Spikes", ylabel="neuron", ylim=(-1, neurons.n))
    bottom.plot(t, decoded, color=MECHANISM, linewidth=1, label="decoded")
    bottom.plot(t, x, "--", color=DATA, linewidth=1, label="input")
    bottom.set(title="B  Their weighted, filtered sum", xlabel="time (s)", ylabel="x")
    bottom.legend(loc="upper right", ncols=2)
    columns = {"time (s)": t, "input x": x, "decoded x": decoded.ravel()}
    return Plot(
        figure, pd.DataFrame(columns | {f"spikes of neuron {i}": 1 * spikes[:, i] for i in rows})
    )


@styled
def error_by_size(sizes: list[int], distortion: np.ndarray, noise: np.ndarray) -> Plot:
    """The two parts of the decoding error, each with a row for each ensemble drawn."""
    figure, axes = panels()
    drawn = [
        draw_band(axes, sizes, stats.band(noise), MECHANISM, "noise of spikes", marker="o"),
        draw_band(
            axes, sizes, stats.band(distortion), VARIANT, "distortion of the rates' fit", marker="s"
        ),
    ]
    guide = 2 * noise[:, 0].mean() * np.sqrt(sizes[0] / np.array(sizes))
    axes.plot(sizes, guide, ":", color=CONTROL, label="slope of 1/√N")
    axes.set(yscale="log", xlabel="neurons, N", ylabel="RMS error")
    log_axis(axes.xaxis, sizes)
    axes.legend()
    return Plot(figure, named(pd.concat(drawn), x="neurons", mean="RMS error"))
