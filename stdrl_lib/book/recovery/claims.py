"""How the predictions of `plan.py` fared. Two that were negative are restated in the positive."""

from collections.abc import Mapping

from stdrl_lib.book.kit.claim import OURS, Claim, count, least, listed, most
from stdrl_lib.book.kit.evidence import OF_A_RATIO, RATIO, above, below, larger
from stdrl_lib.book.kit.methods import DEPRESSION
from stdrl_lib.book.recovery import plan, study
from stdrl_lib.book.recovery.study import Case, Contest
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.td.settings import Learning

Contests = Mapping[Case, Contest]
UNIT = "times a count's score"
NARROWED = "On the pendulum we narrowed the searches' ranges, after the first searches had missed."


def _leads(contests: Contests, *changes: str) -> dict[Case, Estimate]:
    return {case: x.lead(DEPRESSION) for case, x in contests.items() if case.change in changes}


def where_the_goal_moves(contests: Contests) -> Claim:
    leads = _leads(contests, "goal")
    worst, best, holds = least(leads), most(leads), [larger(x) for x in leads.values()]
    return Claim(
        id="book-recovery-goal",
        source=OURS,
        statement=plan.WHERE_OCCUPANCY_SHIFTS.statement,
        criterion=f"{plan.WHERE_OCCUPANCY_SHIFTS.criterion} {OF_A_RATIO}",
        estimate=leads[worst],
        unit=f"{UNIT}, where that is lowest",
        finding=f"Depression leads by enough to matter in {count(holds)} of {len(leads)} cases. "
        f"Its score over a count's runs from {leads[worst]:.2f} on {worst} to {leads[best]:.2f} on "
        f"{best}.",
        holds=holds,
        change=NARROWED,
    )


def nowhere_else(contests: Contests) -> Claim:
    leads = _leads(contests, "none", "actions")
    best = most(leads)
    return Claim(
        id="book-recovery-nowhere-else",
        source=OURS,
        statement="Where the actions swap or nothing changes, a count does as well as depression.",
        criterion=plan.NOWHERE_ELSE.criterion,
        estimate=leads[best],
        unit=f"{UNIT}, where that is highest",
        finding=f"Depression leads by enough to matter in {count(map(larger, leads.values()))} of "
        f"{len(leads)} cases, and scores {leads[best]:.2f} times as much as a count on {best}.",
        holds=[below(x, RATIO) for x in leads.values()],
        change=f"{NARROWED} One case got more runs than we had planned.",
    )


def follows_the_period(picks: Mapping[Case, list[Learning]]) -> Claim:
    """From the picks of some searches of depression, where the goal moves."""
    tasks = dict.fromkeys(case.task for case in picks)
    slopes = {task: study.slope(study.recovery_times(picks, task)) for task in tasks}
    return Claim(
        id="book-recovery-period",
        source=OURS,
        statement=plan.FOLLOWS_THE_PERIOD.statement,
        criterion=f"{plan.FOLLOWS_THE_PERIOD.criterion} The smallest slope that matters is "
        f"{plan.SLOPE}. The interval is over searches.",
        estimate=slopes[least(slopes)],
        unit="is the smaller of the slopes of log 1/μ against the log of the period",
        finding=f"The slope is {listed(f'{x:.2f} on the {task}' for task, x in slopes.items())}.",
        holds=[above(x, 0, plan.SLOPE) for x in slopes.values()],
        change=NARROWED,
    )


def on_a_new_task(contests: Contests) -> Claim:
    moving, steady = _leads(contests, "goal"), _leads(contests, "none")
    return Claim(
        id="book-recovery-new-task",
        source=OURS,
        statement="On a new task, depression beats a count if the goal moves slowly, and a count "
        "does as well if it stays.",
        criterion=f"{plan.ON_A_NEW_TASK.criterion} {OF_A_RATIO}",
        estimate=moving[least(moving)],
        unit=f"{UNIT} where the goal moves, at the worse period",
        finding="Depression's score over a count's is "
        + listed(f"{x:.3f} on {case}" for case, x in (moving | steady).items())
        + ".",
        holds=[*map(larger, moving.values()), *(below(x, RATIO) for x in steady.values())],
    )
