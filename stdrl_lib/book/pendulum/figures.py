"""Figures of the pendulum, its grid and a learned swing-up."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Wedge

from stdrl_lib.book.kit.columns import named
from stdrl_lib.book.pendulum.study import Watched
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.figures.style import (
    BASELINE,
    CONTROL,
    DATA,
    LEFT,
    MECHANISM,
    RIGHT,
    WIDTH,
    Plot,
    panels,
    styled,
)
from stdrl_lib.td.pendulum import LIMIT, Physics

PI = np.pi
GOAL = "#dddddd"
DEPRESSED = LinearSegmentedColormap.from_list("d", [MECHANISM, "white"])


def draw_pendulum(axes: Axes, thetas: Any) -> None:
    """The rod at several angles, the last one solid, over the upright wedge."""
    axes.add_patch(Wedge((0, 0), 1.2, 45, 135, color=GOAL))
    for theta, alpha in zip(thetas, [*np.linspace(0.1, 0.4, len(thetas) - 1), 1], strict=True):
        x, y = np.sin(theta), np.cos(theta)
        axes.plot([0, x], [0, y], "-o", color=DATA, alpha=alpha, markevery=[1], markersize=9)
    axes.text(0, 1.25, "upright: reward 1", ha="center", va="bottom")
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.25, 1.55), aspect="equal")
    axes.axis("off")


def draw_cells(axes: Axes, values: np.ndarray, path: pd.DataFrame, **image: Any) -> Any:
    """A number per cell on the phase plane, with a path over it."""
    cells = round(len(values) ** 0.5)
    edges = np.linspace(-LIMIT, LIMIT, cells + 1)
    mesh = axes.pcolormesh(
        edges, edges, values.reshape(cells, cells).T, edgecolor="#d5d5d5", linewidth=0.3, **image
    )
    axes.plot(path.theta, path.omega, color=DATA, linewidth=0.9)
    axes.plot(path.theta.iloc[-1], path.omega.iloc[-1], "o", color=DATA)
    axes.set_xticks([-2 * PI, -PI, 0, PI, 2 * PI], ["−2π", "−π", "0", "π", "2π"])
    axes.set(xlim=(-2 * PI, 2 * PI), ylim=(-8 * PI / 3, 8 * PI / 3), xlabel="angle θ")
    axes.set_yticks([-6, 0, 6])
    return mesh


@styled
def too_weak(body: Physics) -> Plot:
    """The task, and gravity's torque against the motor's."""
    figure, (left, right) = panels(1, 2, height=2.9, width_ratios=[2, 3])
    draw_pendulum(left, [2.0])
    arc = np.linspace(0, 2.0)
    left.plot(0.35 * np.sin(arc), 0.35 * np.cos(arc), color=MECHANISM)
    left.plot([0, 0], [0, 1.2], ":", color=CONTROL)
    left.text(0.42, 0.15, "θ", color=MECHANISM, fontsize=13)
    left.set_title("A  The task")
    theta = np.linspace(0, PI, 181)
    gravity = body.weight * np.sin(theta)
    right.plot(theta, gravity, color=DATA)
    right.axhline(body.torque, color=MECHANISM)
    right.fill_between(theta, body.torque, gravity, where=gravity > body.torque, color=GOAL)
    right.text(PI / 2, 7, "gravity wins", ha="center")
    right.text(PI / 2, body.torque - 0.3, "the motor", ha="center", va="top", color=MECHANISM)
    right.set_xticks([0, PI / 2, PI], ["0\nupright", "π/2", "π\nhanging"])
    right.set(ylabel="torque (N m)", ylim=(0, None), title="B  The motor is too weak")
    torques = {"gravity's torque (N m)": gravity, "motor's torque (N m)": body.torque}
    return Plot(figure, named(pd.DataFrame({"theta": theta} | torques)))


@styled
def swing_up(trial: Watched) -> Plot:
    """The angle, the action and d(s) through one trial."""
    steps = trial.steps
    figure, (top, middle, bottom) = panels(3, 1, height=5.2, height_ratios=[4, 2, 2])
    top.axhspan(-PI / 4, PI / 4, color=GOAL)
    top.plot(steps.time, steps.theta, color=DATA, linewidth=1.2)
    top.set_yticks([-2 * PI, -PI, 0, PI, 2 * PI], ["−2π", "−π", "0", "π", "2π"])
    top.set_ylim(steps.theta.min() - 1, steps.theta.max() + 0.5)
    top.set(ylabel="angle θ", title="A  The swing-up", xlim=(0, steps.time.max()))
    middle.plot(steps.time, steps.d, color=MECHANISM, linewidth=0.7)
    middle.set(ylabel="d(s)", ylim=(0, 0.7), title="B  d of the present cell", xlim=top.get_xlim())
    last = steps.tail(100)
    pushes, colors = 2 * last.action - 1, np.where(last.action, RIGHT, LEFT)
    bottom.bar(last.time, pushes, np.diff(last.time).min(), color=colors)
    bottom.set_yticks([-1, 1], ["−", "+"])
    bottom.set(xlabel="time (s)", ylabel="torque", title="C  The motor in the last two seconds")
    names = {"omega": "speed (rad/s)", "d": "depression d", "away": "since the last visit (steps)"}
    return Plot(figure, named(steps, action="action (1 is torque +)", **names))


@styled
def policy(trial: Watched, step: int) -> Plot:
    """The greedy action in each cell, and d(s) as it stood at one step."""
    figure, (left, right) = panels(1, 2, height=3.6, sharey=True)
    preference = np.sign(trial.q[:, 1] - trial.q[:, 0])
    actions = ListedColormap([LEFT, "white", RIGHT])
    mesh = draw_cells(left, preference, trial.steps, cmap=actions, vmin=-1.5, vmax=1.5)
    bar = figure.colorbar(mesh, location="bottom", ticks=[-1, 0, 1], shrink=0.9)
    bar.set_ticklabels(["torque −", "untried", "torque +"])
    mesh = draw_cells(right, trial.d[step], trial.steps[: step + 1], cmap=DEPRESSED, vmin=0, vmax=1)
    figure.colorbar(mesh, location="bottom", shrink=0.9)
    left.set(ylabel="speed ω (rad/s)", title="A  The policy")
    right.set_title(f"B  d(s) at {trial.steps.time[step]:.1f} s")
    cells = {"Q of torque -": trial.q[:, 0], "Q of torque +": trial.q[:, 1]}
    cells["depression d"] = trial.d[step]
    return Plot(figure, pd.DataFrame(cells).reset_index(names="state"))


@styled
def idea(trial: Watched, depressed: Runs, plain: Runs) -> Plot:
    """The task, the trail of tired cells that it leaves, and what that buys."""
    step = trial.arrival
    figure = Figure((WIDTH, 5.2), layout="constrained")
    axes = figure.subplot_mosaic("ab;cc", height_ratios=[5, 4], width_ratios=[2, 3])
    draw_pendulum(axes["a"], trial.steps.theta[max(step - 36, 0) : step + 1 : 6].to_numpy())
    axes["a"].set_title("1  The task")
    mesh = draw_cells(axes["b"], trial.d[step], trial.steps[: step + 1], cmap=DEPRESSED, vmin=0)
    figure.colorbar(mesh, label="learning rate left, d(s)")
    axes["b"].set(ylabel="speed ω", title="2  Visited states learn less")
    trials = np.arange(501)
    table = pd.DataFrame({"trial": trials})
    for name, runs, color in ("with", depressed, MECHANISM), ("without", plain, BASELINE):
        table[name] = 100 * (runs.n_success[~runs.censored, None] <= trials).sum(axis=0)
        table[name] /= len(runs.n_success)
        axes["c"].plot(trials, table[name], color=color, label=f"{name} depression")
    axes["c"].set(xlabel="trial", ylabel="% of runs", title="3  The tenth success comes sooner")
    axes["c"].legend(loc="lower right")
    names = {name: f"runs with ten successes {name} depression (%)" for name in ("with", "without")}
    return Plot(figure, named(table, **names))
