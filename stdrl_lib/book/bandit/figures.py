"""Figures of the spiking rat in the two-armed bandit."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stdrl_lib.book.bandit.published import KIM_LEFT, KIM_SPIKES, KIM_WINDOW
from stdrl_lib.book.bandit.study import in_stretches
from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.selection.figures import draw_raster
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.bandit import Recording
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    DATA,
    LEFT,
    MECHANISM,
    RIGHT,
    RIVAL,
    VARIANT,
    Plot,
    draw_band,
    panels,
    styled,
)
from stdrl_lib.spiking.actor_critic import APPROACH, NUCLEI, PHASES
from stdrl_lib.spiking.maze import ARMS

PHASE_EDGES = np.cumsum([0, *PHASES.values()])
EVERY = 6  # one error cell in this many is drawn


def _lefts(trials: pd.DataFrame) -> pd.DataFrame:
    """1 for a left choice, with a row for each session and a column for each trial."""
    lefts = trials.assign(left=1.0 * (trials.choice == "left"))
    return lefts.pivot_table("left", "session", "trial")


def _blocks(axes: Axes, trials: pd.DataFrame, **labels: str) -> None:
    """Shade the blocks in which the left arm is the better."""
    for _, block in trials[trials.p_left > trials.p_right].groupby("block"):
        axes.axvspan(block.trial.min() - 0.5, block.trial.max() + 0.5, color="#EDEDED", zorder=0)
    axes.set(xlim=(0, trials.trial.max() + 1), ylim=(-0.08, 1.08), **labels)


def _rat(axes: Axes, trials: pd.DataFrame) -> pd.DataFrame:
    """The rat's curve, squeezed to fit if the blocks are shorter than its own."""
    x = 0.5 + (0.5 + np.arange(len(KIM_LEFT))) * trials.trial.max() / len(KIM_LEFT)
    axes.plot(x, KIM_LEFT, "s--", color=DATA, linewidth=1, label="real rat")
    return pd.DataFrame({"series": "real rat", "x": x, "mean": KIM_LEFT})


@styled
def maze() -> Plot:
    """Where the rat is in each phase, and how long that phase lasts in the model."""
    figure, (plan, clock) = panels(2, 1, height=3.9, height_ratios=[5, 1])
    corridors = {"color": "#DDDDDD", "linewidth": 17, "solid_capstyle": "projecting"}
    plan.plot([0, 0, -3, -3, 3, 3, 0], [0, 3, 3, 0, 0, 3, 3], solid_joinstyle="miter", **corridors)
    plan.plot([-0.22, 0.22], [1, 1], color=DATA, linewidth=3)
    plan.text(0.35, 1, "bridge", va="center", color=CONTROL)
    plan.plot([0, 0, -3, -3, -0.7], [0, 3, 3, 0, 0], color=DATA, linewidth=1)
    plan.plot(-0.7, 0, ">", color=DATA)
    for side, colour, arm in zip([-3, 3], [LEFT, RIGHT], ARMS, strict=True):
        plan.plot(side, 3, "o", color=colour, markersize=21)
        plan.text(side, 3.4, f"{arm} reward site", ha="center")
    places = [(0, 0), (0, 1.7), (0, 3), (-3, 3), (-3, 1.3)]
    badge = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": DATA}
    for number, (place, (name, seconds)) in enumerate(zip(places, PHASES.items(), strict=True), 1):
        plan.text(*place, number, ha="center", va="center", bbox=badge)
        start = 1000 * PHASE_EDGES[number - 1]
        clock.barh(0, 1000 * seconds, left=start, color="#EDEDED", edgecolor=CONTROL)
        clock.text(start + 500 * seconds, 0, f"{number} {name}", ha="center", va="center")
    plan.set(xlim=(-4.2, 4.2), ylim=(-0.4, 3.8), aspect="equal")
    plan.set_axis_off()
    clock.set(xlabel="time in the model's trial (ms)", yticks=[], xlim=(0, 1000 * PHASE_EDGES[-1]))
    return Plot(figure, pd.DataFrame(PHASES.items(), columns=["phase", "duration (s)"]))


@styled
def one_run(run: Recording) -> Plot:
    """One session's choices beside the rat's, above its critic's values."""
    figure, (top, bottom) = panels(2, 1, height=5, sharex=True)
    trials, left = run.trials, _lefts(run.trials).iloc[0]
    tens = (left.index - 1) // 10
    x, share = left.index.to_series().groupby(tens).mean(), left.groupby(tens).mean()
    top.plot(x, share, "o-", color=MECHANISM, label="spiking rat")
    tables = [pd.DataFrame({"series": "spiking rat", "x": x, "mean": share}), _rat(top, trials)]
    tables = [named(table, x="trial", mean="share of left choices") for table in tables]
    for arm, (name, colour, line) in enumerate([("left", LEFT, "-"), ("right", RIGHT, "--")]):
        value, label = run.values[:, arm, APPROACH], f"V(approach, {name})"
        bottom.plot(trials.trial, value, line, color=colour, label=label)
        tables.append(pd.DataFrame({"series": label, "trial": trials.trial, "V (rewards)": value}))
    _blocks(top, trials, title="A  Choices", ylabel="Left, of 10 trials")
    _blocks(bottom, trials, title="B  The critic", ylabel="Value", xlabel="Trial")
    figure.legend(loc="outside lower center", ncols=4)
    return Plot(figure, pd.concat(tables))


@styled
def mean_choices(conditions: dict[str, pd.DataFrame], rat: bool = False) -> Plot:
    """A panel for each table of trials: the share of its sessions that went left."""
    figure, axes = panels(len(conditions), 1, 0.6 + 1.7 * len(conditions), sharex=True)
    tables = []
    for panel, (title, trials) in zip(np.ravel(axes), conditions.items(), strict=True):
        lefts = _lefts(trials)
        tables.append(draw_band(panel, lefts.columns, stats.band(lefts), MECHANISM, title))
        tables += [_rat(panel, trials)] if rat else []
        _blocks(panel, trials, title=f"{title}, {len(lefts)} sessions", ylabel="Share left")
    panel.set_xlabel("Trial")
    data = pd.concat(tables).drop_duplicates()
    return Plot(figure, named(data, x="trial", mean="share of left choices"))


@styled
def striatum_rasters(run: Recording, trials: int = 40) -> Plot:
    """The critic's two kinds of cell in a recording of all neurons, with rewarded trials first."""
    figure, axes = panels(1, 2, height=3.4)
    order = np.argsort(-run.trials.reward.to_numpy()[:trials], kind="stable")
    rewarded, tables = run.trials.reward.to_numpy()[order], []
    values, errors = (run.spikes[kind][order].transpose(1, 0, 2, 3) for kind in ("value", "error"))
    middle = values.shape[-1] // 2  # a cell of the approach's group
    thinned = errors[..., 2::EVERY]  # the same number from each phase's group
    shown = {
        "A  One value cell": values[..., 1, middle, None],
        "B  Error cells, overlaid": thinned.max(axis=(2, 3))[..., None],
    }
    for panel, (title, spikes) in zip(axes, shown.items(), strict=True):
        drawn = draw_raster(panel, spikes, [MECHANISM if r else BASELINE for r in rewarded])
        tables.append(drawn.assign(panel=title, rewarded=rewarded[drawn.group]))
        panel.set_title(title)
        panel.set_xticks(PHASE_EDGES[:-1] + np.diff(PHASE_EDGES) / 2, PHASES, rotation=45)
        panel.vlines(PHASE_EDGES[1:-1], 0, len(order), color=CONTROL, linewidth=0.6)
    axes[0].set_ylabel("Trials, rewarded ones first")
    return Plot(figure, named(pd.concat(tables).drop(columns="row"), group="row of the raster"))


@styled
def striatum_rates(poster: list[Recording], later: list[Recording]) -> Plot:
    """The critic's firing through a trial, in Hz and as shares beside the rat's."""
    figure, (hertz, shares) = panels(1, 2, height=3.6)
    bins = ["delay", "delay", *PHASES]
    tables = [pd.DataFrame({"series": "real rat", "x": range(2, 7), "share of spikes": KIM_SPIKES})]
    shares.bar(range(2, 7), KIM_SPIKES, color="#CCCCCC", label="real rat")
    for runs, kind, colour, marker, label in [
        (poster, "value", RIVAL, "s", "value cells"),
        (poster, "error", MECHANISM, "o", "error cells"),
        (later, "error", VARIANT, "^", "error cells, both arms"),
    ]:
        rates = np.array([run.rates[kind].mean(axis=0) for run in runs])
        share = rates[:, KIM_WINDOW] / rates[:, KIM_WINDOW].sum(axis=1, keepdims=True)
        in_hertz = draw_band(hertz, range(7), stats.band(rates), colour, label, marker=marker)
        in_shares = draw_band(shares, range(2, 7), stats.band(share), colour, label, marker=marker)
        tables += [named(in_hertz, mean="rate (Hz)"), named(in_shares, mean="share of spikes")]
    hertz.set_yscale("symlog", linthresh=1)
    hertz.set(title="A  Mean rate", ylabel="Spikes a second", ylim=(-0.1, 500))
    hertz.set_yticks([0, 1, 10, 100], ["0", "1", "10", "100"])
    hertz.set_xticks(range(7), bins, rotation=45)
    shares.set(title="B  Beside the rat", ylabel="Share of spikes")
    shares.set_xticks(range(2, 7), bins[KIM_WINDOW], rotation=45)
    marks = shares.get_legend_handles_labels()
    figure.legend(*marks, loc="outside lower center", ncols=4, columnspacing=1)
    return Plot(figure, named(pd.concat(tables), x="bin (100 ms each)"))


@styled
def maze_trial(run: Recording, trial: int) -> Plot:
    """The sampled spikes of each nucleus through one trial, counted from 1."""
    figure, axes = panels(height=4.8)
    names = list(NUCLEI)
    spikes = np.concatenate([run.spikes[name][trial - 1] for name in names], axis=1)
    table = draw_raster(axes, spikes, [LEFT, RIGHT] * len(names))
    rows, edges = 2 * spikes.shape[-1], PHASE_EDGES
    axes.vlines(edges[1:-1], 0, rows * len(names), color=CONTROL, linewidth=0.6)
    axes.hlines(rows * np.arange(len(names)), 0, edges[-1], color=CONTROL, linewidth=0.6)
    axes.secondary_xaxis("top").set_ticks((edges[1:] + edges[:-1]) / 2, list(PHASES))
    axes.set_yticks(rows * (np.arange(len(names)) + 0.5), names)
    axes.set(xlabel="time in the trial (s)")
    for color, label in (LEFT, "left arm's cells"), (RIGHT, "right arm's cells"):
        axes.plot([], [], "s", color=color, label=label)
    figure.legend(loc="outside lower center", ncols=2)
    nucleus, arm = np.divmod(table.pop("group"), 2)
    table = table.assign(nucleus=np.take(names, nucleus), arm=np.take(ARMS, arm))
    return Plot(figure, named(table, row="neuron"))


@styled
def health(sessions: dict[str, Recording], stretch: int) -> Plot:
    """Two nuclei's rates, and the better arm's share, in stretches of two long sessions."""
    figure, grid = panels(1, 3, height=2.9)
    measures = {
        "D1": ("A  D1", "D1's rate (Hz)"),
        "thalamus": ("B  Thalamus", "Thalamic rate (Hz)"),
        "better": ("C  Choices", "Share of the better arm"),
    }
    means = {name: in_stretches(run, stretch) for name, run in sessions.items()}
    for axes, (column, (title, label)) in zip(grid, measures.items(), strict=True):
        for (name, table), colour in zip(means.items(), [BASELINE, MECHANISM], strict=True):
            axes.plot(table[column], "-o", color=colour, markersize=3, label=name)
        axes.set(title=title, xlabel="Trial", ylabel=label, ylim=(0, None))
    grid[2].set_ylim(0.4, 1)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    labels = {column: label for column, (_, label) in measures.items()}
    return Plot(figure, pd.concat(means, names=["rat"]).rename(columns=labels).reset_index())
