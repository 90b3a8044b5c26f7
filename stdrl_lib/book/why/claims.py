"""Statements tested by the comparisons that go beyond Kubota's paper."""

from stdrl_lib.book.claim import Claim, verdict
from stdrl_lib.book.silences.study import Pair
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.compare import Comparison
from stdrl_lib.experiments.pendulum import Runs


def _trials(top: Runs, bottom: Runs) -> stats.Estimate:
    return stats.ratio(top.n_success, bottom.n_success)


def survives(pairs: dict[tuple[str, ...], Pair]) -> list[Claim]:
    """The headline under every reading."""
    gains = [_trials(*pair) for pair in pairs.values()]
    clear = sum(gain.high < 1 for gain in gains) / len(gains)
    return [
        Claim(
            "book-any-reading",
            "this book",
            "Depression's gain does not depend on how the paper's silences are read.",
            "N_success with depression over that without is below 1 in all 64 combinations, and "
            "so is its whole interval in nine tenths of them. Partly, if one of the two holds. "
            "The estimate is the worst case.",
            max(gains, key=lambda gain: gain.value),
            verdict(all(gain.value < 1 for gain in gains), clear >= 0.9),
        )
    ]


def rescued(pairs: dict[tuple[str, ...], Pair]) -> list[Claim]:
    """Fig. 1 from Table 1 under any reading."""
    means = [stats.ratio(b.t_stand.mean(axis=1), a.t_stand.mean(axis=1)) for a, b in pairs.values()]
    return [
        Claim(
            "book-table1-rescued",
            "this book",
            "Some reading of the paper gives its Fig. 1 from its Table 1.",
            "In at least one of the 64 combinations, with α = 0.8, mean T_stand without depression "
            "is 0.8 to 1.25 times that with it. The estimate is the nearest.",
            min(means, key=lambda x: abs(x.value - 1)),
            verdict(any(0.8 < x.value < 1.25 for x in means)),
        )
    ]


def cancellation(found: dict[str, Runs]) -> list[Claim]:
    """Whether traces explain the gain, and whether d must belong to its own state."""
    alone = _trials(found["replacing"], found["depression"])
    added = [_trials(found[f"{name} + depression"], found[name]) for name in ("replacing", "λ = 0")]
    controls = [_trials(found[name], found["depression"]) for name in ("shuffled d", "global d")]
    return [
        Claim(
            "book-only-traces",
            "this book",
            "On the paper's grid, depression helps only by cancelling the pile-up of traces.",
            "Replacing traces need at most 1.25 times depression's trials (the estimate), and "
            "adding depression to them, or to λ = 0, gives no ratio with its interval below 1. "
            "Partly, if one of the two holds.",
            alone,
            verdict(alone.value < 1.25, not any(x.high < 1 for x in added)),
        ),
        Claim(
            "book-own-state",
            "this book",
            "The gain needs each state to have its own d.",
            "N_success with shuffled d, and with one global d, over that with depression, has its "
            "interval above 1. Partly, if for one. The estimate is the smaller.",
            min(controls, key=lambda x: x.value),
            verdict(*(x.low > 1 for x in controls)),
        ),
    ]


def exploration(found: dict[str, Runs]) -> list[Claim]:
    """Kubota's own explanation."""
    a, b = found["depression"].coverage, found["constant α"].coverage
    early, late = (stats.ratio(a[:, trial], b[:, trial]) for trial in (99, -1))
    return [
        Claim(
            "kubota-exploration",
            "Kubota",
            "Depression speeds learning by making the agent explore more.",
            "Cells visited with depression over cells visited without has its interval above 1, at "
            "trial 100 (the estimate), while the gain is being made, and at the last trial. "
            "Partly, if at one.",
            early,
            verdict(early.low > 1, late.low > 1),
        )
    ]


def lasting(found: dict[str, Runs]) -> list[Claim]:
    """Late performance, with α tuned for it."""
    lead = stats.difference(found["depression"].late, found["constant α"].late)
    return [
        Claim(
            "book-lasts",
            "this book",
            "Depression also gives a better policy late in learning.",
            "Mean T_stand over the last fifth of the trials, in seconds, with depression less "
            "without, each at the α best for this measure, has its interval above 0.",
            lead,
            verdict(lead.low > 0),
        )
    ]


def coarseness(found: dict[tuple[str, float], Runs]) -> list[Claim]:
    """The paper's motive. The results must include 18, 24, 48 and 192 cells."""
    plain = {cells: runs for (name, cells), runs in found.items() if name == "constant α"}
    worse, slower = stats.ratio(plain[24].late, plain[48].late), _trials(plain[192], plain[48])
    shift = stats.bootstrap(
        lambda a, b, c, d: a.mean() / b.mean() - c.mean() / d.mean(),
        *(found[name, n].n_success for n in (18, 192) for name in ("depression", "constant α")),
    )
    return [
        Claim(
            "kubota-coarse-or-slow",
            "Kubota",
            "A coarse grid gives worse control, and a fine grid takes longer to learn.",
            "With a constant α, late T_stand at 24 cells over that at 48 has its interval below 1 "
            "(the estimate), and N_success at 192 cells over that at 48 has its interval above 1.",
            worse,
            verdict(worse.high < 1, slower.low > 1),
        ),
        Claim(
            "book-coarse-gains-more",
            "this book",
            "Depression helps more on a coarse grid than on a fine one.",
            "The ratio of N_success with depression to that without, at 18 cells less at 192, has "
            "its interval below 0.",
            shift,
            verdict(shift.high < 0),
        ),
    ]


def transfers(found: Comparison, task: str) -> list[Claim]:
    """Whether depression helps on another task."""
    return [
        Claim(
            f"book-{task.lower()}",
            "this book",
            f"Depression with Table 1's ρ and μ helps on {task}.",
            "Mean return with depression less that without, each at its best α, has its interval "
            "above 0.",
            found.gain(),
            verdict(found.gain().low > 0),
        )
    ]
