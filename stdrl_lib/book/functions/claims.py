"""What the poster and its abstract say about learning functions, and the checks behind the rule."""

from collections.abc import Callable, Iterable, Mapping

from stdrl_lib.book.claim import Claim, verdict
from stdrl_lib.book.functions.study import Results
from stdrl_lib.book.rule import study as pairing
from stdrl_lib.experiments.stats import Estimate, median

LEARNED = 0.75
CLOSED = (
    "the median share of the gap in RMSE, from no learning to least squares, that training closes"
)
Tasks = Mapping[str, Results]


def _closed(results: Iterable[Results]) -> list[Estimate]:
    return [median(found.gap_closed) for found in results]


def _extreme(pick: Callable[..., Estimate], estimates: list[Estimate]) -> Estimate:
    return pick(estimates, key=lambda estimate: estimate.value)


def _learned(estimates: list[Estimate]) -> list[bool]:
    return [estimate.value >= LEARNED for estimate in estimates]


def triplet() -> list[Claim]:
    """Both are exact calculations, so their intervals have no width."""
    published = pairing.PUBLISHED_ERROR
    gap = max(abs(pairing.fit_error(pairing.FITS[x]) / published[x] - 1) for x in published)
    half = min(pairing.fit_error(model) for x, model in pairing.FITS.items() if "half" in x)
    return [
        Claim(
            "book-triplet-fit",
            "this book",
            "Our triplet rule fits Sjöström's measurements as well as Pfister and Gerstner report.",
            "Both published fit errors are matched to 10%. The estimate is the larger relative "
            "difference, and is exact.",
            Estimate(gap, gap, gap),
            verdict(gap < 0.1),
        ),
        Claim(
            "book-triplet-half",
            "this book",
            "The half of the triplet rule that the poster keeps no longer fits those measurements.",
            "The fit error E is above 1 with either kind of trace. The estimate is the smaller E, "
            "and is exact.",
            Estimate(half, half, half),
            verdict(half > 1),
        ),
    ]


def misprint(results: Tasks) -> Claim:
    """The rule with the presynaptic encoder, as the poster prints it."""
    closed = _closed(results.values())
    return Claim(
        "be-printed-index",
        "Bekolay & Eliasmith",
        "The rule learns as it is printed, with the presynaptic encoder e_i (a misprint for e_j).",
        f"For a channel and for x², with κ tuned, {CLOSED} is at least {LEARNED}. "
        "The estimate is for the better task.",
        _extreme(max, closed),
        verdict(*_learned(closed)),
    )


def _maps(kind: str, results: Tasks) -> Claim:
    closed = _closed(results.values())
    return Claim(
        f"be-{kind.replace('-', '')}",
        "Bekolay & Eliasmith",
        f"The rule learns {kind} maps of signals with many dimensions (the abstract), given "
        "slower neurons than the authors' (our change).",
        f"With the printed traces on slow, active neurons, {CLOSED} is at least {LEARNED} for each "
        f"of: {', '.join(results)}. The estimate is for the worst task.",
        _extreme(min, closed),
        verdict(*_learned(closed)),
    )


def _arbitrary(results: Tasks, original: Tasks) -> Claim:
    closed = _closed(original.values())
    return Claim(
        "be-arbitrary",
        "Bekolay & Eliasmith",
        "With a multidimensional error, the rule can learn arbitrary transformations of vectors "
        "(conclusion 1), with no added constraints (the introduction).",
        f"With the printed traces, {CLOSED} is at least {LEARNED} (a) for all {len(results)} tasks "
        "on neurons chosen to suit the rule, and (b) on the authors' default neurons, with κ "
        f"tuned, for each of: {', '.join(original)}. The estimate is for the worst task of (b).",
        _extreme(min, closed),
        verdict(all(_learned(_closed(results.values()))), all(_learned(closed))),
    )


def _vector(results: Tasks, scalar: Tasks) -> Claim:
    ratios = [
        median(x.learned.rmse[:, -1] / results[k].learned.rmse[:, -1]) for k, x in scalar.items()
    ]
    learned = _learned(_closed(scalar.values()))
    return Claim(
        "be-vector-error",
        "Bekolay & Eliasmith",
        "It is the multidimensional error that lets the rule learn maps into vector spaces.",
        f"For each of {' and '.join(scalar)}, the final RMSE with the error averaged to a scalar, "
        "over that with the whole vector, has a median whose interval is above 1, and the scalar "
        f"error closes less than {LEARNED} of the gap. The estimate is the smaller ratio.",
        _extreme(min, ratios),
        verdict(*(x.low > 1 and not done for x, done in zip(ratios, learned, strict=True))),
    )


def _weights(results: Tasks) -> list[Claim]:
    distances = [median(found.distance) for found in results.values()]
    ratios = [median(found.relative_rmse[:, -1]) for found in results.values()]
    return [
        Claim(
            "be-weights-differ",
            "Bekolay & Eliasmith",
            "The learned weight matrix differs markedly from the analytic one (the abstract).",
            "For every task, the median norm of the difference is over half the norm of the "
            "analytic matrix. The estimate is that ratio for the closest task.",
            _extreme(min, distances),
            verdict(*(distance.value > 0.5 for distance in distances)),
        ),
        Claim(
            "be-as-good",
            "Bekolay & Eliasmith",
            "The learned weights perform about as well as the analytic ones (the abstract).",
            "For every task, the median final RMSE is at most 1.25 times that of the NEF's usual "
            "least-squares weights between the same slow, active neurons. The estimate is the "
            "ratio for the worst task.",
            _extreme(max, ratios),
            verdict(*(ratio.value <= 1.25 for ratio in ratios)),
        ),
    ]


def learning(results: Tasks, scalar: Tasks, original: Tasks) -> list[Claim]:
    """From the headline runs, those with a scalar error, and those on the default neurons."""
    linear = {task: results[task] for task in ("channel", "rotation")}
    others = {task: found for task, found in results.items() if task not in linear}
    return [
        _maps("linear", linear),
        _maps("non-linear", others),
        _vector(results, scalar),
        *_weights(results),
        _arbitrary(results, original),
    ]
