"""Tune models of choice with equal budgets, and measure how far each is from real rats."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import qmc

from stdrl_lib.experiments import choices, stats
from stdrl_lib.experiments.bandit import Model, run_bandit
from stdrl_lib.spiking.maze import Schedule

TUNING_SEED, REPORT_SEED = 1, 2
FIGURES = ("better_arm", "win_stay", "lose_switch", "after_change")
Ranges = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Search:
    """What each model is given."""

    settings: int
    tuning: int  # sessions for each setting
    report: int  # fresh sessions for the best one


@dataclass(frozen=True)
class Fit:
    """The best setting of a model, and what it did in sessions that took no part in the choice."""

    tried: pd.DataFrame  # the free parameters and the loss of each setting
    model: Model
    trials: pd.DataFrame

    @property
    def setting(self) -> str:
        best = self.tried.drop(columns="loss").iloc[self.tried.loss.argmin()]
        return ", ".join(f"{name} {value:.2g}" for name, value in best.items())


def fit(
    base: Model,
    ranges: Ranges,
    loss: Callable[[pd.DataFrame], float],
    schedule: Schedule,
    budget: Search,
) -> Fit:
    """Try settings spread over the logarithms of `ranges`, as a Latin hypercube."""
    design = qmc.LatinHypercube(len(ranges), scramble=False, optimization="random-cd", rng=0)
    low, high = np.log(list(ranges.values())).T
    spread = np.exp(qmc.scale(design.random(budget.settings), low, high))
    settings = [{k: float(f"{x:.2g}") for k, x in zip(ranges, row, strict=True)} for row in spread]
    models = [replace(base, **setting) for setting in settings]  # type: ignore[arg-type]
    losses = [loss(run_bandit(model, schedule, budget.tuning, TUNING_SEED)) for model in models]
    best = models[np.argmin(losses)]
    trials = run_bandit(best, schedule, budget.report, REPORT_SEED)
    return Fit(pd.DataFrame(settings).assign(loss=losses), best, trials)


def counts(trials: pd.DataFrame) -> np.ndarray:
    """For each session and each of FIGURES: how often it happened, and how often it could have."""
    events = choices.events(trials)
    early = choices.since_change(trials) <= choices.AFTER_CHANGE
    grouped = events.assign(after_change=events.better_arm.where(early)).groupby(trials.session)
    return np.dstack([grouped.sum()[list(FIGURES)], grouped.count()[list(FIGURES)]])


def figures(rats: choices.Summary) -> np.ndarray:
    """FIGURES, from a summary. The curve after a block change counts as one: its mean."""
    curve = np.mean([point.value for point in rats.after_change])
    return np.array([*(rats.measures[name].value for name in FIGURES[:3]), curve])


def distance(sessions: np.ndarray, target: np.ndarray) -> float:
    """The root mean square difference from `target`, over the figures that `counts` bear on."""
    happened, possible = sessions.sum(axis=0).T
    seen = possible > 0
    return float(np.sqrt(np.mean((happened[seen] / possible[seen] - target[seen]) ** 2)))


def gap(trials: pd.DataFrame, rats: choices.Summary) -> stats.Estimate:
    """The distance of a model from rats. The interval is over the model's sessions alone."""
    target = figures(rats)
    return stats.jackknife(lambda sessions: distance(sessions, target), counts(trials))
