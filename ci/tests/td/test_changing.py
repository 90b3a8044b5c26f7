"""Tasks that know the number of the trial, on every path by which a task can be run."""

import math
import re

import gymnasium as gym
import numpy as np
import pytest

from ci.book.chapter import ROOT
from ci.tests.td.test_kernel_pendulum import assert_same
from stdrl_lib import CompiledTask, InputError, Learning, Rule, Settings, compare, pendulum, replay
from stdrl_lib.td.pendulum import PendulumEnv

SIZES = {"alphas": [0.1], "tuning_runs": 1, "runs": 2, "trials": 7, "workers": 1}


def reset(rng, trial, scale):
    return 0


def step(state, action, rng, trial, scale):
    return 0, scale * trial, True


class Numbered(gym.Env):
    """It pays the number of the trial, as the compiled task does."""

    observation_space, action_space, trial = gym.spaces.Discrete(1), gym.spaces.Discrete(1), 0

    def set_trial_number(self, trial):
        self.trial = trial

    def reset(self, *, seed=None, options=None):
        self.pay = float(self.trial)
        return 0, {}

    def step(self, action):
        return 0, self.pay, True, False, {}


COMPILED = CompiledTask(reset, step, gym.spaces.Discrete(1), 1, (1.0,), changes=True)


@pytest.mark.parametrize("env", [COMPILED, lambda: gym.Wrapper(COMPILED), Numbered])
def test_every_run_numbers_its_trials_from_one_even_if_it_diverges(env):
    methods = {"fast": "constant", "plain": Rule, "wild": Learning(rho=1, alpha=1000)}
    found = compare(env, methods=methods, **SIZES)
    assert found.diverged == {"fast": 0, "plain": 0, "wild": 2}
    for returns in found.returns.values():
        assert returns.tolist() == [[1, 2, 3, 4, 5, 6, 7]] * 2


def test_a_plot_can_show_single_trials():
    found = compare(COMPILED, methods={"one": "constant"}, **SIZES | {"trials": 45})
    curves = {n: found.plot(n).data.query("panel == 'B'")["mean"].tolist() for n in (None, 1, 20)}
    assert curves[1] == list(range(1, 46)) and curves[20] == [10.5, 30.5, 43]
    assert len(curves[None]) == 20
    with pytest.raises(InputError, match="block"):
        found.plot(0)


def test_a_listener_that_takes_no_number_is_named():
    deaf = type("Deaf", (Numbered,), {"set_trial_number": lambda self: None})
    with pytest.raises(InputError, match="set_trial_number must take"):
        compare(deaf, **SIZES)


@pytest.mark.parametrize(
    ("change", "paid", "pushed"),
    [
        ("none", [0] * 5, [1] * 5),
        ("goal", [0, 0, 1, 1, 0], [1] * 5),
        ("actions", [0] * 5, [1, 1, -1, -1, 1]),
    ],
)
def test_the_pendulum_changes_and_changes_back(change, paid, pushed):
    env, seen = PendulumEnv(change=change, period=2), []
    for trial in range(1, 6):
        env.set_trial_number(trial)
        env.reset()
        env.theta = 2 * math.pi
        seen.append((env.step(1)[1], np.sign(env.omega)))
    assert seen == list(zip(paid, pushed, strict=True))


@pytest.mark.parametrize("change", ["goal", "actions"])
def test_the_kernel_changes_as_the_plain_pendulum_does(change):
    assert_same(Settings(change=change, period=3, torque=12), 10)
    steady, changing = (pendulum(change=x, period=5, runs=2, trials=10) for x in ("none", change))
    assert (steady.t_stand[:, :5] == changing.t_stand[:, :5]).all()
    assert (steady.t_stand[:, 5:] != changing.t_stand[:, 5:]).any()


def test_a_watcher_is_tested_on_the_trials_that_follow():
    steady, swapped = (Settings(alpha=0.3, change="actions", period=n) for n in (1000, 100))
    stood = [replay(x, x, runs=16, trials=100).t_stand.mean() for x in (steady, swapped)]
    assert stood[0] > 2 * stood[1]


def test_a_goal_that_could_not_be_seen_to_move_is_refused():
    with pytest.raises(InputError, match="whole turn"):
        Settings(change="goal", upright="wrapped")


def test_the_example_in_the_reference_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "chapters/reference/api-tasks.md").read_text(encoding="utf-8"), {}
    exec(re.findall(r"```python\n(.*?)```", page, re.S)[0], names)
    returns = names["found"].returns["constant α"].mean(axis=0)
    assert returns[50] < returns[49] - 10 and (tmp_path / "corridor.png").exists()
