"""Medians, ratios and other statistics of runs, each with its 95% interval."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import quantile_test

from stdrl_lib.experiments.stats import ROUNDING, Band, Estimate, at_edge, difference, welch


def median_band(samples: ArrayLike) -> Band:
    """The median over the first axis, between two of the sorted runs. That takes at least six."""
    x = np.sort(np.asarray(samples, float), axis=0)
    centre, ranks = np.median(x, axis=0), quantile_test(np.arange(len(x))).confidence_interval()
    low, high = (centre * np.nan if np.isnan(rank) else x[int(rank)] for rank in ranks)
    return centre, low, high


def median(samples: ArrayLike) -> Estimate:
    """The median of one number per run."""
    return Estimate(*map(float, median_band(samples)))


def jackknife(statistic: Callable[..., float], *samples: ArrayLike) -> Estimate:
    """Any smooth statistic of independent samples, each with a row for every run.

    Its standard error comes from leaving out one run at a time, and its degrees of freedom from
    Welch's formula. For a difference of means this is exactly Welch's interval.
    """
    arrays = [np.asarray(sample, float) for sample in samples]
    value, freedom = float(statistic(*arrays)), np.array([len(x) - 1 for x in arrays])
    if not freedom.all():
        return Estimate(value)
    variances = np.zeros(len(arrays))
    for k, x in enumerate(arrays):
        before, after = arrays[:k], arrays[k + 1 :]
        without = [statistic(*before, np.delete(x, i, axis=0), *after) for i in range(len(x))]
        variances[k] = freedom[k] * np.var(without)
    has_spread = math.sqrt(variances.sum()) > ROUNDING * max(abs(value), ROUNDING)
    return welch(value, variances, freedom) if has_spread else Estimate(value)


def ratio(top: ArrayLike, bottom: ArrayLike) -> Estimate:
    """The ratio of two positive means. The interval is Welch's, for its logarithm."""
    samples = np.asarray(top, float), np.asarray(bottom, float)
    means = [x.mean() for x in samples]
    if min(means) <= 0:
        return Estimate(0.0 if means[1] > 0 else math.nan)
    value = float(means[0] / means[1])
    relative = difference(samples[0] / means[0], samples[1] / means[1])
    return Estimate(value, value * math.exp(relative.low), value * math.exp(relative.high))


def starred(best: float, tried: Sequence[float], limits: Sequence[float] = ()) -> str:
    """A best value as text, with a star if it ends the range that was tried."""
    return f"{best:g}*" if at_edge(best, tried, limits) else f"{best:g}"
