"""Every kind of interval covers the truth about 95 times in 100, at the sizes that are used."""

import math

import numpy as np
import pytest

from stdrl_lib.book.figure2.study import range_ratio
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.stats import median


def coverage(estimate, truth, repeats=600):
    """The share of intervals that hold the truth. Giving none is honest, and is not counted."""
    rng = np.random.default_rng(0)
    found = [x for x in (estimate(rng) for _ in range(repeats)) if not math.isnan(x.low)]
    assert len(found) > 0.9 * repeats
    return np.mean([x.low <= truth <= x.high for x in found])


def trials(rng, mean, runs):
    """As skewed as N_success is."""
    return rng.gamma(6, mean / 6, runs)


def test_a_difference_has_welchs_interval():
    for found in (
        stats.difference([2, 3], [0, 1]),
        stats.jackknife(lambda a, b: a.mean() - b.mean(), [2, 3], [0, 1]),
    ):
        assert (found.value, found.low, found.high) == pytest.approx((2, -1.04, 5.04), abs=0.005)


@pytest.mark.parametrize("runs", [2, 4, 8, 32, 128])
def test_means_differences_and_ratios(runs):
    most = 0.995 if runs == 2 else 0.98  # Welch's interval is cautious with two runs
    assert 0.92 < coverage(lambda rng: stats.mean(trials(rng, 9, runs)), 9) < 0.98
    assert 0.92 < coverage(lambda rng: stats.difference(*rng.normal(size=(2, runs))), 0) < most
    assert (
        0.92
        < coverage(lambda rng: stats.ratio(trials(rng, 1, runs), trials(rng, 2, runs)), 0.5)
        < most
    )


def test_the_jackknife_of_a_spread_and_of_a_saving():
    def spread(rng):
        return stats.jackknife(lambda x: x.std(axis=0, ddof=1).mean(), rng.normal(size=(128, 3)))

    def saving(rng):
        samples = [trials(rng, mean, 32) for mean in (130, 120, 220)]
        return stats.jackknife(
            lambda a, b, c: (c.mean() - a.mean()) / (c.mean() - b.mean()), *samples
        )

    assert 0.9 < coverage(spread, 1, 150) < 0.99
    assert 0.9 < coverage(saving, 0.9, 200) < 0.99


@pytest.mark.parametrize("sessions", [2, 4, 8, 32, 100])
@pytest.mark.parametrize(("share", "likeness"), [(0.5, 1000), (0.5, 8), (0.9, 8)])
def test_shares_of_trials_in_sessions_that_differ(sessions, share, likeness):
    def estimate(rng):
        possible = rng.integers(10, 80, sessions)
        own = rng.beta(share * likeness, (1 - share) * likeness, sessions)
        return stats.share(rng.binomial(possible, own), possible)

    # Eight sessions of a skewed share are the worst case. Their intervals cover it 92 times in 100.
    assert 0.9 < coverage(estimate, share, 2000) <= (0.985 if sessions >= 32 else 1)


@pytest.mark.parametrize("runs", [10, 12])
def test_medians(runs):
    assert 0.94 < coverage(lambda rng: median(rng.lognormal(size=runs)), 1, 400) < 0.995


def test_the_width_of_a_valley():
    means = {1: 400, 2: 200, 4: 150, 8: 300}
    truth = range_ratio({alpha: np.full(2, mean) for alpha, mean in means.items()}).value

    def estimate(rng):
        return range_ratio({alpha: trials(rng, mean, 128) for alpha, mean in means.items()})

    assert coverage(estimate, truth, 60) > 0.88


@pytest.mark.parametrize(
    "estimate",
    [
        stats.mean([95]),
        stats.mean([0.1 + 0.2, 0.3]),
        stats.difference([1], [2, 3]),
        stats.difference([1, 1], [2, 2]),
        stats.ratio([500, 500], [500, 500]),
        stats.share([3], [4]),
        median([1, 2, 3]),
    ],
)
def test_too_little_evidence_gives_no_interval(estimate):
    assert math.isnan(estimate.low) and "[" not in f"{estimate} {estimate:.1f}"


def test_two_sessions_that_agree_still_leave_doubt():
    found = stats.share([21, 21], [40, 40])
    assert found.low < 0.3 and found.high > 0.7


def test_an_estimate_prints_enough_digits_to_tell_its_ends_apart():
    assert str(stats.Estimate(121.3, 117.2, 125.6)) == "121 [117, 126]"
    assert str(stats.Estimate(1.00021, 1.00009, 1.00033)) == "1.0002 [1.0001, 1.0003]"
    assert str(stats.Estimate(1.00021)) == "1.00"
    assert f"{stats.Estimate(0.1232, 0.1228, 0.1241):+.2f}" == "+0.123 [+0.123, +0.124]"
    assert f"{stats.Estimate(0.1232, 0.1228, 0.1241):.0%}" == "12.3% [12.3%, 12.4%]"
    assert str(stats.Estimate(0.25, 0.25, 0.25)) == "0.250"
