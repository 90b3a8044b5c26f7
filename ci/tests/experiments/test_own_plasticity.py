"""A user's plasticity rule in the benchmark and in the rat, and where such runs are played."""

import importlib
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from stdrl_lib import (
    Blocks,
    FunctionLearning,
    InputError,
    PlasticityRule,
    Rat,
    Softmax,
    fit_choices,
    learn_function,
    least_squares,
    record_bandit,
    run_bandit,
    select_action,
)
from stdrl_lib._support.users_code.workers import pool_for
from stdrl_lib.experiments._plasticity import rule_probes
from stdrl_lib.experiments.functions import first_weights
from stdrl_lib.spiking.plasticity import POSTER

BRIEF = {"seconds": 0.3, "tests": 1, "test_seconds": 0.2}
ONE_REWARD = Blocks([(1, 1)], 1)


def nearest_spike(kappa):
    return lambda now: (
        kappa * now.error * now.r1 * now.post * (POSTER.a2_plus + POSTER.a3_plus * now.o2)
    )


def test_a_function_learns_as_the_built_in_rule_that_it_spells_out():
    start, own, built_in = (
        first_weights(FunctionLearning(rule=rule))
        for rule in (PlasticityRule(kappa=0), nearest_spike(5e-3), PlasticityRule("nearest", 5e-3))
    )
    assert abs(own - built_in).mean() < 0.1 * abs(built_in - start).mean()


def test_so_it_does_in_the_rat_whose_weights_decay():
    def weights(**settings):
        [run] = record_bandit(Rat(**settings), ONE_REWARD, sample=0, weights=True)
        return run.weights["value"]

    own, built_in = weights(rule=nearest_spike(4e-5), decay=0.5), weights(decay=0.5)
    assert abs(own - built_in).mean() < 0.2 * abs(weights(decay=1000) - built_in).mean()


def test_each_run_starts_from_the_rule_as_it_was_given():
    calls = []

    def only_once(now):
        calls.append(now.dt)
        return 1.0 if len(calls) == 300 else 0.0  # during the training, after the first test

    found = learn_function(FunctionLearning(rule=only_once), 2, **BRIEF)
    assert not calls and (found.learned.rate[:, 1] > 2 * found.learned.rate[:, 0]).all()


@pytest.fixture
def users_module(tmp_path, monkeypatch):
    name = f"rules_{tmp_path.name}"
    text = "KAPPA = 0\ndef pairs(now):\n    return KAPPA * now.error * now.r1 * now.post\n"
    (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module(name)


def test_a_rule_is_never_answered_from_the_cache(users_module):
    setting = FunctionLearning(rule=users_module.pairs)
    idle = learn_function(setting, 1, **BRIEF).distance
    users_module.KAPPA = 2e-4
    assert learn_function(setting, 1, **BRIEF).distance != idle


@pytest.mark.parametrize(("kappa", "is_here"), [(0, False), (1e-4, True)])
def test_workers_are_processes_unless_they_would_learn_otherwise(users_module, kappa, is_here):
    users_module.KAPPA = kappa
    probes = rule_probes(FunctionLearning(rule=users_module.pairs), first_weights)
    with pool_for(probes, 2, None) as (pool, has_fallen_back):
        assert (pool.submit(os.getpid).result() == os.getpid()) == has_fallen_back == is_here


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rule": nearest_spike(1), "kappa": 1e-4}, "kappa has no effect"),
        ({"rule": PlasticityRule("rate", 1e-7)}, "give kappa to the Rat"),
        ({"rule": PlasticityRule(recovery=3)}, "give mu to the Rat"),
        ({"knows_phase": True}, "knows_phase needs gated=False"),
    ],
)
def test_a_rat_refuses_what_it_would_ignore(settings, message):
    with pytest.raises(InputError, match=message):
        Rat(**settings)


@pytest.mark.parametrize(
    "call",
    [
        lambda **pool: run_bandit(Rat(), ONE_REWARD, 1, **pool),
        lambda **pool: record_bandit(Rat(), ONE_REWARD, **pool),
        lambda **pool: learn_function(runs=1, **BRIEF, **pool),
        lambda **pool: least_squares(runs=1, **pool),
        lambda **pool: select_action(np.ones(2), **pool),
        lambda **pool: fit_choices(run_bandit(Softmax(), Blocks([(1, 1)], 2), 1), True, **pool),
    ],
)
def test_every_spiking_experiment_runs_on_the_executor_that_it_is_given(
    call, tmp_path, monkeypatch
):
    monkeypatch.setenv("STDRL_CACHE", str(tmp_path))
    submitted = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *job):
            submitted.append(job)
            return super().submit(*job)

    with Counting(1) as executor:
        call(seed=5, executor=executor)
    assert submitted
