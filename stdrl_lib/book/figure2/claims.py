"""Kubota's Fig. 2. Where his words give no number, the criterion says what we took."""

from stdrl_lib.book.figure2.study import Curve
from stdrl_lib.book.kit.claim import KUBOTA, Claim, count, least, listed, most
from stdrl_lib.book.kit.evidence import OF_A_RATIO, Evidence, above, below, larger, smaller
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs


def u_shape(curves: dict[float, Curve], best: dict[float, Runs]) -> Claim:
    """Fig. 2A. A valley cannot be measured if most runs are censored even at its best α."""
    untold = [rho for rho in curves if best[rho].censored.mean() > 0.5]
    rises = {
        rho: [stats.ratio(curve[end], best[rho].n_success) for end in (min(curve), max(curve))]
        for rho, curve in curves.items()
        if rho not in untold
    }
    holds = [min(map(larger, pair)) for pair in rises.values()]
    lesser = {rho: min(pair, key=lambda rise: rise.value) for rho, pair in rises.items()}
    weakest = least(lesser)
    finding = (
        f"{count(holds)} of {len(curves)} values of ρ clearly have a valley. The shallowest that "
        f"we can measure is at ρ = {weakest:g}, where an end of the grid takes "
        f"{lesser[weakest]:.2f} times the trials of the best α."
    )
    if untold:
        finding += f" At ρ = {listed(untold)} we cannot tell, since most runs are censored."
    return Claim(
        id="kubota-u-shape",
        source=KUBOTA,
        statement="For every ρ, N_success is least at an intermediate α (Fig. 2A).",
        criterion="For each ρ, N_success at both ends of the α grid, over that at the best α, is "
        f"above 1. {OF_A_RATIO} The question is open for a ρ at which most runs are censored even "
        "at the best α.",
        estimate=lesser[weakest],
        unit="times the trials at the best α, at the lower end of the shallowest valley",
        finding=finding,
        holds=[*holds, *(Evidence.OPEN for _ in untold)],
    )


def _gains(best: dict[float, Runs]) -> dict[float, stats.Estimate]:
    return {
        rho: stats.ratio(x.n_success, best[1.0].n_success) for rho, x in best.items() if rho < 1
    }


def fewer_trials(best: dict[float, Runs]) -> Claim:
    """The abstract's headline."""
    gain, trials = _gains(best)[0.6], [best[rho].n_success.mean() for rho in (0.6, 1.0)]
    return Claim(
        id="kubota-fewer-trials",
        source=KUBOTA,
        statement="Depression cuts the number of trials needed to master the task.",
        criterion="N_success at ρ = 0.6 over that at 1, each at its best α, is below 1. "
        + OF_A_RATIO,
        estimate=gain,
        unit="times the trials without depression",
        finding=f"With Table 1's λ, the tenth success takes {trials[0]:.0f} trials with depression "
        f"and {trials[1]:.0f} without, which is {gain:.2f} times as many.",
        holds=[smaller(gain)],
    )


def every_rho(best: dict[float, Runs]) -> Claim:
    """Fig. 2B, over all ρ."""
    gains = _gains(best)
    failed = {rho: gain for rho, gain in gains.items() if not below(gain, 1, 0.9)}
    exceptions = listed(f"{gain:.2f} times as many at ρ = {rho:g}" for rho, gain in failed.items())
    return Claim(
        id="kubota-every-rho",
        source=KUBOTA,
        statement="Every ρ below 1 needs considerably fewer trials than ρ = 1 (Fig. 2B).",
        criterion="For each ρ from 0.1 to 0.9, the least N_success over that at ρ = 1 is below "
        "1. We take “considerably” to mean that the smallest saving that matters is a tenth. The "
        "paper's text does not say which ρ it tried.",
        estimate=gains[most(gains)],
        unit="times the trials without depression, at the worst ρ",
        finding=f"{len(gains) - len(failed)} of {len(gains)} values of ρ save trials"
        + (f", but the others take {exceptions}." if failed else "."),
        holds=[below(gain, 1, 0.9) for gain in gains.values()],
    )


def near_optimal(best: dict[float, Runs]) -> Claim:
    """Fig. 2B, over the range that the paper recommends."""
    gains = _gains(best)
    top = least(gains)
    shares = {
        rho: stats.jackknife(
            lambda own, fewest, plain: (plain.mean() - own.mean()) / (plain.mean() - fewest.mean()),
            *(best[x].n_success for x in (rho, top, 1.0)),
        )
        for rho in gains
        if 0.5 <= rho <= 0.9 and rho != top
    }
    weakest = least(shares)
    return Claim(
        id="kubota-near-optimal",
        source=KUBOTA,
        statement="Any ρ from 0.5 to 0.9 is close to the best (Fig. 2B).",
        criterion="For each ρ in that range, the trials saved, as a share of those that the best ρ "
        "saves, has its interval above two thirds. The best ρ must itself save trials.",
        estimate=shares[weakest],
        unit="of the best ρ's saving, at the weakest ρ",
        finding=f"The best ρ, {top:g}, takes {gains[top]:.2f} times the baseline's trials, and the "
        f"weakest in the range, {weakest:g}, makes {shares[weakest]:.0%} of that saving.",
        holds=[smaller(gains[top]), *(above(share, 2 / 3) for share in shares.values())],
    )


def easier_tuning(wider: dict[float, stats.Estimate]) -> Claim:
    """Fig. 2C, from α_U/α_L at ρ = 0.7, 0.8 and 0.9, each over that at ρ = 1."""
    return Claim(
        id="kubota-wider-range",
        source=KUBOTA,
        statement="For ρ from 0.7 to 0.9, a wider range of α works than without depression (Fig. "
        "2C).",
        criterion="At ρ = 0.7, 0.8 and 0.9, α_U/α_L over that at ρ = 1 is above 1. " + OF_A_RATIO,
        estimate=wider[least(wider)],
        unit="times the baseline's α_U/α_L, at the weakest ρ",
        finding="The ratio α_U/α_L is "
        + listed(f"{x:.1f} times the baseline's at ρ = {rho:g}" for rho, x in wider.items())
        + ".",
        holds=[larger(x) for x in wider.values()],
    )
