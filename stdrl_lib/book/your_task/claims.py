"""Where depression helps, and whether we could tell in advance."""

from stdrl_lib.book.kit.claim import OURS, Claim, listed
from stdrl_lib.book.kit.evidence import RATIO, Evidence, above, below, fact
from stdrl_lib.book.kit.methods import CONSTANT, COUNT, DEPRESSION, REPLACING
from stdrl_lib.book.your_task.prediction import UNSEEN, should_help
from stdrl_lib.book.your_task.study import Outcome
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.compare import Comparison

MATTERS = "The smallest gain that matters is a twentieth of the size of the rival's return."


def _matters(found: Comparison, rival: str) -> float:
    return (RATIO - 1) * abs(found.returns[rival].mean())


def beats(found: Comparison, method: str, over: str) -> Evidence:
    """Whether one method has the higher return."""
    return above(found.gain(method, over), 0, _matters(found, over))


def ahead(outcomes: dict[str, Outcome], method: str, over: str) -> list[str]:
    """The tasks on which one method clearly beats another."""
    return [name for name, x in outcomes.items() if beats(x.found, method, over)]


def helps(found: Comparison) -> Evidence:
    """A gain that the search found by switching depression off is none of depression's."""
    is_on = not found.learning[DEPRESSION].is_constant
    return min(beats(found, DEPRESSION, CONSTANT), fact(is_on))


def transfers(found: Comparison, task: str) -> Claim:
    """Whether depression helps on one task."""
    gain, best = found.gain(DEPRESSION, CONSTANT), found.learning[DEPRESSION]
    at = (
        "with its depression off"
        if best.is_constant
        else f"at ρ = {best.rho:g} and μ = {best.mu:g}"
    )
    return Claim(
        id=f"book-{task.lower()}",
        source=OURS,
        statement=f"Depression helps on {task}.",
        criterion="With every parameter tuned, mean return with depression less that without has "
        f"its interval above 0. {MATTERS}",
        estimate=gain,
        unit="more in mean return",
        finding=f"On {task}, the learner does best {at}, and gains {gain} in mean return over a "
        f"constant rate's {found.returns[CONSTANT].mean():.0f}.",
        holds=[helps(found)],
    )


def prediction(outcomes: dict[str, Outcome]) -> Claim:
    """How the prediction fared. A count has no interval."""
    right = {
        name: helps(x.found) if should_help(x.penalised) else helps(x.found).opposite
        for name, x in outcomes.items()
    }
    wrong = [name for name, x in right.items() if x is Evidence.AGAINST]
    return Claim(
        id="book-prediction",
        source=OURS,
        statement="Depression helps just where fewer than half of the steps of random play are "
        "penalised.",
        criterion="On every task, tuned depression beats a tuned constant rate, interval and all, "
        f"if and only if that share is under one half. {MATTERS}",
        estimate=stats.Estimate(len(wrong)),
        unit=f"of {len(outcomes)} tasks on which it is clearly wrong",
        finding=f"The prediction is clearly wrong on {len(wrong)} of {len(outcomes)} tasks, which "
        f"are {listed(wrong)}. We had not tried {listed(UNSEEN)} before.",
        holds=list(right.values()),
    )


def _never_behind(outcomes: dict[str, Outcome], name: str, rival: str, in_words: str) -> Claim:
    """Whether a simpler rival is always as good."""
    leads = ahead(outcomes, DEPRESSION, rival)
    return Claim(
        id=name,
        source=OURS,
        statement=f"On no task does depression alone beat {in_words} alone, by enough to matter.",
        criterion="With every parameter tuned, on each task, the interval of depression's gain in "
        f"mean return over the rival rules out a gain that matters. {MATTERS} The rival must beat "
        "a constant rate on at least one task.",
        estimate=stats.Estimate(len(leads)),
        unit=f"of {len(outcomes)} tasks on which depression is clearly ahead",
        finding=f"Of {len(outcomes)} tasks, depression is clearly ahead on {listed(leads)}, and "
        f"{in_words} on {listed(ahead(outcomes, rival, DEPRESSION))}.",
        holds=[
            below(x.found.gain(DEPRESSION, rival), _matters(x.found, rival))
            for x in outcomes.values()
        ],
        precondition=max(beats(x.found, rival, CONSTANT) for x in outcomes.values()),
    )


def replacing_first(outcomes: dict[str, Outcome]) -> Claim:
    return _never_behind(outcomes, "book-replacing-first", REPLACING, "replacing traces")


def count_first(outcomes: dict[str, Outcome]) -> Claim:
    return _never_behind(outcomes, "book-count-first", COUNT, "a count")
