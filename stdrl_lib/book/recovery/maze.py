"""A maze whose goal can move, or whose actions can swap."""

from typing import Any

import gymnasium as gym
import numpy as np
from numba.extending import register_jitable

from stdrl_lib._support import checks
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.pendulum import is_changed

# Every trial starts at S. The goal is at A, or at B once it has moved.
PLAN = """
###########
#A..#.....#
#...#.###.#
#.#.......#
#.###.#.#.#
#...#S#...#
#.#.#.###.#
#.......#.#
#.###.#...#
#.....#..B#
###########
"""
WIDTH = len(PLAN.split()[0])
SQUARES = "".join(PLAN.split())
START, FIRST_GOAL, SECOND_GOAL = map(SQUARES.index, "SAB")
MOVES = -WIDTH, 1, WIDTH, -1  # up, right, down and left


@register_jitable
def _maze_reset(rng: Any, trial: int, walls: Any, period: int, moves: bool, swaps: bool) -> int:
    return START


@register_jitable
def _maze_step(
    square: int,
    action: int,
    rng: Any,
    trial: int,
    walls: Any,
    period: int,
    moves: bool,
    swaps: bool,
) -> tuple[int, float, bool]:
    """Every step costs 1, and a step into a wall goes nowhere."""
    changed = is_changed(trial, period)
    ahead = square - MOVES[action] if changed and swaps else square + MOVES[action]
    square = square if walls[ahead] else ahead
    return square, -1.0, square == (SECOND_GOAL if changed and moves else FIRST_GOAL)


def maze(change: str = "none", period: int = 100) -> CompiledTask:
    """In every second period the goal is at B, or else each action leads the opposite way."""
    checks.one_of("change", change, ["none", "goal", "actions"])
    walls = np.array([square == "#" for square in SQUARES])
    constants = walls, checks.whole("period", period), change == "goal", change == "actions"
    space = gym.spaces.Discrete(len(SQUARES))
    return CompiledTask(_maze_reset, _maze_step, space, len(MOVES), constants, changes=True)
