"""From the runs behind Kubota's Fig. 2 to its curves, and the widths of their valleys."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import bootstrap

from stdrl_lib.book.kit.searches import borrowed
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import sweep
from stdrl_lib.td.settings import Settings

THRESHOLD = 250  # Fig. 2C's bound on N_success
Curve = dict[float, np.ndarray]  # each run's N_success, by α


def alpha_grid(low: float, high: float, per_doubling: float) -> list[float]:
    """Values evenly spaced in log α, to two significant digits."""
    count = round(np.log2(high / low) * per_doubling) + 1
    return [float(f"{alpha:.2g}") for alpha in np.geomspace(low, high, count)]


def at_best_alpha(rho: float) -> Settings:
    """The learner with this ρ, at the α that the chapter's stored search picked for it."""
    return borrowed("figure2/best-alpha", Settings(rho=rho))


def sweep_in_two_steps(
    rhos: list[float], alphas: list[float], runs: int, seed: int
) -> pd.DataFrame:
    """Kubota's sweep, with a quarter of the runs first, and the rest only where they can tell more.

    Where most of the first runs are censored, the mean is only a lower bound near the cap. More
    runs would not change that, and they are the slowest of all. Each run plays at least 300
    trials, so that the explorer finds its learning curves in the cache.
    """
    sizes: dict[str, Any] = {"trials": 1000, "window": (1, 300), "seed": seed}
    first = sweep(rhos, alphas, runs=max(runs // 4, 2), **sizes)
    goes_on = first.groupby(["rho", "alpha"]).censored.transform("mean") <= 0.5
    whole = [
        sweep(rho, rows.alpha.unique(), runs=runs, **sizes)
        for rho, rows in first[goes_on].groupby("rho")
    ]
    return pd.concat([first[~goes_on], *whole]).sort_values(["rho", "alpha", "run"])


def curves(table: pd.DataFrame) -> dict[float, Curve]:
    """The table of a sweep, as a curve for each ρ."""
    return {
        rho: {alpha: runs.n_success.to_numpy() for alpha, runs in rows.groupby("alpha")}
        for rho, rows in table.groupby("rho")
    }


def useful_range(alphas: np.ndarray, means: np.ndarray) -> tuple[float, float] | None:
    """α_L and α_U: the outermost crossings of the threshold, interpolated in log α.

    There are none if the curve never dips under it. One that ends under it is cut at that end.
    """
    under = np.flatnonzero(means < THRESHOLD)
    if not under.size:
        return None

    def crossing(inside: int, outside: int) -> float:
        pair = [inside, outside if 0 <= outside < len(means) else inside]
        return float(np.exp(np.interp(THRESHOLD, means[pair], np.log(alphas[pair]))))

    return crossing(under[0], under[0] - 1), crossing(under[-1], under[-1] + 1)


def _width(alphas: np.ndarray, means: np.ndarray) -> float:
    lower, upper = useful_range(alphas, means) or (1, 1)
    return upper / lower


def range_ratio(curve: Curve, over: Curve | None = None) -> stats.Estimate:
    """α_U/α_L, or 1 where there is no range. With `over`, it is divided by that curve's.

    A crossing can appear or vanish with a few runs, so the interval is a percentile bootstrap.
    """
    curve, over = dict(sorted(curve.items())), dict(sorted((over or {}).items()))
    alphas, other_alphas = np.array(list(curve)), np.array(list(over))

    def ratio(*samples: np.ndarray, axis: int = -1) -> np.ndarray:
        means = np.stack([sample.mean(axis=axis) for sample in samples], axis=-1)
        rows = [np.split(row, [len(alphas)]) for row in np.atleast_2d(means)]
        found = [_width(alphas, own) / _width(other_alphas, other) for own, other in rows]
        return np.reshape(found, means.shape[:-1])

    samples = [*curve.values(), *over.values()]
    options = {"n_resamples": 1000, "method": "percentile", "rng": np.random.default_rng(0)}
    low, high = bootstrap(samples, ratio, vectorized=True, **options).confidence_interval
    value = float(ratio(*samples))
    return stats.Estimate(value, float(low), float(high)) if low < high else stats.Estimate(value)
