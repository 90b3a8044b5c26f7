"""The book's compiled copies of Gymnasium's tasks, and its replay of the pendulum."""

import gymnasium as gym
import numpy as np
import pytest

from stdrl_lib.book.why import controls
from stdrl_lib.book.your_task.tasks import compiled_copy
from stdrl_lib.td._kernel.tasks import run_pendulum
from stdrl_lib.td.settings import Settings

POLICIES = {  # each reaches its task's end
    "MountainCar-v0": lambda seen: 2 * (seen[1] > 0),
    "CartPole-v1": lambda seen: int(seen[2] + seen[3] > 0),
    "Acrobot-v1": lambda seen: 2 * (seen[5] > 0),
}


@pytest.mark.parametrize("name", POLICIES)
def test_a_copy_follows_gymnasiums_task_step_for_step(name):
    theirs, ours, rng = gym.make(name).unwrapped, compiled_copy(name), np.random.default_rng(0)
    endings = 0
    for seed in range(8):
        seen, _ = theirs.reset(seed=seed)
        assert ours.reset(seed=seed)[0] == pytest.approx(seen, abs=1e-6)
        for _ in range(300):
            guess = rng.random() < seed / 8
            action = int(rng.integers(ours.action_space.n) if guess else POLICIES[name](seen))
            if name == "Acrobot-v1":  # it is chaotic, so each step starts from the same state
                theirs.state = np.array(ours.state)[[6, 7, 4, 5]]
            (seen, *outcome), (copied, *same) = theirs.step(action), ours.step(action)
            assert copied == pytest.approx(seen, abs=1e-5) and same == outcome
            if outcome[1]:
                endings += 1
                break
    assert endings >= 3


def test_a_passenger_changes_nothing_and_a_twin_learns_what_its_driver_does():
    driver, other = Settings(alpha=0.3), Settings(rho=1, alpha=0.05)
    alone = run_pendulum(driver, np.random.default_rng(0), 30).agent.table.q
    twins, pair = (controls.ride(driver, x, np.random.default_rng(0), 30) for x in (driver, other))
    for agent in twins.driver, twins.passenger, pair.driver:
        assert agent.table.q == pytest.approx(alone)
    assert pair.passenger.table.q != pytest.approx(alone)
    frozen = controls.ride(driver, driver, np.random.default_rng(1), 3, alone.copy())
    assert (frozen.driver.table.q == alone).all()


def test_the_map_is_low_where_the_agent_lingers_and_flat_without_depression():
    assert controls.mean_d(Settings(), 2, 50).reshape(24, 24)[11:13, 11:13].max() < 0.4
    assert (controls.mean_d(Settings(rho=1, alpha=0.1), 1, 5) == 1).all()
