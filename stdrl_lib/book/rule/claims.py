"""The checks behind the rule: the triplet model's fit, and the poster's index."""

from collections.abc import Mapping

from stdrl_lib.book.functions.claims import IS_LEARNED, REMOVED, Tasks, closed, learned, removes
from stdrl_lib.book.kit.claim import OURS, POSTER, Claim, count, listed, most
from stdrl_lib.book.kit.evidence import fact
from stdrl_lib.book.rule.study import PUBLISHED_ERROR, fit_error
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.spiking.plasticity import Triplet


def triplet_fit(models: Mapping[str, Triplet]) -> Claim:
    """An exact calculation, so its interval has no width."""
    errors = {name: fit_error(models[name]) for name in PUBLISHED_ERROR}
    gap = max(abs(errors[name] / published - 1) for name, published in PUBLISHED_ERROR.items())
    return Claim(
        id="book-triplet-fit",
        source=OURS,
        statement="Our triplet rule fits Sjöström's measurements as well as Pfister and Gerstner "
        "report.",
        criterion="Both published fit errors are matched to 10%. The estimate is the larger "
        "relative difference, and is exact.",
        estimate=Estimate(gap, gap, gap),
        unit="relative difference",
        finding=f"Our fit errors are {listed(f'{x:.3f}' for x in errors.values())}, where the "
        f"published ones are {listed(PUBLISHED_ERROR.values())}.",
        holds=[fact(gap < 0.1)],
    )


def triplet_half(halves: list[Triplet]) -> Claim:
    """An exact calculation too."""
    error = min(map(fit_error, halves))
    return Claim(
        id="book-triplet-half",
        source=OURS,
        statement="The half of the triplet rule that the poster keeps no longer fits those "
        "measurements.",
        criterion="The fit error E is above 1 with either kind of trace. The estimate is the "
        "smaller E, and is exact.",
        estimate=Estimate(error, error, error),
        unit="mean squared standard errors",
        finding=f"With the better kind of trace its fit error is {error:.1f}, where 1 would be "
        "within the error bars.",
        holds=[fact(error > 1)],
    )


def misprint(results: Tasks) -> Claim:
    """The rule with the presynaptic encoder, as the poster prints it."""
    shares = closed(results)
    return Claim(
        id="be-printed-index",
        source=POSTER,
        statement="The rule learns as it is printed, with the presynaptic encoder e_i (a misprint "
        "for e_j).",
        criterion=f"With κ tuned, each of {listed(results)} is learned. {IS_LEARNED}",
        estimate=shares[most(shares)],
        unit=f"{REMOVED}, on the better task",
        finding=f"With e_i, the rule clearly learns {count(learned(results))} of {len(results)} "
        f"tasks: {removes(results)}.",
        holds=learned(results),
    )
