"""`fit_choices`, which fits each model by maximum likelihood and cross-validates it."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stdrl_lib._support import checks, jobs
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.choices import in_order, session_names
from stdrl_lib.experiments.fitting import _network, models
from stdrl_lib.experiments.fitting.models import MODELS, WEIGHT, Fit
from stdrl_lib.figures.choices import held_out
from stdrl_lib.figures.style import Plot

FOLDS = 5
NETWORKS: dict[str, tuple[float, ...]] = {  # the settings that are tried
    "kappa": (2e-5, 8e-5, 3e-4),
    "decay": (2.0, 10.0, 100.0),
}


@dataclass(frozen=True)
class Fits:
    """What `fit_choices` found. Printing it gives its table.

    Attributes:
        parameters (dict[str, dict[str, float]]): Each model's best parameters for all the trials.
            One is NaN if the trials do not determine it, since other values fit just as well.
        at_bound (dict[str, list[str]]): Those of them that lie at an end of their range.
        log_likelihood (dict[str, float]): The natural log of the chance of all the choices, there.
        by_recording (pandas.DataFrame): A row for each recording, labelled with its `session`. It
            has the number of `trials`, and each model's log-likelihood of them when it was fitted
            to other trials.

    Example:
        >>> from stdrl_lib import Softmax, fit_choices, run_bandit
        >>> fits = fit_choices(run_bandit(Softmax(), sessions=8))
        >>> fits.held_out("q", over="coin").low > 1
        True
        >>> fits.plot().save("fits.png")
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
        alone, against_best = (
            pd.DataFrame({"model": name} | vars(self.held_out(name, over)) for name in scores)
            for over in (None, best)
        )
        return held_out(alone, against_best, best)

    def setting(self, model: str) -> str:
        parts = []
        for name, x in self.parameters[model].items():
            value = "undetermined" if math.isnan(x) else f"{x:.3g}"
            flag = " (at its bound)" if name in self.at_bound[model] else ""
            parts.append(f"{name} {value}{flag}")
        return ", ".join(parts)

    def __str__(self) -> str:
        rows = [
            (name, f"{self.held_out(name):.4f}", round(x, 1), self.setting(name))
            for name, x in self.log_likelihood.items()
        ]
        columns = ["model", "held-out chance per choice", "log-likelihood", "parameters"]
        return pd.DataFrame(rows, columns=columns).to_string(index=False)


def _at_bound(model: str, fit: Fit) -> list[str]:
    ranges = NETWORKS | {"beta": WEIGHT} if model == "network" else MODELS[model]
    return [name for name, x in fit.parameters.items() if x in (ranges[name][0], ranges[name][-1])]


def fit_choices(
    trials: pd.DataFrame,
    network: bool = False,
    workers: int | None = None,
    *,
    seed: int = 0,
    executor: Executor | None = None,
) -> Fits:
    """Fit six small models to some choices, and score each on choices that it was not fitted to.

    `coin` goes right with one fixed chance. `wsls` stays after a win, and switches after a loss,
    with two. `q` is the Q-learner of `Softmax`. In `forgetting`, the value of the arm not taken
    also loses a share each trial. In `depression`, α is scaled by Kubota's d for the arm taken.
    `both` forgets and depresses. No model fits worse than one that it contains, though it may
    predict worse.

    The recordings are dealt into five groups, and each group is scored with parameters fitted to
    the others. A single recording is cut into five stretches instead, and gives no intervals.

    Args:
        trials: At least two trials, as for `measures`.
        network: Whether to add the spiking rat, which takes about 25 processor seconds for every
            thousand trials. Its κ and its decay are the best of nine settings, and β turns its
            preference into log odds.
        workers: The cores that the spiking rat uses, from 1 to 1,024. By default it is all of them.
        seed: A whole number from 0, which decides the spiking rat's neurons.
        executor: Any `concurrent.futures.Executor` for the spiking rat, in place of `workers`.

    Returns:
        The parameters and the scores.

    Example:
        >>> from stdrl_lib import Softmax, fit_choices, run_bandit
        >>> fits = fit_choices(run_bandit(Softmax(alpha=0.3, beta=4), sessions=32))
        >>> round(fits.parameters["q"]["alpha"], 1), round(fits.parameters["q"]["beta"])
        (0.3, 4)
    """
    checks.one_of("network", network, [True, False])
    seed = checks.whole("seed", seed, 0)
    ordered = in_order(trials)
    count = checks.whole("the number of trials", len(ordered), 2)
    past, session = models.history(ordered), ordered.session.to_numpy()
    with jobs.pool(workers, executor) as pool:
        rats = _network.lead(past, NETWORKS, seed, pool) if network else []

    def fit_to(used: np.ndarray) -> dict[str, Fit]:
        fits = models.fit_models(past, used)
        if network:
            fits["network"] = _network.fit_network(rats, past, used)
        return fits

    whole = fit_to(np.ones(count, bool))
    fold = session % FOLDS if session.any() else np.arange(count) * FOLDS // count
    unseen = {model: np.empty(count) for model in whole}
    for k in np.unique(fold):
        for model, fit in fit_to(fold != k).items():
            unseen[model][fold == k] = fit.logs[fold == k]
    sums = {model: np.bincount(session, logs) for model, logs in unseen.items()}
    return Fits(
        parameters={model: fit.parameters for model, fit in whole.items()},
        at_bound={model: _at_bound(model, fit) for model, fit in whole.items()},
        log_likelihood={model: float(fit.logs.sum()) for model, fit in whole.items()},
        by_recording=pd.DataFrame({"trials": np.bincount(session)} | sums, session_names(trials)),
    )
