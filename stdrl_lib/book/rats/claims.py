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
        "share of the 20 trials after a change, in rats with the same neurons. The smallest rise "
        f"that matters is {SHARE}.",
        estimate=found,
        unit="more of the choices are of the better arm than without depression",
        finding=f"The better arm gets {early[0].mean():.0%} of the choices after a change with "
        f"tuned depression and {early[1].mean():.0%} without, a difference of {found:.2f}.",
        holds=[above(found, 0, SHARE)],
    )


def _in_each(ratios: Mapping[str, stats.Estimate]) -> str:
    return listed(f"{x:.4f} in the {species}" for species, x in ratios.items())


def depression_adds(animals: Animals) -> Claim:
    """Against `forgetting`, the best of our small models that has no depression."""
    ratios = {name: x.fits.held_out("both", over="forgetting") for name, x in animals.items()}
    alone = {name: x.fits.held_out("depression", over="q") for name, x in animals.items()}
    return Claim(
        id="book-depression-adds",
        source=OURS,
        statement="Depression improves the best of the small models of real choices that we tried.",
        criterion="In at least one species, the score of “both” over that of “forgetting” is above "
        f"1. {SCORE}",
        estimate=ratios[most(ratios)],
        unit="times the score of “forgetting”, in the species where that is highest",
        finding=f"Added to forgetting, depression multiplies the score by {_in_each(ratios)}. "
        f"Added to a plain Q-learner, it multiplies it by {_in_each(alone)}.",
        holds=[max(above(ratio, 1, MATTERS) for ratio in ratios.values())],
    )


def best_small_model(fits: Fits) -> str:
    return max(MODELS, key=lambda name: fits.held_out(name).value)


def network_is_best(animals: Animals) -> Claim:
    """Against the best of our small models in each species."""
    ratios = {
        name: x.sample.held_out("network", over=best_small_model(x.sample))
        for name, x in animals.items()
    }
    return Claim(
        id="book-network-best",
        source=OURS,
        statement="The spiking network predicts real choices better than each of the small models "
        "that we tried.",
        criterion="In every species, the network's score over the best small model's, on the same "
        f"trials, is above 1. {SCORE}",
        estimate=ratios[least(ratios)],
        unit="times the best small model's score, in the species where that is lowest",
        finding=f"The network's score over the best small model's is {_in_each(ratios)}.",
        holds=[above(ratio, 1, MATTERS) for ratio in ratios.values()],
    )
