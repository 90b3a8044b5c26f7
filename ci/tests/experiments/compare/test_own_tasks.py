"""Tasks and schedules in Python that are edited, keep state, ignore their seed or are faulty."""

import importlib
import random
import sys
import threading
from functools import partial
from types import ModuleType

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.classic_control import MountainCarEnv
from gymnasium.envs.registration import WrapperSpec
from gymnasium.spaces import Discrete

from stdrl_lib import Blocks, InputError, Rule, Softmax, compare, run_bandit
from stdrl_lib._support.caching.keys import is_cacheable
from stdrl_lib.book.your_task.tasks import compiled_copy
from stdrl_lib.experiments.compare.problem import prepare_task

SMALL = {"alphas": [0.1], "tuning_runs": 1, "runs": 4, "trials": 3, "workers": 1}


class Paying(gym.Env):
    """One step, which pays what a function says."""

    observation_space = action_space = Discrete(2)

    def __init__(self, pay=lambda env: 1.0):
        self.pay = pay

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return 0, self.pay(self), True, False, {}


@pytest.fixture
def register():
    before = dict(gym.registry)
    yield gym.register
    gym.registry.clear()
    gym.registry.update(before)


def paid(env):
    return compare(env, **SMALL).returns["depression"]


@pytest.mark.parametrize("env", [partial(gym.make, "Edited-v0"), "Alias-v0"])
def test_an_edited_task_gives_new_results(env, register, monkeypatch):
    register("Edited-v0", Paying)
    register("Alias-v0", partial(gym.make, "Edited-v0"))
    assert (paid(env) == 1).all()
    monkeypatch.setattr(Paying, "step", lambda *_: (0, 7.0, True, False, {}))
    assert (paid(env) == 7).all()


def test_only_the_librarys_own_tasks_are_cached(register, monkeypatch):
    def cached(env):
        return is_cacheable(prepare_task(env, None, None, None)[0])

    ours = ["stdrl/Pendulum-v0", "MountainCar-v0", "Taxi-v4", compiled_copy("MountainCar-v0")]
    assert all(map(cached, ours))
    wrapper = WrapperSpec("Wrapper", "gymnasium:Wrapper", {})
    register("Wrapped-v0", MountainCarEnv, max_episode_steps=9, additional_wrappers=(wrapper,))
    register("Drawn-v0", gym.spec("FrozenLake-v1").entry_point, kwargs={"map_name": None})
    monkeypatch.setattr(MountainCarEnv, "_height", lambda *_: 0)
    assert not cached("MountainCar-v0")
    monkeypatch.undo()
    assert not cached("Wrapped-v0") and not cached("Drawn-v0")


def test_a_users_module_with_a_standard_name_is_not_cached(monkeypatch, tmp_path):
    module = ModuleType("trace")
    module.__file__, module.Own = str(tmp_path / "trace.py"), type("Own", (Rule,), {})
    module.Own.__module__ = "trace"
    monkeypatch.setitem(sys.modules, "trace", module)
    assert is_cacheable(Rule) and not is_cacheable(module.Own)


def test_each_run_gets_its_own_copy_of_what_the_task_was_given():
    stock = [3.0, 2.0, 1.0]
    found = compare(lambda: Paying(lambda env: stock.pop()), max_steps=1, **SMALL)
    assert found.returns["depression"].tolist() == [[1, 2, 3]] * 4 and len(stock) == 3
    stock.clear()
    assert found.q_table().any()


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState, random.Random])
def test_a_generator_that_is_handed_in_follows_the_runs_seed(make):
    rng = make()
    first, again = (paid(partial(Paying, lambda env: rng.random())) for _ in range(2))
    assert (first == again).all() and len(np.unique(first)) == 12


class Noisy(Rule):
    def factor(self, step, traces):
        return random.random()


def test_the_output_says_when_a_task_or_a_rule_ignores_its_seed():
    seeded = compare(lambda: Paying(lambda env: env.np_random.random()), **SMALL)
    unseeded = compare(lambda: Paying(lambda env: random.random()), **SMALL)
    assert "cannot be repeated" in str(unseeded) and "cannot be repeated" not in str(seeded)
    with pytest.raises(InputError, match="cannot be repeated"):
        unseeded.q_table()
    noisy = compare("CliffWalking-v1", max_steps=99, rules={"x": Noisy}, **SMALL | {"trials": 30})
    assert "cannot be repeated" in str(noisy)


def test_a_pendulum_with_a_short_step_has_trials_of_20_seconds():
    def still():
        return gym.make("stdrl/Pendulum-v0", dt=0.002, start="hanging", torque=0)

    for env in still, lambda: gym.make("stdrl/Pendulum-v0", dt=0.002):
        problem, note = prepare_task(env, None, None, None)
        assert "after 10,000 steps" in note and problem.max_steps >= 10_000
    assert (paid(lambda: gym.wrappers.TransformReward(still(), lambda _: 1.0)) == 10_000).all()


class Long(Paying):
    def reset(self, **options):
        self.left = 12_000
        return super().reset(**options)

    def step(self, action):
        self.left -= 1
        return 0, 1.0, False, self.left == 0, {}


def test_a_limit_that_is_seen_only_once_is_kept():
    assert (paid(Long) == 12_000).all()


class OldReset(Paying):
    def reset(self):
        return 0


class BareReset(Paying):
    def reset(self, *, seed=None, options=None):
        return 0


class OldStep(Paying):
    def step(self, action):
        return 0, 1.0, True, {}


class TextFlag(Paying):
    def step(self, action):
        return 0, 1.0, "False", False, {}


class NotGymnasium:
    pass


@pytest.mark.parametrize("registered", [False, True])
@pytest.mark.parametrize(
    ("env", "said"),
    [
        (OldReset, r"reset\(seed=, options=\) must return"),
        (BareReset, r"must return \(observation, info\)"),
        (OldStep, "step must return .*terminated, truncated"),
        (TextFlag, "terminated must be True or False"),
        (NotGymnasium, "Gymnasium task|gymnasium.Env"),
        (partial(Paying, lambda env: np.ones(1)), r"reward, not shape \(1,\)"),
        (partial(Paying, lambda env: None), "reward, not a NoneType"),
    ],
)
def test_another_interface_gets_one_line(env, said, registered, register):
    register("Faulty-v0", env, max_episode_steps=5)
    with pytest.raises(InputError, match=said) as error:
        paid("Faulty-v0" if registered else env)
    assert "\n" not in str(error.value)


def test_what_cannot_be_copied_is_named():
    with pytest.raises(InputError, match=r"env cannot be copied.*lock"):
        paid(partial(Paying, threading.Lock()))


class Fading:
    """Pays for its first five trials alone."""

    trials, drawn = 10, 0

    def draw(self, block, last, rng):
        self.drawn += 1
        return (1, 1) if self.drawn <= 5 else (0, 0)

    def over(self, better):
        return len(better) == 1


@pytest.mark.parametrize("workers", [1, 2])
def test_each_session_gets_the_schedule_as_it_was_given(workers):
    schedule = Fading()
    trials = run_bandit(Softmax(), schedule, sessions=6, workers=workers)
    assert trials.reward.tolist() == ([1] * 5 + [0] * 5) * 6 and schedule.drawn == 0


def test_blocks_keep_the_chances_that_they_were_given():
    chances = [[1, 1]]
    blocks = Blocks(chances, 5)
    chances[0][:] = 0, 0
    assert run_bandit(Softmax(), blocks, sessions=1).reward.all()


def test_a_task_that_reads_a_module_gets_its_present_value_on_any_workers(tmp_path, monkeypatch):
    (tmp_path / "pay_config.py").write_text("PAY = 1.0\ndef pay(env):\n    return PAY\n")
    monkeypatch.syspath_prepend(tmp_path)
    config = importlib.import_module("pay_config")
    for pay, alone in (1.0, False), (2.0, True):
        monkeypatch.setattr(config, "PAY", pay)
        found = compare(partial(Paying, config.pay), **SMALL | {"workers": 2})
        assert (found.returns["depression"] == pay).all()
        assert ("on one core" in str(found)) == alone and "repeated" not in str(found)
