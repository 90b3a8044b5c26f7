"""Estimates with 95% intervals. The unit of replication is always the run."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

DRAWS = 2000  # resamplings in a bootstrap


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. `f"{x:.1f}"` prints all three numbers."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        if not spec:  # three significant digits for the largest of the three
            size = max(abs(self.value), abs(self.low), abs(self.high))
            digits = 2 - math.floor(math.log10(size)) if 0 < size < math.inf else 0
            spec = f".{min(max(digits, 0), 4)}f"
        text = f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"
        return text.replace("-", "−")

    def __str__(self) -> str:
        return format(self)


def band(samples: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean over the first axis, and its Student interval. One run gives a width of zero."""
    x = np.asarray(samples, float)
    n, centre = len(x), x.mean(axis=0)
    half = stdtrit(n - 1, 0.975) * x.std(axis=0, ddof=1) / math.sqrt(n) if n > 1 else 0.0
    return centre, centre - half, centre + half


def mean(samples: ArrayLike, floor: float = -math.inf) -> Estimate:
    """The mean of one number per run. The interval is cut at `floor`, the least possible value."""
    return Estimate(*(max(float(x), floor) for x in band(samples)))


def late(table: np.ndarray) -> np.ndarray:
    """Each run's mean over the last fifth of its trials."""
    return table[:, table.shape[1] * 4 // 5 :].mean(axis=1)


def _percentiles(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    low, high = np.quantile(values[1:], [0.025, 0.975], axis=0, method="nearest")
    return values[0], low, high


def resampled(values: ArrayLike) -> Estimate:
    """A measured value, followed by its values on resampled runs, as a percentile interval."""
    return Estimate(*map(float, _percentiles(np.asarray(values, float))))


def bootstrap(statistic: Callable[..., float], *samples: ArrayLike, draws: int = DRAWS) -> Estimate:
    """Any statistic, with a percentile interval. Each sample's rows are resampled separately."""
    rng, arrays = np.random.default_rng(0), [np.asarray(sample) for sample in samples]
    values = [statistic(*(rng.choice(x, len(x)) for x in arrays)) for _ in range(draws)]
    return resampled([statistic(*arrays), *values])


def redrawn(
    samples: ArrayLike, rng: np.random.Generator, average: Callable[..., np.ndarray] = np.mean
) -> np.ndarray:
    """An average over runs, then the same for each resampling. It is `bootstrap`, all at once."""
    x = np.asarray(samples, float)
    return average(np.concatenate([x[None], rng.choice(x, (DRAWS, len(x)))]), axis=1)


def ratio(top: ArrayLike, bottom: ArrayLike) -> Estimate:
    """The ratio of two means."""
    rng = np.random.default_rng(0)
    return resampled(redrawn(top, rng) / redrawn(bottom, rng))


def difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The first mean less the second."""
    rng = np.random.default_rng(0)
    return resampled(redrawn(first, rng) - redrawn(second, rng))


def median_band(samples: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The median over the first axis, and its interval: for results too skewed for a mean."""
    return _percentiles(redrawn(samples, np.random.default_rng(0), np.median))


def median(samples: ArrayLike) -> Estimate:
    """The median of one number per run."""
    return Estimate(*map(float, median_band(samples)))
