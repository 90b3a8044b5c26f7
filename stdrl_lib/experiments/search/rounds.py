"""A search goes in rounds. In each, some settings are played and then ranked.

Each round is played on new runs, so that no setting is favoured twice for the same luck.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from stdrl_lib._support.seeds import FIRST_TUNING_RUN

Values = dict[str, Any]  # a value for each parameter that is tuned
# Takes some settings, each with its runs. Gives each one's score, and how many runs diverged.
Play = Callable[[list[tuple[Values, range]]], list[tuple[float, int]]]


class Evaluation(NamedTuple):
    """How one setting did on some runs."""

    values: Values
    runs: range
    score: float
    diverged: int
    round: int  # from 1


class Rounds:
    """Plays the rounds of one search, and keeps every evaluation.

    `badness` is the key by which evaluations are sorted, with the best first.
    """

    def __init__(self, play: Play, badness: Callable[[Evaluation], Any]) -> None:
        self.play, self.badness = play, badness
        self.evaluations: list[Evaluation] = []

    def ranking(self, entrants: Sequence[Values], runs: int) -> list[int]:
        """Play one round, in which the entrants share `runs` runs.

        Returns their places in the list of entrants, from the best to the worst.
        """
        first = FIRST_TUNING_RUN + sum(len(x.runs) for x in self.evaluations)
        entries = [
            (values, range(first, first + (runs + i) // len(entrants)))
            for i, values in enumerate(entrants)
        ]
        number = self.evaluations[-1].round + 1 if self.evaluations else 1
        played = [
            Evaluation(*entry, *outcome, number)
            for entry, outcome in zip(entries, self.play(entries), strict=True)
        ]
        self.evaluations += played
        return sorted(range(len(played)), key=lambda i: self.badness(played[i]))
