"""Figures of the triplet rule."""

import numpy as np
import pandas as pd

from stdrl_lib.experiments import pairing
from stdrl_lib.figures.style import (
    DATA,
    MECHANISM,
    RIVAL,
    VARIANT,
    Plot,
    draw_band,
    log_axis,
    panels,
    styled,
)
from stdrl_lib.spiking.plasticity import mean_drift

COLORS = {"printed": MECHANISM, "nearest": VARIANT, "rate": RIVAL}


@styled
def pairings() -> Plot:
    """Sjöström's measurements, the whole triplet rule, and the half that the poster keeps."""
    figure, both = panels(1, 2, height=3.3, sharey=True)
    rates, drawn = np.linspace(0.1, 50, 60), []
    models = {
        "all-to-all, full": (RIVAL, "-"),
        "nearest, full": (RIVAL, ":"),
        "poster's half, nearest": (VARIANT, "--"),
    }
    for axes, lag, title in zip(
        both, [0.01, -0.01], ["A  Pre, then post", "B  Post, then pre"], strict=True
    ):
        measured = pairing.MEASURED[pairing.MEASURED["lag"] == lag]
        axes.axhline(0, color=DATA, linewidth=0.5)
        for name, (color, line) in models.items():
            change = [pairing.paired(rate, lag, pairing.FITS[name]) for rate in rates]
            axes.plot(rates, change, line, color=color, label=name)
            drawn.append(
                pd.DataFrame({"series": name, "lag": lag, "rate": rates, "change": change})
            )
        axes.errorbar("rate", "change", "se", fmt="o", color=DATA, label="measured", data=measured)
        drawn.append(measured.assign(series="measured"))
        axes.set(title=title, xlabel="pairs per second")
    both[0].set_ylabel("relative change of weight")
    figure.legend(*both[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Plot(figure, pd.concat(drawn))


@styled
def drift(pre_rate: float, post_rates: np.ndarray, simulated: dict[str, np.ndarray]) -> Plot:
    """The mean of the timing factor by formula, beside runs of random spikes, a row each."""
    figure, axes = panels()
    drawn = []
    for name, runs in simulated.items():
        points = draw_band(axes, post_rates, runs, COLORS[name], name, marker="o", linestyle="")
        drawn.append(points.assign(formula=mean_drift(pre_rate, post_rates, name == "nearest")))
        fine = np.geomspace(post_rates[0], post_rates[-1])
        axes.plot(fine, mean_drift(pre_rate, fine, name == "nearest"), color=COLORS[name])
    axes.set(yscale="log", xlabel="postsynaptic rate (Hz)", ylabel="mean effect (1/s)")
    log_axis(axes.xaxis, post_rates)
    axes.legend(title="traces")
    return Plot(figure, pd.concat(drawn))
