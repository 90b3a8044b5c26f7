"""How observations become states."""

import math

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

from stdrl_lib import Grid, InputError


def grid(space, *arguments, **options):
    env = gym.Env()
    env.observation_space, env.action_space = space, spaces.Discrete(2)
    return Grid(env, *arguments, **options)


def test_nested_spaces_get_one_number_for_each_observation():
    space = spaces.Dict(
        a=spaces.Tuple([spaces.Discrete(3, start=5), spaces.MultiBinary(2)]),
        b=spaces.MultiDiscrete([2, 3], start=[-4, 1]),
        c=spaces.Box(-1, 1),
    )
    space.seed(0)
    numbered = grid(space, cells=2)
    assert {numbered.number(space.sample()) for _ in range(2000)} == set(range(3 * 4 * 6 * 2))


@pytest.mark.parametrize("cells", [None, 10])
@pytest.mark.parametrize(
    ("low", "high", "kind"), [(0, 19, np.int64), (-128, 127, np.int8), (0, 1, bool)]
)
def test_each_integer_has_a_state_of_its_own(low, high, kind, cells):
    numbered = grid(spaces.Box(low, high, (1,), kind), cells)
    assert [numbered.number([x]) for x in range(low, high + 1)] == [*range(numbered.states)]


def test_integers_share_cells_only_when_a_list_asks_for_that():
    assert grid(spaces.Box(0, 1, (7,), np.int8)).states == 128
    numbered = grid(spaces.Box(0, 19, (1,), np.int64), [4])
    assert np.bincount([numbered.number([x]) for x in range(20)]).tolist() == [5] * 4


def test_an_unbounded_count_needs_bounds():
    space = spaces.Box(0, np.inf, (1,), np.int64)
    with pytest.raises(InputError, match="unbounded"):
        grid(space)
    assert [grid(space, bounds=[(0, 4)]).number([x]) for x in (0, 3, 4, 99)] == [0, 3, 4, 4]


@pytest.mark.parametrize(
    ("space", "seen"),
    [
        (spaces.Box(0, 1), [math.nan]),
        (spaces.Discrete(3), 3),
        (spaces.Discrete(3), -1),
        (spaces.Box(0, 1), [0, 0]),
    ],
)
def test_an_observation_that_has_no_state_is_refused(space, seen):
    with pytest.raises(InputError, match="observation"):
        grid(space).number(seen)


def test_the_default_is_ten_cells_or_few_enough_to_learn_on():
    assert Grid(gym.make("MountainCar-v0")).cells == [10, 10]
    assert Grid(gym.make("Acrobot-v1")).cells == [2] * 6  # more learn little in 200 trials


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
@pytest.mark.parametrize("name", ["MountainCar-v0", "stdrl/Pendulum-v0"])
def test_a_grid_passes_gymnasiums_checks_and_can_be_made_again(name):
    env = Grid(gym.make(name), [3, 4])
    check_env(env, skip_render_check=True)
    assert gym.make(env.spec).observation_space == spaces.Discrete(12)
