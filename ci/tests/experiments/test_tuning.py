"""`tune`, on real Sarsa learners."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from stdrl_lib import FastRule, InputError, Learning, Settings, compare, pendulum, tune
from stdrl_lib.cli import main
from stdrl_lib.td._kernel import users_rule

CLIFF = {"env": "CliffWalking-v1", "max_steps": 50, "trials": 20}


def test_the_pick_beats_the_middle_of_the_ranges_on_fresh_runs():
    found = tune(Settings(rho=1, traces="replacing"), runs=200, trials=200)
    assert list(found.values) == ["alpha", "lam"] and found.tried.runs.sum() <= 200
    middle = Settings(rho=1, traces="replacing", alpha=0.16, lam=0.877)
    picked, usual = (pendulum(x, runs=64, trials=0, cap=400) for x in (found.best, middle))
    assert picked.n_success.mean() < usual.n_success.mean()


def test_a_search_depends_on_its_seed_alone(tmp_path, monkeypatch):
    def tried(folder, **options):
        monkeypatch.setenv("STDRL_CACHE", str(tmp_path / folder))
        return tune(Settings(), runs=16, trials=5, measure="t_stand", **options).tried

    with ThreadPoolExecutor(2) as executor:
        assert tried("a", workers=1).equals(tried("b", executor=executor))
    assert not tried("a").equals(tried("a", seed=1))


@pytest.mark.parametrize(("goal", "best"), [("max", 0.0), ("min", 1.0)])
def test_a_measure_of_your_own_goes_the_way_that_you_say(goal, best):
    options = CLIFF | {"measure": lambda played: played.returns.mean(axis=1), "goal": goal}
    found = tune(Learning(alpha=0.2), {"epsilon": [0, 1]}, runs=8, **options)
    assert found.best.epsilon == best and found.edges == []  # both ends are ε's own limits


def test_a_parameter_with_nothing_to_do_is_not_shown_as_tuned():
    over = {"mu": None, "traces": ("replacing", "accumulating")}
    assert str(tune(Settings(rho=1), over, runs=8, trials=2)).startswith(
        "mu has no effect, traces "
    )


def test_a_setting_that_diverges_loses_whatever_its_score():
    options = {"measure": lambda runs: runs.settings.alpha, "goal": "max", "trials": 30}
    assert tune(Settings(rho=1), {"alpha": [0.05, 50]}, runs=4, **options).best.alpha == 0.05


def test_a_rules_own_constants_are_tuned_by_name_and_compiled_once():
    def scaled(d, visit, table, share, power):
        return table[0] * share**power

    rule, before = FastRule(scaled, 0, (np.ones(1), 0.5, 1)), len(users_rule._MACHINE_CODE)
    found = tune(Learning(alpha=0.2, rule=rule), {"share": (1e-6, 1)}, runs=60, **CLIFF)
    assert len(users_rule._MACHINE_CODE) == before + 1
    assert found.best.rule.parameters["share"] == found.values["share"] and rule.constants[1] == 0.5
    halved, whole = (
        pendulum(alpha=alpha, rule=rule.changed("share", share), runs=1, trials=3).q_table()
        for alpha, share in ((0.2, 0.5), (0.2, 1.0))
    )
    assert (halved != whole).any()


def test_a_window_is_the_mean_over_those_trials():
    def scores(**options):
        return tune(Settings(), {"alpha": [0.2, 0.8]}, runs=4, trials=9, **options).tried.score

    by_hand = scores(measure=lambda runs: runs.t_stand[:, 2:5], goal="max")
    assert scores(window=(3, 5)).equals(by_hand) and not scores(measure="t_stand").equals(by_hand)
    found = compare(**CLIFF, alphas=[0.2], window=(11, 20), runs=4)
    first, second = (found.returns[x][:, 10:].mean() for x in ("depression", "constant α"))
    assert found.gain().value == pytest.approx(first - second) and "trials 11 to 20" in str(found)


def test_compare_can_tune_all_that_each_method_has_on_equal_budgets():
    found = compare(**CLIFF, tune_all=True, tuning_runs=1, runs=2, lam=0.5)
    tried = found.tuning.groupby("method")
    assert set(tried.runs.sum()) == {98} and set(found.tuning.get("lam", [0.5])) == {0.5}
    assert (tried.mu.nunique() > 1).to_dict() == {x: x == "depression" for x in found.returns}
    assert str(found).startswith("Held fixed: gamma 0.98, lam 0.5,")
    assert found.plot().render().startswith(b"\x89PNG")


def test_the_command_says_first_what_it_held_fixed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = "compare CliffWalking-v1 --max-steps 9 --trials 2 --runs 2 --tuning-runs 1"
    for switch, held in (
        ("", "rho 1.0, mu 0.04, gamma 0.98, lam 0.8,"),
        ("--tune-all", "gamma 0.98, e"),
    ):
        assert main(f"{command} {switch}".split()) == 0
        assert capsys.readouterr().out.startswith(f"Held fixed: {held}")


@pytest.mark.parametrize(
    ("setting", "over", "options", "said"),
    [
        (Settings(), ["beta"], {}, "each name in over must be one of rho,"),
        (Settings(), [], {}, "at least one parameter"),
        (Settings(), ["torque"], {}, "give torque a range"),
        (Settings(), {"alpha": 0.5}, {}, r"range \(low, high\), or a list"),
        (Settings(), {"alpha": [[1, 2]]}, {}, "alpha must be a finite number"),
        (Settings(), {"alpha": (1, 0.1)}, {}, "high end of alpha"),
        (Settings(), {"rho": (0, 2)}, {}, "rho must be"),
        (Settings(), {"alpha": [0.1, 0.2, 0.3]}, {"runs": 2}, "at least 3"),
        (Settings(), None, {"runs": 7}, "runs must be"),
        (Settings(), None, {"measure": "speed"}, "measure must be one of n_success"),
        (Settings(), None, {"measure": len}, "goal"),
        (Settings(), None, {"goal": "max"}, "goal, for n_success"),
        (Settings(), None, {"measure": str, "goal": "max", "trials": 1}, "measure must give"),
        (Settings(), None, {"window": (1, 301)}, "last trial of window"),
        (Settings(), None, {"window": (1, 9), "measure": "n_success"}, "must be one of t_stand"),
        (Settings(), None, {"cells": 9}, "keyword must be one of trials"),
        (Learning(), None, {}, "needs env"),
    ],
)
def test_a_mistake_is_named(setting, over, options, said):
    with pytest.raises(InputError, match=said):
        tune(setting, over, **options)
