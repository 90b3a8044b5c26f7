"""Medians with 95% intervals, for results that are too skewed for a mean."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import quantile_test

from stdrl_lib.experiments.stats import Band, Estimate


def median_band(samples: ArrayLike) -> Band:
    """The median over the first axis, between two of the sorted runs. That takes at least six."""
    x = np.sort(np.asarray(samples, float), axis=0)
    centre, ranks = np.median(x, axis=0), quantile_test(np.arange(len(x))).confidence_interval()
    low, high = (centre * np.nan if np.isnan(rank) else x[int(rank)] for rank in ranks)
    return centre, low, high


def median(samples: ArrayLike) -> Estimate:
    """The median of one number per run."""
    return Estimate(*map(float, median_band(samples)))
