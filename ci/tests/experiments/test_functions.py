"""The function-learning benchmark."""

from dataclasses import replace

import numpy as np
import pytest

from stdrl_lib import FunctionLearning, InputError, PlasticityRule, learn_function, least_squares
from stdrl_lib.spiking import plasticity
from stdrl_lib.spiking.function_learning import FAST, Learner, convolution, random_walk

QUICK = {"tests": 1, "test_seconds": 2}


@pytest.mark.parametrize("dims", [2, 3])
def test_convolution_is_a_product_of_spectra(dims):
    a, b = np.random.default_rng(0).normal(size=(2, 9, dims))
    expected = np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b), dims)
    assert convolution(np.hstack([a, b])) == pytest.approx(expected)


def test_the_walk_is_bounded_and_has_the_stated_steps():
    walk = random_walk(np.random.default_rng(0), 50, 2)
    assert 0.99 < np.abs(walk).max() <= 1
    assert np.diff(walk, axis=0).std() == pytest.approx(0.05, rel=0.05)


@pytest.mark.parametrize(
    "rule",
    [
        PlasticityRule("printed", 3e-4),
        PlasticityRule("nearest", 12e-4),
        PlasticityRule("rate", 5e-6),
    ],
    ids=lambda x: x.name,
)
def test_learning_is_as_fast_at_half_the_step(rule):
    """Training stops part of the way down, where a doubled κ is plain to see."""
    setting = FunctionLearning(rule=rule)

    def progress(**changes):
        found = learn_function(replace(setting, **changes), 160, seconds=2, **QUICK)
        return found.gap_closed.mean()

    usual, doubled = progress(), progress(rule=replace(rule, kappa=2 * rule.kappa))
    assert 0.15 < usual < 0.6
    assert abs(progress(dt=0.0005) - usual) < (doubled - usual) / 2


def test_a_run_depends_on_its_seed_and_number_alone():
    def errors(runs, **options):
        return learn_function(runs=runs, seconds=1, **QUICK, **options).learned.rmse

    few, more = errors(1), errors(3)
    assert (few[0] == more[0]).all() and (more[0] != more[1]).all()
    assert (errors(1, seed=1) != few).all()


def test_a_learner_by_hand_is_the_same_run():
    found = learn_function(runs=2, seconds=1, seed=3, **QUICK)
    learner = Learner(seed=3, run=1, test_seconds=2)
    before = learner.test()
    learner.train(1)
    assert [before.rmse, learner.test().rmse] == found.learned.rmse[1].tolist()


def test_the_control_ignores_the_rule_and_heeds_its_noise():
    alone = least_squares(runs=3, test_seconds=2).rmse
    beside = learn_function(FunctionLearning(rule="rate"), 3, seconds=1, **QUICK).control.rmse
    timid = least_squares(FunctionLearning(control_noise=5), 3, test_seconds=2).rmse
    assert (alone == beside).all() and (timid > 2 * alone).all()


def test_the_rate_rule_learns_a_product_on_fast_neurons():
    setting = FunctionLearning("product", PlasticityRule("rate", 1e-5), rates=FAST)
    assert np.median(learn_function(setting, 7, seconds=60, **QUICK).gap_closed) > 0.8


def test_the_rule_has_both_its_names():
    assert plasticity.Rule is PlasticityRule


@pytest.mark.parametrize(
    "mistake",
    [{"task": "cube"}, {"rates": (200, 600)}, {"task": "product", "error": "misprint"}],
)
def test_a_bad_setting_is_named(mistake):
    with pytest.raises(InputError, match=f"^{list(mistake)[-1]} "):
        FunctionLearning(**mistake)


@pytest.mark.parametrize("mistake", [{"seconds": np.nan}, {"tests": 0}, {"test_seconds": 0.1}])
def test_bad_training_is_named(mistake):
    with pytest.raises(InputError, match=f"^{next(iter(mistake))} "):
        learn_function(**mistake)


def test_a_signal_of_the_wrong_shape_is_named():
    with pytest.raises(InputError, match=r"x must have shape \(steps, 2\)"):
        Learner(FunctionLearning("product")).present(np.zeros((5, 1)), learn=False)
