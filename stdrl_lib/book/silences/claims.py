"""Whether Kubota's results depend on how his text is read."""

from stdrl_lib.book.kit.claim import OURS, Claim, most
from stdrl_lib.book.kit.evidence import OF_A_RATIO, smaller, within
from stdrl_lib.book.silences.study import Pair
from stdrl_lib.experiments import stats


def survives(pairs: dict[tuple[str, ...], Pair]) -> Claim:
    """The headline under every reading."""
    gains = {key: stats.ratio(a.n_success, b.n_success) for key, (a, b) in pairs.items()}
    clear, worst = sum(gain.high < 1 for gain in gains.values()), gains[most(gains)]
    return Claim(
        id="book-any-reading",
        source=OURS,
        statement="Depression's gain does not depend on how the paper's silences are read.",
        criterion="N_success with depression over that without has its interval below 1 in all 64 "
        f"combinations. {OF_A_RATIO}",
        estimate=worst,
        unit="times as many trials, under the least kind readings",
        finding=f"Depression takes at most {worst:.2f} times the baseline's trials, and the whole "
        f"interval is below 1 in {clear} of {len(gains)} combinations.",
        holds=[smaller(gain) for gain in gains.values()],
    )


def rescued(pairs: dict[tuple[str, ...], Pair]) -> Claim:
    """Fig. 1 from Table 1 under any reading."""
    means = [stats.ratio(b.t_stand.mean(axis=1), a.t_stand.mean(axis=1)) for a, b in pairs.values()]
    nearest = min(means, key=lambda x: abs(x.value - 1))
    return Claim(
        id="book-table1-rescued",
        source=OURS,
        statement="Some reading of the paper gives its Fig. 1 from its Table 1.",
        criterion="In at least one of the 64 combinations, with α = 0.8, mean T_stand without "
        "depression over that with it has its interval within 0.8 to 1.25.",
        estimate=nearest,
        unit="times as long without depression, under the kindest readings",
        finding=f"At best, the pendulum stands {nearest:.2f} times as long without depression.",
        holds=[max(within(x, 0.8, 1.25) for x in means)],
    )
