"""Where depression helps, and whether we could tell in advance."""

from stdrl_lib.book.kit.claim import OURS, Claim, listed
from stdrl_lib.book.kit.methods import CONSTANT, DEPRESSION, REPLACING
from stdrl_lib.book.your_task.prediction import UNSEEN, should_help
from stdrl_lib.book.your_task.study import Outcome
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.comparison import Comparison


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
        "its interval above 0.",
        estimate=gain,
        unit="more in mean return",
        finding=f"On {task}, the learner does best {at}, and gains {gain} in mean return over a "
        f"constant rate's {found.returns[CONSTANT].mean():.0f}.",
        holds=[helps(found)],
    )


def helps(found: Comparison) -> bool:
    """A gain that the search found by switching depression off is none of depression's."""
    return found.gain(DEPRESSION, CONSTANT).low > 0 and not found.learning[DEPRESSION].is_constant


def prediction(outcomes: dict[str, Outcome]) -> Claim:
    """How the prediction fared. A count has no interval."""
    wrong = [name for name, x in outcomes.items() if should_help(x.penalised) != helps(x.found)]
    unseen = [name for name in outcomes if name in UNSEEN]
    misses = listed(
        f"{name} (a gain of {outcomes[name].found.gain(DEPRESSION, CONSTANT)})" for name in wrong
    )
    return Claim(
        id="book-prediction",
        source=OURS,
        statement="Depression helps just where fewer than half of the steps of random play are "
        "penalised.",
        criterion="On every task, tuned depression beats a tuned constant rate, interval and all, "
        "if and only if that share is under one half.",
        estimate=stats.Estimate(len(outcomes) - len(wrong)),
        unit=f"of {len(outcomes)} tasks predicted rightly",
        finding=f"The prediction is right on {len(outcomes) - len(wrong)} of {len(outcomes)} "
        f"tasks, and on {len(set(unseen) - set(wrong))} of the {len(unseen)} that we had not tried "
        "before" + (f", but wrong on {misses}." if wrong else "."),
        holds=[not wrong],
    )


def replacing_first(outcomes: dict[str, Outcome]) -> Claim:
    """Whether the simpler cure is the safer first choice."""
    leads = {name: x.found.gain(DEPRESSION, REPLACING) for name, x in outcomes.items()}
    ahead, behind = (
        [k for k, x in leads.items() if x.low > 0],
        [k for k, x in leads.items() if x.high < 0],
    )
    return Claim(
        id="book-replacing-first",
        source=OURS,
        statement="On no task does depression alone beat replacing traces alone.",
        criterion="With every parameter tuned, mean return with depression less that with "
        "replacing traces has its interval above 0 on none of the tasks. Replacing traces must "
        "beat a constant rate on at least one.",
        estimate=stats.Estimate(len(ahead)),
        unit=f"of {len(leads)} tasks on which depression is clearly ahead",
        finding=f"Of {len(leads)} tasks, depression is clearly ahead on {listed(ahead)}, and "
        f"replacing traces on {listed(behind)}.",
        holds=[not ahead],
        precondition=any(x.found.gain(REPLACING, CONSTANT).low > 0 for x in outcomes.values()),
    )
