"""A learner that only watches, and what the steps of a run say about it."""

import numpy as np
import pytest

from stdrl_lib import InputError, Settings, pendulum, replay
from stdrl_lib.experiments.pendulum._recorded import changes_of_mind, entropy
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.recording import learn_from, record_run


@pytest.mark.parametrize("readings", [{}, {"time_limit": "terminal", "between_trials": "reset"}])
def test_recording_changes_nothing_and_a_twin_learns_from_it_what_its_driver_did(readings):
    driver, rng = Settings(alpha=0.3, **readings), np.random.default_rng
    alone = run_pendulum(driver, rng(0), 30).agent.table.q
    driven, steps = record_run(driver, rng(0), 30)
    assert (driven.agent.table.q == alone).all()
    assert learn_from(driver, steps, rng(0))[0] == pytest.approx(alone)
    assert learn_from(Settings(rho=1, alpha=0.05), steps, rng(0))[0] != pytest.approx(alone)
    assert (run_pendulum(driver, rng(1), 3, frozen_q=alone.copy()).agent.table.q == alone).all()


def test_a_watcher_stands_longer_after_more_trials_and_not_at_all_if_it_diverges():
    watcher, driver = Settings(rho=1, alpha=0.02), Settings(alpha=0.3)
    brief, long = (replay(watcher, driver, runs=24, trials=n).t_stand.mean() for n in (1, 150))
    assert long > brief + 1
    wild = replay(Settings(rho=1, alpha=50), driver, runs=2, trials=20)
    assert wild.diverged.all() and not wild.t_stand.any()
    with pytest.raises(InputError, match="the same cells"):
        replay(Settings(cells=12), driver)


def test_the_mean_d_is_low_where_the_agent_lingers_and_one_without_depression():
    assert pendulum(runs=8, trials=50).mean_d().reshape(24, 24)[11:13, 11:13].max() < 0.4
    flat = pendulum(rho=1, alpha=0.1, runs=1, trials=5).mean_d()
    assert set(flat[~np.isnan(flat)]) == {1} and np.isnan(flat).any()


def test_a_copyist_learns_only_from_a_driver_that_does():
    drivers = Settings(alpha=0.3), Settings(alpha=0.3, epsilon=1)
    skilled, random = (replay("copy", x, runs=24, trials=150).t_stand.mean() for x in drivers)
    assert skilled > random + 2
    with pytest.raises(InputError, match='a Settings, or "copy"'):
        replay("cpy", Settings())


def test_the_measures_of_exploration_on_cases_worked_by_hand():
    assert entropy(np.array([2.0, 0, 1, 1])) == pytest.approx(1.5)
    cells, preferences = np.array([0, 1, 0, 0, 1, 0]), np.array([1, -1, 0, -2, -1, 3])
    assert changes_of_mind(cells, preferences) == 2


def test_random_actions_have_one_bit_and_a_faster_learner_changes_its_mind_more():
    random = pendulum(epsilon=1, runs=2, trials=50)
    assert random.exploration().action_entropy.tolist() == pytest.approx([1, 1], abs=0.01)
    assert random.occupancy().sum() == pytest.approx(1)
    slow, fast = (pendulum(rho=1, alpha=x, runs=8, trials=50).exploration() for x in (0.02, 0.3))
    assert fast.greedy_changes.mean() > 1.5 * slow.greedy_changes.mean()
    with pytest.raises(InputError, match="recorded"):
        pendulum(runs=1, trials=0, cap=1).exploration()
