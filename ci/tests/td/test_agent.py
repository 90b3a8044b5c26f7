"""The plain agent: Sutton and Barto's examples, and the mistakes that such code often has."""

import gymnasium as gym
import numpy as np
import pytest

from stdrl_lib import Agent, Grid, Learning, Rule
from stdrl_lib.td.agent import epsilon_greedy
from stdrl_lib.td.rules import Step


class Table(gym.Env):
    """A task given by a function from (state, action) to (state, reward, terminated)."""

    def __init__(self, start, move):
        self.start, self.move = start, move

    def reset(self, **_):
        self.state = self.start
        return self.state, {}

    def step(self, action):
        self.state, reward, terminated = self.move(self.state, action)
        return self.state, reward, terminated, False, {}


def windy(state, action):
    row, column = divmod(state, 10)
    down, right = [(-1, 0), (1, 0), (0, -1), (0, 1)][action]
    wind = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0][column]
    state = min(max(row + down - wind, 0), 6) * 10 + min(max(column + right, 0), 9)
    return state, -1, state == 37


def agent(states, actions, seed=0, **learning):
    return Agent(states, actions, Learning(**{"rho": 1} | learning), np.random.default_rng(seed))


def late_returns(env, states, seeds):
    for seed in range(seeds):
        learner = agent(states, 4, seed, alpha=0.5, gamma=1, lam=0)
        yield np.mean([sum(s.reward for s in learner.trial(env)) for _ in range(500)][400:])


def test_windy_gridworld():
    reached, steps = {30}, 0
    while 37 not in reached:
        reached, steps = {windy(s, a)[0] for s in reached for a in range(4)}, steps + 1
    assert steps == 15
    assert np.mean([*late_returns(Table(30, windy), 70, 5)]) == pytest.approx(-20.3, abs=2.3)


def test_cliff_walking():
    env = Grid(gym.make("CliffWalking-v1"))
    assert np.mean([*late_returns(env, 48, 6)]) == pytest.approx(-27.4, abs=10)


@pytest.mark.parametrize(
    ("lam", "alpha", "expected"),
    [(0, 0.8, 0.345), (0.4, 0.6, 0.278), (0.8, 0.3, 0.262), (0.9, 0.2, 0.290)],
)
def test_random_walk(lam, alpha, expected):
    rng, errors = np.random.default_rng(1), []

    def walk(state, _):
        state += 1 if rng.random() < 0.5 else -1
        return state, (state == 20) - (state == 0), state in (0, 20)

    for _ in range(60):
        learner = agent(21, 1, alpha=alpha, gamma=1, lam=lam)
        for _ in range(10):
            list(learner.trial(Table(10, walk)))
            errors.append(np.sqrt(np.mean((learner.q[1:20, 0] - np.arange(-9, 10) / 10) ** 2)))
    assert np.mean(errors) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(("time_limit", "value"), [("bootstrap", 2), ("terminal", 1)])
def test_a_time_limit_is_not_a_terminal_state(time_limit, value):
    env = gym.wrappers.TimeLimit(Table(0, lambda *_: (0, 1, False)), 1)
    learner = agent(1, 1, gamma=0.5, time_limit=time_limit)
    for _ in range(80):
        list(learner.trial(env))
    assert learner.q.item() == pytest.approx(value)


def test_traces_do_not_outlive_a_truncated_trial():
    learner = agent(2, 1)
    list(learner.trial(gym.wrappers.TimeLimit(Table(0, lambda *_: (0, 0, False)), 3)))
    list(learner.trial(Table(1, lambda *_: (1, 1, True))))
    assert learner.q.ravel().tolist() == [0, 0.8]


@pytest.mark.parametrize(
    ("values", "shares"), [([0, 0, 0], [1 / 3] * 3), ([0, 1, 1], [0.1, 0.45, 0.45])]
)
def test_ties_and_exploration_are_even(values, shares):
    draws = (np.arange(600) + 0.5) / 600
    chosen = [epsilon_greedy(np.array(values), 0.3, draw) for draw in draws]
    assert np.bincount(chosen) / 600 == pytest.approx(shares)


def test_rho_1_is_a_constant_rate():
    plain = Agent(70, 4, Learning(alpha=0.1), np.random.default_rng(0), Rule)
    rested = agent(70, 4, alpha=0.1)
    for learner in plain, rested:
        list(learner.trial(Table(30, windy)))
    assert plain.q.any() and (plain.q == rested.q).all()


def test_true_online_sarsa_is_the_online_lambda_return():
    rng, alpha, gamma, lam = np.random.default_rng(0), 0.4, 0.9, 0.7
    path, rewards = rng.integers(3, size=13), rng.normal(size=12)
    learner, ahead = agent(3, 1, alpha=alpha, gamma=gamma, lam=lam, traces="true-online"), []
    q = np.zeros(3)
    for horizon in range(1, 13):  # redo the whole trial with targets cut at this horizon
        ahead.append(q[path[horizon]])
        q = np.zeros(3)
        for t in range(horizon):
            target = ahead[-1]
            for u in reversed(range(t, horizon)):
                target = rewards[u] + gamma * ((1 - lam) * ahead[u] + lam * target)
            q[path[t]] += alpha * (target - q[path[t]])
        learner.learn(Step(path[horizon - 1], 0, rewards[horizon - 1], path[horizon], 0, gamma))
        assert learner.q.ravel() == pytest.approx(q)


def test_the_bound_keeps_an_update_from_overshooting():
    learner = agent(1, 1, alpha=3, rule="bound")
    learner.learn(Step(0, 0, 1, 0, 0, 0))
    assert learner.q.item() == pytest.approx(1)


def test_a_count_based_rate_falls_with_the_root_of_the_visits():
    learner = agent(2, 1, rule="count")
    for _ in range(4):
        learner.learn(Step(0, 0, 0, 0, 0, 0))
    assert learner.rule.d.tolist() == [0.5, 1]
