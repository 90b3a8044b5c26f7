"""The pendulum lab's JavaScript agent, run in Chromium and held to the Python one."""

import json
import re

import numpy as np
import pytest
from scipy.stats import kstest, mannwhitneyu

import stdrl_lib
from stdrl_lib._support.exact.arithmetic import sin
from stdrl_lib.td.agent import Agent
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.pendulum import PendulumEnv
from stdrl_lib.td.settings import Settings
from stdrl_lib.widgets.lab import bundle
from stdrl_lib.widgets.pendulum import TASK, task_of

# A pendulum near the top doubles any error several times a second, and the two sines add up their
# series in different orders. So the lab's own sine is checked against Python's, then replaced.
REPLAY = """([task, learner, draws, sines]) => {
  const sin = sine, steps = [], tables = [];
  let drawn = 0, sineGap = 0;
  sine = (x) => {
    sineGap = Math.max(sineGap, Math.abs(sin(x) - sines[steps.length]));
    return sines[steps.length];
  };
  const rule = (d, s, a, reward, next, visits, trace) =>
    (d + (s === next) + a + (reward > 0)) / (4 + trace) + 1 / (9 + visits);
  const agent = new Agent(task, learner, () => draws[drawn++], learner.own ? rule : null);
  while (steps.length < sines.length) {
    const s = agent.s, a = agent.a, first = agent.over;
    agent.step();
    const { q, d } = agent.tables();
    const taken = first ? [] : [q[2 * s + a], d[s]];
    steps.push([agent.theta, agent.omega, agent.locate(), ...taken]);
    if (agent.over) tables.push([...q, ...d]);
  }
  sine = sin;
  return JSON.stringify({ steps, tables, sineGap, drawn, agent: { ...agent, task: null } });
}"""


@stdrl_lib.FastRule
def EVERY_PART(d, visit):
    """The rule in the script above, which uses all that it is told."""
    flags = (visit.state == visit.next_state) * 1.0 + visit.action + (visit.reward > 0)
    return (d + flags) / (4 + visit.trace) + 1 / (9 + visit.visits)


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    page.add_script_tag(content=bundle("worker"))
    return page


def learner(settings):
    return vars(settings) | {"rule": None, "own": settings.rule is EVERY_PART}


def python_steps(settings, trials):
    rng, body = (
        np.random.default_rng(0),
        PendulumEnv(change=settings.change, period=settings.period),
    )
    body.np_random = rng
    env = Grid(body, settings.cells)
    agent = Agent(env.states, env.actions, settings, rng)
    sines, steps, tables, standing = [], [], [], []
    swing = body.step
    body.step = lambda action: (sines.append(sin(body.theta)), swing(action))[1]
    while len(tables) < trials and not agent.diverged:
        standing.append(0)
        body.set_trial_number(len(standing))
        for t, step in enumerate(agent.trial(env)):
            taken = [agent.q[step.state, step.action], agent.rule.d[step.state]]
            first = t == 0 and tables
            steps.append([body.theta, body.omega, step.next_state, *([] if first else taken)])
            standing[-1] += settings.dt * (step.reward > 0)
        tables.append([*agent.q.ravel(), *agent.rule.d])
    return sines, steps, tables, standing, agent.diverged * len(tables), rng.random()


@pytest.mark.parametrize(
    ("changes", "diverges"),
    [
        ({}, False),
        ({"rho": 1, "alpha": 0.1}, False),
        ({"rho": 0.3, "alpha": 0.4, "mu": 0.2, "lam": 0.95, "epsilon": 0.3, "cells": 11}, False),
        ({"rho": 0, "mu": 0, "lam": 0, "epsilon": 0, "cells": 6}, False),
        ({"rho": 1, "alpha": 5}, True),
        ({"traces": "replacing", "change": "goal", "period": 2}, False),
        ({"rule": EVERY_PART, "alpha": 0.2}, False),
    ],
)
def test_every_step_matches_python_on_shared_draws(page, changes, diverges):
    settings = Settings(**changes)
    sines, steps, tables, standing, diverged, next_draw = python_steps(settings, trials=8)
    draws = np.random.default_rng(0).random(9000).tolist()
    found = json.loads(page.evaluate(REPLAY, [task_of(settings), learner(settings), draws, sines]))

    assert found["sineGap"] < 1e-15
    assert draws[found["drawn"]] == next_draw
    assert [row[:3] for row in found["steps"]] == [row[:3] for row in steps]
    close = {"rtol": 1e-8, "atol": 1e-9}
    np.testing.assert_allclose(np.hstack(found["steps"]), np.hstack(steps), **close)
    np.testing.assert_allclose(found["tables"], tables, **close)
    np.testing.assert_allclose(found["agent"]["standing"], standing)
    assert found["agent"]["diverged"] == diverged
    assert bool(diverged) == diverges


def test_n_success_matches_python_in_distribution(page):
    script = """([task, learner]) => Array.from({ length: 96 }, (_, run) =>
      jobs.run({ task, learner, seed: 0, run, cap: 400 }).score)"""
    found = []
    for changes in {}, {"rho": 1, "alpha": 0.1}:
        found.append(page.evaluate(script, [TASK, learner(Settings(**changes))]))
        expected = stdrl_lib.sweep(runs=96, trials=400, **changes).n_success
        assert mannwhitneyu(found[-1], expected).pvalue > 1e-4
    assert mannwhitneyu(*found).pvalue < 1e-4  # so the test can tell two agents apart


def test_each_seed_and_run_has_its_own_uniform_draws(page):
    script = "(keys) => keys.map((key) => Array.from({ length: 2000 }, generator(...key)))"
    *streams, again = page.evaluate(script, [[0, 0], [0, 1], [1, 0], [999_999, 31], [0, 0]])
    assert again == streams[0]
    assert kstest(np.ravel(streams), "uniform").pvalue > 1e-3
    assert np.abs(np.corrcoef(streams) - np.eye(4)).max() < 0.1


def test_the_agent_uses_no_arithmetic_that_browsers_round_differently():
    code = re.sub(r"//.*|/\*\*(?s:.*?)\*/", "", bundle("agent"))
    assert set(re.findall(r"Math\.(\w+)", code)) <= {"PI", "abs", "floor", "max", "min", "round"}
    assert "**" not in code
