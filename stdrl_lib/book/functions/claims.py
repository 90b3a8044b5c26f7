"""What the poster and its abstract say about learning functions."""

from collections.abc import Mapping
from itertools import compress

from stdrl_lib.book.kit.claim import OURS, POSTER, Claim, count, least, listed, most
from stdrl_lib.book.kit.evidence import OF_A_RATIO, Evidence, above, below, larger
from stdrl_lib.experiments.functions import FunctionRuns
from stdrl_lib.experiments.stats import Estimate, median

Tasks = Mapping[str, FunctionRuns]
LEARNED = 0.75
IS_LEARNED = (
    "A task is learned if training removes error in the median run. The smallest effect that "
    f"matters is {LEARNED:.0%} of the error that tuned least-squares weights remove."
)
REMOVED = "of the error that least squares removes"
SLOW_NEURONS = (
    "The neurons peak at 40–80 Hz, not 200–400 Hz, and the output neurons all fire at rest."
)
NEURONS = f"{SLOW_NEURONS} The rule has e_j in place of the printed e_i."


def closed(results: Tasks) -> dict[str, Estimate]:
    """The share of each task's gap, from no learning to least squares, that training closes."""
    return {task: median(found.gap_closed) for task, found in results.items()}


def learned(results: Tasks) -> list[Evidence]:
    """Whether each task is learned."""
    return [above(share, 0, LEARNED) for share in closed(results).values()]


def removes(results: Tasks) -> str:
    """How far each task was learned, as the end of a sentence."""
    return f"{REMOVED}, it removes " + listed(
        f"{x.value:.0%} on {task}" for task, x in closed(results).items()
    )


def maps(kind: str, results: Tasks) -> Claim:
    """`kind` is `linear` or `non-linear`."""
    shares = closed(results)
    return Claim(
        id=f"be-{kind.replace('-', '')}",
        source=POSTER,
        statement=f"The rule learns {kind} maps of signals with many dimensions (the abstract).",
        criterion=f"Each of {listed(results)} is learned. {IS_LEARNED}",
        estimate=shares[least(shares)],
        unit=f"{REMOVED}, on the worst task",
        finding=f"The rule clearly learns {count(learned(results))} of {len(results)} tasks: "
        f"{removes(results)}.",
        holds=learned(results),
        change=NEURONS,
    )


def arbitrary(original: Tasks) -> Claim:
    """The first conclusion, on the authors' own neurons."""
    shares = closed(original)
    return Claim(
        id="be-arbitrary",
        source=POSTER,
        statement="With a multidimensional error, the rule can learn arbitrary transformations of "
        "vectors (conclusion 1), with no added constraints (the introduction).",
        criterion=f"On the authors' default neurons, with κ tuned and as much training as our own "
        f"neurons get, each of {listed(original)} is learned. {IS_LEARNED}",
        estimate=shares[least(shares)],
        unit=f"{REMOVED}, on the worst task",
        finding=f"On the authors' neurons, the rule clearly learns {count(learned(original))} of "
        f"{len(original)} tasks: {removes(original)}.",
        holds=learned(original),
        change="The rule has e_j in place of the printed e_i.",
    )


def vector_error(results: Tasks, scalar: Tasks) -> Claim:
    """From runs with the whole error, and the first of the same runs with its mean alone."""
    vector = {task: results[task] for task in scalar}
    ratios = {
        task: median(x.learned.rmse[:, -1] / vector[task].learned.rmse[: len(x.distance), -1])
        for task, x in scalar.items()
    }
    cases = zip(ratios.values(), learned(vector), learned(scalar), strict=True)
    return Claim(
        id="be-vector-error",
        source=POSTER,
        statement="It is the multidimensional error that lets the rule learn maps into vector "
        "spaces.",
        criterion=f"Each of {listed(scalar)} is learned with the whole error, and not with the "
        "error averaged to a scalar. The ratio of their final RMSEs has a median "
        f"above 1. {OF_A_RATIO} {IS_LEARNED}",
        estimate=ratios[least(ratios)],
        unit="times the RMSE with the vector error, when the error is a scalar, on the task where "
        "that is smaller",
        finding=f"The vector error teaches {count(learned(vector))} of {len(vector)} tasks and the "
        f"scalar error {count(learned(scalar))}, with an RMSE that is "
        + listed(f"{x:.1f} times as large on {task}" for task, x in ratios.items())
        + ".",
        holds=[min(larger(x), whole, averaged.opposite) for x, whole, averaged in cases],
        change=NEURONS,
    )


def weights_differ(results: Tasks) -> Claim:
    """The first half of the abstract's sentence on weights."""
    distances = {task: median(found.distance) for task, found in results.items()}
    closest = least(distances)
    return Claim(
        id="be-weights-differ",
        source=POSTER,
        statement="The learned weight matrix differs markedly from the analytic one (the "
        "abstract).",
        criterion="For every task that is learned, the median norm of the difference is over half "
        "the norm of the analytic matrix, interval and all. Untrained weights would differ too.",
        estimate=distances[closest],
        unit="times the norm of the analytic matrix, on the closest task",
        finding=f"With {count(learned(results))} of {len(results)} tasks learned, the matrices are "
        f"closest on {closest}, where they differ by {distances[closest]:.1f} times the analytic "
        "one's size.",
        holds=[above(x, 0.5) for x in compress(distances.values(), learned(results))],
        change=NEURONS,
    )


def as_good(results: Tasks) -> Claim:
    """Its second half."""
    ratios = {task: median(found.relative_rmse[:, -1]) for task, found in results.items()}
    failed = {task: ratio for task, ratio in ratios.items() if not below(ratio, 1.25)}
    shown = failed or {most(ratios): ratios[most(ratios)]}
    return Claim(
        id="be-as-good",
        source=POSTER,
        statement="The learned weights perform about as well as the analytic ones (the abstract).",
        criterion="For every task, the median final RMSE is under 1.25 times that of "
        "least-squares weights between the same neurons, interval and all. The noise that those "
        "assume is tuned.",
        estimate=ratios[most(ratios)],
        unit="times the RMSE of least squares, on the worst task",
        finding=f"The learned weights are clearly about as good on {len(ratios) - len(failed)} of "
        f"{len(ratios)} tasks, and their RMSE is "
        + listed(f"{x:.2f} times as large on {task}" for task, x in shown.items())
        + ".",
        holds=[below(ratio, 1.25) for ratio in ratios.values()],
        change=NEURONS,
    )


def learning(results: Tasks, scalar: Tasks, original: Tasks) -> list[Claim]:
    """From the headline runs, those with a scalar error, and those on the default neurons."""
    linear = {task: results[task] for task in ("channel", "rotation")}
    others = {task: found for task, found in results.items() if task not in linear}
    return [
        maps("linear", linear),
        maps("non-linear", others),
        vector_error(results, scalar),
        weights_differ(results),
        as_good(results),
        arbitrary(original),
    ]


def simulator_rule(results: Tasks) -> Claim:
    """The poster's best chance with no change of ours: its authors' own code, on their neurons."""
    shares = closed(results)
    return Claim(
        id="be-simulator-rule",
        source=POSTER,
        statement="The rule of the authors' own simulator learns non-linear maps on their own "
        "neurons.",
        criterion=f"With κ tuned, each of {listed(results)} is learned. {IS_LEARNED}",
        estimate=shares[least(shares)],
        unit=f"{REMOVED}, on the worst task",
        finding=f"It clearly learns {count(learned(results))} of {len(results)} tasks: "
        f"{removes(results)}.",
        holds=learned(results),
    )


def homeostasis(results: Tasks) -> Claim:
    """Whether one small addition rescues the rule on the authors' neurons."""
    ratios = {task: median(found.relative_rmse[:, -1]) for task, found in results.items()}
    return Claim(
        id="book-homeostasis",
        source=OURS,
        statement="With homeostasis, the rule learns non-linear maps on the authors' neurons, to "
        "within twice the least-squares error.",
        criterion="With κ and the speed of homeostasis tuned for each task, the median final RMSE "
        f"is under twice that of tuned least squares on each of {listed(results)}, interval and "
        "all.",
        estimate=ratios[most(ratios)],
        unit="times the RMSE of least squares, on the worst task",
        finding="The RMSE over that of least squares is "
        + listed(f"{x.value:.1f} on {task}" for task, x in ratios.items())
        + ".",
        holds=[below(ratio, 2) for ratio in ratios.values()],
        change="The rule has nearest-spike traces, and e_j in place of the printed e_i.",
    )
