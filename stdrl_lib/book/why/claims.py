"""Why depression helps on the pendulum, and against what."""

from stdrl_lib.book.kit.claim import KUBOTA, OURS, Claim, least, listed
from stdrl_lib.book.kit.evidence import (
    OF_A_RATIO,
    OF_SECONDS,
    RATIO,
    SECONDS,
    above,
    below,
    larger,
    smaller,
)
from stdrl_lib.book.kit.methods import BOTH, CONSTANT, COUNT, DEPRESSION, REPLACING, REPLACING_COUNT
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.experiments.replay import Replays

TUNED = "With every parameter tuned"


def trials(top: Runs, bottom: Runs) -> stats.Estimate:
    """One learner's N_success over another's."""
    return stats.ratio(top.n_success, bottom.n_success)


def beats_replacing(found: dict[str, Runs]) -> Claim:
    """Against the usual cure for traces that pile up."""
    ratio = trials(found[DEPRESSION], found[REPLACING])
    return Claim(
        id="book-beats-replacing",
        source=OURS,
        statement="Depression learns the swing-up sooner than replacing traces do.",
        criterion=f"{TUNED}, N_success with depression over that with replacing traces has its "
        f"interval below 1. {OF_A_RATIO}",
        estimate=ratio,
        unit="times as many trials as replacing traces",
        finding=f"Depression takes {found[DEPRESSION].n_success.mean():.0f} trials and replacing "
        f"traces {found[REPLACING].n_success.mean():.0f}, a ratio of {ratio:.2f}.",
        holds=[smaller(ratio)],
    )


def beats_count(found: dict[str, Runs]) -> Claim:
    """Against a rate that only falls with use, and that has as many parameters."""
    piling, replacing = (
        trials(found[ours], found[rival])
        for ours, rival in ((DEPRESSION, COUNT), (BOTH, REPLACING_COUNT))
    )
    return Claim(
        id="book-beats-count",
        source=OURS,
        statement="Depression learns the swing-up sooner than a count, on both kinds of trace.",
        criterion=f"{TUNED}, N_success with depression over that with a count has its interval "
        f"below 1, on accumulating and on replacing traces. {OF_A_RATIO}",
        estimate=replacing,
        unit="times a count's trials, on replacing traces",
        finding=f"Depression takes {piling:.2f} times a count's trials on accumulating traces, and "
        f"{replacing:.2f} times on replacing ones.",
        holds=[smaller(piling), smaller(replacing)],
    )


def only_traces(found: dict[str, Runs]) -> Claim:
    """Whether cancelling the pile-up is all that depression does."""
    alone, added = trials(found[DEPRESSION], found[CONSTANT]), trials(found[BOTH], found[REPLACING])
    return Claim(
        id="book-only-traces",
        source=OURS,
        statement="On the paper's grid, depression helps only by cancelling the pile-up of traces.",
        criterion=f"{TUNED}, adding depression to replacing traces, which cannot pile up, gives a "
        f"ratio of N_success whose interval rules out any gain that matters. {OF_A_RATIO} "
        "Depression must beat a constant rate.",
        estimate=added,
        unit="times as many trials when it is added to replacing traces",
        finding=f"Depression takes {alone:.2f} times the trials of a constant rate, and added to "
        f"replacing traces it takes {added:.2f} times theirs.",
        holds=[above(added, 1 / RATIO)],
        precondition=smaller(alone),
    )


def own_state(found: dict[str, Runs]) -> Claim:
    """Whether d must belong to its own state."""
    controls = {name: trials(found[name], found[DEPRESSION]) for name in ("shuffled d", "global d")}
    return Claim(
        id="book-own-state",
        source=OURS,
        statement="The full gain needs each state to have its own d.",
        criterion=f"{TUNED}, N_success with shuffled d, and with one global d, over that with "
        f"depression, has its interval above 1. {OF_A_RATIO}",
        estimate=controls[least(controls)],
        unit="times depression's trials, for the better control",
        finding=f"Against depression, {listed(f'{k} takes {x:.2f}' for k, x in controls.items())} "
        "times as many trials.",
        holds=[larger(x) for x in controls.values()],
    )


def lasting(found: dict[str, Runs]) -> Claim:
    """Late performance, with every parameter tuned for it."""
    lead = stats.difference(found[DEPRESSION].late, found[CONSTANT].late)
    return Claim(
        id="book-lasts",
        source=OURS,
        statement="Depression also gives a better policy than a constant rate late in learning.",
        criterion=f"{TUNED} for this measure, mean T_stand over the last fifth of the trials, with "
        f"depression less without, has its interval above 0. {OF_SECONDS}",
        estimate=lead,
        unit="s longer upright",
        finding=f"Late in learning the pendulum stands for {found[DEPRESSION].late.mean():.1f} s "
        f"with depression and {found[CONSTANT].late.mean():.1f} s without, a lead of {lead:.1f} s.",
        holds=[above(lead, 0, SECONDS)],
    )


def timing(depressed: Runs, mapped: Runs) -> Claim:
    """Whether d has to rise and fall, or only to differ from cell to cell."""
    ratio = trials(mapped, depressed)
    return Claim(
        id="book-timing",
        source=OURS,
        statement="The timing of depression matters, and not only which cells it slows down.",
        criterion=f"{TUNED}, N_success with a fixed rate for each cell, equal to its mean d, over "
        f"that with depression has its interval above 1. {OF_A_RATIO}",
        estimate=ratio,
        unit="times depression's trials",
        finding=f"A fixed map of rates takes {mapped.n_success.mean():.0f} trials and depression "
        f"{depressed.n_success.mean():.0f}, a ratio of {ratio:.2f}.",
        holds=[larger(ratio)],
    )


def replayed(found: dict[str, dict[str, Replays]]) -> Claim:
    """From the T_stand of two watchers, for each of some drivers. They are paired run by run."""
    leads = {
        driver: stats.mean(watchers[DEPRESSION].t_stand - watchers[CONSTANT].t_stand)
        for driver, watchers in found.items()
    }
    each = listed(f"{lead:.2f} s on trials driven by {name}" for name, lead in leads.items())
    return Claim(
        id="book-replay",
        source=OURS,
        statement="Depression learns more from the very same trials, with no say in where they go.",
        criterion=f"{TUNED}, T_stand with the values frozen after a replay, with depression less "
        f"without, has its interval above 0, whichever learner made the trials. {OF_SECONDS}",
        estimate=leads[least(leads)],
        unit="s longer upright, for the smaller lead",
        finding=f"The watcher with depression leads the other by {each}.",
        holds=[above(lead, 0, SECONDS) for lead in leads.values()],
    )


def exploration(depressed: Runs, plain: Runs) -> Claim:
    """Kubota's own account, tested on the first trials of his own learners."""
    ours, theirs = depressed.exploration(), plain.exploration()
    actions, minds = (stats.ratio(ours[x], theirs[x]) for x in ("action_entropy", "greedy_changes"))
    standing = stats.ratio(depressed.t_stand.mean(axis=1), plain.t_stand.mean(axis=1))
    return Claim(
        id="kubota-exploration",
        source=KUBOTA,
        statement="Depression facilitates “efficient exploration”: the agent explores more, and "
        "performs no worse for it.",
        criterion="While the gain is being made, two measures with depression over those without "
        "have their intervals above 1: the entropy of the action in a cell, and how often a cell's "
        "greedy action changes. The interval for T_stand must rule out a loss that matters. "
        f"{OF_A_RATIO} This does not test whether the exploration causes the gain.",
        estimate=actions,
        unit="times the entropy of actions",
        finding=f"In its first {depressed.t_stand.shape[1]} trials, the agent with depression has "
        f"{actions:.2f} times the entropy of actions, changes its greedy action {minds:.2f} times "
        f"as often, and stands {standing:.2f} times as long.",
        holds=[larger(actions), larger(minds)],
        precondition=above(standing, 1 / RATIO),
    )


def coarse_or_slow(found: dict[tuple[str, float], Runs]) -> Claim:
    """The paper's motive. The results must include 24, 48 and 192 cells."""
    plain = {cells: runs for (name, cells), runs in found.items() if name == CONSTANT}
    worse, slower = stats.ratio(plain[24].late, plain[48].late), trials(plain[192], plain[48])
    return Claim(
        id="kubota-coarse-or-slow",
        source=KUBOTA,
        statement="A coarse grid gives worse control, and a fine grid takes longer to learn.",
        criterion="With a constant α, late T_stand at 24 cells over that at 48 has its interval "
        "below 1 (the estimate), and N_success at 192 cells over that at 48 has its interval above "
        f"1. {OF_A_RATIO}",
        estimate=worse,
        unit="times as long upright on the coarse grid",
        finding=f"Against a grid of 48 cells, one of 24 stands {worse:.2f} times as long, and one "
        f"of 192 takes {slower:.2f} times the trials.",
        holds=[smaller(worse), larger(slower)],
    )


def coarse_gains_more(found: dict[tuple[str, float], Runs]) -> Claim:
    """The results must include 18 and 192 cells."""
    samples = [found[name, n].n_success for n in (18, 192) for name in (DEPRESSION, CONSTANT)]
    shift = stats.jackknife(lambda a, b, c, d: a.mean() / b.mean() - c.mean() / d.mean(), *samples)
    coarse, fine = (trials(found[DEPRESSION, n], found[CONSTANT, n]) for n in (18, 192))
    return Claim(
        id="book-coarse-gains-more",
        source=OURS,
        statement="With Table 1's λ, ρ and μ, depression helps more on a coarse grid than on a "
        "fine one.",
        criterion="Take N_success with depression over that without. That ratio at 18 cells, less "
        "the same ratio at 192, has its interval below 0. The smallest difference that matters is "
        "0.05.",
        estimate=shift,
        unit="difference between the two ratios",
        finding=f"Depression takes {coarse:.2f} times the baseline's trials at 18 cells, and "
        f"{fine:.2f} times at 192.",
        holds=[below(shift, 0, -0.05)],
    )
