"""Verdicts on the spiking basal ganglia: the poster's, and this book's on real rats."""

import numpy as np
import pandas as pd

from stdrl_lib.book.bandit.published import KIM, KIM_SPIKES, KIM_WINDOW
from stdrl_lib.book.claim import Claim, Source, verdict
from stdrl_lib.book.rats import study as fitting
from stdrl_lib.experiments import choices, stats
from stdrl_lib.experiments.bandit import Recording
from stdrl_lib.spiking.actor_critic import APPROACH

POSTER: Source = "Bekolay & Eliasmith"


def worst_block(trials: pd.DataFrame) -> stats.Estimate:
    """The better arm's share of the last 10 trials, in the block where that is lowest."""
    return stats.bootstrap(lambda ends: ends.mean(axis=0).min(), choices.block_ends(trials))


def basal_ganglia(gated: pd.DataFrame, ungated: pd.DataFrame) -> Claim:
    """The poster's second conclusion."""
    found = worst_block(gated)
    return Claim(
        "be-basal-ganglia",
        POSTER,
        "The rule can be applied to a model of the basal ganglia without adding constraints.",
        "The better arm's share of the last 10 trials is above 0.5, interval and all, in every "
        "block: first with gates that route δ (the estimate, for the worst block), then without.",
        found,
        verdict(found.low > 0.5, worst_block(ungated).low > 0.5),
    )


def _better_less_worse(run: Recording, by_arm: np.ndarray) -> float:
    ends = run.trials.groupby("block").tail(10)
    return float(np.mean(np.sign(ends.p_left - ends.p_right) * (by_arm[ends.index] @ [1, -1])))


def actor_and_critic(runs: list[Recording]) -> Claim:
    """The abstract's claim that one rule serves both."""
    critic = stats.mean([_better_less_worse(run, run.values[..., APPROACH]) for run in runs])
    actor = stats.mean([_better_less_worse(run, run.inhibition) for run in runs])
    return Claim(
        "be-actor-critic",
        POSTER,
        "One rule trains both the actor (basal ganglia) and the critic (ventral striatum).",
        "With one rule and one κ, over each block's last 10 trials, the critic values the better "
        "arm more (the estimate is by how much) and the GPi inhibits it less. Neither interval "
        "holds 0.",
        critic,
        verdict(critic.low > 0, actor.high < 0),
    )


def behaviour(trials: pd.DataFrame) -> Claim:
    """The behavioural half of the poster's third conclusion."""
    low, high = choices.by_session(trials)[list(KIM)].quantile([0.025, 0.975]).to_numpy()
    rat = np.array(list(KIM.values()))
    return Claim(
        "be-rat-behaviour",
        POSTER,
        "The model replicates the choices of a rat in the two-armed bandit.",
        "It follows every reversal, as the rat does. And the rat's better-arm share, win-stay and "
        "lose-switch each lie within the central 95% of the model's sessions. The estimate is the "
        f"model's lose-switch; the rat's is {KIM['lose_switch']}.",
        choices.measures(trials)["lose_switch"],
        verdict(worst_block(trials).low > 0.5, ((low <= rat) & (rat <= high)).all()),
    )


def _misplaced(rates: np.ndarray) -> float:
    """The share of spikes that would have to change bins to give the rat's profile."""
    return float(np.abs(rates / rates.sum() - KIM_SPIKES).sum() / 2)


def neurons(runs: list[Recording]) -> Claim:
    """The neural half of the poster's third conclusion."""
    rates = np.array([run.rates["error"].mean(axis=0)[KIM_WINDOW] for run in runs])
    found, flat = stats.mean([_misplaced(row) for row in rates]), _misplaced(np.ones(5))
    return Claim(
        "be-rat-neurons",
        POSTER,
        "The model's ventral striatum fires through a trial as the rat's does.",
        "Its error cells peak in the same 100 ms bin as the rat, which is largely built in. And "
        "the share of their spikes that is in the wrong bin (the estimate) is under half that of "
        f"a cell with a steady rate, which is {flat:.2f}. The rat's profile is inferred.",
        found,
        verdict(rates.mean(axis=0).argmax() == np.argmax(KIM_SPIKES), found.high < flat / 2),
    )


def depression(depressed: pd.DataFrame, plain: pd.DataFrame) -> Claim:
    """Whether Kubota's mechanism helps the spiking rule."""
    early = [np.divide(*fitting.counts(trials)[:, -1].T) for trials in (depressed, plain)]
    found = stats.difference(*early)
    return Claim(
        "book-depression-relearning",
        "this book",
        "Kubota's depression, as a presynaptic factor on κ, speeds relearning after a reversal.",
        "With κ tuned for each, depression raises the better arm's share of the 20 trials after a "
        "change. The estimate is the rise, and its interval must be above 0.",
        found,
        verdict(found.low > 0),
    )


def rat_gap(fitted: pd.DataFrame, plain: pd.DataFrame, rats: choices.Summary) -> Claim:
    """Whether mechanisms in the network bring it close to rats that it was not fitted to."""
    found = fitting.gap(fitted, rats)
    return Claim(
        "book-rat-gap",
        "this book",
        "Mechanisms in the spiking network close most of its gap to real rats.",
        "The network that fits the odd recordings best has a gap to the even ones (the estimate) "
        "whose interval is below half the gap of the network with only κ fitted.",
        found,
        verdict(found.high < fitting.gap(plain, rats).value / 2),
    )
