"""Each method of a comparison runs with the settings that were asked for, and says so."""

import copy
import pickle
from dataclasses import replace

import cloudpickle
import gymnasium as gym
import pytest

from stdrl_lib import InputError, Learning, Rule, compare
from stdrl_lib.td.settings import Settings

SMALL = {"alphas": [0.1, 0.2], "max_steps": 20, "tuning_runs": 1, "runs": 2, "trials": 3}


def tried(found, method, name):
    return set(found.tuning.query("method == @method")[name])


def test_a_learning_keeps_what_it_was_given_and_is_tuned_over_the_rest():
    rules = {"still": Learning(mu=0), "paper": Learning(alpha=0.8, mu=0.04), "open": Learning()}
    found = compare("CliffWalking-v1", rules=rules, mu=[0.001, 0.04], **SMALL)
    assert [tried(found, name, "mu") for name in rules] == [{0}, set(), {0.001, 0.04}]
    assert [tried(found, name, "alpha") for name in rules] == [{0.1, 0.2}, set(), {0.1, 0.2}]
    assert found.learning["paper"] == rules["paper"]
    assert "but for still: mu 0.0," in str(found) and "paper: alpha 0.8, mu 0.04," in str(found)
    assert found.edges["paper"] == []


@pytest.mark.parametrize(
    "copied",
    [
        lambda x: pickle.loads(pickle.dumps(x)),
        lambda x: replace(pickle.loads(cloudpickle.dumps(x)), epsilon=0.1),
        copy.deepcopy,
        replace,
    ],
)
@pytest.mark.parametrize("learner", [Learning(mu=0.04), Settings(mu=0.04)])
def test_a_copy_of_a_learning_is_tuned_as_the_original_is(learner, copied):
    methods = {"original": learner, "copy": copied(learner), "open": Learning()}
    found = compare("CliffWalking-v1", methods=methods, mu=[0.001, 0.04], **SMALL)
    assert tried(found, "copy", "alpha") == tried(found, "original", "alpha") == {0.1, 0.2}
    assert tried(found, "copy", "mu") == tried(found, "original", "mu") == {0.04}


def test_methods_with_nothing_to_tune_are_still_compared():
    methods = {"slow": Learning(alpha=0.01), "quick": Learning(alpha=0.5)}
    found = compare("CliffWalking-v1", methods=methods, **SMALL)
    assert found.alpha == {"slow": 0.01, "quick": 0.5} and "quick: alpha 0.5" in str(found)
    assert found.plot().render().startswith(b"\x89PNG")


class Steady(Rule):
    def factor(self, step, traces):
        return self.learning.mu


@pytest.mark.parametrize("rho", [1, [1]])
def test_a_rule_of_your_own_is_tuned_over_mu_without_depression(rho):
    options = SMALL | {"rho": rho, "mu": [0.25, 0.5], "workers": 1}
    found = compare("CliffWalking-v1", methods={"own": Steady}, **options)
    assert tried(found, "own", "mu") == {0.25, 0.5}
    assert found.table["μ"][0].startswith(str(found.learning["own"].mu))


@pytest.mark.parametrize(
    ("method", "options", "said"),
    [
        (Learning(), {"gamma": 0.5}, "gamma reaches no method"),
        (Learning(lam=0), {"lam": [0.5, 0.9]}, "lam cannot be tuned"),
        (Settings(dt=0.01), {}, "cannot set dt"),
    ],
)
def test_a_setting_that_would_be_dropped_is_refused(method, options, said):
    with pytest.raises(InputError, match=said):
        compare("CliffWalking-v1", methods={"only": method}, **options)


@pytest.mark.parametrize(
    ("env", "said"),
    [
        (lambda: gym.make("FrozenLake-v1", desc=["SF", "FH"]), "No reward was ever seen"),
        ("MountainCar-v0", "Every trial had the same return"),
    ],
)
def test_a_task_that_tells_nothing_says_so_and_asks_for_no_wider_search(env, said):
    text = str(compare(env, **SMALL, workers=1))
    assert said in text and "edge" not in text and "widen" not in text
