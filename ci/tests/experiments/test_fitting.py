"""Fitting recovers known models from their own choices."""

import json

import numpy as np
import pandas as pd
import pytest

from stdrl_lib import Blocks, Rat, Softmax, fit_choices, run_bandit
from stdrl_lib.cli import main
from stdrl_lib.experiments import choice_models, fitting
from stdrl_lib.experiments.fitting import Fits
from stdrl_lib.spiking.maze import play

TRUE = {
    "coin": {"right": 0.7},
    "wsls": {"win_stay": 0.8, "lose_switch": 0.4},
    "q": {"alpha": 0.3, "beta": 4},
    "forgetting": {"alpha": 0.4, "beta": 3, "forgetting": 0.3},
    "depression": {"alpha": 0.9, "beta": 6, "rho": 0.6, "mu": 0.05},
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
    fits = fit_choices(choices_of(model))
    assert fits.parameters[model] == pytest.approx(TRUE[model], rel=0.2, abs=0.02)
    for other in set(TRUE) - {model}:
        lead = fits.held_out(model, over=other)
        contains_it = model == "q" and other in ("forgetting", "depression")
        assert lead.value > 0.999 if contains_it else lead.low > 1, other


def test_held_out_choices_take_no_part_in_their_own_fit():
    trials = pd.DataFrame({"session": [0] * 5 + [1] * 5, "trial": range(10), "reward": 0})
    fits = fit_choices(trials.assign(choice=["left"] * 5 + ["right"] * 5))
    assert fits.log_likelihood["coin"] == pytest.approx(10 * np.log(0.5))
    assert fits.held_out("coin").value == pytest.approx(0.001)
    assert fits.at_bound["wsls"] == ["lose_switch"] and "(at its bound)" in str(fits)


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
    monkeypatch.setattr(fitting, "NETWORKS", {"kappa": (0, 4e-5)})
    trials = run_bandit(Rat(noise=0.1), Blocks(((0.1, 0.9), (0.9, 0.1)), 20), sessions=5)
    fits = fit_choices(trials, network=True)
    assert fits.parameters["network"]["kappa"] == 4e-5 and fits.held_out("network", "coin").low > 1
    past = choice_models.history(trials[:10])
    changed = past._replace(arms=np.r_[past.arms[:5], 1 - past.arms[5:]])
    same, other = (choice_models.network(x, Rat(), 1).log_odds(x, 1) for x in (past, changed))
    assert (same[:6] == other[:6]).all() and (same[6:] != other[6:]).any()


def test_the_interval_of_a_chance_ends_at_one_however_few_the_recordings():
    table = pd.DataFrame({"trials": [10, 10], "coin": [-1.0, -9.0]})
    score = Fits({"coin": {}}, {}, {}, table).held_out("coin")
    assert score.value == pytest.approx(np.exp(-0.5)) and score.high == 1
