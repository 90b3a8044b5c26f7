"""Every combination of the readings that Kubota's text allows."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.td.settings import Settings

Pair = tuple[Runs, Runs]  # with depression, and without


def combinations(others: Mapping[str, str]) -> dict[tuple[str, ...], Settings]:
    """Table 1 under each subset of some other readings, by the names of those in the subset."""
    subsets = [x for n in range(len(others) + 1) for x in itertools.combinations(others, n)]
    return {subset: replace(Settings(), **{k: others[k] for k in subset}) for subset in subsets}  # type: ignore[arg-type]


def without_depression(settings: Settings) -> Settings:
    """Two readings concern d alone, so learners that differ only in those share a baseline."""
    return replace(settings, rho=1, order=Settings.order, between_trials=Settings.between_trials)
