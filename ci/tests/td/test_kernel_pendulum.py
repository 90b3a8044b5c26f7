"""The compiled kernel against the plain agent, on shared random draws."""

import itertools
from dataclasses import fields

import numpy as np
import pytest

from stdrl_lib import FastRule
from stdrl_lib.td._kernel.table import STRETCH, present_d
from stdrl_lib.td.agent import Agent
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.pendulum import PendulumEnv
from stdrl_lib.td.rules import RULES
from stdrl_lib.td.settings import Settings, Task

OTHER_READINGS = {
    item.name: item.metadata["choices"][1]
    for item in fields(Settings)
    if "choices" in item.metadata and item.name != "change"
}


def assert_same(settings, trials, seed=1):
    rng = np.random.default_rng(seed)
    task = {item.name: getattr(settings, item.name) for item in fields(Task)}
    env = Grid(PendulumEnv(**task), settings.cells)
    env.np_random = rng
    agent = Agent(env.states, env.actions, settings, rng)
    played = [list(agent.trial(env)) for _ in range(trials)]
    seen = itertools.accumulate(({step.state for step in trial} for trial in played), set.union)

    fast = run_pendulum(settings, np.random.default_rng(seed), trials)
    assert fast.trials["steps"].tolist() == [len(trial) for trial in played]
    assert fast.trials["rewarded"].tolist() == [
        sum(step.reward > 0 for step in trial) for trial in played
    ]
    assert np.maximum.accumulate(fast.trials["coverage"]).tolist() == [len(cells) for cells in seen]
    assert bool(fast.diverged) == agent.diverged
    assert agent.q.any()
    np.testing.assert_allclose(
        fast.agent.table.q, agent.q, rtol=1e-6, atol=0
    )  # the tiniest values too
    if settings.between_trials == "keep":
        np.testing.assert_allclose(present_d(fast.agent.table), agent.rule.d, rtol=1e-9)
    return fast


@pytest.mark.parametrize("switched", list(itertools.product([False, True], repeat=7)))
def test_every_combination_of_readings(switched):
    readings = dict(itertools.compress(OTHER_READINGS.items(), switched))
    assert_same(Settings(torque=12, **readings), 3)  # a strong motor meets a reward at once


@pytest.mark.parametrize("reading", OTHER_READINGS)
def test_each_reading_changes_the_run(reading):
    changed = Settings(**{reading: OTHER_READINGS[reading]})
    default = run_pendulum(Settings(), np.random.default_rng(1), 40)
    assert not np.allclose(assert_same(changed, 40).agent.table.q, default.agent.table.q)


def everything(d, visit):
    mixed = visit.trace + visit.action + (visit.state % 3) + abs(visit.reward) + 1 / visit.visits
    return (visit.rho if visit.next_state == visit.state else 0.9) * d + visit.mu / mixed


@pytest.mark.parametrize("order", ["depress-first", "learn-first"])
@pytest.mark.parametrize("rule", [*RULES, FastRule(everything), FastRule(everything, 0.2)], ids=str)
def test_every_rule(rule, order):
    assert_same(Settings(rule=rule, order=order, alpha=0.3, cells=12), 15)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"rho": 1, "alpha": 0.1},
        {"rho": 1, "alpha": 0.4, "traces": "true-online"},
        {"lam": 0},
        {"mu": 0},
        {"mu": 1, "alpha": 0.1, "order": "learn-first"},
        {"rho": 0},
        {"epsilon": 0},
        {"epsilon": 1},
        {"gamma": 1, "lam": 1, "alpha": 0.001},
        {"cells": 7, "dt": 0.05, "mass": 2, "length": 0.5},
        {"cells": 96},
        {"dt": 20 / (2 * STRETCH)},  # a trial ends as a stretch does
        {"dt": 20 / (STRETCH + 1)},
    ],
)
def test_edges_of_the_parameters(changes):
    assert_same(Settings(**changes), 25)


@pytest.mark.parametrize("seed", range(8))
def test_both_diverge_at_the_same_step(seed):
    run = assert_same(Settings(rho=1, alpha=1.5), 40, seed)
    assert run.diverged and not run.trials["steps"][run.diverged :].any()
    assert np.isfinite(run.agent.table.q).all()


def test_n_success_is_the_trial_of_the_tenth_success_wherever_recording_stops():
    whole = run_pendulum(Settings(), np.random.default_rng(2), 600)
    assert whole.reached == np.flatnonzero(whole.trials["rewarded"] > 500)[9] + 1
    assert run_pendulum(Settings(), np.random.default_rng(2), 0, 600).reached == whole.reached
    assert run_pendulum(Settings(), np.random.default_rng(2), 0, whole.reached - 1).reached == 0
