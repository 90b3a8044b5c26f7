"""The explorer: sliders that move over the map of N_success, and show each point's curve."""

from typing import Any

import ipywidgets as widgets
import matplotlib as mpl
import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import BLOCK, Runs
from stdrl_lib.figures.style import SHADES
from stdrl_lib.td.settings import Settings
from stdrl_lib.widgets.lab import Lab


def _point(runs: Runs) -> dict[str, Any]:
    centre, _, high = stats.band(runs.in_blocks)
    n_success = stats.mean(runs.n_success, floor=0)
    return {
        "mean": n_success.value,
        "estimate": f"{n_success:.0f}",
        "runs": len(runs.n_success),
        "censored": int(runs.censored.sum()),
        "diverged": int(runs.diverged.sum()),
        "curve": np.round([centre, np.nan_to_num(high - centre)], 2).T.tolist(),
    }


def _slider(label: str, values: list[float], near: float) -> Any:
    start = min(values, key=lambda x: abs(x - near))
    options = [(f"{x:g}", x) for x in values]
    return widgets.SelectionSlider(options=options, value=start, description=label)


class Explorer(Lab):
    """A map of N_success over ρ and α, which shows the learning curve of any point.

    Args:
        points: The runs of every (ρ, α) of a full grid, whose largest ρ is 1.

    Example:
        >>> from stdrl_lib import pendulum
        >>> from stdrl_lib.widgets.explorer import Explorer
        >>> grid = [(rho, alpha) for rho in (0.6, 1) for alpha in (0.1, 0.4)]
        >>> lab = Explorer({(r, a): pendulum(rho=r, alpha=a, runs=4, trials=50) for r, a in grid})
    """

    def __init__(self, points: dict[tuple[float, float], Runs]) -> None:
        checks.instance("points", points, dict, "a dict from (rho, alpha) to runs")
        for point, runs in points.items():
            checks.finite("each key of points", point, (2,))
            checks.instance("each value of points", runs, Runs)
        rhos, alphas = (sorted({point[i] for point in points}) for i in (0, 1))
        if len(points) != len(rhos) * len(alphas) or rhos[-1:] != [1]:
            raise checks.InputError("points must fill a grid of rho and alpha that has rho = 1")
        shades = mpl.colormaps[SHADES](np.linspace(0, 1, 64))
        super().__init__(
            "explorer",
            {
                "rho": _slider("ρ, share kept", rhos, Settings.rho),
                "alpha": _slider("α, learning rate", alphas, Settings.alpha),
            },
            rhos=rhos,
            alphas=alphas,
            points=[[_point(points[rho, alpha]) for alpha in alphas] for rho in rhos],
            block=BLOCK,
            shades=[mpl.colors.to_hex(shade) for shade in shades],
        )
