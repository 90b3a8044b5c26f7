"""The look that all figures share. A colour has one meaning throughout the book."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from stdrl_lib._support import checks, files

# Okabe and Ito's palette, which colour-blind readers can tell apart.
MECHANISM = "#0072B2"  # the mechanism under study: depression, or the spike-timing rule
BASELINE = "#D55E00"  # the same learner without it
RIVAL = "#009E73"  # a competing method
VARIANT = "#CC79A7"  # another form of the mechanism
LEFT, RIGHT = "#56B4E9", "#E69F00"  # the two actions
DATA = "#222222"  # measurements, published figures and exact results
CONTROL = "#858585"  # controls and guide lines
SHADES = "cividis_r"  # of N_success: bright is quick
WIDTH = 6.6  # inches

RC: Any = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": cycler(color=[MECHANISM, BASELINE, RIVAL, VARIANT, LEFT, RIGHT]),
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "image.cmap": "cividis",
    "pdf.fonttype": 42,
}
styled = mpl.rc_context(RC)  # the decorator on every figure function


@dataclass(frozen=True)
class Plot:
    """A figure and the numbers drawn in it. It shows itself in a notebook.

    Attributes:
        figure (matplotlib.figure.Figure): The figure, which you may go on editing.
        data (pandas.DataFrame): A row for each point drawn.

    Example:
        >>> from stdrl_lib import compare
        >>> from stdrl_lib.figures.style import Plot
        >>> plot = compare("FrozenLake-v1", alphas=[0.1, 0.4], runs=4, trials=50).plot()
        >>> plot.save("lake.pdf")
        >>> isinstance(plot, Plot)
        True
        >>> plot.render("pdf")[:4]
        b'%PDF'
    """

    figure: Figure
    data: pd.DataFrame

    @styled
    def render(self, kind: str = "png") -> bytes:
        """The figure as a file's contents.

        Args:
            kind: `"png"`, `"pdf"`, `"svg"`, or another format that Matplotlib writes.

        Returns:
            The bytes of that file.
        """
        checks.one_of("kind", kind, self.figure.canvas.get_supported_filetypes())
        buffer = io.BytesIO()
        self.figure.savefig(buffer, format=kind, dpi=200)
        return buffer.getvalue()

    def save(self, path: str | Path) -> None:
        """Write the figure. An older file is replaced whole or not at all.

        Args:
            path: The file, whose ending names the format.
        """
        files.check_writable("path", file := checks.path("path", path))
        kind = file.suffix[1:].lower()
        checks.one_of("the ending of path", kind, self.figure.canvas.get_supported_filetypes())
        files.write(file, self.render(kind))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.render(), {"width": round(105 * self.figure.get_figwidth())}


def panels(rows: int = 1, columns: int = 1, height: float = 3, **share: Any) -> tuple[Figure, Any]:
    """A figure of the book's width and its axes. Keywords go to `Figure.subplots`."""
    figure = Figure((WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **share)


def shade(axes: Axes, x: Any, low: Any, high: Any, color: str) -> None:
    """Draw an interval as a pale band."""
    axes.fill_between(x, low, high, color=color, alpha=0.17, linewidth=0)


def draw_band(
    axes: Axes, x: ArrayLike, band: ArrayLike, color: str, label: str, **line: Any
) -> pd.DataFrame:
    """Draw a curve in its interval. `band` has its values, lows and highs, which are returned."""
    centre, low, high = np.asarray(band)
    shade(axes, x, low, high, color)
    axes.plot(x, centre, color=color, label=label, **line)
    return pd.DataFrame({"series": label, "x": x, "mean": centre, "low": low, "high": high})


def log_axis(axis: Any, ticks: Any) -> None:
    """Make an axis logarithmic, with plain numbers at `ticks`."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    axis.minorticks_off()
