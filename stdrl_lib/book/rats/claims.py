"""Our hypotheses on depression in the spiking rule, and on real rats."""

import numpy as np
import pandas as pd

from stdrl_lib.book.claim import OURS, Claim
from stdrl_lib.book.rats import study
from stdrl_lib.experiments import choices, stats


def depression(depressed: pd.DataFrame, plain: pd.DataFrame) -> Claim:
    """Whether Kubota's mechanism helps the spiking rule."""
    early = [np.divide(*study.counts(trials)[:, -1].T) for trials in (depressed, plain)]
    found = stats.difference(*early)
    return Claim(
        id="book-depression-relearning",
        source=OURS,
        statement="Kubota's depression, as a presynaptic factor on κ, speeds relearning after a "
        "reversal.",
        criterion="With κ tuned for each, depression raises the better arm's share of the 20 "
        "trials after a change. The estimate is the rise, and its interval must be above 0.",
        estimate=found,
        unit="more of the choices are of the better arm",
        finding=f"At Kubota's ρ and μ, the better arm gets {early[0].mean():.0%} of the choices "
        f"after a change with depression and {early[1].mean():.0%} without, a difference of "
        f"{found:.2f}.",
        holds=[found.low > 0],
    )


def rat_gap(fitted: pd.DataFrame, plain: pd.DataFrame, rats: choices.Summary) -> Claim:
    """Whether mechanisms in the network bring it close to rats that it was not fitted to."""
    found, before = study.gap(fitted, rats), study.gap(plain, rats)
    return Claim(
        id="book-rat-gap",
        source=OURS,
        statement="Mechanisms in the spiking network close most of its gap to real rats.",
        criterion="The network that fits the odd recordings best has a gap to the even ones (the "
        "estimate) whose interval is below half the gap of the network with only κ fitted.",
        estimate=found,
        unit="root mean square difference in four shares",
        finding=f"The gap falls from {before.value:.3f} to {found:.3f}.",
        holds=[found.high < before.value / 2],
    )
