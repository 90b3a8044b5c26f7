"""The function-learning benchmark: networks that learn, each beside a least-squares control."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from stdrl_lib._support import checks, jobs
from stdrl_lib._support.users_code.workers import Pool, pool_for
from stdrl_lib.experiments._plasticity import (
    TIME_CONSTANTS,
    rule_probes,
    tunable_rates,
    with_snapshot,
)
from stdrl_lib.experiments.search.objective import Entry, Measure, Objective
from stdrl_lib.experiments.search.ranges import Range
from stdrl_lib.spiking.function_learning import (
    LONGEST,
    TASKS,
    USUAL,
    FunctionLearning,
    Learner,
    Score,
    checked_test_seconds,
)

MOST_RUNS = 10_000
WORTH_PROCESSES = 40  # a user's rule gets processes from this many simulated seconds in all
Case = tuple[FunctionLearning, int]  # a setting, and the number of a run


@dataclass(frozen=True)
class Training:
    """How long a network is trained, and how it is tested."""

    seconds: float
    tests: int
    test_seconds: float

    def __post_init__(self) -> None:
        checks.number("seconds", self.seconds, 0, LONGEST, above=True)
        checks.whole("tests", self.tests, 1, 1000)
        checked_test_seconds(self.test_seconds)


class Trained(NamedTuple):
    """What one network did in its tests, and how near it came to the least-squares weights."""

    scores: list[Score]  # of each test
    distance: float  # of its last weights from the analytic ones


@dataclass(frozen=True)
class FunctionRuns:
    """What `learn_function` found. The first test comes before any training.

    Attributes:
        times (numpy.ndarray): The seconds of training before each test, with shape (tests + 1,).
        learned (Score): The scores, each with shape (runs, tests + 1).
        control (Score): Those of the same neurons with least-squares weights, with shape (runs,).
        distance (numpy.ndarray): ‖learned − analytic‖ / ‖analytic‖ for each run's last weights.

    Example:
        >>> from stdrl_lib import learn_function
        >>> found = learn_function(runs=3, seconds=4, tests=2)
        >>> found.times, found.learned.rmse.shape, found.gap_closed.shape
        (array([0., 2., 4.]), (3, 3), (3,))
        >>> against_least_squares = found.relative_rmse
    """

    times: np.ndarray
    learned: Score
    control: Score
    distance: np.ndarray

    @property
    def relative_rmse(self) -> np.ndarray:
        """The RMSE over the control's, for each run and test."""
        return self.learned.rmse / self.control.rmse[:, None]

    @property
    def gap_closed(self) -> np.ndarray:
        """How far each run's RMSE went: 0 is where it started, and 1 is its control's."""
        first, last = self.learned.rmse[:, 0], self.learned.rmse[:, -1]
        return (first - last) / (first - self.control.rmse)


def _train(setting: FunctionLearning, training: Training, seed: int, run: int) -> Trained:
    learner = Learner(setting, seed, run, training.test_seconds)
    scores = [learner.test()]
    for _ in range(training.tests):
        learner.train(training.seconds / training.tests)
        scores.append(learner.test())
    learned, analytic = learner.matrices()
    return Trained(scores, np.sqrt(np.sum((learned - analytic) ** 2) / np.sum(analytic**2)))


def _solve(setting: FunctionLearning, test_seconds: float, seed: int, run: int) -> Score:
    return Learner(setting, seed, run, test_seconds, solved=True).test()


def first_weights(setting: FunctionLearning) -> np.ndarray:
    """The weights after a moment of learning."""
    learner = Learner(setting)
    learner.train(0.2)
    return learner.simulator.weights(learner.synapses)


def _split(results: list, groups: Sequence[Sequence[Case]]) -> list[list]:
    """Cut one long list of results, with an entry for each case, into a list for each group."""
    waiting = iter(results)
    return [[next(waiting) for _ in group] for group in groups]


def controls(
    groups: Sequence[Sequence[Case]], test_seconds: float, seed: int, pool: Executor
) -> list[Score]:
    """The least-squares scores of each group of runs.

    A control does not learn. So settings that differ only in their rule have the same control,
    which is computed once.
    """
    cases = [
        (replace(setting, rule=USUAL.rule, error=USUAL.error), run)
        for group in groups
        for setting, run in group
    ]
    distinct = list(dict.fromkeys(cases))
    arguments = [(setting, test_seconds, seed, run) for setting, run in distinct]
    scores = dict(zip(distinct, jobs.run_jobs(_solve, arguments, executor=pool), strict=True))
    return [Score(*np.transpose(group)) for group in _split([scores[x] for x in cases], groups)]


def run_groups(
    groups: Sequence[Sequence[Case]], training: Training, seed: int, pool: Executor
) -> list[FunctionRuns]:
    """Train and test each group of runs."""
    arguments = [
        (with_snapshot(setting), training, seed, run) for group in groups for setting, run in group
    ]
    trained = _split(jobs.run_jobs(_train, arguments, executor=pool), groups)
    solved = controls(groups, training.test_seconds, seed, pool)
    return [
        FunctionRuns(
            times=np.linspace(0, training.seconds, training.tests + 1),
            learned=Score(*np.moveaxis(np.array([run.scores for run in runs]), -1, 0)),
            control=control,
            distance=np.array([run.distance for run in runs]),
        )
        for runs, control in zip(trained, solved, strict=True)
    ]


def _cases(setting: FunctionLearning, runs: int) -> list[Case]:
    checks.instance("setting", setting, FunctionLearning)
    return [(setting, run) for run in range(checks.whole("runs", runs, 1, MOST_RUNS))]


def learn_function(
    setting: FunctionLearning = USUAL,
    runs: int = 10,
    *,
    seconds: float = 200.0,
    tests: int = 8,
    test_seconds: float = 5.0,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> FunctionRuns:
    """Train networks on a random walk, and test them now and then with their weights frozen.

    Args:
        setting: The task, the rule and the neurons.
        runs: The number of networks, from 1 to 10,000.
        seconds: How long each is trained, above 0 and up to 3,600.
        tests: The number of tests at even intervals, from 1 to 1,000, after one at the start.
        test_seconds: The length of a test, from 0.2 to 600.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.

    Returns:
        Every test's scores, and those of the controls.

    Example:
        >>> from stdrl_lib import FunctionLearning, learn_function
        >>> found = learn_function(FunctionLearning("square"), runs=4, seconds=50)
        >>> bool(found.gap_closed.mean() > 0.75)
        True
        >>> def pairs_only(now):
        ...     return 1e-4 * now.error * now.r1 * now.post
        >>> mine = FunctionLearning(rule=pairs_only)
        >>> learn_function(mine, runs=1, seconds=0.5, tests=1, test_seconds=0.2).times
        array([0. , 0.5])
    """
    cases, training = _cases(setting, runs), Training(seconds, tests, test_seconds)
    seed = checks.whole("seed", seed, 0)
    is_short = runs == 1 or runs * (seconds + tests * test_seconds) < WORTH_PROCESSES
    probes = rule_probes(setting, first_weights)
    with pool_for(probes, workers, executor, is_short=is_short) as pool:
        [found] = run_groups([cases], training, seed, pool.executor)
    return found


def least_squares(
    setting: FunctionLearning = USUAL,
    runs: int = 10,
    *,
    test_seconds: float = 5.0,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Score:
    """Test the controls of `learn_function` alone, with no training.

    Args:
        setting: The task, the neurons, and the noise that the weights assume.
        runs: The number of networks, from 1 to 10,000.
        test_seconds: The length of the test, from 0.2 to 600.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.

    Returns:
        The scores, each with shape (runs,).

    Example:
        >>> from stdrl_lib import FunctionLearning, least_squares
        >>> bool(least_squares(FunctionLearning("square"), runs=3).rmse.max() < 0.2)
        True
    """
    cases, seed = _cases(setting, runs), checks.whole("seed", seed, 0)
    with jobs.pool(workers, executor) as pool:
        [found] = controls([cases], checked_test_seconds(test_seconds), seed, pool)
    return found


@dataclass(frozen=True)
class OnFunctions(Objective):
    """How `tune` plays and scores a `FunctionLearning`.

    With `tasks`, each run is played on every one of them, to find one setting that suits them all.
    """

    seconds: float = 200.0
    test_seconds: float = 5.0
    tasks: Sequence[str] | None = None

    RANGES: ClassVar = TIME_CONSTANTS | {
        "kappa": Range(1e-7, 1e-2, origin=0.0),
        "control_noise": Range(3e-4, 0.3, origin=0.0),
    }

    def __post_init__(self) -> None:
        Training(self.seconds, 1, self.test_seconds)  # which checks them
        if self.tasks is not None:
            if not isinstance(self.tasks, list | tuple) or not self.tasks:
                raise checks.InputError("tasks must be a list of one or more names of tasks")
            for task in self.tasks:
                checks.one_of("each of the tasks", task, TASKS)

    def measures(self) -> dict[str, Measure]:
        return {
            "rmse": Measure(lambda found: found.learned.rmse[:, -1], "min"),
            "gap_closed": Measure(lambda found: found.gap_closed, "max"),
            "control_rmse": Measure(lambda control: control.rmse, "min"),
        }

    def usually_tuned(self, setting: FunctionLearning) -> list[str]:
        return tunable_rates(setting.rule)

    def play(self, entries: list[Entry], measure: str | None, seed: int, pool: Executor) -> list:
        groups = [
            [(replace(setting, task=x), run) for x in self.tasks or [setting.task] for run in runs]
            for setting, runs in entries
        ]
        if measure == "control_rmse":  # which needs no training
            return controls(groups, self.test_seconds, seed, pool)
        training = Training(self.seconds, 1, self.test_seconds)
        return run_groups(groups, training, seed, pool)

    def pool(
        self, setting: FunctionLearning, workers: int | None, executor: Executor | None
    ) -> AbstractContextManager[Pool]:
        setting = replace(setting, task=self.tasks[0]) if self.tasks else setting
        return pool_for(rule_probes(setting, first_weights), workers, executor)
