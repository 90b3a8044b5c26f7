"""Estimates with 95% intervals. The unit of replication is always the run.

One run, or runs that all agree, say nothing of how far the next may differ. Their estimate has no
interval: both of its ends are NaN, so that no comparison with them holds.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, stdtrit

from stdrl_lib._support import checks

ROUNDING = 1e-12  # a standard error below this share of its estimate is no spread at all
Band = tuple[np.ndarray, np.ndarray, np.ndarray]  # the estimates, then their low and high ends


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. `f"{x:.1f}"` prints all three numbers.

    If the two ends would look equal, it prints enough further decimals to tell them apart.

    Means and differences have Student or Welch intervals. These are exact for runs that
    scatter normally, and are too narrow for a few runs of a very skewed quantity.

    Attributes:
        value (float): The estimate.
        low (float): The interval's lower end, or NaN if the runs are too few or too alike for one.
        high (float): Its upper end, likewise.

    Example:
        >>> from stdrl_lib.experiments.stats import Estimate
        >>> print(f"{Estimate(121.3, 117.2, 125.6):.0f}")
        121 [117, 126]
    """

    value: float
    low: float = math.nan
    high: float = math.nan

    def __format__(self, spec: str) -> str:
        has_ends = self.low < self.high  # an exact value has none, and NaN compares as false
        numbers = [self.value, self.low, self.high] if has_ends else [self.value]
        if not spec:  # three significant digits for the largest of the numbers
            size = max(map(abs, numbers))
            digits = 2 - math.floor(math.log10(size)) if 0 < size < math.inf else 0
            spec = f".{min(max(digits, 0), 4)}f"
        if has_ends and (decimals := re.search(r"(?<=\.)\d+(?=[f%]$)", spec)):
            digits, before, after = int(decimals[0]), spec[: decimals.start()], spec[-1]
            while format(self.low, spec) == format(self.high, spec):
                digits += 1
                spec = f"{before}{digits}{after}"
        value, *ends = (format(number, spec) for number in numbers)
        return f"{value} [{ends[0]}, {ends[1]}]" if ends else value

    def __str__(self) -> str:
        return format(self)


def band(samples: ArrayLike) -> Band:
    """The mean over the first axis, and its Student interval."""
    x = np.asarray(samples, float)
    n, centre = len(x), x.mean(axis=0)
    error = x.std(axis=0, ddof=1) / math.sqrt(n) if n > 1 else np.zeros_like(centre)
    half = np.where(error > ROUNDING * abs(centre), stdtrit(n - 1, 0.975) * error, np.nan)
    return centre, centre - half, centre + half


def mean(samples: ArrayLike, floor: float = -math.inf) -> Estimate:
    """The mean of one number per run. The interval is cut at `floor`, the least possible value."""
    return Estimate(*np.maximum(band(samples), floor).tolist())


def late(table: np.ndarray) -> np.ndarray:
    """Each run's mean over the last fifth of its trials."""
    return table[:, table.shape[1] * 4 // 5 :].mean(axis=1)


def counted(window: Any, trials: int) -> slice:
    """The columns of the trials in a window, which is checked."""
    if window is None:
        return slice(None)
    if not checks.is_list(window) or len(window) != 2:
        raise checks.InputError(f"window must be a first and a last trial, not {window!r}")
    first = checks.whole("the first trial of window", window[0], 1, trials)
    return slice(first - 1, checks.whole("the last trial of window", window[1], first, trials))


def difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Welch's interval for the first mean less the second."""
    samples = np.asarray(first, float), np.asarray(second, float)
    value = float(samples[0].mean() - samples[1].mean())
    if min(map(len, samples)) < 2 or all(math.isnan(mean(x).low) for x in samples):
        return Estimate(value)
    return welch(value, [x.var(ddof=1) / len(x) for x in samples], [len(x) - 1 for x in samples])


def welch(value: float, variances: ArrayLike, freedom: ArrayLike) -> Estimate:
    """An interval from what each independent sample adds to the variance of an estimate."""
    total = np.sum(variances)
    pooled = total**2 / np.sum(np.square(variances) / np.asarray(freedom))
    half = float(math.sqrt(total) * stdtrit(pooled, 0.975))
    return Estimate(value, value - half, value + half)


def share(happened: ArrayLike, possible: ArrayLike) -> Estimate:
    """The share of all trials on which something happened, from two counts for each run.

    A run's trials are not independent. So this is Wilson's interval for the number of independent
    trials that would scatter as much as the runs do, with Student's quantile for so few runs.
    """
    hits, trials = np.asarray(happened, float), np.asarray(possible, float)
    runs, total = np.count_nonzero(trials), trials.sum()
    p = float(hits.sum() / total) if runs else math.nan
    if runs < 2:
        return Estimate(p)
    variance = runs / (runs - 1) * ((hits - p * trials) ** 2).sum() / total**2
    independent = min(p * (1 - p) / variance, total) if variance else total
    k = stdtrit(runs - 1, 0.975) ** 2 / independent
    centre, half = (p + k / 2) / (1 + k), math.sqrt(k * p * (1 - p) + k**2 / 4) / (1 + k)
    return Estimate(p, min(float(centre - half), p), max(float(centre + half), p))


def median_band(samples: ArrayLike) -> Band:
    """The median over the first axis, between two of the sorted runs. That takes at least six."""
    x = np.sort(np.asarray(samples, float), axis=0)
    centre, n = np.median(x, axis=0), len(x)
    # The number of runs below the true median is binomial. Each end may miss it 2.5% of the time.
    rank = np.count_nonzero(bdtr(np.arange(n), n, 0.5) <= 0.025)
    return (centre, x[rank - 1], x[-rank]) if rank else (centre, centre * np.nan, centre * np.nan)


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
