"""Long sessions of the spiking rat, as tables."""

from collections.abc import Sequence

import pandas as pd

from stdrl_lib.experiments import choices
from stdrl_lib.experiments.bandit import Recording
from stdrl_lib.spiking.actor_critic import NUCLEI


def by_trial(runs: Sequence[Recording]) -> pd.DataFrame:
    """The trials of some sessions, with every nucleus's rate, and if each choice was `better`."""
    tables = []
    for session, run in enumerate(runs):
        rates = {name: run.rates[name].mean(axis=1) for name in NUCLEI}
        better = choices.events(run.trials).better_arm
        tables.append(run.trials.assign(session=session, better=better, **rates))
    return pd.concat(tables, ignore_index=True)


def early_and_late(trials: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each session's means over its first tenth, and over its last."""
    tenth, columns = trials.trial.max() // 10, [*NUCLEI, "better"]
    early = trials.groupby("session").head(tenth)
    late = trials.groupby("session").tail(tenth)
    return early.groupby("session")[columns].mean(), late.groupby("session")[columns].mean()
