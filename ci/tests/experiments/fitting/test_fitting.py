"""Fitting recovers known models from their own choices."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import differential_evolution

from stdrl_lib import Blocks, Rat, Softmax, fit_choices, read_choices, run_bandit
from stdrl_lib._support import jobs
from stdrl_lib.cli import main
from stdrl_lib.experiments.fitting import Fits, _call, _likelihood, _network, models
from stdrl_lib.spiking.maze import play

TRUE = {
    "coin": {"right": 0.7},
    "wsls": {"win_stay": 0.8, "lose_switch": 0.4},
    "q": {"alpha": 0.3, "beta": 4},
    "forgetting": {"alpha": 0.4, "beta": 3, "forgetting": 0.3},
    "depression": {"alpha": 0.9, "beta": 6, "rho": 0.6, "mu": 0.05},
    "both": {"alpha": 0.9, "beta": 6, "forgetting": 0.1, "rho": 0.6, "mu": 0.05},
}


class Animal:
    """Each model again, one trial at a time, written apart from the code that fits it."""

    def __init__(
        self,
        rng,
        right=None,
        win_stay=None,
        lose_switch=None,
        alpha=0,
        beta=0,
        forgetting=0,
        rho=1,
        mu=0,
    ):
        vars(self).update(locals())
        self.q, self.d = np.full(2, 0.5), np.ones(2)

    def choose(self):
        by_value = 1 / (1 + np.exp(self.beta * (self.q[0] - self.q[1])))
        return int(self.rng.random() < (self.right or by_value))

    def learn(self, arm, reward):
        if self.win_stay:
            stay = self.win_stay if reward else 1 - self.lose_switch
            self.right = stay if arm else 1 - stay
        self.d = np.where(np.arange(2) == arm, self.rho, 1) * self.d + self.mu * (1 - self.d)
        self.q[arm] += self.alpha * self.d[arm] * (reward - self.q[arm])
        self.q[1 - arm] *= 1 - self.forgetting


def choices_of(model, sessions=40):
    rng = np.random.default_rng(0)
    return pd.concat(
        play(Animal(rng, **TRUE[model]), Blocks(), rng).assign(session=n) for n in range(sessions)
    )


@pytest.mark.parametrize("model", TRUE)
def test_the_true_model_is_recovered_and_none_predicts_better(model):
    fits = fit_choices(choices_of(model, sessions=120))
    assert fits.parameters[model] == pytest.approx(TRUE[model], rel=0.2, abs=0.02)
    for other in set(TRUE) - {model}:
        lead = fits.held_out(model, over=other)
        contains_it = TRUE[model].keys() < TRUE[other].keys()
        assert lead.value > 0.999 if contains_it else lead.low > 1, other


def test_held_out_choices_take_no_part_in_their_own_fit():
    trials = pd.DataFrame({"session": [0] * 5 + [1] * 5, "trial": range(10), "reward": 0})
    fits = fit_choices(trials.assign(choice=["left"] * 5 + ["right"] * 5))
    assert fits.log_likelihood["coin"] == pytest.approx(10 * np.log(0.5))
    assert fits.held_out("coin").value == pytest.approx(0.001)
    assert fits.at_bound["wsls"] == ["lose_switch"] and "(at its bound)" in str(fits)


def short_session(seed):
    schedule = Blocks([(0.8, 0.2), (0.2, 0.8)], 40)
    return run_bandit(Softmax(alpha=0.2, beta=15), schedule, sessions=1, seed=seed, workers=1)


def test_forgetting_fits_a_greedy_session_as_well_as_the_model_that_it_contains():
    found = fit_choices(short_session(101)).log_likelihood
    assert [found["q"], found["forgetting"]] == pytest.approx([-3.6, -3.6], abs=0.05)


@pytest.mark.parametrize("seed", range(100, 110))
def test_a_larger_model_never_fits_worse_in_any_fold(seed):
    past = models.history(short_session(seed))
    for fold in range(6):  # the last leaves nothing out
        used = np.arange(80) // 16 != fold
        found = {k: fit.logs[used].sum() for k, fit in models.fit_models(past, used).items()}
        assert min(found["forgetting"], found["depression"]) >= found["q"]
        assert found["both"] >= max(found["forgetting"], found["depression"]) - 1e-9


@pytest.mark.parametrize("seed", range(100, 104))
@pytest.mark.parametrize("model", ["q", "forgetting", "depression", "both"])
def test_another_kind_of_search_finds_no_higher_peak(model, seed):
    trials, ranges = short_session(seed), models.MODELS[model]
    past = models.history(trials)

    def loss(x):
        named = models.SWITCHED_OFF | dict(zip(ranges, x, strict=True))
        odds = _likelihood.log_odds(
            past, np.array([named[name] for name in _likelihood.PARAMETERS])
        )
        return -models.choice_logs(past, odds).sum()

    rival = differential_evolution(loss, list(ranges.values()), tol=1e-4, rng=0)
    assert fit_choices(trials).log_likelihood[model] >= -rival.fun - 1e-6


def test_the_gradient_is_the_slope_of_the_likelihood():
    past = models.history(choices_of("depression", sessions=2))
    used, point = np.arange(len(past.arms)) % 3 > 0, np.array([0.4, 3, 0.2, 0.7, 0.1])

    def log(x):
        return models.choice_logs(past, _likelihood.log_odds(past, x))[used].sum()

    slopes = [(log(point + step) - log(point - step)) / 2e-6 for step in 1e-6 * np.eye(5)]
    found = _likelihood.likelihood(past, used, point)
    assert found.log == pytest.approx(log(point)) and found.gradient == pytest.approx(slopes)


def table_of(choices, rewards):
    return read_choices(pd.DataFrame({"choice": list(choices), "reward": list(rewards)}))


def undetermined(fits, model):
    return [name for name, x in fits.parameters[model].items() if math.isnan(x)]


def test_without_a_loss_lose_switch_is_not_given_as_fitted(tmp_path, capsys):
    trials = table_of("LLRLRRLL", "11111111")
    fits = fit_choices(trials)
    assert fits.setting("wsls") == "win_stay 0.429, lose_switch undetermined"
    trials.to_csv(tmp_path / "wins.csv")
    main(["choices", str(tmp_path / "wins.csv"), "--fit", "--json"])
    printed = json.loads(capsys.readouterr().out)["fits"]["wsls"]
    assert printed["parameters"]["lose_switch"] is None and printed["at_bound"] == []


def test_choices_that_go_against_every_value_determine_no_learning_rate():
    fits = fit_choices(table_of("LLLLLLLL", "00000000"))
    assert undetermined(fits, "q") == ["alpha", "beta"]
    assert fits.log_likelihood["q"] == pytest.approx(8 * np.log(0.5))


def test_parameters_that_act_only_through_their_product_are_undetermined():
    # Only second trials tell anything, and they stay after a win with the log odds αβ/2.
    pairs = [table_of(x, "11").assign(session=n) for n, x in enumerate(["LL", "LL", "LL", "LR"])]
    fits = fit_choices(pd.concat(pairs))
    assert undetermined(fits, "q") == ["alpha", "beta"]
    assert fits.log_likelihood["q"] == pytest.approx(np.log(0.5**4 * 0.75**3 * 0.25))


def test_recovery_is_undetermined_where_nothing_is_depressed():
    # Depression could only slow an animal whose α is 1, so about half of its fits have ρ = 1.
    sessions = run_bandit(Softmax(alpha=1, beta=3), sessions=20, workers=1).groupby("session")
    fits = [fit_choices(trials) for _, trials in sessions]
    plain = [x for x in fits if x.parameters["depression"]["rho"] == 1]
    assert plain and all("mu" in undetermined(x, "depression") for x in plain)


def test_a_network_that_predicts_nothing_has_no_best_kappa():
    past = models.history(table_of("LRLR", "1010"))
    wrong = np.array([1.0, -1, 1, -1])
    rats = [_network.Led({"kappa": kappa}, kappa * wrong) for kappa in (1, 2)]
    found = _network.fit_network(rats, past, np.ones(4, bool)).parameters
    assert math.isnan(found["kappa"]) and found["beta"] == 0


def test_each_recording_keeps_its_name():
    sizes = {"Zoe": 3, "Ann": 5, "10": 2, "9": 4}
    tables = [table_of("LRRLL"[:n], "10110"[:n]).assign(session=x) for x, n in sizes.items()]
    assert fit_choices(pd.concat(tables)).by_recording.trials.to_dict() == sizes


def test_the_command_gives_json_a_table_and_a_plot(tmp_path, capsys):
    file = tmp_path / "one.csv"
    run_bandit(Softmax(0.3, 4), Blocks(length=400), sessions=1).to_csv(file)
    assert main(["choices", str(file), "--fit", "--json"]) == 0
    fits = json.loads(capsys.readouterr().out)["fits"]
    assert list(fits) == list(TRUE) and fits["q"]["held_out_interval"] == [None, None]
    assert fits["q"]["parameters"] == pytest.approx(TRUE["q"], rel=0.2)
    assert fits["q"]["held_out"] > fits["coin"]["held_out"] and fits["q"]["log_likelihood"] < 0
    assert main(["choices", str(file), "--fit", "--plot", str(tmp_path / "fits.png")]) == 0
    assert "held-out" in capsys.readouterr().out and (tmp_path / "fits.png").exists()


def test_the_network_predicts_a_spiking_rat_and_reads_no_future(monkeypatch):
    monkeypatch.setattr(_call, "NETWORKS", {"kappa": (0, 4e-5)})
    trials = run_bandit(Rat(noise=0.1), Blocks(((0.1, 0.9), (0.9, 0.1)), 20), sessions=5)
    fits = fit_choices(trials, network=True)
    assert fits.parameters["network"]["kappa"] == 4e-5 and fits.held_out("network", "coin").low > 1
    past = models.history(trials[:10])
    changed = past._replace(arms=np.r_[past.arms[:5], 1 - past.arms[5:]])
    with jobs.pool(1) as pool:
        same, other = (_network.lead(x, {}, 0, pool)[0].preferences for x in (past, changed))
    assert (same[:6] == other[:6]).all() and (same[6:] != other[6:]).any()


def test_the_interval_of_a_chance_ends_at_one_however_few_the_recordings():
    table = pd.DataFrame({"trials": [10, 10], "coin": [-1.0, -9.0]})
    score = Fits({"coin": {}}, {}, {}, table).held_out("coin")
    assert score.value == pytest.approx(np.exp(-0.5)) and score.high == 1


def test_the_seed_decides_the_network_and_nothing_else(monkeypatch):
    monkeypatch.setattr(_call, "NETWORKS", {"kappa": (8e-5,)})
    trials = run_bandit(Softmax(0.6, 8), Blocks(((0.1, 0.9),), 30), sessions=2)
    first, second = (fit_choices(trials, True, seed=seed).log_likelihood for seed in (0, 1))
    assert [model for model in first if first[model] != second[model]] == ["network"]
