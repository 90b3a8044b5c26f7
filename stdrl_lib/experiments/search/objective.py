"""An objective tells a search how to play the settings of one experiment, and how to score them.

Each experiment defines its own, beside its public call.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from typing import Any, ClassVar, NamedTuple

from stdrl_lib._support.users_code.workers import Pool, pool_for
from stdrl_lib.experiments.search.ranges import Range

Entry = tuple[Any, range]  # a setting, and the numbers of the runs that it is to get


class Measure(NamedTuple):
    """A way to score an experiment's result, such as its trials to the tenth success."""

    function: Callable[[Any], Any]  # gives one number, or one for each run
    goal: str  # "min" or "max"


class Objective(ABC):
    """An experiment whose settings can be tuned.

    A subclass is a dataclass. Its fields, such as `trials`, are the further keywords of `tune`.
    """

    RANGES: ClassVar[dict[str, Range]]  # where to search for a parameter if the user does not say

    @abstractmethod
    def measures(self) -> dict[str, Measure]:
        """The measures that a user can ask for by name. The first is the default."""

    @abstractmethod
    def usually_tuned(self, setting: Any) -> list[str]:
        """The parameters to tune if the user names none."""

    @abstractmethod
    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Any]:
        """Play each entry, and return its result in the form that the public call gives.

        If `measure` names one of the measures, work that it does not need may be left out.
        """

    def diverged(self, result: Any) -> int:
        """How many of a result's runs blew up."""
        return 0

    def unused(self, setting: Any) -> set[str]:
        """The parameters that have no effect in a setting, as μ has none without depression."""
        return set()

    def pool(
        self, setting: Any, workers: int | None, executor: Executor | None
    ) -> AbstractContextManager[Pool]:
        """The workers on which to play a setting. Threads suit one that is all compiled code."""
        return pool_for([], workers, executor)
