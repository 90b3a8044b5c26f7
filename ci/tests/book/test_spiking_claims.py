"""Claims on spikes and choices, tried on real runs of models for which they are true, and false."""

import re
from functools import cache

import pytest

from ci.tests.experiments.fitting.test_fitting import choices_of
from stdrl_lib import (
    Blocks,
    FunctionLearning,
    PlasticityRule,
    Rat,
    Softmax,
    fit_choices,
    learn_function,
    record_bandit,
    run_bandit,
)
from stdrl_lib.book.bandit import claims as bandit
from stdrl_lib.book.functions import claims as functions
from stdrl_lib.book.rats import claims as rats
from stdrl_lib.book.rats.data import Species
from stdrl_lib.book.rule import claims as rule

SURE = Blocks(((0, 1), (1, 0)), 24)


@cache
def taught(on, task="channel", error="vector", control_noise=0.03):
    rule = PlasticityRule("printed", 3e-4 if on else 0)
    setting = FunctionLearning(task, rule, error=error, control_noise=control_noise)
    return {task: learn_function(setting, 9, seconds=150 if on else 0.1, tests=1, test_seconds=1)}


def rat(on, **settings):
    return Rat(**settings) if on else Rat(kappa=0)


def like_the_rat(on):
    """No network of ours passes, so a Q-learner shows that the claim can."""
    return run_bandit(Softmax(0.6, 2.8) if on else Softmax(alpha=0), sessions=100)


def q_learner(alpha, beta, seed=0):
    return run_bandit(Softmax(alpha, beta), Blocks(), 12, seed)


@cache
def fitted(model):
    """The small models, fitted to the choices of a simulated animal that follows one of them."""
    return fit_choices(choices_of(model, sessions=60))


def animals(model):
    return {"mice": Species({}, fitted(model), fitted(model))}


CLAIMS = {
    "be-printed-index": lambda on: rule.misprint(
        taught(True) if on else taught(True, error="misprint")
    ),
    "be-linear": lambda on: functions.maps("linear", taught(on)),
    "be-nonlinear": lambda on: functions.maps("non-linear", taught(on, "square")),
    "be-arbitrary": lambda on: functions.arbitrary(taught(True) | taught(on, "square")),
    "be-vector-error": lambda on: functions.vector_error(taught(True), taught(not on)),
    "be-weights-differ": lambda on: functions.weights_differ(taught(on)),
    "be-as-good": lambda on: functions.as_good(taught(on, control_noise=0.3)),
    "be-actor-critic": lambda on: bandit.actor_and_critic(
        record_bandit(rat(on), SURE, 4, sample=0)
    ),
    "be-basal-ganglia": lambda on: bandit.basal_ganglia(
        run_bandit(Rat(), SURE, 6), run_bandit(rat(on), SURE, 6)
    ),
    "be-rat-behaviour": lambda on: bandit.behaviour(like_the_rat(on)),
    "book-depression-relearning": lambda on: rats.depression(
        *[q_learner(0.8, 5), q_learner(0.8, 0)][:: 1 if on else -1]
    ),
    "book-depression-adds": lambda on: rats.depression_adds(
        animals("both" if on else "forgetting")
    ),
    "be-simulator-rule": lambda on: functions.simulator_rule(taught(on, "square")),
    "book-homeostasis": lambda on: functions.homeostasis(taught(on)),
}


def assert_told_apart(name, claim):
    """`claim` takes whether it is to be true. To be inconclusive is not to fail."""
    working, broken = claim(True), claim(False)
    assert working.id == name and working.unit and re.search(r"\d.*\.$", working.finding)
    assert working.verdict.startswith(("reproduced", "held")), working.finding
    assert broken.verdict in ("not reproduced", "did not hold"), broken.finding


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_passes_where_it_is_true_and_fails_where_it_is_false(name):
    assert_told_apart(name, CLAIMS[name])
