"""The task, its grid, and runs of it from Python."""

import math

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import stdrl_lib
from stdrl_lib import Grid, InputError
from stdrl_lib._support.seeds import generator
from stdrl_lib.book.figure2 import study as kubota
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.pendulum import LIMIT, PendulumEnv, physics, reward, swing
from stdrl_lib.td.settings import Task

PI = math.pi


def test_the_registered_task_passes_gymnasiums_checks_and_obeys_its_seed():
    env = gym.make("stdrl/Pendulum-v0")
    check_env(env.unwrapped)
    first, again, other = (env.reset(seed=seed)[0][0] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("euler", "moved_by"), [("explicit", 2), ("omega-first", None)])
def test_one_step_with_a_mass_and_a_length_other_than_1(euler, moved_by):
    body = physics(Task(mass=2, length=3, euler=euler))
    omega = 2 + 0.02 * (-0.01 * 2 + 2 * 9.8 * 3 * math.sin(1) + 5) / (2 * 9)
    expected = 1 + 0.02 * (moved_by or omega), omega
    assert swing(body, 1, 2, math.sin(1), 5) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize(
    ("theta", "unwrapped", "wrapped"),
    [(0.7, 1, 1), (0.8, 0, 0), (PI, 0, 0), (2 * PI - 0.7, 0, 1), (2 * PI + 0.8, 0, 0),
     (4 * PI - 0.1, 0, 1), (4 * PI + 0.1, -3750, -3750)],
)  # fmt: skip
def test_rewards(sign, theta, unwrapped, wrapped):
    assert reward(physics(Task()), sign * theta) == unwrapped
    assert reward(physics(Task(upright="wrapped")), sign * theta) == wrapped


def test_the_grid_has_cells_of_a_third_of_pi_and_never_overflows():
    grid = Grid(PendulumEnv(), 24)
    speeds = [-99, -LIMIT, -1e-9, 0, PI / 3 - 1e-9, PI / 3 + 1e-9, LIMIT, 99]
    assert [grid.number([-LIMIT, omega]) for omega in speeds] == [0, 0, 11, 12, 12, 13, 23, 23]
    assert grid.number([LIMIT, LIMIT]) == 575


def test_the_state_is_not_clipped_but_the_observation_is():
    env = PendulumEnv(start="hanging")
    env.reset()
    env.omega = 20.0
    assert env.step(1)[0][1] == LIMIT and env.omega > 20


def test_a_run_depends_on_its_seed_and_number_alone():
    few = stdrl_lib.pendulum(runs=3, trials=20, seed=5, workers=1)
    many = stdrl_lib.pendulum(runs=11, trials=30, seed=5, workers=2)
    assert (few.t_stand == many.t_stand[:3, :20]).all()
    other = stdrl_lib.pendulum(runs=3, trials=20, seed=6)
    assert len({row.tobytes() for row in [*many.t_stand[:, :20], *other.t_stand]}) == 14


def test_diverged_runs_keep_every_row_and_are_censored():
    runs = stdrl_lib.pendulum(rho=1, runs=4, trials=150)
    table = runs.frame()
    assert len(table) == 600 and np.isfinite(table.to_numpy()).all()
    assert runs.censored.all() and (runs.n_success == 150).all()
    first = table[table.diverged == 1].groupby("run").first()
    assert (first.trial == runs.diverged_in).all() and (first.steps > 0).all()
    assert table[table.trial == 150][["steps", "t_stand"]].sum(axis=None) == 0


def test_a_sweep_agrees_with_whole_runs():
    table = stdrl_lib.sweep([0.6, 1], 0.8, runs=5, trials=140)
    for rho, rows in table.groupby("rho"):
        runs = stdrl_lib.pendulum(rho=rho, runs=5, trials=140)
        assert rows.n_success.tolist() == runs.n_success.tolist()
        assert rows.censored.tolist() == runs.censored.tolist()
    assert table.censored.nunique() == table.diverged.nunique() == 2


@pytest.mark.parametrize("call", [stdrl_lib.pendulum, stdrl_lib.sweep])
@pytest.mark.parametrize(
    ("name", "value"),
    [("rho", 1.1), ("rho", math.nan), ("alpha", 0), ("alpha", math.inf), ("mu", -0.1),
     ("gamma", "1"), ("lam", 2), ("epsilon", None), ("start", "up"), ("cells", 2.5),
     ("trials", 0), ("trials", 10**12), ("runs", 0), ("runs", 10**14), ("seed", -1),
     ("workers", 0), ("traces", "true-online")],
)  # fmt: skip
def test_bad_input_is_named_in_one_line(call, name, value):
    with pytest.raises(InputError, match=name) as error:
        call(**{name: value})
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "task",
    [{"friction": 10, "length": 0.3}, {"mass": 0.01, "friction": 1}, {"length": 0.1, "dt": 0.2}],
)
def test_a_step_that_eulers_method_cannot_follow_is_refused(task):
    for make in stdrl_lib.pendulum, PendulumEnv:
        with pytest.raises(InputError, match=r"^dt must be at most"):
            make(**task)


def test_a_shorter_step_makes_it_stable():
    body, theta, omega = physics(Task(friction=10, length=0.3, dt=0.005)), PI, 0
    for _ in range(100):
        theta, omega = swing(body, theta, omega, math.sin(theta), 5)
        assert 0 < omega < 1


def test_a_q_table_is_that_of_its_run():
    runs = stdrl_lib.pendulum(runs=2, trials=9, seed=4)
    again = run_pendulum(runs.settings, generator(4, 1), 9)
    assert (again.trials["steps"] == runs.steps[1]).all() and runs.q_table(1).any()
    assert (again.agent.table.q == runs.q_table(1)).all()


def test_a_sweep_takes_lists_of_mu_and_lambda():
    table = stdrl_lib.sweep(mu=[0.04, 0.1], lam=[0.5, 0.8], runs=2, trials=300)
    one = stdrl_lib.sweep(mu=0.1, lam=0.5, runs=2, trials=300)
    assert table.query("mu == 0.1 and lam == 0.5").n_success.tolist() == one.n_success.tolist()
    assert table.n_success.nunique() > 4 and "mu" not in one


def test_the_picture_shows_the_mass_where_it_is():
    env = gym.make("stdrl/Pendulum-v0", render_mode="rgb_array_list", start="hanging")
    env.reset()
    env.unwrapped.theta = PI / 2
    env.step(0)
    hanging, right = env.render()
    assert hanging[230, 128].max() == right[128, 230].max() == 34 and right[230, 128].min() == 255


def test_crossings_are_interpolated_in_log_alpha():
    alphas = np.array([1, 4, 16, 64])
    assert kubota.useful_range(alphas, np.array([300, 200, 200, 300])) == pytest.approx((2, 32))
    assert kubota.useful_range(alphas, np.array([200, 200, 300, 400])) == pytest.approx((1, 8))
    assert kubota.useful_range(alphas, np.array([300, 260, 250, 300])) is None


def test_a_setting_can_be_passed_whole_and_a_cap_follows_a_run_on():
    whole = stdrl_lib.pendulum(
        stdrl_lib.Learning(rho=0.7, alpha=9), alpha=0.4, runs=4, trials=5, cap=400
    )
    assert whole.settings == stdrl_lib.Settings(rho=0.7, alpha=0.4) and whole.steps.shape == (4, 5)
    swept = stdrl_lib.sweep(0.7, 0.4, runs=4, trials=400)
    assert whole.n_success.tolist() == swept.n_success.tolist() and whole.n_success.min() > 5


def test_a_sweep_varies_any_parameter_and_can_measure_a_window():
    lists = {"cells": [12, 24, 24], "traces": ["accumulating", "replacing"], "rule": ["count"]}
    table = stdrl_lib.sweep(runs=2, trials=9, window=(3, 6), **lists)
    assert list(table)[:6] == ["rho", "alpha", "traces", "rule", "cells", "run"] and len(table) == 8
    one = stdrl_lib.pendulum(cells=12, traces="replacing", rule="count", runs=2, trials=6)
    rows = table.query("cells == 12 and traces == 'replacing'")
    assert rows.t_stand.tolist() == one.t_stand[:, 2:].mean(axis=1).tolist()
