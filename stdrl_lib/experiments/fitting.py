"""Fit models of choice by maximum likelihood, and judge them on choices that they have not seen."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_expit

from stdrl_lib._support import blas, checks
from stdrl_lib.experiments import choice_models, stats
from stdrl_lib.experiments.choice_models import MODELS, NETWORKS, History, Model
from stdrl_lib.experiments.choices import in_order
from stdrl_lib.figures.choices import held_out
from stdrl_lib.figures.style import Plot
from stdrl_lib.spiking.actor_critic import Rat

FOLDS = 5
STARTS = 0.15, 0.5, 0.85  # of the searches; β starts at five times these
Candidates = list[tuple[dict[str, float], Model]]  # a model at each setting of a coarse grid


@dataclass(frozen=True)
class Fits:
    """What `fit_choices` found. Printing it gives its table.

    Attributes:
        parameters (dict[str, dict[str, float]]): Each model's best parameters for all the trials.
        at_bound (dict[str, list[str]]): Those of them that lie at an end of their range.
        log_likelihood (dict[str, float]): The natural log of the chance of all the choices, there.
        by_recording (pandas.DataFrame): A row for each recording, with its number of `trials`, and
            each model's log-likelihood of them when it was fitted to other trials.

    Example:
        >>> from stdrl_lib import Softmax, fit_choices, run_bandit
        >>> fits = fit_choices(run_bandit(Softmax(), sessions=8))
        >>> fits.held_out("q", over="coin").low > 1
        True
    """

    parameters: dict[str, dict[str, float]]
    at_bound: dict[str, list[str]]
    log_likelihood: dict[str, float]
    by_recording: pd.DataFrame

    def held_out(self, model: str, over: str | None = None) -> stats.Estimate:
        """The geometric mean of the chance that a model gave to each choice that it had not seen.

        Args:
            model: The name of a model.
            over: The name of another, by whose score it is divided, recording by recording.

        Returns:
            The score, with its 95% interval over recordings. A fair coin scores 0.5.
        """
        checks.one_of("model", model, self.parameters)
        checks.one_of("over", over, [None, *self.parameters])
        table = self.by_recording
        sums = table[model] - table[over] if over else table[model]
        mean = sums.sum() / table.trials.sum()
        logs = stats.band(mean + (sums - mean * table.trials) / table.trials.mean())
        most = np.inf if over else 0  # a chance cannot be above 1
        return stats.Estimate(*np.exp(np.minimum(logs, most)).tolist())

    def plot(self) -> Plot:
        """Draw the scores.

        Returns:
            Each model's held-out score, beside its ratio to the best model's.
        """
        scores = {name: self.held_out(name) for name in self.parameters}
        best = max(scores, key=lambda name: scores[name].value)
        return held_out(scores, {name: self.held_out(name, best) for name in scores}, best)

    def setting(self, model: str) -> str:
        flags = dict.fromkeys(self.at_bound[model], " (at its bound)")
        return ", ".join(
            f"{name} {x:.3g}{flags.get(name, '')}" for name, x in self.parameters[model].items()
        )

    def __str__(self) -> str:
        rows = [
            (name, f"{self.held_out(name):.4f}", round(x, 1), self.setting(name))
            for name, x in self.log_likelihood.items()
        ]
        columns = ["model", "held-out chance per choice", "log-likelihood", "parameters"]
        return pd.DataFrame(rows, columns=columns).to_string(index=False)


def _best(
    candidates: Candidates, past: History, used: np.ndarray
) -> tuple[dict[str, float], np.ndarray]:
    """The likeliest parameters for the trials that are `used`, and every trial's log-likelihood."""
    signs, found = 2 * past.arms - 1, []
    for (fixed, model), start in itertools.product(candidates, STARTS):

        def logs(values: Any, model: Model = model) -> np.ndarray:
            named = dict(zip(model.bounds, values, strict=True))
            return log_expit(signs * model.log_odds(past, **named))

        first = [5 * start if name == "beta" else start for name in model.bounds]
        best = minimize(lambda x: -logs(x)[used].sum(), first, bounds=list(model.bounds.values()))
        fitted = dict(zip(model.bounds, best.x.tolist(), strict=True))
        found.append((best.fun, fixed | fitted, logs(best.x)))
    return min(found, key=lambda result: result[0])[1:]


@blas.one_thread()
def fit_choices(trials: pd.DataFrame, network: bool = False, workers: int | None = None) -> Fits:
    """Fit five small models to some choices, and score each on choices that it was not fitted to.

    `coin` goes right with one fixed chance. `wsls` stays after a win, and switches after a loss,
    with two. `q` is the Q-learner of `Softmax`. In `forgetting`, the value of the arm not taken
    also loses a share each trial. In `depression`, α is scaled by Kubota's d for the arm taken.

    The recordings are dealt into five groups, and each group is scored with parameters fitted to
    the others. A single recording is cut into five stretches instead, and gives no intervals.

    Args:
        trials: At least two trials, as for `measures`.
        network: Whether to add the spiking rat, which takes about 25 processor seconds for every
            thousand trials. Its κ and its decay are the best of nine settings, and β turns its
            preference into log odds.
        workers: The cores that the spiking rat uses, from 1 to 1,024. By default it is all of them.

    Returns:
        The parameters and the scores.

    Example:
        >>> from stdrl_lib import Softmax, fit_choices, run_bandit
        >>> fits = fit_choices(run_bandit(Softmax(alpha=0.3, beta=4), sessions=32))
        >>> round(fits.parameters["q"]["alpha"], 1), round(fits.parameters["q"]["beta"])
        (0.3, 4)
    """
    checks.one_of("network", network, [True, False])
    checks.whole("workers", 1 if workers is None else workers, 1, 1024)
    trials = in_order(trials)
    count = checks.whole("the number of trials", len(trials), 2)
    past, session = choice_models.history(trials), trials.session.to_numpy()
    fold = session % FOLDS if session.any() else np.arange(count) * FOLDS // count
    models: dict[str, Candidates] = {name: [({}, model)] for name, model in MODELS.items()}
    if network:
        grid: list[Any] = [
            dict(zip(NETWORKS, x, strict=True)) for x in itertools.product(*NETWORKS.values())
        ]
        models["network"] = [(x, choice_models.network(past, Rat(**x), workers)) for x in grid]
    fits = Fits({}, {}, {}, pd.DataFrame({"trials": np.bincount(session)}))
    for name, candidates in models.items():
        best, logs = _best(candidates, past, np.ones(count, bool))
        ranges = NETWORKS | candidates[0][1].bounds
        fits.parameters[name], fits.log_likelihood[name] = best, float(logs.sum())
        fits.at_bound[name] = [x for x in best if not ranges[x][0] < best[x] < ranges[x][-1]]
        for k in np.unique(fold):
            logs[fold == k] = _best(candidates, past, fold != k)[1][fold == k]
        fits.by_recording[name] = np.bincount(session, logs)
    return fits
