"""Many networks that learn a function, beside their controls, and the tuning of their κ."""

from dataclasses import dataclass, replace

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib.book.functions.learner import ACTIVE, FAST, SLOW, SPREAD, Learner, Score, Setup
from stdrl_lib.book.functions.learner import TASKS as TASKS  # chapters import this module alone
from stdrl_lib.book.functions.learner import random_walk as random_walk
from stdrl_lib.experiments.stats import starred
from stdrl_lib.spiking.plasticity import RULES, Rule

USUAL_NOISE = 0.1  # that the NEF's decoders assume, as a share of the highest rate
NOISES = 0.001, 0.003, 0.01, 0.03, 0.1, 0.3
HOMEOSTASIS = 3.0, 10.0, 30.0  # the time constants that are tried, in seconds
CANDIDATES = {
    "all-to-all": Rule("printed"),
    "nearest-spike": Rule("nearest"),
    "simulator’s": Rule("simulator"),
    "+ inhibition": Rule("nearest", inhibition=True),
    "+ homeostasis": Rule("nearest", homeostasis=10),
    "rate rule": Rule("rate"),
}
NEURONS = {
    "original": (FAST, SPREAD),
    "active": (FAST, ACTIVE),
    "slow": (SLOW, SPREAD),
    "slow and active": (SLOW, ACTIVE),
}


def _learning_run(setup: Setup, seed: int, run: int) -> tuple[np.ndarray, float]:
    learner = Learner(setup, seed, run)
    scores = [learner.test()]
    for _ in range(setup.tests):
        learner.train(setup.seconds / setup.tests)
        scores.append(learner.test())
    learned, analytic = learner.matrices()
    return np.array(scores), np.sqrt(np.sum((learned - analytic) ** 2) / np.sum(analytic**2))


def _control_run(setup: Setup, seed: int, run: int, noise: float) -> Score:
    return Learner(setup, seed, run, noise).test()


def _jobs(setup: Setup, runs: int, seed: int) -> list[tuple[Setup, int, int]]:
    checks.whole("seed", seed, 0)
    return [(setup, seed, run) for run in range(checks.whole("runs", runs, 1, 10_000))]


def control(setup: Setup, runs: int, seed: int = 0, noise: float = USUAL_NOISE) -> Score:
    """The scores of the same neurons joined by least-squares weights, with an axis for runs."""
    fixed = replace(setup, rule=Rule(kappa=0), error="vector", seconds=1, tests=1)
    jobs = [(*job, noise) for job in _jobs(fixed, runs, seed)]
    return Score(*np.transpose(run_jobs(_control_run, jobs)))


def best_noise(setup: Setup, runs: int = 3, seed: int = 1) -> float:
    """The noise that least squares should assume. It is tuned as κ is, on a seed of its own."""
    return min(NOISES, key=lambda noise: np.median(control(setup, runs, seed, noise).rmse))


@dataclass(frozen=True)
class Results:
    """Runs of one condition. The first test, before any training, is the no-learning control."""

    setup: Setup
    seed: int
    learned: Score
    control: Score  # least squares, assuming the `noise` that suits these neurons best
    noise: float
    distance: np.ndarray  # ‖learned − analytic‖ / ‖analytic‖ for each run's final weights

    @property
    def relative_error(self) -> np.ndarray:
        """The author's measure, for each run and test: absolute error over the usual decoders'."""
        return (
            self.learned.absolute
            / control(self.setup, len(self.distance), self.seed).absolute[:, None]
        )

    @property
    def relative_rmse(self) -> np.ndarray:
        """RMSE over the control's, for each run and test."""
        return self.learned.rmse / self.control.rmse[:, None]

    @property
    def gap_closed(self) -> np.ndarray:
        """How far each run's RMSE went: 0 is where it started, and 1 is its control's."""
        first, last = self.learned.rmse[:, 0], self.learned.rmse[:, -1]
        return (first - last) / (first - self.control.rmse)


def learn(setup: Setup, runs: int = 10, seed: int = 0) -> Results:
    """Train and test `runs` networks, each beside its least-squares control."""
    scores, distance = zip(*run_jobs(_learning_run, _jobs(setup, runs, seed)), strict=True)
    learned = Score(*np.moveaxis(np.array(scores), -1, 0))
    noise = best_noise(setup, min(runs // 3 + 1, 3))
    return Results(
        setup, seed, learned, control(setup, runs, seed, noise), noise, np.array(distance)
    )


def kappas_for(setup: Setup) -> list[float]:
    """Six values of κ over a 300-fold range. Slow neurons have low gains and need more."""
    usual = RULES[str(setup.rule.name)] * (1 if setup.rates == FAST else 50)
    return [usual * factor for factor in (0.1, 0.3, 1, 3, 10, 30)]


def tuned(setup: Setup, runs: int = 3, seed: int = 1) -> Setup:
    """The setup with the rule of lowest median final RMSE. Report it on another seed.

    κ is tuned, and so is the time constant of homeostasis, if there is any.
    """
    speeds = HOMEOSTASIS if setup.rule.homeostasis else [None]
    rules = [
        replace(setup.rule, kappa=kappa, homeostasis=tau)
        for kappa in kappas_for(setup)
        for tau in speeds
    ]
    tried = [replace(setup, rule=rule) for rule in rules]
    jobs = [job for each in tried for job in _jobs(replace(each, tests=1), runs, seed)]
    final = [Score(*scores[-1]).rmse for scores, _ in run_jobs(_learning_run, jobs)]
    return tried[np.median(np.reshape(final, (len(tried), runs)), axis=1).argmin()]


def picks(setup: Setup) -> str:
    """The tuned values as text, with a star on any that is the lowest or the highest one tried."""
    kappa, tau = setup.rule.kappa or 0, setup.rule.homeostasis
    return starred(kappa, kappas_for(setup)) + (f", {starred(tau, HOMEOSTASIS)} s" if tau else "")


def on_the_authors_neurons(base: Setup, rule: Rule, runs: int, tuning_runs: int) -> Results:
    """One task and rule, tuned, on neurons of 200–400 Hz with intercepts from −1 to 1."""
    return learn(tuned(replace(base, rule=rule, rates=FAST, intercepts=SPREAD), tuning_runs), runs)


def by_neurons(base: Setup, runs: int = 10, tuning_runs: int = 3) -> dict[str, Results]:
    """One task and rule on each kind of neuron, with κ tuned for each."""
    return {
        name: learn(tuned(replace(base, rates=rates, intercepts=intercepts), tuning_runs), runs)
        for name, (rates, intercepts) in NEURONS.items()
    }
