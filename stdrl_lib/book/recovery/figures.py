"""The steady state of depression, and the map of where recovery pays."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.kit.methods import CONSTANT, DEPRESSION, LEAKY
from stdrl_lib.book.recovery import plan, study
from stdrl_lib.book.recovery.study import Case, Contest
from stdrl_lib.figures.style import (
    BASELINE,
    MECHANISM,
    RIVAL,
    VARIANT,
    Plot,
    log_axis,
    panels,
    styled,
)
from stdrl_lib.td.settings import Learning

LOOKS = {DEPRESSION: (MECHANISM, "o"), LEAKY: (VARIANT, "D"), CONSTANT: (BASELINE, "s")}
NEVER = 2.5 * max(plan.PERIODS)  # where a task that never changes is drawn
TITLES = {"goal": "the goal moves", "actions": "the actions swap"}


@styled
def steady_states(cells: Mapping[str, pd.DataFrame]) -> Plot:
    """Each table has a row for each cell, with its share `f`, its mean `d`, and the `formula`."""
    figure, axes = panels(height=3)
    for (name, table), colour in zip(cells.items(), [MECHANISM, VARIANT], strict=True):
        ordered = table.sort_values("f", kind="stable")
        axes.plot(ordered.f, ordered.d, "o", color=colour, markersize=2.5, label=name)
        axes.plot(ordered.f, ordered.formula, color=colour, linewidth=1)
    log_axis(axes.xaxis, [0.0001, 0.001, 0.01])
    axes.set(xlabel="the cell's share of the steps, $f$", ylabel="mean $d$ at its visits")
    axes.set_ylim(0, 1.05)
    figure.legend(loc="outside lower center", ncols=2)
    data = pd.concat(table.assign(series=name) for name, table in cells.items())
    return Plot(figure, named(data, f="share of the steps", d="mean d", formula="predicted d"))


def _leads(axes: Axes, contests: Mapping[Case, Contest], task: str, change: str) -> pd.DataFrame:
    cases = [x for x in contests if x.task == task and x.change in (change, "none")]
    cases.sort(key=lambda case: (case.change == "none", case.period))
    places = np.array([NEVER if case.change == "none" else case.period for case in cases])
    rows = []
    for shift, (method, (colour, mark)) in zip([1, 1.09, 0.92], LOOKS.items(), strict=True):
        leads = pd.DataFrame(
            case._asdict() | {"learner": method} | vars(contests[case].lead(method))
            for case in cases
        )
        axes.vlines(shift * places, leads.low, leads.high, colour, linewidth=1)
        axes.plot(shift * places[:-1], leads.value[:-1], f"-{mark}", color=colour, label=method)
        axes.plot(shift * places[-1], leads.value.iloc[-1], mark, color=colour)
        rows.append(leads.assign(period=leads.period.where(leads.change != "none")))
    axes.axhline(1, color=RIVAL, label="count", zorder=0)
    return named(pd.concat(rows), value="score over a count's")


@styled
def where_it_pays(contests: Mapping[Case, Contest], picks: Mapping[Case, list[Learning]]) -> Plot:
    """A column for each task: the leads under each kind of change, and depression's best 1/μ."""
    figure, grid = panels(3, 2, height=7, sharex=True)
    tables = []
    for column, task, letters in zip(grid.T, ["pendulum", "maze"], ["ACE", "BDF"], strict=True):
        for axes, letter, (change, title) in zip(column, letters, TITLES.items(), strict=False):
            tables.append(_leads(axes, contests, task, change))
            axes.set_title(f"{letter}  {task.capitalize()}: {title}")
        periods, times = study.recovery_times(picks, task).T
        faces = np.where(times < 0.999 * study.LONGEST_RUN[task], MECHANISM, "white")
        column[2].scatter(periods, times, 24, faces, edgecolors=MECHANISM)
        column[2].set(title=f"{letters[2]}  Depression’s best recovery", yscale="log")
        column[2].set_xlabel("trials between changes")
        log_axis(column[2].xaxis, [*plan.PERIODS, NEVER])
        column[2].set_xticks([*plan.PERIODS, NEVER], [*map(str, plan.PERIODS), "never"])
        best = {"task": task, "change": "goal", "period": periods, "best 1/μ (steps)": times}
        tables.append(pd.DataFrame(best))
    for axes, label in zip(grid[:, 0], ["score ÷ a count's"] * 2 + ["1/μ (steps)"], strict=True):
        axes.set_ylabel(label)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    headers = {"change": "what changes", "period": "period (trials)"}
    return Plot(figure, pd.concat(tables).drop_duplicates().rename(columns=headers))
