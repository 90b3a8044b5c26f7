"""The explorer: sliders that move over the map of N_success, and show each point's curve."""

from typing import Any

import ipywidgets as widgets
import matplotlib as mpl
import numpy as np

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
        "curve": np.round([centre, high - centre], 2).T.tolist(),
    }


def _slider(label: str, values: list[float], near: float) -> Any:
    start = min(values, key=lambda x: abs(x - near))
    options = [(f"{x:g}", x) for x in values]
    return widgets.SelectionSlider(options=options, value=start, description=label)


class Explorer(Lab):
    """`points` maps each (ρ, α) of a full grid, whose last ρ is 1, to its runs."""

    def __init__(self, points: dict[tuple[float, float], Runs]) -> None:
        rhos, alphas = (sorted(set(values)) for values in zip(*points, strict=True))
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
