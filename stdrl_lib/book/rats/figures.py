"""How the spiking rat relearns, and how well models predict real animals."""

from collections.abc import Mapping

import pandas as pd

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.rats.data import Species
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.choices import events
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    MECHANISM,
    Plot,
    draw_band,
    panels,
    styled,
)


@styled
def relearning(conditions: dict[str, pd.DataFrame]) -> Plot:
    """The better arm's share of each trial, without depression and with it."""
    figure, axes = panels(height=3.2)
    tables = []
    for (label, trials), colour in zip(conditions.items(), [BASELINE, MECHANISM], strict=True):
        runs = trials.assign(better=events(trials).better_arm).pivot_table(
            "better", "session", "trial"
        )
        tables.append(draw_band(axes, runs.columns, stats.band(runs), colour, label))
    axes.set(xlabel="Trial", ylabel="Better arm", ylim=(0, 1.03))
    figure.legend(loc="outside lower center", ncols=3)
    return Plot(figure, named(pd.concat(tables), x="trial", mean="share of the better arm"))


@styled
def species(animals: Mapping[str, Species]) -> Plot:
    """Each model's held-out score over that of the model that forgets, on the same trials."""
    figure, grid = panels(1, len(animals), height=3.2, sharey=True)
    rows = []
    for axes, (name, x) in zip(grid, animals.items(), strict=True):
        for model in x.sample.parameters:
            fits = x.sample if model == "network" else x.fits
            ratio, trials = fits.held_out(model, over="forgetting"), fits.by_recording.trials.sum()
            colour = MECHANISM if model in ("depression", "both", "network") else CONTROL
            face = colour if trials == x.summary["trials"] else "white"
            axes.hlines(model, ratio.low, ratio.high, colour)
            axes.plot(ratio.value, model, "o", color=colour, mfc=face)
            about = {"species": name, "model": model, "trials": trials}
            rows.append(about | {"held-out score": fits.held_out(model).value} | vars(ratio))
        axes.axvline(1, color=CONTROL, linestyle=":")
        axes.set_title(f"{name.capitalize()} ({x.fits.held_out('forgetting').value:.2f})")
    axes.invert_yaxis()
    figure.supxlabel("held-out score, over that of “forgetting”", fontsize=10)
    return Plot(figure, named(pd.DataFrame(rows), value="score over that of forgetting"))
