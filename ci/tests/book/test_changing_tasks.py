"""The maze and the pool change as the chapter on recovery says that they do."""

import pytest

from stdrl_lib.book.recovery.maze import maze
from stdrl_lib.book.recovery.pool import pool

UP, RIGHT, DOWN, LEFT = range(4)
TO_A, TO_B = [UP, UP, LEFT, LEFT] * 2, [DOWN, DOWN, RIGHT, RIGHT] * 2


def arrives(task, trial, actions):
    task.set_trial_number(trial)
    task.reset(seed=0)
    return any(task.step(action)[2] for action in actions)


@pytest.mark.parametrize("change", ["none", "goal", "actions"])
def test_the_way_through_the_maze_is_reversed_in_every_second_period(change):
    task = maze(change, period=2)
    for trial in range(1, 6):
        is_changed = change != "none" and trial in (3, 4)
        assert [arrives(task, trial, way) for way in (TO_A, TO_B)] == [not is_changed, is_changed]


@pytest.mark.parametrize(
    ("change", "trial", "side"), [("none", 3, 1), ("goal", 2, 1), ("goal", 3, -1)]
)
def test_the_platform_moves_to_the_opposite_corner(change, trial, side):
    task = pool(change, period=2)
    task.set_trial_number(trial)
    task.reset(seed=0)
    for corner in 1, -1:
        task.state = 0.5 * corner, 0.5 * corner - 0.15
        assert task.step(UP)[2] == (corner == side)
