"""Our hypotheses on depression in the spiking rule, and on real animals."""

from collections.abc import Mapping

import pandas as pd

from stdrl_lib.book.kit.claim import OURS, Claim, least, listed, most
from stdrl_lib.book.kit.evidence import SHARE, above
from stdrl_lib.book.rats.data import Species
from stdrl_lib.experiments import choices, stats
from stdrl_lib.experiments.fitting import Fits
from stdrl_lib.experiments.fitting.models import MODELS

MATTERS = 1.005
SCORE = (
    "A score is the geometric mean of the chance given to each held-out choice. The smallest gain "
    f"that matters is a factor of {MATTERS}, half of what forgetting gains in the rats."
)
Animals = Mapping[str, Species]


def depression(depressed: pd.DataFrame, plain: pd.DataFrame) -> Claim:
    """Whether Kubota's mechanism helps the spiking rule. Sessions of one number share a seed."""
    early = [choices.after_change(trials) for trials in (depressed, plain)]
    found = stats.mean(early[0] - early[1])
    return Claim(
        id="book-depression-relearning",
        source=OURS,
        statement="Kubota's depression, as a presynaptic factor on κ, speeds relearning after a "
        "reversal.",
        criterion="With κ tuned for each, and ρ and μ for depression, it raises the better arm's "
        "share of the 20 trials after a change, in rats with the same neurons. The rise must have "
        f"its interval above 0, and the smallest that matters is {SHARE}.",
        estimate=found,
        unit="more of the choices are of the better arm",
        finding=f"The better arm gets {early[0].mean():.0%} of the choices after a change with "
        f"tuned depression and {early[1].mean():.0%} without, a difference of {found:.2f}.",
        holds=[above(found, 0, SHARE)],
    )


def depression_in(species: str, fits: Fits) -> Claim:
    """Against the same Q-learner with a constant rate."""
    ratio = fits.held_out("depression", over="q")
    return Claim(
        id=f"book-depression-in-{species}",
        source=OURS,
        statement=f"In real {species}, a Q-learner predicts choices better if its rate depresses.",
        criterion=f"The score of “depression” over that of “q” has its interval above 1. {SCORE}",
        estimate=ratio,
        unit="times the score",
        finding=f"The model “depression” scores {fits.held_out('depression').value:.4f} and “q” "
        f"{fits.held_out('q').value:.4f}, a ratio of {ratio:.4f}.",
        holds=[above(ratio, 1, MATTERS)],
    )


def _in_each(ratios: Mapping[str, stats.Estimate]) -> str:
    return listed(f"{x:.4f} in the {species}" for species, x in ratios.items())


def depression_adds(animals: Animals) -> Claim:
    """Against the best small model that has no depression."""
    ratios = {name: x.fits.held_out("both", over="forgetting") for name, x in animals.items()}
    return Claim(
        id="book-depression-adds",
        source=OURS,
        statement="Depression adds something that matters to the best small model of real choices.",
        criterion="In at least one species, the score of “both” over that of “forgetting” has its "
        f"interval above {MATTERS}. {SCORE}",
        estimate=ratios[most(ratios)],
        unit="times the score, in the species where that is highest",
        finding=f"Adding depression multiplies the score by {_in_each(ratios)}.",
        holds=[max(above(ratio, MATTERS) for ratio in ratios.values())],
    )


def _network_beats(name: str, rival: str, ratios: dict[str, stats.Estimate]) -> Claim:
    return Claim(
        id=name,
        source=OURS,
        statement=f"The spiking network predicts real choices better than {rival}.",
        criterion="In every species, the ratio of their scores on the same trials has its interval "
        f"above 1. {SCORE}",
        estimate=ratios[least(ratios)],
        unit="times the score, in the species where that is lowest",
        finding=f"The network's score over its rival's is {_in_each(ratios)}.",
        holds=[above(ratio, 1, MATTERS) for ratio in ratios.values()],
    )


def network_beats_coin(animals: Animals) -> Claim:
    """Whether the spiking rat knows anything about real animals."""
    ratios = {name: x.sample.held_out("network", over="coin") for name, x in animals.items()}
    return _network_beats("book-network-predicts", "a biased coin", ratios)


def best_small_model(fits: Fits) -> str:
    return max(MODELS, key=lambda name: fits.held_out(name).value)


def network_is_best(animals: Animals) -> Claim:
    """Against the best of the small models."""
    ratios = {
        name: x.sample.held_out("network", over=best_small_model(x.sample))
        for name, x in animals.items()
    }
    return _network_beats("book-network-best", "every small model", ratios)
