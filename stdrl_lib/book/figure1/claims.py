"""Kubota's Fig. 1. Where his words give no number, the criterion says what we took."""

import numpy as np

from stdrl_lib.book.kit.claim import KUBOTA, Claim, least, listed
from stdrl_lib.book.kit.evidence import OF_SECONDS, SECONDS, Evidence, above, fact, within
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs

TUNED = "The learner without depression has its own best α, and not Table 1's."
SAME_MEAN = (
    "In each third of the trials, the mean without depression over the mean with it has its "
    "interval within 0.8 to 1.25. One mean over all the trials would let an early lead cancel a "
    "late deficit."
)
MORE_SPREAD = (
    "The s.d. across runs with depression, less that without, averaged over the trials, is above "
    f"0. {OF_SECONDS} No run may diverge, since stopped runs have no spread."
)
IN_THE_LOWEST_THIRD = (
    "times the T_stand with depression, in the third of the trials where that is lowest"
)


def _means(depressed: Runs, plain: Runs) -> dict[str, stats.Estimate]:
    """The mean T_stand without depression over that with it, in each third of the trials."""
    thirds = np.array_split(np.arange(plain.t_stand.shape[1]), 3)
    return {
        f"{part[0] + 1}–{part[-1] + 1}": stats.ratio(
            plain.t_stand[:, part].mean(axis=1), depressed.t_stand[:, part].mean(axis=1)
        )
        for part in thirds
    }


def _are_alike(means: dict[str, stats.Estimate]) -> list[Evidence]:
    return [within(x, 0.8, 1.25) for x in means.values()]


def _about_means(means: dict[str, stats.Estimate]) -> str:
    each = listed(f"{x} times as long in trials {span}" for span, x in means.items())
    return f"Without depression, the pendulum stands {each}."


def _spread(depressed: Runs, plain: Runs) -> tuple[stats.Estimate, Evidence]:
    """How much larger the s.d. is with depression, and whether that supports the paper."""
    spread = stats.jackknife(
        lambda x, y: (x.std(axis=0, ddof=1) - y.std(axis=0, ddof=1)).mean(),
        depressed.t_stand,
        plain.t_stand,
    )
    none_diverged = not (depressed.diverged.any() or plain.diverged.any())
    return spread, min(above(spread, 0, SECONDS), fact(none_diverged))


def from_table1(depressed: Runs, plain: Runs) -> Claim:
    """Both of Fig. 1's statements as one claim, since a baseline that diverges fails both."""
    means = _means(depressed, plain)
    return Claim(
        id="kubota-same-mean-table1",
        source=KUBOTA,
        statement="With α as in Table 1, mean T_stand is largely the same with and without "
        "depression, and it varies more with depression (Fig. 1).",
        criterion=f"{SAME_MEAN} {MORE_SPREAD}",
        estimate=means[least(means)],
        unit=IN_THE_LOWEST_THIRD,
        finding=f"{_about_means(means)} Of its {len(plain.diverged)} runs, {plain.diverged.sum()} "
        "diverge.",
        holds=[*_are_alike(means), _spread(depressed, plain)[1]],
    )


def same_mean(depressed: Runs, tuned: Runs) -> Claim:
    """Fig. 1C, against a baseline at its own best α."""
    means = _means(depressed, tuned)
    return Claim(
        id="kubota-same-mean-tuned",
        source=KUBOTA,
        statement="Mean T_stand is largely the same with and without depression (Fig. 1C), once "
        "the baseline is tuned.",
        criterion=SAME_MEAN,
        estimate=means[least(means)],
        unit=IN_THE_LOWEST_THIRD,
        finding=_about_means(means),
        holds=_are_alike(means),
        change=TUNED,
    )


def more_spread(depressed: Runs, tuned: Runs) -> Claim:
    """Fig. 1D, against a baseline at its own best α."""
    spread, holds = _spread(depressed, tuned)
    return Claim(
        id="kubota-more-spread-tuned",
        source=KUBOTA,
        statement="Depression makes T_stand vary more (Fig. 1D), once the baseline is tuned.",
        criterion=MORE_SPREAD,
        estimate=spread,
        unit="s more standard deviation with depression than without",
        finding=f"The s.d. is {spread:.2f} s larger with depression, while {tuned.diverged.sum()} "
        f"of {len(tuned.diverged)} runs diverge without it and {depressed.diverged.sum()} with it.",
        holds=[holds],
        change=TUNED,
    )
