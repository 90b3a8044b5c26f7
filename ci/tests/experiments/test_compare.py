"""The agent on other people's tasks."""

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from gymnasium import spaces

import stdrl_lib
from stdrl_lib import Grid, InputError, Rule
from stdrl_lib.cli import main

SMALL = {"alphas": [0.1, 0.5], "tuning_runs": 2, "runs": 3, "trials": 8, "workers": 1}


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


def test_nested_spaces_get_one_number_for_each_observation():
    space = spaces.Dict(
        a=spaces.Tuple([spaces.Discrete(3, start=5), spaces.MultiBinary(2)]),
        b=spaces.MultiDiscrete([2, 3], start=[-4, 1]),
        c=spaces.Box(-1, 1),
    )
    space.seed(0)
    grid = Grid(Guess(space), cells=2)
    assert {grid.number(space.sample()) for _ in range(2000)} == set(range(3 * 4 * 6 * 2))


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
        ("Nothing-v0", {}, "Nothing"),
    ],
)
def test_errors_say_what_to_pass(env, options, advice):
    with pytest.raises(InputError, match=advice):
        stdrl_lib.compare(env, **options)


def test_the_command_gives_a_table_and_a_plot_and_overwrites_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "compare-CartPole-v1.png").write_bytes(b"mine")
    flags = "--bounds -2.4 2.4 -3 3 -.2 .2 -3 3 --cells 1 1 6 6 --alphas .1 .4 --tuning-runs 1"
    flags += " --runs 2 --trials 5 --workers 1 --out returns.csv"
    assert main(["compare", "CartPole-v1", *flags.split()]) == 0
    assert "depression" in capsys.readouterr().out
    assert len(pd.read_csv("returns.csv")) == 2 * 2 * 5
    assert (tmp_path / "compare-CartPole-v1.png").read_bytes() == b"mine"
    assert (tmp_path / "compare-CartPole-v1-2.png").read_bytes().startswith(b"\x89PNG")
