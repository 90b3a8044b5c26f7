"""The triplet rule against the pairing experiment of Sjöström, Turrigiano and Nelson (2001).

The measurements and the fitted constants are published figures, from Pfister and Gerstner (2006).
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stdrl_lib.spiking.plasticity import POSTER, Triplet, pairing, weight_change

PAIRS = 60
MEASURED = pd.DataFrame(
    {
        "lag": [0.01] * 5 + [-0.01] * 5,  # seconds from the presynaptic spike to the postsynaptic
        "rate": [0.1, 10, 20, 40, 50] * 2,  # pairs a second
        "change": [-0.04, 0.14, 0.29, 0.53, 0.56, -0.29, -0.41, -0.34, 0.56, 0.75],
        "se": [0.05, 0.10, 0.14, 0.11, 0.26, 0.08, 0.11, 0.10, 0.32, 0.19],
    }
)
FITS = {
    "all-to-all, full": Triplet(
        5e-10, 6.2e-3, 7e-3, 2.3e-4, tau_x=0.101, tau_y=0.125, nearest=False
    ),
    "all-to-all, minimal": Triplet(0, 6.5e-3, 7.1e-3, 0, tau_y=0.114, nearest=False),
    "nearest, full": Triplet(),
    "poster's half, nearest": POSTER,
    "poster's half, all-to-all": replace(POSTER, nearest=False),
}
PUBLISHED_ERROR = {"all-to-all, full": 0.33, "all-to-all, minimal": 0.34}


def paired(rate: float, lag: float, model: Triplet) -> float:
    """The weight change after 60 pairs of spikes."""
    pre = np.arange(PAIRS) / rate
    return weight_change(pre, pre + lag, model)


def fit_error(model: Triplet) -> float:
    """E, the mean squared miss in standard errors. Below 1, a model is within the error bars."""
    predicted = [paired(row.rate, row.lag, model) for row in MEASURED.itertuples()]
    return float(np.mean(((MEASURED["change"] - predicted) / MEASURED["se"]) ** 2))


def mean_drift(pre_rate: ArrayLike, post_rate: ArrayLike, nearest: bool) -> np.ndarray:
    """The poster's spike-timing factor, summed over a second of independent Poisson spikes."""
    r1, o2 = np.multiply(pre_rate, POSTER.tau_plus), np.multiply(post_rate, POSTER.tau_y)
    if nearest:
        r1, o2 = r1 / (1 + r1), o2 / (1 + o2)
    return np.multiply(post_rate, r1 * pairing(POSTER.a2_plus, POSTER.a3_plus, o2))
