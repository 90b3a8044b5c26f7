"""The book's compiled copies of Gymnasium's tasks."""

import gymnasium as gym
import numpy as np
import pytest

from stdrl_lib.book.your_task.tasks import compiled_copy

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
