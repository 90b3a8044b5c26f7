"""`tune` on function learning and on the bandit."""

from dataclasses import dataclass

import pytest

from stdrl_lib import (
    Blocks,
    FunctionLearning,
    InputError,
    PlasticityRule,
    Rat,
    Softmax,
    learn_function,
    measures,
    run_bandit,
    tune,
)

BRIEF = {"seconds": 2, "test_seconds": 2}
SURE = Blocks(((0, 1), (1, 0)), 12)


@pytest.mark.slow
def test_a_tuned_kappa_learns_where_the_first_one_did_not():
    setting = FunctionLearning(rule=PlasticityRule("printed", 1e-7))
    found = tune(setting, runs=40, **BRIEF)
    before, after = (learn_function(x, 4, **BRIEF).gap_closed for x in (setting, found.best))
    assert list(found.values) == ["kappa"] and before.max() < 0.2 < 0.5 < after.mean()


def test_the_control_is_tuned_with_no_training():
    over = {"control_noise": [0.03, 5]}
    found = tune(FunctionLearning(), over, runs=4, measure="control_rmse", seconds=3600)
    assert found.best.control_noise == 0.03


def test_several_tasks_score_their_mean():
    def score(**tasks):
        return tune(FunctionLearning(), {"kappa": [1e-3]}, runs=2, **BRIEF, **tasks).tried.score[0]

    alone = score(), score(tasks=["square"])
    assert alone[0] != alone[1]
    assert score(tasks=["channel", "square"]) == pytest.approx(sum(alone) / 2)


@dataclass
class Pairs:
    speed: float

    def __call__(self, now):
        return self.speed * now.error * now.r1 * now.post


def test_the_fields_of_a_rule_of_your_own_can_be_tuned():
    setting = FunctionLearning(rule=Pairs(0))
    found = tune(setting, {"speed": [-2e-4, 2e-4]}, runs=2, seconds=1, test_seconds=1, workers=1)
    assert found.best.rule == Pairs(2e-4)


@pytest.mark.parametrize("measure", ["better_arm", "after_change", "reward_rate"])
def test_a_rat_that_learns_beats_one_that_does_not(measure):
    schedule = Blocks(((0, 1), (1, 0), (0, 1)), 20)
    found = tune(Rat(), {"kappa": [0, 1e-4]}, runs=6, schedule=schedule, measure=measure)
    assert found.best == Rat(kappa=1e-4)


def test_a_tuned_q_learner_follows_a_reversal():
    found = tune(Softmax(beta=0), runs=100, schedule=SURE)
    assert measures(run_bandit(found.best, SURE))["better_arm"].low > 0.75


def test_a_rat_has_its_trace_and_its_depression_tuned_if_it_has_them():
    rat = Rat(rho=0.6, rule=PlasticityRule(eligibility=0.3))
    found = tune(rat, runs=8, schedule=Blocks(length=1))
    assert set(found.values) == {"kappa", "eligibility", "rho", "mu"}
    assert found.best.plasticity.eligibility == found.values["eligibility"]


@pytest.mark.parametrize(
    ("setting", "keywords", "message"),
    [
        (FunctionLearning(), {"tasks": ["cube"]}, "tasks"),
        (FunctionLearning(), {"tasks": "square"}, "tasks"),
        (FunctionLearning(), {"seconds": 0}, "seconds"),
        (FunctionLearning(rule=Pairs(0)), {}, "over must name"),
        (Rat(), {"schedule": 40}, "schedule"),
        (Rat(), {"trials": 40}, "keyword"),
        (Rat(), {"over": {"kappa": (0.1, 1)}}, "kappa"),
    ],
)
def test_a_bad_search_is_named(setting, keywords, message):
    with pytest.raises(InputError, match=message):
        tune(setting, **keywords)
