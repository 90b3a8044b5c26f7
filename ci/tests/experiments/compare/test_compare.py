"""The agent on other people's tasks."""

import tracemalloc

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from gymnasium import spaces
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import TimeLimit

import stdrl_lib
from stdrl_lib import FastRule, InputError, Learning, Rule
from stdrl_lib._support import checks, files
from stdrl_lib.cli import main
from stdrl_lib.experiments.compare.problem import prepare_task
from stdrl_lib.td.rules import Depression

SMALL = {"alphas": [0.1, 0.5], "tuning_runs": 2, "runs": 3, "trials": 8, "workers": 1}
TINY = {"alphas": [0.1], "tuning_runs": 1, "runs": 2, "trials": 1, "workers": 1}


class Guess(gym.Env):
    """Observations and actions that do not start at 0. Naming the observation pays 1."""

    def __init__(self, observations=None):
        self.observation_space = observations or spaces.Discrete(2, start=-1)
        self.action_space = spaces.Discrete(2, start=-1)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.shown = int(self.np_random.integers(-1, 1))
        return self.shown, {}

    def step(self, action):
        return self.shown, float(action == self.shown), True, False, {}


class Frozen(Rule):
    def factor(self, step, traces):
        return 0.0


def test_an_unregistered_task_and_a_new_rule_on_two_processes():
    options = SMALL | {"trials": 100, "rules": {"$frozen^": Frozen}}
    found = stdrl_lib.compare(Guess, **options | {"workers": 2})
    assert found.returns["depression"][:, 50:].mean() > 0.85
    assert 0.35 < found.returns["$frozen^"].mean() < 0.65
    assert found.gain("$frozen^").high < 0
    assert found.frame().equals(stdrl_lib.compare(Guess, **options).frame())
    assert found.plot().render().startswith(b"\x89PNG")


def test_a_users_task_is_never_answered_from_the_cache(monkeypatch):
    gym.register("test/Guess-v0", Guess)
    before = stdrl_lib.compare("test/Guess-v0", **SMALL).returns["depression"]
    monkeypatch.setattr(Guess, "step", lambda *_: (0, 7.0, True, False, {}))
    after = stdrl_lib.compare("test/Guess-v0", **SMALL).returns["depression"]
    assert before.max() == 1 and (after == 7).all()


def test_a_diverged_run_is_counted_and_gains_nothing_by_stopping():
    found = stdrl_lib.compare("MountainCar-v0", **SMALL | {"alphas": [500.0]})
    assert found.diverged["constant α"] == 3
    assert (found.returns["constant α"] == -200).all()


class Parity(gym.Env):
    """One step, which pays for naming the parity of a whole number, or pays what it is told to."""

    observation_space, action_space = spaces.Box(0, 19, (1,), np.int64), spaces.Discrete(2)

    def __init__(self, reward=None, last_seen=(0,)):
        self.reward, self.last_seen = reward, last_seen

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.shown = self.np_random.integers(20, size=1)
        return self.shown, {}

    def step(self, action):
        reward = float(action == self.shown[0] % 2) if self.reward is None else self.reward
        return np.array(self.last_seen), reward, True, False, {}


class Endless(Guess):
    """Pays 1 a step, so that a return is a trial's length."""

    def __init__(self, stops_at=None):
        super().__init__()
        self.stops_at = stops_at

    def reset(self, **options):
        self.steps = 0
        return super().reset(**options)

    def step(self, action):
        self.steps += 1
        return 0, 1.0, False, self.steps == self.stops_at, {}


def test_integers_are_learned_one_by_one():
    found = stdrl_lib.compare(Parity, **SMALL | {"trials": 1000, "alphas": [0.5]})
    assert found.returns["constant α"][:, 700:].mean() == pytest.approx(0.95, abs=0.04)


@pytest.mark.parametrize(
    ("env", "max_steps", "length"),
    [
        (lambda: gym.make("MountainCar-v0"), 300, 300),
        (lambda: gym.make("MountainCar-v0"), None, 200),
        ("MountainCar-v0", 300, 300),
        (lambda: TimeLimit(Endless(), 3000), None, 3000),
        (lambda: TimeLimit(Endless(), 3000), 50, 50),
        (lambda: Endless(stops_at=1500), None, 1500),
        (Endless, None, 1000),
    ],
)
def test_a_trial_lasts_as_long_as_was_asked_and_the_output_says_so(env, max_steps, length):
    found = stdrl_lib.compare(env, max_steps=max_steps, **TINY, epsilon=1)
    assert abs(found.returns["depression"]).tolist() == [[length]] * 2
    assert f"{length:,} steps" in str(found)


@pytest.mark.parametrize("methods", [None, {"plain": Frozen}])
@pytest.mark.parametrize("fault", [{"reward": np.nan}, {"reward": np.inf}, {"last_seen": [np.nan]}])
def test_a_task_that_gives_no_number_gets_one_line(fault, methods):
    with pytest.raises(InputError, match=r"^env gave an? \w+ that is NaN[^\n]*$"):
        stdrl_lib.compare(lambda: Parity(**fault), max_steps=1, methods=methods, **TINY)


def test_every_kind_of_method_is_the_learner_that_it_names():
    def eq6(d, visit):
        return visit.rho * d + visit.mu * (1 - d)

    same = {
        "class": Depression,
        "fast": FastRule(eq6),
        "learning": Learning(),
        "name": "depression",
    }
    found = stdrl_lib.compare(
        "CliffWalking-v1", max_steps=50, rules=same, **SMALL | {"alphas": [0.21]}
    )
    assert list(found.returns) == ["constant α", "depression", "replacing traces", *same]
    for name in same:
        assert (found.returns[name] == found.returns["depression"]).all()
        assert found.q_table(name, run=1) == pytest.approx(found.q_table("depression", run=1))
    assert found.gain("name", over="replacing traces") == found.gain(
        "depression", "replacing traces"
    )
    assert (
        found.gain("depression", "constant α").value
        == -found.gain("constant α", "depression").value
    )


def test_lists_are_tuned_on_equal_budgets_and_edges_are_flagged():
    lists = {"alphas": [0.001, 0.002, 0.004], "lam": [0, 0.8], "rho": [0.5, 0.9], "mu": [0.1, 0.3]}
    found = stdrl_lib.compare(
        "CliffWalking-v1", max_steps=100, tuning_runs=1, runs=4, trials=30, **lists
    )
    tried = found.tuning.groupby("method")
    assert tried.runs.sum().tolist() == [24 + 8] * 3
    assert tried.rho.nunique().to_dict() == {
        "constant α": 1,
        "depression": 2,
        "replacing traces": 1,
    }
    last = found.tuning.query("method == 'depression' and round == 2").nlargest(1, "mean_return")
    assert [found.learning["depression"].lam] == last.lam.tolist()
    assert {"rho", "mu"} <= set(found.edges["depression"]) and "rho" not in found.edges[
        "constant α"
    ]
    text = str(found)
    assert "(edge)" in text and "lam 0 0.8" in text and "Held fixed: gamma 0.98" in text


def test_the_q_table_is_that_of_the_reported_run():
    found = stdrl_lib.compare(Parity, **SMALL | {"trials": 2000, "alphas": [0.5]})
    assert found.q_table("constant α").argmax(axis=1).tolist() == [0, 1] * 10


def test_a_function_that_returns_one_task_each_time_gives_the_same_and_leaves_it_alone():
    shared, options = (
        gym.make("FrozenLake-v1"),
        SMALL | {"workers": 2, "max_steps": 9, "trials": 300},
    )
    found = stdrl_lib.compare(lambda: shared, **options)
    assert found.frame().equals(stdrl_lib.compare("FrozenLake-v1", **options).frame())
    assert shared.spec.max_episode_steps == shared._max_episode_steps == 100


def test_a_task_that_is_drawn_afresh_is_not_frozen():
    gym.register("test/Lakes-v0", FrozenLakeEnv, max_episode_steps=9, kwargs={"map_name": None})
    problem, _ = prepare_task("test/Lakes-v0", None, None, None)
    assert (problem.make().unwrapped.desc != problem.make().unwrapped.desc).any()


def test_output_suits_any_console_and_any_spreadsheet():
    found = stdrl_lib.compare("CliffWalking-v1", rules={"=1+1": "count"}, max_steps=9, **SMALL)
    assert f"{found} {found.gain()}".isascii() and "=1+1" in found.returns
    for table in found.frame(), found.tuning, found.table, found.plot().data:
        cells = table.to_csv().replace("\n", ",").split(",")
        assert "'=1+1" in cells and "=1+1" not in cells


def test_the_memory_guard_covers_the_written_file(tmp_path, monkeypatch):
    estimates, options = [], {"alphas": [0.1], "tuning_runs": 1, "workers": 1}
    stdrl_lib.compare("FrozenLake-v1", runs=2, trials=1, **options)  # compiling is not counted
    monkeypatch.setattr(checks, "fits_in_memory", lambda _, size: estimates.append(size))
    tracemalloc.start()
    table = stdrl_lib.compare("FrozenLake-v1", runs=20, trials=1500, **options).frame()
    files.write_csv(tmp_path / "returns.csv", table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < max(estimates)


@pytest.mark.parametrize(
    ("env", "options", "advice"),
    [
        ("CartPole-v1", {}, "dimension 1 .* unbounded: pass bounds"),
        ("CartPole-v1", {"bounds": [(0, 1)]}, "bounds must have 4"),
        ("CartPole-v1", {"bounds": [(0, np.nan)] * 4}, "bounds must be a finite"),
        ("Pendulum-v1", {}, "DiscretizeAction"),
        ("Acrobot-v1", {"cells": 30}, "too large.*fewer cells"),
        ("MountainCar-v0", {"cells": 0}, "cells"),
        ("MountainCar-v0", {"alpha": 0.1}, "alphas"),
        ("MountainCar-v0", {"alphas": [0.1, -1]}, "alpha"),
        ("MountainCar-v0", {"runs": 10**13}, "memory"),
        ("MountainCar-v0", {"alphas": 0.1}, "alphas must be a list"),
        ("MountainCar-v0", {"bounds": [1, 2]}, "bounds must hold a pair"),
        ("MountainCar-v0", {"rules": [Frozen]}, "rules must be a dict"),
        ("MountainCar-v0", {"rules": {"mine": "hebb"}}, "rules.*mine.* must be one of"),
        ("MountainCar-v0", {"rules": {"depression": Frozen}}, "new names"),
        ("MountainCar-v0", {"rules": {"a": Frozen}, "rho": 1, "traces": "true-online"}, "constant"),
        ("MountainCar-v0", {"lam": [0.5, 2]}, "lam"),
        ("stdrl/Pendulum-v0", {"max_steps": 2000}, "stops itself at step 1000"),
        ("Nothing-v0", {}, "Nothing"),
    ],
)
def test_errors_say_what_to_pass(env, options, advice):
    with pytest.raises(InputError, match=advice):
        stdrl_lib.compare(env, **options)


def test_the_command_gives_a_table_and_a_plot_and_overwrites_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "compare-CartPole-v1.png").write_bytes(b"mine")
    flags = "--bounds -2.4 2.4 -3 3 -2e-1 2e-1 -3 3 --cells 1 1 6 6 --alphas .1 .4 --tuning-runs 1"
    flags += " --runs 2 --trials 5 --workers 1 --out returns.csv"
    assert main(["compare", "CartPole-v1", *flags.split()]) == 0
    assert "depression" in capsys.readouterr().out
    assert len(pd.read_csv("returns.csv")) == 3 * 2 * 5
    assert (tmp_path / "compare-CartPole-v1.png").read_bytes() == b"mine"
    assert (tmp_path / "compare-CartPole-v1-2.png").read_bytes().startswith(b"\x89PNG")
