"""The two-armed bandit: schedules of reward, and a session of trials for any chooser."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from stdrl_lib._support import checks

ARMS = ("left", "right")
Chances = tuple[float, float]  # of reward, on the left and on the right


class Chooser(Protocol):
    """A rat or a model of one. Arm 0 is the left."""

    def choose(self) -> int: ...

    def learn(self, arm: int, reward: int) -> None: ...


@dataclass(frozen=True)
class Blocks:
    """Blocks of one length, in a set order. The defaults are Kim et al.'s, and the poster's."""

    chances: tuple[Chances, ...] = ((0.21, 0.63), (0.63, 0.21), (0.12, 0.72), (0.72, 0.12))
    length: int = 40

    def __post_init__(self) -> None:
        checks.whole("block-length", self.length)
        if not len(self.chances) or any(np.shape(pair) != (2,) for pair in self.chances):
            raise checks.InputError(f"blocks must be pairs of chances, not {self.chances!r}")
        for pair in self.chances:
            for chance in pair:
                checks.number("each chance in blocks", chance, 0, 1)

    @property
    def trials(self) -> int:
        return len(self.chances) * self.length

    def draw(self, block: int, last: Chances | None, rng: np.random.Generator) -> Chances:
        return self.chances[block]

    def over(self, better: list[bool]) -> bool:
        return len(better) == self.length


@dataclass(frozen=True)
class Mastery:
    """Ito and Doya's schedule. A block ends once 16 of its last 20 choices were the better arm."""

    trials: int = 500
    chances = ((0.9, 0.5), (0.5, 0.9), (0.5, 0.1), (0.1, 0.5))

    def __post_init__(self) -> None:
        checks.whole("trials", self.trials)

    def draw(self, block: int, last: Chances | None, rng: np.random.Generator) -> Chances:
        others = [pair for pair in self.chances if pair != last]
        return others[rng.integers(len(others))]

    def over(self, better: list[bool]) -> bool:
        return len(better) >= 20 and sum(better[-20:]) >= 16


Schedule = Blocks | Mastery


def play(chooser: Chooser, schedule: Schedule, rng: np.random.Generator) -> pd.DataFrame:
    """One session, a row for each trial. Trials and blocks count from 1."""
    rows, block, chances = [], 0, schedule.draw(0, None, rng)
    better: list[bool] = []
    for trial in range(1, schedule.trials + 1):
        if schedule.over(better):
            block, chances, better = block + 1, schedule.draw(block + 1, chances, rng), []
        arm = chooser.choose()
        reward = int(rng.random() < chances[arm])
        chooser.learn(arm, reward)
        better.append(chances[arm] == max(chances))
        rows.append((trial, block + 1, *chances, ARMS[arm], reward))
    return pd.DataFrame(rows, columns=["trial", "block", "p_left", "p_right", "choice", "reward"])
