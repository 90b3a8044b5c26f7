"""The poster's claims about the spiking basal ganglia."""

import numpy as np
import pandas as pd

from stdrl_lib.book.bandit.published import KIM, KIM_SPIKES, KIM_WINDOW
from stdrl_lib.book.kit.claim import POSTER, Claim, listed
from stdrl_lib.book.kit.evidence import SHARE, Evidence, above, below, fact
from stdrl_lib.experiments import choices, stats
from stdrl_lib.experiments.bandit import Recording
from stdrl_lib.spiking.actor_critic import APPROACH

GATES = "Gates route δ to the state just left, and the rule has nearest-spike traces."
FOLLOWS = (
    "the better arm's share of the last 10 trials is above 0.5 in every block. "
    "The smallest share that matters is 0.7, since the real rat's worst block ends at 0.8."
)


def follows(trials: pd.DataFrame) -> Evidence:
    """Whether a rat ends every block on the better arm."""
    return min(above(share, 0.5, 0.7) for share in choices.block_ends(trials))


def worst_block(trials: pd.DataFrame) -> stats.Estimate:
    """The better arm's share of the last 10 trials, in the block where that is least."""
    return min(choices.block_ends(trials), key=lambda share: share.value)


def basal_ganglia(gated: pd.DataFrame, ungated: pd.DataFrame) -> Claim:
    """The poster's second conclusion."""
    found = worst_block(ungated)
    return Claim(
        id="be-basal-ganglia",
        source=POSTER,
        statement="The rule can be applied to a model of the basal ganglia without adding "
        "constraints.",
        criterion=f"With no gates, which are a constraint of ours, and with κ tuned, {FOLLOWS}",
        estimate=found,
        unit="of the choices are of the better arm, at the end of the worst block",
        finding=f"Without gates the network ends its worst block with {found:.0%} of its choices "
        f"on the better arm, against {worst_block(gated):.0%} with them.",
        holds=[follows(ungated)],
        change="The rule has nearest-spike traces.",
    )


def _better_less_worse(run: Recording, by_arm: np.ndarray) -> float:
    ends = run.trials.groupby("block").tail(10)
    return float(np.mean(np.sign(ends.p_left - ends.p_right) * (by_arm[ends.index] @ [1, -1])))


def actor_and_critic(runs: list[Recording]) -> Claim:
    """The abstract's claim that one rule serves both."""
    critic = stats.mean([_better_less_worse(run, run.values[..., APPROACH]) for run in runs])
    actor = stats.mean([-_better_less_worse(run, run.inhibition) for run in runs])
    return Claim(
        id="be-actor-critic",
        source=POSTER,
        statement="One rule trains both the actor, in the basal ganglia, and the critic, in the "
        "ventral striatum (the abstract).",
        criterion="With one rule and one κ, over each block's last 10 trials, the critic values "
        "the better arm more and the GPi inhibits it less. The smallest difference that "
        f"matters is {SHARE} for each.",
        estimate=critic,
        unit="rewards more value for the better arm than for the worse",
        finding=f"At the end of a block, the critic values the better arm {critic:.2f} more, and "
        f"the GPi inhibits it {actor:.2f} less.",
        holds=[min(above(critic, 0, SHARE), above(actor, 0, SHARE))],
        change=GATES,
    )


def _span(low: float, high: float) -> str:
    """A range such as "0.54 to 0.91", or one number if its ends look equal."""
    return " to ".join(dict.fromkeys([f"{low:.2f}", f"{high:.2f}"]))


def behaviour(trials: pd.DataFrame) -> Claim:
    """The behavioural half of the poster's third conclusion."""
    sessions, worst = choices.events(trials).groupby(trials.session).mean(), worst_block(trials)
    ranges = {name: sessions[name].quantile([0.025, 0.975]).to_list() for name in KIM}
    inside = [low <= KIM[name] <= high for name, (low, high) in ranges.items()]
    spans = (
        f"{_span(*ends)} in {choices.MEASURES[name].lower()} (the rat: {KIM[name]:.2f})"
        for name, ends in ranges.items()
    )
    return Claim(
        id="be-rat-behaviour",
        source=POSTER,
        statement="The model replicates the choices of a rat in the two-armed bandit.",
        criterion="The rat's better-arm share, win-stay and lose-switch all lie within the central "
        "95% of the model's sessions. The model must also follow every reversal, as the rat does.",
        estimate=choices.measures(trials)["lose_switch"],
        unit="of the model's losses are followed by a switch",
        finding=f"The model ends its worst block at {worst.value:.0%} on the better arm, and its "
        f"sessions score {listed(spans)}.",
        holds=[*map(fact, inside), follows(trials)],
        change=GATES,
    )


def _misplaced(rates: np.ndarray) -> float:
    """The share of spikes that would have to change bins to give the rat's profile."""
    return float(np.abs(rates / rates.sum() - KIM_SPIKES).sum() / 2)


def neurons(runs: list[Recording]) -> Claim:
    """The neural half of the poster's third conclusion."""
    rates = np.array([run.rates["error"].mean(axis=0)[KIM_WINDOW] for run in runs])
    found, flat = stats.mean([_misplaced(row) for row in rates]), _misplaced(np.ones(5))
    same_peak = rates.mean(axis=0).argmax() == np.argmax(KIM_SPIKES)
    return Claim(
        id="be-rat-neurons",
        source=POSTER,
        statement="The model's ventral striatum fires through a trial as the rat's does.",
        criterion="The share of its error cells' spikes that is in the wrong 100 ms bin is under "
        "half that of a cell with a steady rate. The cells must also peak in the rat's bin, but "
        "that is largely built in, and earns nothing. The rat's profile is inferred.",
        estimate=found,
        unit="of the spikes are in the wrong bin",
        finding=f"The error cells peak {'where' if same_peak else 'in another bin than'} the rat's "
        f"cell does, and {found:.0%} of their spikes are in the wrong bin, against {flat:.0%} for "
        "a steady cell.",
        holds=[below(found, flat / 2), fact(same_peak)],
        change=GATES,
    )
