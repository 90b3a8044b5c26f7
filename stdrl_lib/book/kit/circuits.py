"""Wiring diagrams of the networks that learn and choose."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from stdrl_lib.figures.style import BASELINE, CONTROL, DATA, MECHANISM, Plot, panels, styled
from stdrl_lib.spiking.basal_ganglia import FROM_CORTEX, PROJECTIONS

Wire = tuple[str, str, str, str]  # from, to, label, kind
KINDS = {  # the colour, head and line of each
    "excites": (DATA, "-|>", "-"),
    "inhibits": (BASELINE, "-[,widthB=0.4,lengthB=0", "-"),
    "learns": (MECHANISM, "-|>", "-"),
    "teaches": (MECHANISM, "-|>", "--"),
    "outside": (CONTROL, "-|>", "-"),
}


def _draw(axes: Axes, places: dict[str, tuple[float, float]], wires: list[Wire]) -> pd.DataFrame:
    frame = {"boxstyle": "round,pad=0.55", "facecolor": "#F2F2F2", "edgecolor": CONTROL}
    boxes: dict[str, FancyBboxPatch | None] = {
        name: axes.text(*xy, name, ha="center", va="center", bbox=frame).get_bbox_patch()
        for name, xy in places.items()
    }
    for pre, post, label, kind in wires:
        (x0, y0), (x1, y1), (colour, head, line) = places[pre], places[post], KINDS[kind]
        bend = 0.25 * any(wire[:2] == (post, pre) for wire in wires)  # a pair must not overlap
        arrow = {"arrowstyle": head, "color": colour, "linestyle": line, "linewidth": 1.5}
        arrow |= {"patchA": boxes[pre], "patchB": boxes[post], "shrinkB": 5}
        arrow |= {"connectionstyle": f"arc3,rad={bend}"}
        axes.annotate("", (x1, y1), (x0, y0), arrowprops=arrow)
        middle = (x0 + x1 + bend * (y1 - y0)) / 2, (y0 + y1 - bend * (x1 - x0)) / 2
        blank = {"facecolor": "white", "linewidth": 0, "pad": 1.5}
        axes.text(*middle, label, color=colour, ha="center", va="center", bbox=blank)
    axes.set(aspect="equal")
    axes.set_axis_off()
    return pd.DataFrame(wires, columns=["from", "to", "label", "kind"])


@styled
def three_ensembles() -> Plot:
    """The network that learns a function."""
    figure, axes = panels(height=2.6)
    source, output, error = "input\nensemble", "output\nensemble", "error\nensemble"
    places = {"signal": (0, 2.4), source: (2.8, 2.4), output: (8, 2.4), error: (5.4, 0)}
    places |= {"teacher": (0, 0), "plastic\nsynapses": (5.4, 2.4)}
    wires = [
        ("signal", source, "x", "outside"),
        ("signal", "teacher", "x", "outside"),
        ("teacher", error, "target, f(x)", "outside"),
        (source, "plastic\nsynapses", "", "learns"),
        ("plastic\nsynapses", output, "", "learns"),
        (output, error, "less the output", "excites"),
        (error, "plastic\nsynapses", "δ", "teaches"),
    ]
    axes.set(xlim=(-0.8, 8.9), ylim=(-0.6, 3))
    return Plot(figure, _draw(axes, places, wires))


@styled
def basal_ganglia() -> Plot:
    """One channel, drawn from the model's own table of projections."""
    figure, axes = panels(height=3.4)
    places = {"cortex": (0, 2.0), "D1": (2.2, 4), "STN": (3.4, 2), "D2": (2.2, 0)}
    places |= {"GPe": (6.2, 0), "GPi": (6.2, 4), "thalamus": (8.6, 4)}
    wires = [("cortex", post, f"{weight:g}", "excites") for post, weight in FROM_CORTEX.items()]
    for pre, post, weight, diffuse in PROJECTIONS:
        label = f"{weight:g}{', to all' * diffuse}".replace("-", "−")
        wires.append((pre, post, label, "excites" if weight > 0 else "inhibits"))
    axes.set(xlim=(-0.7, 9.5), ylim=(-0.6, 4.6))
    return Plot(figure, _draw(axes, places, wires))


@styled
def actor_critic() -> Plot:
    """One arm's share of the network."""
    figure, axes = panels(height=3.3)
    striatum, rest, maze = "actor:\nD1 and D2", "rest of the\nbasal ganglia", "maze"
    value, error, cortex = "critic:\nvalue cells", "critic:\nerror cells", "cortical\nassembly"
    places = {cortex: (0, 2.0), striatum: (3.6, 4), value: (2.2, 0), error: (5.8, 0)}
    places |= {rest: (8.6, 4), maze: (9, 0)}
    wires = [
        (cortex, striatum, "learns", "learns"),
        (cortex, value, "learns", "learns"),
        (value, error, "γV(s′) − V(s)", "excites"),
        (error, value, "δ", "teaches"),
        (error, striatum, "δ", "teaches"),
        (striatum, rest, "salience", "excites"),
        (rest, maze, "choice", "outside"),
        (maze, error, "R, gates", "outside"),
    ]
    axes.set(xlim=(-0.9, 9.7), ylim=(-0.8, 4.6))
    return Plot(figure, _draw(axes, places, wires))
