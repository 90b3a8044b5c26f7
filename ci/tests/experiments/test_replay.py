"""A learner that only watches, and the d that a run leaves in each cell."""

import numpy as np
import pytest

from stdrl_lib import InputError, Settings, pendulum, replay
from stdrl_lib.experiments._runs import _watched
from stdrl_lib.td._kernel.tasks import run_pendulum, taped_pendulum


@pytest.mark.parametrize("readings", [{}, {"time_limit": "terminal", "between_trials": "reset"}])
def test_a_tape_changes_nothing_and_a_twin_learns_from_it_what_its_driver_did(readings):
    driver, rng = Settings(alpha=0.3, **readings), np.random.default_rng
    alone = run_pendulum(driver, rng(0), 30).agent.table.q
    driven, tape = taped_pendulum(driver, rng(0), 30)
    assert (driven.agent.table.q == alone).all()
    assert _watched(driver, tape, rng(0))[0] == pytest.approx(alone)
    assert _watched(Settings(rho=1, alpha=0.05), tape, rng(0))[0] != pytest.approx(alone)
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
