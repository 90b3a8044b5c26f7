"""Function learning, the pairing experiment, and the verdicts drawn from them."""

from dataclasses import replace

import numpy as np
import pytest

from stdrl_lib._support.checks import InputError
from stdrl_lib.book.functions.learner import ACTIVE, FAST, Setup, convolution, random_walk
from stdrl_lib.book.functions.study import learn
from stdrl_lib.book.rule import study as pairing
from stdrl_lib.spiking.plasticity import Rule

QUICK = Setup(seconds=20, tests=1, test_seconds=2)


@pytest.mark.parametrize("dims", [2, 3])
def test_convolution_is_a_product_of_spectra(dims):
    a, b = np.random.default_rng(0).normal(size=(2, 9, dims))
    expected = np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b), dims)
    assert convolution(np.hstack([a, b])) == pytest.approx(expected)


def test_the_walk_is_bounded_and_has_the_stated_steps():
    walk = random_walk(np.random.default_rng(0), 50, 2)
    assert 0.99 < np.abs(walk).max() <= 1
    assert np.diff(walk, axis=0).std() == pytest.approx(0.05, rel=0.05)


def test_fit_errors_match_the_published_ones():
    for name, published in pairing.PUBLISHED_ERROR.items():
        assert pairing.fit_error(pairing.FITS[name]) == pytest.approx(published, abs=0.02)


@pytest.mark.parametrize(
    "rule",
    [Rule("printed", 3e-4), Rule("nearest", 12e-4), Rule("rate", 5e-6)],
    ids=lambda x: x.name,
)
def test_learning_is_as_fast_at_half_the_step(rule):
    """Training stops part of the way down, where a doubled κ is plain to see."""
    setup = replace(QUICK, rule=rule, seconds=2)

    def progress(**changes):
        return learn(replace(setup, **changes), runs=48).gap_closed.mean()

    usual, doubled = progress(), progress(rule=replace(rule, kappa=2 * rule.kappa))
    assert 0.15 < usual < 0.6
    assert abs(progress(dt=0.0005) - usual) < (doubled - usual) / 3


def test_a_run_does_not_depend_on_the_others():
    setup = replace(QUICK, seconds=1)
    few, more = learn(setup, runs=1).learned.rmse, learn(setup, runs=3).learned.rmse
    assert (few[0] == more[0]).all() and (more[0] != more[1]).all()


def test_the_rate_rule_learns_a_product_on_fast_neurons():
    setup = replace(QUICK, task="product", rule=Rule("rate", 1e-5), rates=FAST, intercepts=ACTIVE)
    assert np.median(learn(setup, runs=3).gap_closed) > 0.8


@pytest.mark.parametrize(
    "mistake",
    [{"task": "cube"}, {"seconds": np.nan}, {"tests": 0}, {"task": "product", "error": "misprint"}],
)
def test_bad_setups_are_named(mistake):
    with pytest.raises(InputError, match=f"^{list(mistake)[-1]} "):
        Setup(**mistake)
