"""A strip plot of runs, as the stills of two labs draw it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from stdrl_lib.experiments import stats
from stdrl_lib.figures.style import DATA


def draw_strip(
    axes: Axes, lane: int, scores: np.ndarray, censored: np.ndarray, color: str, **style: Any
) -> None:
    """A dot for each run at the height `lane`, and their mean with its 95% interval.

    The dots are spread a little in height, so that none hides another. A censored run is hollow.
    """
    heights = lane + np.linspace(-0.3, 0.3, len(scores))
    axes.scatter(scores, heights, 16, np.where(censored, "none", color), edgecolors=color, **style)
    centre, low, _ = stats.band(scores)
    axes.errorbar(centre, lane, xerr=centre - low, fmt="|", color=DATA, markersize=14)
