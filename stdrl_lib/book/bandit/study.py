"""Measures of the spiking rat that only this chapter takes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stdrl_lib.book.bandit.published import KIM
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.bandit import Recording
from stdrl_lib.spiking.actor_critic import APPROACH


def in_stretches(run: Recording, stretch: int) -> pd.DataFrame:
    """The rates of D1 and the thalamus, and the share of `better` choices, in stretches of trials.

    Each row is labelled with the middle of its stretch.
    """
    rates = {name: run.rates[name].mean(axis=1) for name in ("D1", "thalamus")}
    trials = pd.DataFrame(rates | {"better": choices.events(run.trials).better_arm})
    return trials.groupby(((run.trials.trial - 1) // stretch + 0.5) * stretch).mean()


def distance_from_the_rat(trials: pd.DataFrame) -> pd.Series:
    """Each session's root-mean-square difference from Kim's rat, over its three statistics."""
    misses = choices.events(trials).groupby(trials.session).mean()[list(KIM)] - pd.Series(KIM)
    return np.sqrt((misses * misses).mean(axis=1))


def until_it_leaves(runs: Sequence[Recording]) -> pd.DataFrame:
    """Where the left arm always pays: a row for each session that takes it in trials 11 to 20.

    It has the arm's value and D1's rate in those trials, and in the last ten before the rat
    `leaves` the arm or the session ends.
    """
    rows = []
    for run in runs:
        is_left = np.append(run.trials.choice == "left", False)
        if is_left[10:20].all():
            end = 20 + is_left[20:].argmin()
            value, rate = run.values[:, 0, APPROACH], run.rates["D1"].mean(axis=1)
            first, last = slice(10, 20), slice(end - 10, end)
            means = (x[span].mean() for x in (value, rate) for span in (first, last))
            rows.append((end < len(run.trials), *means))
    return pd.DataFrame(rows, columns=["leaves", "V first", "V last", "D1 first", "D1 last"])
