"""The search, on made-up landscapes whose best point is known."""

import numpy as np
import pytest

from stdrl_lib import Settings
from stdrl_lib._support.seeds import FIRST_TUNING_RUN
from stdrl_lib.experiments.sarsa import SarsaObjective
from stdrl_lib.experiments.search._evolution import evolve
from stdrl_lib.experiments.search.grids import grid, grid_budget, thin_out
from stdrl_lib.experiments.search.parameters import axes_of
from stdrl_lib.experiments.search.ranges import Listed, Range
from stdrl_lib.experiments.search.rounds import Rounds


def rounds_on(loss, noise=0.0, seed=0):
    rng = np.random.default_rng(seed)

    def play(entries):
        return [(loss(**x) + rng.normal(0, noise, len(runs)).mean(), 0) for x, runs in entries]

    return Rounds(play, badness=lambda evaluation: evaluation.score)


def ridge(x, y):
    """A narrow valley that runs across the axes, and is lowest at x = 0.001 and y = 0.01."""
    return 30 * np.log10(y / x / 10) ** 2 + np.log10(x / 0.001) ** 2


@pytest.mark.parametrize("budget", [2000, 4000])
@pytest.mark.parametrize("seed", range(3))
def test_evolution_follows_a_noisy_ridge_within_its_budget(budget, seed):
    rounds, axis = rounds_on(ridge, noise=0.3, seed=seed), Range(1e-4, 100, origin=0)
    assert ridge(**evolve(rounds, {"x": axis, "y": axis}, budget, seed)) < 0.2
    assert 0.9 * budget < sum(len(x.runs) for x in rounds.evaluations) <= budget


def test_each_round_has_new_runs_and_none_is_ever_reported():
    rounds = rounds_on(lambda x: x)
    evolve(rounds, {"x": Range(0, 1)}, 300, seed=0)
    numbers = {}
    for x in rounds.evaluations:
        numbers.setdefault(x.round, set()).update(x.runs)
    every = set().union(*numbers.values())
    assert len(every) == sum(map(len, numbers.values())) and min(every) >= FIRST_TUNING_RUN


def test_the_very_end_of_a_range_can_win_beside_a_list():
    axes = {"x": SarsaObjective.RANGES["mu"], "kind": Listed(("a", "b", "c"))}
    rounds = rounds_on(lambda x, kind: np.log(x + 1e-9) + 9 * (kind != "b"))
    assert evolve(rounds, axes, 1000, seed=0) == {"x": 0, "kind": "b"}


def test_a_grid_is_thinned_out_on_exactly_its_budget():
    entrants = grid({"x": Listed(tuple(range(10))), "y": Listed(tuple(range(10)))})
    rounds = rounds_on(lambda x, y: abs(x - 3) + abs(y - 7))
    assert thin_out(rounds, entrants, grid_budget(entrants, 3)) == {"x": 3, "y": 7}
    assert np.bincount([x.round for x in rounds.evaluations]).tolist() == [0, 100, 16, 2]
    assert sum(len(x.runs) for x in rounds.evaluations) == 500


def test_a_range_has_the_scale_that_suits_it_and_short_values():
    over = {"rho": (0.9, 1), "torque": (0.1, 1000), "mass": (1, 2), "cells": (4, 64)}
    axes = axes_of(Settings(), over, SarsaObjective.RANGES)
    assert [axis.value(0.5) for axis in axes.values()] == [0.9948, 10, 1.5, 16]
    assert isinstance(axes["cells"].value(0.4), int)
