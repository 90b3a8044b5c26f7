"""Our hypotheses on depression in the spiking rule, and on real rats."""

import pandas as pd

from stdrl_lib.book.kit.claim import OURS, Claim
from stdrl_lib.experiments import choices, stats
from stdrl_lib.experiments.choice_models import MODELS
from stdrl_lib.experiments.fitting import Fits

SCORE = "A score is the geometric mean of the chance given to each held-out choice."


def depression(depressed: pd.DataFrame, plain: pd.DataFrame) -> Claim:
    """Whether Kubota's mechanism helps the spiking rule."""
    early = [choices.after_change(trials) for trials in (depressed, plain)]
    found = stats.difference(*early)
    return Claim(
        id="book-depression-relearning",
        source=OURS,
        statement="Kubota's depression, as a presynaptic factor on κ, speeds relearning after a "
        "reversal.",
        criterion="With κ tuned for each, and ρ and μ for depression, it raises the better arm's "
        "share of the 20 trials after a change. The rise must have its interval above 0.",
        estimate=found,
        unit="more of the choices are of the better arm",
        finding=f"The better arm gets {early[0].mean():.0%} of the choices after a change with "
        f"tuned depression and {early[1].mean():.0%} without, a difference of {found:.2f}.",
        holds=[found.low > 0],
    )


def _beats(name: str, statement: str, fits: Fits, model: str, over: str) -> Claim:
    ratio = fits.held_out(model, over)
    return Claim(
        id=name,
        source=OURS,
        statement=statement,
        criterion=f"The score of “{model}” over that of “{over}” has its interval above 1. {SCORE}",
        estimate=ratio,
        unit="times the score",
        finding=f"The model “{model}” scores {fits.held_out(model).value:.4f} and “{over}” "
        f"{fits.held_out(over).value:.4f}, a ratio of {ratio:.4f}.",
        holds=[ratio.low > 1],
    )


def network_beats_coin(fits: Fits) -> Claim:
    """Whether the spiking rat knows anything about real ones."""
    statement = "The spiking network predicts real rats' choices better than a biased coin."
    return _beats("book-network-predicts", statement, fits, "network", "coin")


def depression_in_rats(fits: Fits) -> Claim:
    """Against the same Q-learner with a constant rate."""
    statement = "A depressing learning rate explains something in real rats' choices."
    return _beats("book-depression-in-rats", statement, fits, "depression", "q")


def network_is_best(fits: Fits) -> Claim:
    """Against the best of the small models."""
    best = max(MODELS, key=lambda name: fits.held_out(name).value)
    statement = "The spiking network predicts real rats' choices better than every small model."
    return _beats("book-network-best", statement, fits, "network", best)
