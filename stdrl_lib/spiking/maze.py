"""The two-armed bandit: schedules of reward, and a session of trials for any chooser."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from stdrl_lib._support import checks, stopping
from stdrl_lib._support.parameters import Checked, number
from stdrl_lib._support.users_code.snapshot import snapshot

ARMS = ("left", "right")
COLUMNS = ["session", "trial", "block", "p_left", "p_right", "choice", "reward"]
Chances = tuple[float, float]  # of reward, on the left and on the right


class Chooser(Protocol):
    """A rat or a model of one. Arm 0 is the left."""

    def choose(self) -> int: ...

    def learn(self, arm: int, reward: int) -> None: ...


@runtime_checkable
class Schedule(Protocol):
    """What `run_bandit` asks of a schedule of reward. Any object with these members is one.

    Each session gets its own copy of the object, as it was given. A random generator that it holds
    is seeded anew for each.

    Example:
        >>> from stdrl_lib import Softmax, run_bandit
        >>> from stdrl_lib.spiking.maze import Schedule
        >>> class Drifting(Schedule):
        ...     trials = 100
        ...     def draw(self, block, last, rng):
        ...         left = min(max((last[0] if last else 0.5) + rng.normal(0, 0.05), 0), 1)
        ...         return left, 1 - left
        ...     def over(self, better):
        ...         return len(better) == 1  # a new block for every trial
        >>> int(run_bandit(Softmax(), Drifting(), sessions=1).block.max())
        100
    """

    @property
    def trials(self) -> int:
        """The number of trials in a session, at least 1."""

    def draw(self, block: int, last: Chances | None, rng: np.random.Generator) -> Chances:
        """Pick a block's chances of reward.

        Args:
            block: The number of the block, from 0.
            last: The chances of the block before, or None for the first.
            rng: The session's source of random draws.

        Returns:
            The chance on the left and the chance on the right, each from 0 to 1.
        """

    def over(self, better: list[bool]) -> bool:
        """Decide, before each trial, whether the block has ended.

        Args:
            better: For each trial of the block so far, whether the better arm was taken.

        Returns:
            True to begin a new block.
        """


def _checked(name: str, pair: Any) -> Chances:
    if not checks.is_list(pair) or len(pair) != 2:
        raise checks.InputError(f"{name} must come in pairs, not {pair!r}")
    left, right = (checks.number(f"each of the {name}", x, 0, 1) for x in pair)
    return left, right


@dataclass(frozen=True)
class Blocks:
    """Blocks of one length, in a set order. The defaults are Kim et al.'s, and the poster's.

    Args:
        chances: For each block, the chances of reward on the left and on the right, from 0 to 1.
        length: The trials in each block, at least 1.

    Example:
        >>> from stdrl_lib import Blocks
        >>> Blocks([(0.9, 0.5), (0.5, 0.9)], length=30).trials
        60
    """

    chances: tuple[Chances, ...] = ((0.21, 0.63), (0.63, 0.21), (0.12, 0.72), (0.72, 0.12))
    length: int = 40

    def __post_init__(self) -> None:
        checks.whole("length", self.length)
        if not checks.is_list(self.chances) or not len(self.chances):
            raise checks.InputError(
                f"chances must be a pair for each of the blocks, not {self.chances!r}"
            )
        chances = tuple(_checked("chances", pair) for pair in self.chances)
        object.__setattr__(self, "chances", chances)

    @property
    def trials(self) -> int:
        return len(self.chances) * self.length

    def draw(self, block: int, last: Chances | None, rng: np.random.Generator) -> Chances:
        return self.chances[block]

    def over(self, better: list[bool]) -> bool:
        return len(better) == self.length


@dataclass(frozen=True)
class Mastery(Checked):
    """Ito and Doya's schedule. A block ends once 16 of its last 20 choices were the better arm.

    The next block's chances are another of (0.9, 0.5), (0.5, 0.9), (0.5, 0.1) and (0.1, 0.5).

    Args:
        trials: The trials in a session, at least 1.

    Example:
        >>> from stdrl_lib import Mastery, Softmax, run_bandit
        >>> len(run_bandit(Softmax(), Mastery(200), sessions=1))
        200
    """

    trials: int = number(500, 1)
    chances = ((0.9, 0.5), (0.5, 0.9), (0.5, 0.1), (0.1, 0.5))

    def draw(self, block: int, last: Chances | None, rng: np.random.Generator) -> Chances:
        others = [pair for pair in self.chances if pair != last]
        return others[rng.integers(len(others))]

    def over(self, better: list[bool]) -> bool:
        return len(better) >= 20 and sum(better[-20:]) >= 16


def play(
    chooser: Chooser, schedule: Schedule, rng: np.random.Generator, session: int = 0
) -> pd.DataFrame:
    """One session, a row for each trial. Trials and blocks count from 1."""
    own_seed = int(rng.spawn(1)[0].integers(2**32))
    schedule = snapshot("schedule", schedule).copy(own_seed)
    rows, block = [], 0
    chances = _checked("schedule's chances", schedule.draw(0, None, rng))
    better: list[bool] = []
    for trial in range(1, schedule.trials + 1):
        stopping.check()
        if schedule.over(better):
            block, better = block + 1, []
            chances = _checked("schedule's chances", schedule.draw(block, chances, rng))
        arm = chooser.choose()
        reward = int(rng.random() < chances[arm])
        chooser.learn(arm, reward)
        better.append(chances[arm] == max(chances))
        rows.append((session, trial, block + 1, *chances, ARMS[arm], reward))
    return pd.DataFrame(rows, columns=COLUMNS)
