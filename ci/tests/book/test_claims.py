"""Each claim on Sarsa is tried twice: where its mechanism works, and where that is switched off."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import stdrl_lib
from ci.book.chapter import all_chapters
from ci.tests.book.test_spiking_claims import CLAIMS as SPIKING
from stdrl_lib import (
    Learning,
)
from stdrl_lib.book.figure1 import claims as figure1
from stdrl_lib.book.figure2 import claims as kubota
from stdrl_lib.book.figure2.study import range_ratio
from stdrl_lib.book.kit.claim import KUBOTA, OURS, Claim
from stdrl_lib.book.kit.display import card
from stdrl_lib.book.kit.methods import BOTH, CONSTANT, DEPRESSION, REPLACING
from stdrl_lib.book.pendulum import claims as pendulum
from stdrl_lib.book.pendulum.study import watch
from stdrl_lib.book.silences import claims as silences
from stdrl_lib.book.why import claims as why
from stdrl_lib.book.your_task import claims as your_task
from stdrl_lib.book.your_task.study import Outcome
from stdrl_lib.experiments.replay import Replays
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.td.settings import Settings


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
    "kubota-near-optimal": lambda on: kubota.near_optimal(
        {rho: swings(alpha=0.6, runs=128) if on else constant() for rho in (0.6, 0.8)}
        | {1.0: constant()}
    ),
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
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_can_pass_and_fails_without_its_mechanism(name):
    working, broken = CLAIMS[name](True), CLAIMS[name](False)
    assert working.id == name and working.unit and re.search(r"\d.*\.$", working.finding)
    assert working.verdict in ("reproduced", "reproduced with changes", "held"), working.finding
    assert broken.verdict in ("not reproduced", "did not hold"), broken.finding


def test_every_claim_in_the_book_is_tried_here():
    text = "".join(chapter.text for chapter in all_chapters() if chapter.is_lesson)
    assert set(re.findall(r'"((?:kubota|be|book)-[\w-]+)": "', text)) == {*CLAIMS, *SPIKING}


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
