"""A compiled task or rule keeps what it was made with, and its draws follow the seed."""

# ruff: noqa: NPY002

import pickle
import random
import sys
from types import ModuleType

import cloudpickle
import numba
import numpy as np
import pytest
from gymnasium.spaces import Discrete
from numba.extending import register_jitable
from numpy.random import rand

from stdrl_lib import Agent, CompiledTask, FastRule, InputError, Learning, Rule, compare, pendulum
from stdrl_lib.td._kernel.users_rule import address_of
from stdrl_lib.td.rules import Step

SMALL = {"alphas": [0.1], "tuning_runs": 1, "runs": 10, "trials": 3}
config = ModuleType("config_of_a_test")
config.config, config.PAY = config, 0
PAY, PAYS = 0, np.zeros(1)


def plain_helper():
    return PAY


@numba.njit
def compiled_helper(depth):
    return PAY if depth == 0 else compiled_helper(depth - 1)


@register_jitable
def registered_helper():
    return config.config.PAY


def reset(rng):
    return 0


def step(state, action, rng):
    """Each digit of the reward comes by another way."""
    helped = plain_helper() + 10 * compiled_helper(2) + 100 * registered_helper()
    return 0, helped + 1e3 * PAY + 1e4 * PAYS[0] + 1e5 * config.PAY, True


def share(d, visit, scale):
    return scale[0] * config.PAY * plain_helper() / 16


@pytest.fixture
def set_pay(monkeypatch):
    def set_everywhere(pay):
        monkeypatch.setitem(sys.modules, config.__name__, config)
        monkeypatch.setitem(globals(), "PAY", pay)
        config.PAY = PAYS[0] = pay

    return set_everywhere


def test_each_task_has_the_values_from_when_it_was_made(set_pay):
    made = {}
    for pay in 1, 2, 3:
        set_pay(pay)
        made[pay] = CompiledTask(reset, step, Discrete(1), 1)
        compiled_helper(0)
    for pay, task in made.items():
        task.reset()
        assert task.step(0)[1] == 111_111 * pay
    assert (compare(made[1], **SMALL).returns["depression"] == 111_111).all()


def test_each_rule_has_the_values_from_when_it_was_made(set_pay):
    made, scale = {}, np.zeros(1)
    for pay in 1, 2:
        set_pay(pay)
        scale[0] = pay
        made[pay**3 / 16] = FastRule(share, recovery=0, constants=(scale,))
    set_pay(5)
    for d, rule in made.items():
        same = pendulum(rho=1, alpha=0.4 * d, runs=1, trials=30).q_table()
        assert pendulum(rule=rule, alpha=0.4, runs=1, trials=30).q_table() == pytest.approx(same)
        plain = Agent(1, 1, Learning(rule=rule), np.random.default_rng(0))
        plain.learn(Step(0, 0, 1.0, 0, 0, 0.0))
        assert plain.rule.d == [d]


def test_a_rule_is_compiled_once_however_often_it_is_sent_or_made():
    def from_a_notebook(d, visit):
        return plain_helper() + 0.5

    sent = cloudpickle.dumps(FastRule(from_a_notebook))
    rules = [pickle.loads(sent), pickle.loads(sent), FastRule(from_a_notebook)]
    assert len(set(map(address_of, rules))) == 1


def test_a_rule_from_a_module_suits_an_executor_with_the_standard_pickle():
    rule = FastRule(share)
    assert pickle.loads(pickle.dumps(rule)) == rule


def counting_reset(rng, count, noise):
    count[0] += 1
    return 0


def counting_step(state, action, rng, count, noise):
    return 0, count[0] + noise * (np.random.random() + rand() + random.random()), True


def test_each_run_starts_from_the_array_as_given():
    count = np.zeros(1)
    task = CompiledTask(counting_reset, counting_step, Discrete(1), 1, (count, 0.0))
    task.reset()
    assert count == [0]
    count[0] = 50
    found = compare(task, rules={"plain": Rule}, workers=1, **SMALL)
    for returns in [*found.returns.values(), *compare(task, workers=2, **SMALL).returns.values()]:
        assert returns.tolist() == [[1, 2, 3]] * 10


def test_a_tasks_global_draws_follow_the_seed():
    task = CompiledTask(counting_reset, counting_step, Discrete(1), 1, (np.zeros(1), 1.0))
    first, again, other = (
        compare(task, seed=seed, workers=workers, **SMALL).returns["depression"]
        for seed, workers in [(0, 1), (0, 2), (1, 1)]
    )
    assert (first == again).all() and len(np.unique([first, other])) == 60


def test_a_rules_global_draws_follow_the_seed():
    rule = FastRule(lambda d, visit: rand() * random.random())
    first, again = (pendulum(rule=rule, runs=9, trials=20, workers=n) for n in (1, 2))
    assert first.frame().equals(again.frame())
    assert (first.q_table(8) == first.q_table(8)).all()


def importing(state, action, rng):
    import math

    return 0, math.pi, True


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (importing, "step cannot be compiled.*IMPORT.*test_frozen"),
        (lambda state, action, rng: (0, np.ones(1), True), r"reward, not shape \(1,\)"),
        (lambda state, action, rng: (0, 1.0, "False"), "terminated must be True or False"),
        (lambda state, action, rng: (0, 1.0), "step must return"),
        (lambda state, action, rng: (0, PAYS[state + 1], True), "step failed: IndexError"),
    ],
)
def test_a_faulty_step_gets_one_line(step, said):
    with pytest.raises(InputError, match=said) as error:
        compare(CompiledTask(reset, step, Discrete(1), 1), **SMALL)
    assert "\n" not in str(error.value)
