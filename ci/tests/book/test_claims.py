"""Every claim is tried twice: where its mechanism works, and where that is switched off."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import stdrl_lib
from ci.book.chapter import all_chapters
from stdrl_lib import (
    Blocks,
    Learning,
    Rat,
    Softmax,
    Triplet,
    record_bandit,
    run_bandit,
)
from stdrl_lib.book.bandit import claims as bandit
from stdrl_lib.book.bandit.published import KIM_SPIKES
from stdrl_lib.book.bandit.study import long_sessions, search
from stdrl_lib.book.bandit.ungated import Traced
from stdrl_lib.book.figure1 import claims as figure1
from stdrl_lib.book.figure2 import claims as kubota
from stdrl_lib.book.figure2.study import range_ratio
from stdrl_lib.book.functions import claims as functions
from stdrl_lib.book.functions.learner import Setup
from stdrl_lib.book.functions.study import learn
from stdrl_lib.book.kit.claim import KUBOTA, OURS, Claim
from stdrl_lib.book.kit.display import card
from stdrl_lib.book.kit.methods import BOTH, CONSTANT, DEPRESSION, REPLACING
from stdrl_lib.book.pendulum import claims as pendulum
from stdrl_lib.book.pendulum.study import watch
from stdrl_lib.book.rats import claims as rats
from stdrl_lib.book.rule import claims as rule
from stdrl_lib.book.rule.study import FITS
from stdrl_lib.book.silences import claims as silences
from stdrl_lib.book.why import claims as why
from stdrl_lib.book.your_task import claims as your_task
from stdrl_lib.book.your_task.study import Outcome
from stdrl_lib.experiments.choice_models import MODELS
from stdrl_lib.experiments.fitting import Fits
from stdrl_lib.experiments.replay import Replays
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.spiking.plasticity import POSTER, Rule
from stdrl_lib.td.settings import Settings

SURE = Blocks(((0, 1), (1, 0)), 24)


@cache
def swings(**settings):
    return stdrl_lib.pendulum(**{"runs": 24, "trials": 300} | settings)


def constant(seed=0):
    return swings(rho=1, alpha=0.1, seed=seed)


def depressed(on, seed=1):
    """With depression off, it is the constant rate on other runs."""
    return swings(alpha=0.6, seed=seed) if on else constant(seed)


def by_rho(on):
    return {0.6: depressed(on), 0.8: depressed(on, 2), 1.0: constant()}


def table1(on):
    """Table 1's learner beside one that works, or else beside the baseline that diverges."""
    return depressed(True), on or swings(rho=1), "table1"


def valley(rho, seed):
    table = stdrl_lib.sweep(rho, [0.025, 0.1, 0.4, 1.6], runs=12, trials=300, seed=seed)
    return {alpha: rows.n_success.to_numpy() for alpha, rows in table.groupby("alpha")}


def grids(on):
    """With the mechanism off, every grid is the same."""
    sizes = {24: 24, 48: 48, 192: 192} if on else dict.fromkeys([24, 48, 192], 24)
    return {
        (CONSTANT, n): swings(rho=1, alpha=0.1, cells=cells, seed=n) for n, cells in sizes.items()
    }


@cache
def cliff(depression, replacing=1):
    """A comparison in which these two explore with the given ε, and the constant rate guesses."""
    methods = {
        CONSTANT: Learning(rho=1, epsilon=1),
        DEPRESSION: Learning(epsilon=depression),
        REPLACING: Learning(rho=1, epsilon=replacing),
    }
    sizes = {"max_steps": 50, "tuning_runs": 1, "runs": 8, "trials": 9}
    return stdrl_lib.compare("CliffWalking-v1", methods=methods, alphas=[0.2], **sizes)


@cache
def taught(on, task="channel", error="vector"):
    setup = Setup(task, error=error, seconds=30 if on else 0.1, tests=1, test_seconds=1)
    return {task: learn(setup if on else replace(setup, rule=Rule(kappa=0)), runs=6)}


def rat(on, **settings):
    return Rat(**settings) if on else Rat(kappa=0)


def like_the_rat(on):
    """No network of ours passes, so a Q-learner shows that the claim can."""
    return run_bandit(Softmax(0.9, 2.2) if on else Softmax(alpha=0), sessions=100)


def error_cells(on):
    """Nor do our error cells pass, so they are given the rat's own profile, or else none."""
    runs = record_bandit(schedule=Blocks(length=1), sessions=3, sample=0)
    profile = np.array([0, 0, *KIM_SPIKES]) if on else np.ones(7)
    return [replace(run, rates={"error": profile + run.rates["error"] / 1e4}) for run in runs]


def q_learner(alpha, beta, seed=0):
    return run_bandit(Softmax(alpha, beta), Blocks(), 12, seed)


def with_phases(eligibility):
    rat = Traced(kappa=1.3e-4, eligibility=eligibility, knows_the_phase=True)
    return search(rat, {}, Blocks(((0, 1),), 30), budget=2, report=8).trials


def fits(model, on):
    """Made-up scores of 40 recordings, in which one model has something that the rest lack."""
    names, rng = [*MODELS, "network"], np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(-69, 1, (40, len(names))), columns=names).assign(trials=100)
    table[model] += 3 * on
    return Fits({name: {} for name in names}, {}, {}, table)


WITHOUT_TRIPLETS = {name: replace(model, a3_plus=0) for name, model in FITS.items()}
CLAIMS = {
    "kubota-repeats": lambda on: pendulum.repeats(
        [
            watch(Settings(cells=24 if on else 96, dt=0.02 if on else 0.1), 1, 1, run)[0].steps
            for run in range(4)
        ]
    ),
    "kubota-same-mean-table1": lambda on: figure1.figure1(*table1(on and depressed(True)))[0],
    "kubota-more-spread-table1": lambda on: figure1.figure1(*table1(on and constant()))[1],
    "kubota-same-mean-tuned": lambda on: figure1.figure1(
        constant() if on else swings(rho=1), constant(), "tuned"
    )[0],
    "kubota-more-spread-tuned": lambda on: figure1.figure1(depressed(on), constant(), "tuned")[1],
    "kubota-u-shape": lambda on: kubota.u_shape(
        {1: {0.01: swings(rho=1, alpha=0.01, runs=8).n_success, 0.8: swings(rho=1).n_success}},
        {1: swings(rho=1, alpha=0.1, cells=36) if on else swings(epsilon=1, runs=8)},
    ),
    "kubota-fewer-trials": lambda on: kubota.fewer_trials(by_rho(on)),
    "kubota-every-rho": lambda on: kubota.every_rho(by_rho(on)),
    "kubota-near-optimal": lambda on: kubota.near_optimal(by_rho(on) | {0.8: depressed(on)}),
    "kubota-wider-range": lambda on: kubota.easier_tuning(
        {0.8: range_ratio(valley(0.8 if on else 1, 1), valley(1, 0))}
    ),
    "book-any-reading": lambda on: silences.survives({(): (depressed(on), constant())}),
    "book-table1-rescued": lambda on: silences.rescued({(): table1(on and constant())[:2]}),
    "book-beats-replacing": lambda on: why.beats_replacing(
        {DEPRESSION: depressed(on), REPLACING: constant()}
    ),
    "book-only-traces": lambda on: why.only_traces(
        {
            DEPRESSION: depressed(on),
            CONSTANT: constant(),
            BOTH: depressed(True),
            REPLACING: depressed(True),
        }
    ),
    "book-own-state": lambda on: why.own_state(
        {DEPRESSION: depressed(on), "shuffled d": constant(), "global d": constant()}
    ),
    "book-lasts": lambda on: why.lasting(
        {DEPRESSION: swings(alpha=0.2) if on else constant(1), CONSTANT: constant()}
    ),
    "book-timing": lambda on: why.timing(depressed(on), constant()),
    "book-replay": lambda on: why.replayed(
        {
            CONSTANT: {
                name: Replays(runs.t_stand[:, 50:150].mean(axis=1), runs.diverged)
                for name, runs in {DEPRESSION: depressed(on), CONSTANT: constant()}.items()
            }
        }
    ),
    "kubota-exploration": lambda on: why.exploration(
        replace(depressed(on), coverage=2 * depressed(on).coverage), constant()
    ),
    "kubota-coarse-or-slow": lambda on: why.coarse_or_slow(grids(on)),
    "book-coarse-gains-more": lambda on: why.coarse_gains_more(
        {(DEPRESSION, 18): depressed(on), (DEPRESSION, 192): constant(2)}
        | {(CONSTANT, n): constant() for n in (18, 192)}
    ),
    "book-mountaincar": lambda on: your_task.transfers(cliff(0.1 if on else 1), "MountainCar"),
    "book-cliffwalking": lambda on: your_task.transfers(cliff(0.1 if on else 1), "CliffWalking"),
    "book-prediction": lambda on: your_task.prediction(
        {"Taxi": Outcome(cliff(0.1 if on else 1), penalised=0, lingering=0)}
    ),
    "book-replacing-first": lambda on: your_task.replacing_first(
        {"cliff": Outcome(cliff(0.5, 0.1 if on else 1), penalised=1, lingering=0)}
    ),
    "book-triplet-fit": lambda on: rule.triplet_fit(FITS if on else WITHOUT_TRIPLETS),
    "book-triplet-half": lambda on: rule.triplet_half([POSTER if on else Triplet()]),
    "be-printed-index": lambda on: rule.misprint(
        taught(True) if on else taught(True, error="misprint")
    ),
    "be-linear": lambda on: functions.maps("linear", taught(on)),
    "be-nonlinear": lambda on: functions.maps("non-linear", taught(on, "square")),
    "be-arbitrary": lambda on: functions.arbitrary(taught(True) | taught(on, "square")),
    "be-vector-error": lambda on: functions.vector_error(taught(True), taught(not on)),
    "be-weights-differ": lambda on: functions.weights_differ(taught(on)),
    "be-as-good": lambda on: functions.as_good(
        {
            task: replace(x, control=x.control._replace(rmse=2 * x.control.rmse))
            for task, x in taught(on).items()
        }
    ),
    "be-actor-critic": lambda on: bandit.actor_and_critic(
        record_bandit(rat(on), SURE, 4, sample=0)
    ),
    "be-basal-ganglia": lambda on: bandit.basal_ganglia(
        run_bandit(Rat(), SURE, 6), run_bandit(rat(on), SURE, 6)
    ),
    "be-rat-behaviour": lambda on: bandit.behaviour(like_the_rat(on)),
    "be-rat-neurons": lambda on: bandit.neurons(error_cells(on)),
    "book-depression-relearning": lambda on: rats.depression(
        q_learner(0.8, 5 if on else 0), q_learner(0.8, 0, 1)
    ),
    "book-network-predicts": lambda on: rats.network_beats_coin(fits("network", on)),
    "book-network-best": lambda on: rats.network_is_best(fits("network", on)),
    "book-depression-in-rats": lambda on: rats.depression_in_rats(fits("depression", on)),
    "be-simulator-rule": lambda on: functions.simulator_rule(taught(on, "square")),
    "book-homeostasis": lambda on: functions.homeostasis(taught(on)),
    "book-healthy": lambda on: bandit.healthy(
        long_sessions(
            Rat(kappa=1.2e-4, decay=30 if on else None),
            [Blocks(((0.7, 0.2), (0.2, 0.7)) * 10, 15)] * 3,
        )
    ),
    "book-trace-alone": lambda on: bandit.eligibility(*[run_bandit(rat(on), SURE, 6)] * 2)[0],
    "book-trace-with-phases": lambda on: bandit.eligibility(*[with_phases(1 if on else None)] * 2)[
        1
    ],
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_can_pass_and_fails_without_its_mechanism(name):
    working, broken = CLAIMS[name](True), CLAIMS[name](False)
    assert working.id == name and working.unit and re.search(r"\d.*\.$", working.finding)
    assert working.verdict in ("reproduced", "reproduced with changes", "held"), working.finding
    assert broken.verdict in ("not reproduced", "did not hold"), broken.finding


def test_every_claim_in_the_book_is_tried_here():
    text = "".join(chapter.text for chapter in all_chapters() if chapter.is_lesson)
    assert set(re.findall(r'"((?:kubota|be|book)-[\w-]+)": "', text)) == set(CLAIMS)


def test_an_early_lead_and_a_late_deficit_do_not_cancel():
    plain = constant()
    tilted = replace(plain, t_stand=plain.t_stand * np.repeat([2, 1, 0.5], 100))
    found = figure1.figure1(tilted, plain, "tuned")[0]
    assert found.verdict == "partly" and "0.50" in found.finding and "2.00" in found.finding


CLAIM = Claim(
    id="a",
    source=KUBOTA,
    statement="1 < 2",
    criterion="c",
    estimate=Estimate(-1),
    unit="s",
    finding="f",
    holds=[True],
)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({}, "reproduced"),
        ({"change": "gates"}, "reproduced with changes"),
        ({"holds": [True, False]}, "partly"),
        ({"holds": [False]}, "not reproduced"),
        ({"holds": []}, "not reproduced"),
        ({"precondition": False}, "not reproduced"),
        ({"source": OURS}, "held"),
        ({"source": OURS, "holds": [True, False]}, "did not hold"),
    ],
)
def test_verdicts(changes, verdict):
    assert replace(CLAIM, **changes).verdict == verdict


def test_a_card_names_the_change_and_flags_an_unexpected_verdict():
    row = replace(CLAIM, change="slower neurons").row()
    assert row["interval"] == [None, None]
    assert "claim-flag" in card(row | {"written_for": "reproduced"})
    shown = card(row | {"written_for": "reproduced with changes"})
    assert (
        "claim-flag" not in shown
        and "1 &lt; 2" in shown
        and "slower neurons" in shown
        and "−1" in shown
    )
