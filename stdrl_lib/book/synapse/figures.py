"""Figures of one depressing synapse."""

import numpy as np
import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.figures.style import CONTROL, DATA, MECHANISM, VARIANT, Plot, panels, styled
from stdrl_lib.td import equations as eq


def stepped(active: np.ndarray, rho: float, mu: float) -> np.ndarray:
    """Eq. 5 from a rested synapse: D at the start of each step."""
    strength = np.ones(len(active))
    for t in range(1, len(active)):
        strength[t] = eq.synapse_step(strength[t - 1], active[t - 1], rho, mu)
    return strength


@styled
def spike_train(spike_steps: list[int], steps: int, rho: float, mu: float, dt: float) -> Plot:
    """Eq. 4 and Eq. 5 under the same spikes."""
    t, fine = np.arange(steps) * dt, np.arange(steps * 20) / 20 * dt
    spikes = np.array(spike_steps) * dt
    exact = eq.synapse(fine, spikes, 1 - rho, dt / mu)
    discrete = stepped(np.isin(np.arange(steps), spike_steps), rho, mu)
    figure, axes = panels(height=2.8)
    axes.vlines(spikes, 1.05, 1.13, color=CONTROL)
    axes.text(t[-1], 1.09, "spikes", ha="right", va="center", color=CONTROL)
    axes.plot(fine, exact, color=DATA, linewidth=1, label="Eq. 4, exact")
    axes.plot(t, discrete, ".", color=MECHANISM, label="Eq. 5, in steps")
    axes.set(xlabel="time (s)", ylabel="strength D", ylim=(0, 1.15))
    axes.legend(loc="lower right", ncols=2)
    return Plot(
        figure, pd.DataFrame({"time (s)": t, "D by Eq. 4": exact[::20], "D by Eq. 5": discrete})
    )


@styled
def steady_states(table: pd.DataFrame) -> Plot:
    """Strength and total drive against rate. Each `*_simulated` column is drawn as dots."""
    figure, (left, right) = panels(1, 2)
    for kind, color in ("regular", MECHANISM), ("Poisson", VARIANT):
        for axes, weight in (left, 1), (right, table["rate"]):
            axes.plot(table["rate"], weight * table[kind], color=color, label=kind)
            axes.plot(table["rate"], weight * table[f"{kind}_simulated"], "o", color=color)
    left.set(xscale="log", xlabel="spikes per second", ylabel="D met by a spike", ylim=(0, 1))
    right.set(xlabel="spikes per second", ylabel="rate × D", ylim=(0, None))
    left.set_title("A  Each spike weakens")
    right.set_title("B  Their sum saturates")
    left.legend()
    names = {kind: f"D under {kind.replace('_', ' ')} spikes" for kind in table.columns[1:]}
    return Plot(figure, named(table, rate="rate (Hz)", **names))
