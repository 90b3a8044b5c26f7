"""The yardstick for models of choice: two numbers and a softmax, with no neurons."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from stdrl_lib._support.parameters import Checked, number


@dataclass(frozen=True)
class Softmax(Checked):
    """A Q-learner's settings, for `run_bandit`. Both of its values start at 0.5.

    Args:
        alpha: The share of the way that the chosen arm's value moves to its reward, from 0 to 1.
        beta: The log odds of a choice for each unit by which its value leads, at least 0. At 0 it
            tosses a coin.

    Example:
        >>> from stdrl_lib import Softmax, run_bandit
        >>> run_bandit(Softmax(alpha=0.3, beta=5), sessions=2).shape
        (320, 7)
    """

    alpha: float = number(0.5, 0, 1)
    beta: float = number(3.0, 0)


class QLearner:
    """Moves the chosen arm's value towards its reward, and favours the arm of higher value."""

    def __init__(self, settings: Softmax, rng: np.random.Generator) -> None:
        self.settings, self.rng = settings, rng
        self.q = [0.5, 0.5]

    def choose(self) -> int:
        log_odds = self.settings.beta * (self.q[1] - self.q[0])
        return int(self.rng.random() < expit(log_odds))

    def learn(self, arm: int, reward: int) -> None:
        self.q[arm] += self.settings.alpha * (reward - self.q[arm])
