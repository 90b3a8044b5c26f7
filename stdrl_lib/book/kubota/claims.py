"""Kubota's testable statements. Where his words give no number, the criterion says what we took."""

import numpy as np
import pandas as pd

from stdrl_lib.book.claim import Claim, verdict
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs


def premises(recordings: list[pd.DataFrame]) -> list[Claim]:
    """What the introduction and the methods say of single trials. One recording for each run."""
    stays = stats.mean([(steps.state == steps.next_state).mean() for steps in recordings])
    bias = stats.mean([s.d[s.away > 25].mean() / s.d[s.away <= 25].mean() for s in recordings])
    return [
        Claim(
            "kubota-repeats",
            "Kubota",
            "On a coarse grid, one state is updated many times in a row.",
            "The share of steps that end in the cell where they began is above one half.",
            stays,
            verdict(stays.low > 0.5),
        ),
        Claim(
            "kubota-novelty",
            "Kubota",
            "Depression weights learning towards states that have not been visited lately.",
            "The mean d(s) at a return after more than 25 steps, over that at a quicker return, is "
            "above 1. Eq. 6 builds this in, so it checks the code more than the idea.",
            bias,
            verdict(bias.low > 1),
        ),
    ]


def figure1(depressed: Runs, plain: Runs, name: str) -> list[Claim]:
    """Fig. 1's two statements. `name` is `table1` or `tuned`, for the baseline's α."""
    how = "α as in Table 1" if name == "table1" else "the baseline's α tuned (our change)"
    means = stats.ratio(plain.t_stand.mean(axis=1), depressed.t_stand.mean(axis=1))
    spread = stats.bootstrap(
        lambda x, y: (x.std(axis=0, ddof=1) - y.std(axis=0, ddof=1)).mean(),
        depressed.t_stand,
        plain.t_stand,
        draws=500,
    )
    return [
        Claim(
            f"kubota-same-mean-{name}",
            "Kubota",
            f"Mean T_stand is largely the same with and without depression (Fig. 1C), with {how}.",
            "Over trials 1–300, the mean without depression divided by the mean with it has its "
            "interval within 0.8 to 1.25. Partly, if only the estimate is.",
            means,
            verdict(0.8 < means.value < 1.25, means.low > 0.8 and means.high < 1.25),
        ),
        Claim(
            f"kubota-more-spread-{name}",
            "Kubota",
            f"Depression makes T_stand vary more (Fig. 1D), with {how}.",
            "The s.d. across runs with depression less that without, in seconds and averaged over "
            "trials 1–300, has its interval above 0.",
            spread,
            verdict(spread.low > 0),
        ),
    ]


def u_shape(ends: dict[float, list[Runs]], best: dict[float, Runs]) -> list[Claim]:
    """Fig. 2A."""
    rises = [[stats.ratio(x.n_success, best[rho].n_success) for x in ends[rho]] for rho in best]
    least = [min(pair, key=lambda rise: rise.low) for pair in rises]
    return [
        Claim(
            "kubota-u-shape",
            "Kubota",
            "For every ρ, N_success is least at an intermediate α (Fig. 2A).",
            "For each ρ, N_success at both ends of the α grid, over that at the best α, has its "
            "interval above 1. Partly, if for some ρ. The estimate is the weakest case.",
            min(least, key=lambda rise: rise.low),
            verdict(*(rise.low > 1 for rise in least)),
        )
    ]


def least_trials(best: dict[float, Runs]) -> list[Claim]:
    """Fig. 2B, and the abstract's headline."""
    n = {rho: runs.n_success for rho, runs in best.items()}
    gains = {rho: stats.ratio(n[rho], n[1.0]) for rho in n if rho < 1}
    inside = np.array([0.5 <= rho <= 0.9 for rho in gains])

    def least_share(*samples: np.ndarray) -> float:
        savings = samples[-1].mean() - np.array([x.mean() for x in samples[:-1]])
        return savings[inside].min() / savings.max() if savings.max() > 0 else 0.0

    share = stats.bootstrap(least_share, *n.values())
    return [
        Claim(
            "kubota-fewer-trials",
            "Kubota",
            "Depression cuts the number of trials needed to master the task.",
            "N_success at ρ = 0.6 over that at 1, each at its best α, has its interval below 1.",
            gains[0.6],
            verdict(gains[0.6].high < 1),
        ),
        Claim(
            "kubota-every-rho",
            "Kubota",
            "Every ρ below 1 needs considerably fewer trials than ρ = 1 (Fig. 2B).",
            "For each ρ from 0.1 to 0.9, the least N_success over that at ρ = 1 has its interval "
            "below 0.9. Partly, if for some ρ. The estimate is the worst case. The paper's text "
            "does not say which ρ it tried.",
            max(gains.values(), key=lambda gain: gain.value),
            verdict(*(gain.high < 0.9 for gain in gains.values())),
        ),
        Claim(
            "kubota-near-optimal",
            "Kubota",
            "Any ρ from 0.5 to 0.9 is close to the best (Fig. 2B).",
            "The smallest saving of trials in that range, as a share of the largest at any ρ, has "
            "its interval above two thirds.",
            share,
            verdict(share.low > 2 / 3),
        ),
    ]


def easier_tuning(ratios: dict[float, np.ndarray]) -> list[Claim]:
    """Fig. 2C, from each ρ's α_U/α_L as measured and on resampled runs."""
    wider = [stats.resampled(ratios[rho] / ratios[1.0]) for rho in (0.7, 0.8, 0.9)]
    return [
        Claim(
            "kubota-wider-range",
            "Kubota",
            "For ρ from 0.7 to 0.9, a wider range of α works than without depression (Fig. 2C).",
            "At ρ = 0.7, 0.8 and 0.9, α_U/α_L over that at ρ = 1 has its interval above 1. Partly, "
            "if for some. The estimate is the weakest case.",
            min(wider, key=lambda x: x.value),
            verdict(*(x.low > 1 for x in wider)),
        )
    ]
