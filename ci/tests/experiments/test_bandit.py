"""The maze, the spiking actor and critic, `stdrl bandit`, and the fitting of models to rats."""

import json

import numpy as np
import pandas as pd
import pytest

from stdrl_lib._support.checks import InputError
from stdrl_lib.book.bandit import claims
from stdrl_lib.cli import main
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.bandit import record_bandit, run_bandit
from stdrl_lib.spiking.actor_critic import APPROACH, NUCLEI, REWARD, Rat
from stdrl_lib.spiking.brain import TIE
from stdrl_lib.spiking.maze import Blocks, Mastery
from stdrl_lib.spiking.q_learner import Softmax

SHORT = Blocks(length=3)
SURE = Blocks(((0, 1), (1, 0), (0, 1)), 20)


class Mine(Blocks):
    pass


def test_rewards_follow_the_chances_of_the_arm_taken():
    trials = run_bandit(Softmax(beta=0), Blocks(length=500), sessions=4)
    chance = np.where(trials.choice == "left", trials.p_left, trials.p_right)
    paid = trials.reward.groupby(chance).mean()
    assert paid.to_numpy() == pytest.approx(paid.index, abs=0.03)


def test_a_mastery_block_ends_at_the_first_sixteen_in_twenty():
    trials = run_bandit(Softmax(), Mastery(), sessions=1)
    hits = choices.events(trials).better_arm.groupby(trials.block).rolling(20).sum().to_numpy()
    changed = trials[["p_left", "p_right"]].diff().abs().sum(axis=1).to_numpy() > 0
    assert changed.sum() > 3
    np.testing.assert_array_equal(hits[:-1] >= 16, changed[1:])


@pytest.mark.parametrize("feedback", ["chosen", "both"])
def test_the_network_follows_reversals(feedback):
    assert claims.worst_block(run_bandit(Rat(feedback=feedback), SURE, 6)).value > 0.8


def test_without_learning_it_does_not():
    trials = run_bandit(Rat(kappa=0), SURE, 6)
    assert np.ptp(trials.choice.eq("left").groupby(trials.block).mean()) < 0.15


def test_your_own_schedule_is_never_answered_from_the_cache(monkeypatch):
    for chance in 0, 1:
        monkeypatch.setattr(Mine, "draw", lambda *_, p=chance: (p, p))
        assert (run_bandit(Softmax(), Mine(), sessions=1).reward == chance).all()


@pytest.mark.parametrize(("readout", "pick"), [("thalamus", np.argmax), ("GPi", np.argmin)])
def test_a_recording_is_the_same_session_and_shows_why_each_arm_was_chosen(readout, pick):
    [run] = record_bandit(Rat(readout=readout), SURE)
    pd.testing.assert_frame_equal(run.trials, run_bandit(Rat(readout=readout), SURE, 1))
    means = run.outputs[readout][:, run.phase == APPROACH].mean(axis=1)
    decided = np.ptp(means, axis=1) >= TIE  # a coin chose the others
    assert decided.any()
    assert (pick(means, axis=1) == (run.trials.choice == "right"))[decided].all()
    assert run.spikes["GPi"].shape == (SURE.trials, len(run.phase), 2, 10)


@pytest.mark.parametrize("nucleus", NUCLEI)
def test_a_lesion_silences_its_nucleus(nucleus):
    [run] = record_bandit(Rat(lesion=nucleus), SHORT, sample=0)
    assert not run.rates[nucleus].any() and (nucleus == "cortex" or run.rates["cortex"].any())


def test_without_a_thalamus_it_tosses_a_coin_and_without_d1_it_learns_backwards():
    blind, backwards = (
        choices.measures(run_bandit(rat, SURE, 8))
        for rat in (Rat(lesion="thalamus"), Rat(lesion="D1", readout="GPi"))
    )
    assert blind["win_stay"].low < 0.5 < blind["win_stay"].high
    assert backwards["better_arm"].value < 0.5


@pytest.mark.parametrize(("chance", "gain"), [(1, "positive_gain"), (0, "negative_gain")])
def test_each_gain_scales_its_own_half_of_delta(chance, gain):
    def moved(**gains):
        [run] = record_bandit(Rat(**gains), Blocks(((chance, chance),), 5), sample=0)
        return abs(run.values[-1] - run.values[0])[:, APPROACH].sum()

    assert moved(**{gain: 0}) < 0.4 * moved(**{gain: 1.01}) < 0.4 * moved(**{gain: 3})


def test_recorded_weights_grow_for_the_arm_that_pays_and_are_kept_only_on_request():
    sure = Blocks(((1, 1),), 6)
    [plain] = record_bandit(schedule=sure, sample=0, outputs=False)
    [run] = record_bandit(schedule=sure, sample=0, weights=True)
    assert not plain.weights and not plain.outputs and plain.trials.equals(run.trials)
    growth = (run.weights["D1"][-1] - run.weights["D1"][0]).mean(axis=(1, 2))
    taken = int(run.trials.choice.iloc[-1] == "right")
    assert growth[taken] > 5 * abs(growth[1 - taken])


def test_a_rat_takes_a_built_in_rule_with_its_own_kappa():
    def learned(**settings):
        [run] = record_bandit(Rat(**settings), Blocks(((1, 1),), 4), sample=0)
        return (run.values[-1] - run.values[0])[:, APPROACH].max()

    assert learned(rule="rate", kappa=5e-7) > 0.1 > learned(kappa=5e-7)


def test_a_rat_that_knows_the_phase_can_be_recorded_and_lesioned():
    rat = Rat(gated=False, knows_phase=True, lesion="error")
    [run] = record_bandit(rat, SHORT, sample=0)
    assert run.rates["value"].all() and not run.rates["error"].any()
    assert run.trials.equals(run_bandit(rat, SHORT, 1))


def test_spike_times_are_those_of_every_neuron():
    [run] = record_bandit(schedule=SHORT, sample=None)
    left, right = run.spike_times("D1"), run.spike_times("D1", "right")
    assert len(left) == 40 and len(run.spike_times("value")) == 120
    rate = sum(map(len, left + right)) / 80 / (0.7 * SHORT.trials)
    assert (
        rate == pytest.approx(run.rates["D1"].mean())
        and 8 < np.concatenate(left + right).max() < 8.4
    )


@pytest.mark.parametrize(("feedback", "moves"), [("chosen", False), ("both", True)])
def test_only_the_later_form_teaches_the_arm_not_taken(feedback, moves):
    [run] = record_bandit(Rat(feedback=feedback), Blocks(((1, 1),), 10), sample=0)
    taken = int(run.trials.choice[0] == "right")
    change = run.values[-1, :, APPROACH] - run.values[0, :, APPROACH]
    assert change[taken] > 0.3
    assert (abs(change[1 - taken]) > 0.1) == moves


def test_gamma_carries_value_back_through_the_trial():
    def values(gamma):
        [run] = record_bandit(Rat(gamma=gamma, decay=None), Blocks(((1, 1),), 40), sample=0)
        return run.values[-1, int(run.trials.choice.iloc[-1] == "right")]

    assert values(0.5)[:REWARD] == pytest.approx([0.25, 0.5, 1], abs=0.15)
    assert values(0)[:REWARD] == pytest.approx([0, 0, 1], abs=0.15)


def test_depression_slows_the_learning_of_an_arm_in_use():
    def learned(rho):
        [run] = record_bandit(Rat(rho=rho), Blocks(((1, 1),), 8), sample=0)
        return (run.values[-1] - run.values[0])[:, APPROACH].max()

    assert 0.1 < learned(0.6) < 0.75 * learned(1)


def test_noise_and_fatigue_each_make_it_switch():
    def win_stay(**settings):
        return choices.events(run_bandit(Rat(**settings), Blocks(length=10), 3)).win_stay.mean()

    assert win_stay() > 0.97
    assert win_stay(noise=0.4) < 0.85
    assert win_stay(fatigue=0.6) < 0.85


def test_a_session_depends_on_its_seed_and_number_alone(tmp_path, monkeypatch):
    def fresh(name, *arguments, **options):
        monkeypatch.setenv("STDRL_CACHE", str(tmp_path / name))
        return run_bandit(Rat(noise=0.1), SHORT, *arguments, **options)

    two, three = fresh("a", 2, workers=1), fresh("b", 3, workers=2)
    pd.testing.assert_frame_equal(two, three[three.session < 2])
    assert not two.equals(fresh("c", 2, seed=1))


def test_the_command_writes_a_file_that_stdrl_choices_reads(tmp_path, capsys):
    out = tmp_path / "trials.csv"
    flags = ["--sessions", "2", "--blocks", "0/1", ".5/.5", "--block-length", "4", "--lesion", "D2"]
    assert main(["bandit", *flags, "--out", str(out)]) == 0
    assert "Win-stay" in capsys.readouterr().out
    assert out.read_text().startswith("session,trial,block,p_left,p_right,choice,reward\n0,1,1,")
    trials = pd.read_csv(out)
    first = trials[trials.block == 1]
    assert first.reward.tolist() == (first.choice == "right").tolist()
    main(["choices", str(out), "--json"])
    read = json.loads(capsys.readouterr().out)
    assert (read["trials"], read["better_arm"]) == (16, first.reward.mean())


@pytest.mark.parametrize(
    "flags",
    [
        "--sessions 0",
        "--sessions 1000000000000",
        "--blocks 1.2/.3",
        "--blocks nan/.3",
        "--block-length 0",
        "--block-length 1000000000000",
        "--kappa -1",
        "--noise 2",
        "--kappa nan",
        "--positive-gain -1",
        "--decay -1",
        "--seed -1",
        "--workers 0",
        "--out no/such/folder.csv",
    ],
)
def test_a_bad_flag_is_named_in_one_line(flags, capsys):
    assert main(["bandit", *flags.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert flags.split()[0].removeprefix("--") in line.replace("_", "-")


def test_the_command_passes_its_noise_on(tmp_path):
    out = tmp_path / "trials.csv"
    main(["bandit", "--sessions", "2", "--block-length", "3", "--noise", "1", "--out", str(out)])
    written = pd.read_csv(out).choice.tolist()
    assert written == run_bandit(Rat(noise=1), SHORT, 2).choice.tolist()
    assert written != run_bandit(Rat(), SHORT, 2).choice.tolist()


def test_python_names_arguments_and_not_flags():
    with pytest.raises(InputError, match=r"^length must"):
        Blocks(length=0)
    with pytest.raises(InputError, match=r"^each of the chances must"):
        Blocks([(2, 0)])
    with pytest.raises(InputError, match=r"^sessions × the schedule's trials"):
        run_bandit(schedule=Blocks(length=10**12))


def test_a_malformed_block_is_named(capsys):
    with pytest.raises(SystemExit):
        main(["bandit", "--blocks", ".2,.6"])
    assert "--blocks: a block is written as .21/.63" in capsys.readouterr().err


@pytest.mark.parametrize("settings", [{"gamma": 2}, {"feedback": "all"}, {"mu": 0}, {"wiring": -1}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Rat(**settings)
