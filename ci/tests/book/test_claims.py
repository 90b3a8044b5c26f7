"""Each claim on Sarsa is tried on real runs: of learners for which it is true, and then false.

No result is made up here, but a role such as "depression" may be played by any learner that suits.
"""

import re
from functools import cache

import pytest

import stdrl_lib
from ci.book.chapter import all_chapters
from ci.tests.book import test_made_up_claims as made_up
from ci.tests.book import test_spiking_claims as spiking
from stdrl_lib import Learning
from stdrl_lib.book.figure1 import claims as figure1
from stdrl_lib.book.figure2 import claims as kubota
from stdrl_lib.book.figure2.study import range_ratio
from stdrl_lib.book.kit.methods import BOTH, CONSTANT, COUNT, DEPRESSION, REPLACING, REPLACING_COUNT
from stdrl_lib.book.recovery import claims as recovery
from stdrl_lib.book.recovery.maze import maze
from stdrl_lib.book.recovery.study import Case, of_steps
from stdrl_lib.book.silences import claims as silences
from stdrl_lib.book.why import claims as why
from stdrl_lib.book.your_task import claims as your_task
from stdrl_lib.book.your_task.study import Outcome


@cache
def swings(**settings):
    return stdrl_lib.pendulum(**{"runs": 24, "trials": 300} | settings)


def constant(**others):
    return swings(rho=1, alpha=0.1, **others)


def depressed(helps, **others):
    """Mild depression helps. Without recovery it does harm."""
    return swings(**{"alpha": 0.6, "mu": 0.04 if helps else 0, "seed": 1} | others)


def by_rho(helps):
    return {0.6: depressed(helps), 0.8: depressed(helps, rho=0.8, alpha=0.3), 1.0: constant()}


def figure_1(works):
    """Table 1's learner beside more runs of itself, or else beside the baseline that diverges."""
    return swings(runs=48), swings(runs=48, seed=2) if works else swings(rho=1)


def valley(rho, alphas):
    table = stdrl_lib.sweep(rho, alphas, runs=24, trials=400)
    return {alpha: rows.n_success.to_numpy() for alpha, rows in table.groupby("alpha")}


def ranges(is_wider):
    alphas = [0.025, 0.1, 0.4, 1.6]
    wide, narrow = valley(0.8, alphas), valley(1, alphas)
    return range_ratio(wide, narrow) if is_wider else range_ratio(narrow, wide)


def grids(in_order):
    """The three grids under their own sizes, or with the middle one of too few cells to learn."""
    sizes = {24: 24, 48: 48 if in_order else 12, 192: 192 if in_order else 36}
    return {(CONSTANT, n): constant(cells=cells, seed=n) for n, cells in sizes.items()}


def restless_and_staid():
    """A hasty learner that often acts at random, and a slow, greedy one with few cells to visit."""
    return swings(epsilon=0.3, trials=30), swings(rho=1, alpha=0.01, epsilon=0, cells=6, trials=30)


@cache
def cliff(depression, rivals=1, constant=1):
    """A comparison in which each learner acts at random with the given chance."""
    methods = {
        CONSTANT: Learning(rho=1, epsilon=constant),
        DEPRESSION: Learning(epsilon=depression),
        REPLACING: Learning(rho=1, traces="replacing", epsilon=rivals),
        COUNT: Learning(rule="count", epsilon=rivals),
        BOTH: Learning(traces="replacing", epsilon=depression),
        REPLACING_COUNT: Learning(rule="count", traces="replacing", epsilon=rivals),
    }
    sizes = {"max_steps": 50, "tuning_runs": 1, "runs": 8, "trials": 9}
    return stdrl_lib.compare("CliffWalking-v1", methods=methods, alphas=[0.2], **sizes)


def helps_on_the_cliff(helps):
    return cliff(0.1) if helps else cliff(1, constant=0.1)


def rivals_on_the_cliff(lead):
    return {"cliff": Outcome(cliff(1, 0.1) if lead else cliff(0.1, 0.5), penalised=1)}


@cache
def in_the_maze(change, recovers):
    """Depression, with or without its recovery, beside a count that all but stops learning."""
    alike = {"traces": "replacing", "alpha": 0.8, "lam": 0.92}
    methods = {
        DEPRESSION: Learning(rho=0.97 if recovers else 0.5, mu=0.0015 * recovers, **alike),
        COUNT: Learning(rule="count", n0=30, power=2, **alike),
    }
    found = stdrl_lib.compare(maze(change), methods=methods, max_steps=200, runs=16, trials=200)
    return {Case("maze", change, 100): of_steps(found)}


CLAIMS = {
    "kubota-same-mean-tuned": lambda true: figure1.same_mean(*figure_1(true)),
    "kubota-more-spread-tuned": lambda true: figure1.more_spread(
        *[swings(), constant()][:: 1 if true else -1]
    ),
    "kubota-u-shape": lambda true: kubota.u_shape(
        {0.6: valley(0.6, [0.025, 3.2] if true else [0.4, 0.6])},
        {0.6: depressed(True) if true else swings(alpha=0.1, trials=0, cap=1000)},
    ),
    "kubota-fewer-trials": lambda true: kubota.fewer_trials(by_rho(true)),
    "kubota-every-rho": lambda true: kubota.every_rho(by_rho(true)),
    "kubota-near-optimal": lambda true: kubota.near_optimal(
        {0.6: depressed(True, runs=128), 0.7: depressed(true, rho=0.7, runs=128), 1.0: constant()}
    ),
    "kubota-wider-range": lambda true: kubota.easier_tuning({0.8: ranges(true)}),
    "book-any-reading": lambda true: silences.survives({(): (depressed(true), constant())}),
    "book-beats-count": lambda true: why.beats_count(
        dict.fromkeys([DEPRESSION, BOTH], depressed(true))
        | dict.fromkeys([COUNT, REPLACING_COUNT], constant(rule="count", n0=1e6))
    ),
    "book-only-traces": lambda true: why.only_traces(
        {
            DEPRESSION: depressed(True),
            CONSTANT: constant(),
            BOTH: depressed(False)
            if true
            else swings(traces="replacing", alpha=0.6, lam=0.95, rho=0.995, mu=4e-5),
            REPLACING: constant(traces="replacing"),
        }
    ),
    "book-own-state": lambda true: why.own_state(
        {DEPRESSION: depressed(true), "shuffled d": constant(), "global d": constant()}
    ),
    "book-timing": lambda true: why.timing(depressed(true), constant()),
    "kubota-exploration": lambda true: why.exploration(*restless_and_staid()[:: 1 if true else -1]),
    "kubota-coarse-or-slow": lambda true: why.coarse_or_slow(grids(true)),
    "book-prediction": lambda true: your_task.prediction(
        {"Taxi": Outcome(helps_on_the_cliff(true), penalised=0)}
    ),
    "book-replacing-first": lambda true: your_task.replacing_first(rivals_on_the_cliff(true)),
    "book-count-first": lambda true: your_task.count_first(rivals_on_the_cliff(true)),
    "book-recovery-goal": lambda true: recovery.where_the_goal_moves(in_the_maze("goal", true)),
    "book-recovery-nowhere-else": lambda true: recovery.nowhere_else(
        in_the_maze("actions", not true)
    ),
    "book-recovery-new-task": lambda true: recovery.on_a_new_task(
        in_the_maze("goal", true) | in_the_maze("none", False)
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_passes_where_it_is_true_and_fails_where_it_is_false(name):
    spiking.assert_told_apart(name, CLAIMS[name])


def test_a_few_runs_with_depression_switched_off_settle_nothing():
    found = kubota.fewer_trials({0.6: constant(runs=6, seed=1), 1.0: constant(runs=6)})
    assert found.verdict == "inconclusive"


def test_a_valley_whose_floor_is_mostly_censored_cannot_be_told():
    curves = {0.6: valley(0.6, [0.025, 3.2]), 0.1: valley(0.1, [0.025, 3.2])}
    found = kubota.u_shape(curves, {0.6: depressed(True), 0.1: swings(rho=0.1)})
    assert found.verdict == "inconclusive" and "At ρ = 0.1 we cannot tell" in found.finding


def test_varied_actions_alone_are_not_exploration():
    found = why.exploration(depressed(True, runs=96, trials=100), constant(runs=96, trials=100))
    assert found.holds[1] and found.verdict == "not reproduced"


def test_a_baseline_that_diverges_fails_figure_1_once():
    assert figure1.from_table1(*figure_1(False)).verdict == "not reproduced"


def test_every_claim_in_the_book_is_tried():
    text = "".join(chapter.text for chapter in all_chapters() if chapter.is_lesson)
    tried = {*CLAIMS, *spiking.CLAIMS, *made_up.CLAIMS}
    assert set(re.findall(r'"((?:kubota|be|book)-[\w-]+)": "', text)) == tried
