"""Where depression helps, and whether we could tell in advance."""

from stdrl_lib.book.kit.claim import OURS, Claim, listed
from stdrl_lib.book.kit.evidence import RATIO, Evidence, above, below, fact
from stdrl_lib.book.kit.methods import BOTH, CONSTANT, COUNT, DEPRESSION, REPLACING, REPLACING_COUNT
from stdrl_lib.book.your_task.prediction import UNSEEN, should_help
from stdrl_lib.book.your_task.study import Outcome
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.compare import Comparison

MATTERS = "The smallest gain that matters is a twentieth of the size of the rival's return."
AS_GOOD = (
    "With every parameter tuned, on each task, the interval of depression's gain in mean return "
    f"over the rival rules out a gain that matters. {MATTERS} The rival must beat a constant rate "
    "on at least one task."
)


def _matters(found: Comparison, rival: str) -> float:
    return (RATIO - 1) * abs(found.returns[rival].mean())


def beats(found: Comparison, method: str, over: str) -> Evidence:
    """Whether one method has the higher return, by enough to matter."""
    return above(found.gain(method, over), 0, _matters(found, over))


def ahead(outcomes: dict[str, Outcome], method: str, over: str) -> list[str]:
    """The tasks on which one method clearly beats another."""
    return [name for name, x in outcomes.items() if beats(x.found, method, over)]


def helps(found: Comparison) -> Evidence:
    """A gain that the search found by switching depression off is none of depression's."""
    is_on = not found.learning[DEPRESSION].is_constant
    return min(beats(found, DEPRESSION, CONSTANT), fact(is_on))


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
        criterion="On every task, tuned depression beats a tuned constant rate "
        f"if and only if that share is under one half. {MATTERS}",
        estimate=stats.Estimate(len(wrong)),
        unit=f"of {len(outcomes)} tasks on which it is clearly wrong",
        finding=f"The prediction is clearly wrong on {len(wrong)} of {len(outcomes)} tasks, which "
        f"are {listed(wrong)}. We had not tried {listed(UNSEEN)} before.",
        holds=list(right.values()),
    )


def _as_good(outcomes: dict[str, Outcome], ours: str, rival: str) -> list[Evidence]:
    """For each task, whether the interval rules out a lead over the rival that would matter."""
    found = [x.found for x in outcomes.values()]
    return [below(x.gain(ours, rival), _matters(x, rival)) for x in found]


def _who_leads(outcomes: dict[str, Outcome], ours: str, rival: str, in_words: str) -> str:
    leads, trails = ahead(outcomes, ours, rival), ahead(outcomes, rival, ours)
    if not (leads or trails):
        return "neither clearly leads by enough to matter on any"
    return (
        f"depression leads by enough to matter on {listed(leads)}, and {in_words} on "
        f"{listed(trails)}"
    )


def _is_any_good(outcomes: dict[str, Outcome], rival: str) -> Evidence:
    """To do as well as depression means nothing where neither of them helps."""
    return max(beats(x.found, rival, CONSTANT) for x in outcomes.values())


def replacing_first(outcomes: dict[str, Outcome]) -> Claim:
    """Whether the usual cure for traces that pile up makes depression needless."""
    return Claim(
        id="book-replacing-first",
        source=OURS,
        statement="On every task, replacing traces do as well as depression.",
        criterion=AS_GOOD,
        estimate=stats.Estimate(len(ahead(outcomes, DEPRESSION, REPLACING))),
        unit=f"of {len(outcomes)} tasks on which depression leads by enough to matter",
        finding=f"Of {len(outcomes)} tasks, "
        f"{_who_leads(outcomes, DEPRESSION, REPLACING, 'replacing traces')}.",
        holds=[*_as_good(outcomes, DEPRESSION, REPLACING), _is_any_good(outcomes, REPLACING)],
    )


def count_first(outcomes: dict[str, Outcome]) -> Claim:
    """Whether a rate that only falls makes depression needless, on either kind of trace."""
    piling, replacing = (DEPRESSION, COUNT), (BOTH, REPLACING_COUNT)
    return Claim(
        id="book-count-first",
        source=OURS,
        statement="On every task, a count does as well as depression, on both kinds of trace.",
        criterion=AS_GOOD,
        estimate=stats.Estimate(len(ahead(outcomes, REPLACING_COUNT, BOTH))),
        unit=f"of {len(outcomes)} tasks on which a count leads by enough to matter, on replacing "
        "traces",
        finding=f"Of {len(outcomes)} tasks on accumulating traces, "
        f"{_who_leads(outcomes, *piling, 'a count')}. On replacing traces, "
        f"{_who_leads(outcomes, *replacing, 'a count')}.",
        holds=[
            *_as_good(outcomes, *piling),
            *_as_good(outcomes, *replacing),
            _is_any_good(outcomes, COUNT),
        ],
    )
