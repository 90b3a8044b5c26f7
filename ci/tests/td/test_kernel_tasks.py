"""The compiled agent against the plain one on each kind of task, and which way it steps each."""

import math

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import TimeLimit, TransformReward

from stdrl_lib import (
    Agent,
    CompiledTask,
    FastRule,
    Grid,
    InputError,
    Learning,
    pendulum,
    table_task,
)
from stdrl_lib.td._kernel.table import present_d
from stdrl_lib.td.fast import compiled_form, run


def walk_reset(rng):
    return 6


def walk_step(state, action, rng):
    """Five actions on a line. A state is one whole number."""
    state = min(max(state + action - 2 + (rng.random() < 0.3), 0), 14)
    return state, rng.normal() + state / 7, state == 14


WALK = CompiledTask(walk_reset, walk_step, spaces.Discrete(15), 5)
TASKS = {
    "FrozenLake": (lambda: gym.make("FrozenLake-v1", desc=["SFF", "FHG"]), True),
    "slippery cliff": (lambda: gym.make("CliffWalkingSlippery-v1", max_episode_steps=300), True),
    "pendulum": (lambda: gym.make("stdrl/Pendulum-v0", dt=0.05), True),
    "compiled": (lambda: TimeLimit(WALK, 40), True),
    "Blackjack": (lambda: gym.make("Blackjack-v1"), False),
    "MountainCar": (lambda: gym.make("MountainCar-v0", max_episode_steps=300), False),
    "wrapped": (lambda: TransformReward(gym.make("FrozenLake-v1"), lambda r: r - 0.1), False),
}
LEARNERS = [
    Learning(alpha=0.21),
    Learning(
        alpha=0.21, rho=0.9, traces="replacing", between_trials="reset", time_limit="terminal"
    ),
    Learning(alpha=0.21, rho=1, traces="true-online"),
    Learning(alpha=0.21, rule="shuffled"),
    Learning(alpha=0.21, rule="global", order="learn-first"),
]


def started(make):
    grid = Grid(make())
    grid.reset(seed=3)
    return grid


def assert_same(make, learning, trials):
    grid = started(make)
    plain = Agent(grid.states, grid.actions, learning, np.random.default_rng(1))
    played = [[step.reward for step in plain.trial(grid)] for _ in range(trials)]
    fast = run(started(make), learning, np.random.default_rng(1), trials)
    assert fast.trials["steps"].tolist() == [len(trial) for trial in played]
    assert fast.trials["total"] == pytest.approx([sum(trial) for trial in played])
    assert plain.q.any() and not plain.diverged
    np.testing.assert_allclose(fast.agent.table.q, plain.q, rtol=1e-6, atol=1e-290)
    if learning.between_trials == "keep":
        np.testing.assert_allclose(present_d(fast.agent.table), plain.rule.d)


@pytest.mark.parametrize("name", TASKS)
def test_it_takes_the_plain_agents_steps(name):
    make, is_compiled = TASKS[name]
    assert (compiled_form(make()) is not None) == is_compiled
    for learning in LEARNERS:
        assert_same(make, learning, 150 if name in ("FrozenLake", "Blackjack") else 6)


def test_taxi_is_a_table_and_a_state_whose_trace_has_died_is_retired():
    def make():
        return gym.make("Taxi-v4", is_rainy=True, max_episode_steps=1500)

    assert compiled_form(make())
    assert_same(make, Learning(alpha=0.21, lam=0.01), 3)


class Sticky(FrozenLakeEnv):
    pass


def patched():
    env = gym.make("FrozenLake-v1")
    env.unwrapped.step = lambda action: (0, 1.0, True, False, {})
    return env


@pytest.mark.parametrize(
    "make",
    [
        Sticky,
        patched,
        lambda: gym.make("Taxi-v4", fickle_passenger=True),
        lambda: gym.make("FrozenLake-v1", render_mode="ansi"),
        lambda: gym.wrappers.RecordEpisodeStatistics(WALK),
    ],
)
def test_a_task_that_may_differ_from_its_table_is_stepped_in_python(make):
    assert compiled_form(make()) is None


def test_an_edited_table_is_read_as_it_now_is():
    env = gym.make("FrozenLake-v1")
    compiled_form(env)
    env.unwrapped.P[0] = {action: [(1.0, 5, 7.0, True)] for action in range(4)}
    assert (run(Grid(env), Learning(), np.random.default_rng(0), 3).trials["total"] == 7).all()


@pytest.mark.parametrize(
    ("transitions", "start", "said"),
    [
        ([[[(0.5, 0, 1, True)]]], [1], "add up to 1"),
        ([[[(1, 1, 1, True)]]], [1], "next state"),
        ([[[(1, 0, math.nan, True)]]], [1], "rewards"),
        ([[[(1, 0, 1, "False")]]], [1], "terminated must be True or False"),
        ([[[(1, 0, 1, math.nan)]]], [1], "terminated must be True or False"),
        ([[[(1, 0, 1)]]], [1], "transitions"),
        ([[[(1, 0, 1, True)]]], [0.5, 0.5], "start"),
    ],
)
def test_a_faulty_table_is_refused(transitions, start, said):
    with pytest.raises(InputError, match=said):
        table_task(transitions, start)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (FastRule(lambda d, visit: d / 0), "rule failed"),
        (FastRule(lambda d, visit, x: x[visit.state], constants=(np.ones(2),)), "rule failed"),
        (FastRule(lambda d, visit: None), "returned nothing"),
        (FastRule(lambda d, visit: 0.5 if visit.visits < 3 else None), "returned nothing"),
        (FastRule(lambda d, visit: visit.speed), "rule cannot be compiled.*speed"),
        (FastRule(lambda d, visit, x: x * visit.speed, constants=(0.5,)), "compiled.*speed"),
    ],
)
def test_a_faulty_rule_gets_one_line(rule, said):
    with pytest.raises(InputError, match=said) as error:
        pendulum(rule=rule, runs=1, trials=1)
    assert "\n" not in str(error.value)
