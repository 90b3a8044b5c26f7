"""Every spiking claim is tried twice: where its mechanism works, and where that is switched off."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from stdrl_lib import (
    Blocks,
    FunctionLearning,
    PlasticityRule,
    Rat,
    Softmax,
    Triplet,
    learn_function,
    record_bandit,
    run_bandit,
)
from stdrl_lib.book.bandit import claims as bandit
from stdrl_lib.book.bandit.published import KIM_SPIKES
from stdrl_lib.book.functions import claims as functions
from stdrl_lib.book.rats import claims as rats
from stdrl_lib.book.rule import claims as rule
from stdrl_lib.book.rule.study import FITS
from stdrl_lib.experiments.choice_models import MODELS
from stdrl_lib.experiments.fitting import Fits
from stdrl_lib.spiking.plasticity import POSTER

SURE = Blocks(((0, 1), (1, 0)), 24)


@cache
def taught(on, task="channel", error="vector"):
    rule = PlasticityRule("printed", 3e-4 if on else 0)
    setting = FunctionLearning(task, rule, error=error, control_noise=0.03)
    return {task: learn_function(setting, 6, seconds=150 if on else 0.1, tests=1, test_seconds=1)}


def rat(on, **settings):
    return Rat(**settings) if on else Rat(kappa=0)


def like_the_rat(on):
    """No network of ours passes, so a Q-learner shows that the claim can."""
    return run_bandit(Softmax(0.9, 2.2) if on else Softmax(alpha=0), sessions=100)


def error_cells(on):
    """Nor do our error cells pass, so they are given the rat's own profile, or else none."""
    runs = record_bandit(schedule=Blocks(length=1), sessions=3, sample=0)
    profile = np.array([0, 0, *KIM_SPIKES]) if on else np.ones(7)
    return [replace(run, rates={"error": profile + run.rates["error"] / 1e4}) for run in runs]


def q_learner(alpha, beta, seed=0):
    return run_bandit(Softmax(alpha, beta), Blocks(), 12, seed)


def with_phases(eligibility):
    rule = PlasticityRule(eligibility=eligibility)
    rat = Rat(kappa=1.3e-4, gated=False, rule=rule, knows_phase=True)
    return run_bandit(rat, Blocks(((0, 1),), 30), sessions=8)


def long_sessions(decay):
    """The last tenth has no reversal, so that a healthy rat cannot fall short there by luck."""
    schedule = Blocks((*((0.7, 0), (0, 0.7)) * 8, *[(0.7, 0)] * 4), 15)
    return record_bandit(Rat(kappa=1.2e-4, decay=decay), schedule, 2, sample=0, outputs=False)


def fits(model, on):
    """Made-up scores of 40 recordings, in which one model has something that the rest lack."""
    names, rng = [*MODELS, "network"], np.random.default_rng(0)
    noise = rng.normal(size=(40, len(names)))
    table = pd.DataFrame(noise - noise.mean(axis=0) - 69, columns=names).assign(trials=100)
    table[model] += 3 * on
    return Fits({name: {} for name in names}, {}, {}, table)


WITHOUT_TRIPLETS = {name: replace(model, a3_plus=0) for name, model in FITS.items()}
CLAIMS = {
    "book-triplet-fit": lambda on: rule.triplet_fit(FITS if on else WITHOUT_TRIPLETS),
    "book-triplet-half": lambda on: rule.triplet_half([POSTER if on else Triplet()]),
    "be-printed-index": lambda on: rule.misprint(
        taught(True) if on else taught(True, error="misprint")
    ),
    "be-linear": lambda on: functions.maps("linear", taught(on)),
    "be-nonlinear": lambda on: functions.maps("non-linear", taught(on, "square")),
    "be-arbitrary": lambda on: functions.arbitrary(taught(True) | taught(on, "square")),
    "be-vector-error": lambda on: functions.vector_error(taught(True), taught(not on)),
    "be-weights-differ": lambda on: functions.weights_differ(taught(on)),
    "be-as-good": lambda on: functions.as_good(
        {
            task: replace(x, control=x.control._replace(rmse=2 * x.control.rmse))
            for task, x in taught(on).items()
        }
    ),
    "be-actor-critic": lambda on: bandit.actor_and_critic(
        record_bandit(rat(on), SURE, 4, sample=0)
    ),
    "be-basal-ganglia": lambda on: bandit.basal_ganglia(
        run_bandit(Rat(), SURE, 6), run_bandit(rat(on), SURE, 6)
    ),
    "be-rat-behaviour": lambda on: bandit.behaviour(like_the_rat(on)),
    "be-rat-neurons": lambda on: bandit.neurons(error_cells(on)),
    "book-depression-relearning": lambda on: rats.depression(
        q_learner(0.8, 5 if on else 0), q_learner(0.8, 0, 1)
    ),
    "book-network-predicts": lambda on: rats.network_beats_coin(fits("network", on)),
    "book-network-best": lambda on: rats.network_is_best(fits("network", on)),
    "book-depression-in-rats": lambda on: rats.depression_in_rats(fits("depression", on)),
    "be-simulator-rule": lambda on: functions.simulator_rule(taught(on, "square")),
    "book-homeostasis": lambda on: functions.homeostasis(taught(on)),
    "book-healthy": lambda on: bandit.healthy(long_sessions(5 if on else None)),
    "book-trace-alone": lambda on: bandit.eligibility(*[run_bandit(rat(on), SURE, 6)] * 2)[0],
    "book-trace-with-phases": lambda on: bandit.eligibility(*[with_phases(1 if on else None)] * 2)[
        1
    ],
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_can_pass_and_fails_without_its_mechanism(name):
    working, broken = CLAIMS[name](True), CLAIMS[name](False)
    assert working.id == name and working.unit and re.search(r"\d.*\.$", working.finding)
    assert working.verdict in ("reproduced", "reproduced with changes", "held"), working.finding
    assert broken.verdict in ("not reproduced", "did not hold"), broken.finding
