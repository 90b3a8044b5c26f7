"""Figures of the triplet rule."""

import numpy as np
import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.rule import study as pairing
from stdrl_lib.book.rule.study import mean_drift
from stdrl_lib.experiments import stats
from stdrl_lib.figures.style import (
    CONTROL,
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
from stdrl_lib.spiking.plasticity import POSTER, trace, weight_change

COLORS = {"all-to-all": MECHANISM, "nearest-spike": VARIANT, "rate": RIVAL}


@styled
def window(rate: float) -> Plot:
    """The triplet rule's change against the lag between two spikes, when they pair at one rate."""
    figure, axes = panels(height=2.7)
    lags = np.linspace(-0.02, 0.02, 200)
    change = np.array([pairing.paired(rate, lag, pairing.FITS["nearest, full"]) for lag in lags])
    for side, text, height in (lags < 0, "post, then pre", 0.85), (lags > 0, "pre, then post", 0.1):
        axes.plot(1000 * lags[side], change[side], color=RIVAL)
        axes.fill_between(1000 * lags[side], change[side], color=RIVAL, alpha=0.15, linewidth=0)
        axes.text(
            1000 * lags[side].mean(),
            height,
            text,
            transform=axes.get_xaxis_transform(),
            ha="center",
        )
    axes.axhline(0, color=DATA, linewidth=0.5)
    axes.axvline(0, color=CONTROL, linestyle=":")
    axes.set(
        xlabel="postsynaptic less presynaptic spike time (ms)", ylabel="relative change of weight"
    )
    return Plot(
        figure, pd.DataFrame({"post less pre (s)": lags, "relative change of weight": change})
    )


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
    names = {
        "lag": "post less pre (s)",
        "rate": "pairs (Hz)",
        "change": "relative change of weight",
    }
    return Plot(figure, named(pd.concat(drawn), se="its standard error", **names))


@styled
def drift(pre_rate: float, post_rates: np.ndarray, simulated: dict[str, np.ndarray]) -> Plot:
    """The mean of the timing factor by formula, beside runs of random spikes, a row each."""
    figure, axes = panels()
    drawn = []
    for name, runs in simulated.items():
        points = draw_band(
            axes, post_rates, stats.band(runs), COLORS[name], name, marker="o", linestyle=""
        )
        drawn.append(
            points.assign(formula=mean_drift(pre_rate, post_rates, name == "nearest-spike"))
        )
        fine = np.geomspace(post_rates[0], post_rates[-1])
        axes.plot(fine, mean_drift(pre_rate, fine, name == "nearest-spike"), color=COLORS[name])
    axes.set(yscale="log", xlabel="postsynaptic rate (Hz)", ylabel="mean effect (1/s)")
    log_axis(axes.xaxis, post_rates)
    axes.legend(title="traces")
    names = {"mean": "simulated effect (1/s)", "formula": "effect by formula (1/s)"}
    return Plot(figure, named(pd.concat(drawn), x="postsynaptic rate (Hz)", **names))


@styled
def spike_timing(pre_ms: list[int], post_ms: list[int]) -> Plot:
    """Nearest-spike traces, and the weight change that they give under an error of 1."""
    ms = np.arange(2001) / 10
    t, pre, post = ms / 1000, np.divide(pre_ms, 1000), np.divide(post_ms, 1000)
    table = pd.DataFrame({"time_ms": ms})
    figure, rows = panels(3, 1, height=4.2, sharex=True)
    for axes, name, spikes, tau, title in (
        (rows[0], "r1", pre, POSTER.tau_plus, "Presynaptic spikes, and their trace $r_1$"),
        (rows[1], "o2", post, POSTER.tau_y, "Postsynaptic spikes, and their trace $o_2$"),
    ):
        table[name] = trace(spikes, t, tau, nearest=True)
        axes.plot(ms, table[name], color=CONTROL)
        axes.plot(1000 * spikes, np.full(len(spikes), 1.15), "o", color=DATA, markersize=7)
        axes.plot(post_ms, trace(spikes, post, tau, nearest=True), "o", color=MECHANISM)
        axes.set(title=title, ylim=(-0.1, 1.3))
    table["change"] = [weight_change(pre, post[post <= now], POSTER) for now in t]
    rows[2].plot(ms, table["change"], color=MECHANISM)
    rows[2].set(title="Change in the weight", xlabel="time (ms)", ylabel="Δω / κα")
    for axes in rows:
        axes.vlines(post_ms, 0, 1, CONTROL, ":", lw=0.8, transform=axes.get_xaxis_transform())
    names = {"r1": "trace r1", "o2": "trace o2", "change": "change of weight (kappa x gain)"}
    return Plot(figure, named(table, time_ms="time (ms)", **names))
