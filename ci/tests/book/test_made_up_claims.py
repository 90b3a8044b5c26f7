"""The claims for which no quick run gives both outcomes. These are tried on made-up results."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress

from ci.tests.book.test_spiking_claims import assert_told_apart
from stdrl_lib import Blocks, Learning, pendulum, record_bandit
from stdrl_lib.book.bandit import claims as bandit
from stdrl_lib.book.bandit.published import KIM_SPIKES
from stdrl_lib.book.figure1 import claims as figure1
from stdrl_lib.book.rats import claims as rats
from stdrl_lib.book.rats.data import Species
from stdrl_lib.book.recovery import claims as recovery
from stdrl_lib.book.recovery.study import Case, slope
from stdrl_lib.experiments.fitting import Fits
from stdrl_lib.experiments.fitting.models import MODELS


def error_cells(like_the_rat):
    """Recordings whose error cells are given the rat's own profile, or else none."""
    runs = record_bandit(schedule=Blocks(length=1), sessions=3, sample=0)
    profile = np.array([0, 0, *KIM_SPIKES]) if like_the_rat else np.ones(7)
    return [replace(run, rates={"error": profile + run.rates["error"] / 1e4}) for run in runs]


def scores(network_leads):
    """Of 200 recordings, in which the network has something that the rest lack, or nothing."""
    names, rng = [*MODELS, "network"], np.random.default_rng(0)
    noise = rng.normal(size=(200, len(names)))
    table = pd.DataFrame(noise - noise.mean(axis=0) - 69, columns=names).assign(trials=100)
    table["network"] += 3 * network_leads
    fits = Fits({name: {} for name in names}, {}, {}, table)
    return {"rats": Species({}, fits, fits)}


def picks(follow):
    return {
        Case("maze", "goal", period): [Learning(mu=luck / period**follow) for luck in (0.01, 0.011)]
        for period in (25, 50, 100)
    }


def spread_out(is_wider):
    """The tuned baseline's runs, beside a copy with the same mean, and perhaps more spread."""
    plain = pendulum(rho=1, alpha=0.1, runs=96)
    mean = plain.t_stand.mean(axis=0)
    return replace(plain, t_stand=mean + (plain.t_stand - mean) * (1.3 if is_wider else 1)), plain


CLAIMS = {
    "kubota-same-mean-table1": lambda true: figure1.from_table1(*spread_out(true)),
    "be-rat-neurons": lambda true: bandit.neurons(error_cells(true)),
    "book-network-best": lambda true: rats.network_is_best(scores(true)),
    "book-recovery-period": lambda true: recovery.follows_the_period(picks(true)),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_passes_where_it_is_true_and_fails_where_it_is_false(name):
    assert_told_apart(name, CLAIMS[name])


def test_an_early_lead_and_a_late_deficit_do_not_cancel():
    plain = pendulum(rho=1, alpha=0.1, runs=24)
    tilted = replace(plain, t_stand=plain.t_stand * np.repeat([2, 1, 0.5], 100))
    found = figure1.same_mean(tilted, plain)
    assert found.verdict == "not reproduced" and "0.50" in found.finding and "2.00" in found.finding


def test_the_slope_is_scipys():
    points = np.random.default_rng(0).uniform(1, 9, (8, 2))
    ours, theirs = slope(points), linregress(*np.log(points).T)
    assert ours.value == pytest.approx(theirs.slope)
    assert ours.high - ours.value == pytest.approx(2.4469 * theirs.stderr, rel=1e-4)
