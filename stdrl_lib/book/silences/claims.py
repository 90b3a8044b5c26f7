"""Whether Kubota's results depend on how his text is read."""

from stdrl_lib.book.kit.claim import OURS, Claim, most
from stdrl_lib.book.kit.evidence import OF_A_RATIO, smaller
from stdrl_lib.book.silences.study import Pair
from stdrl_lib.experiments import stats


def survives(pairs: dict[tuple[str, ...], Pair]) -> Claim:
    """The headline under every reading."""
    gains = {key: stats.ratio(a.n_success, b.n_success) for key, (a, b) in pairs.items()}
    clear, worst = sum(gain.high < 1 for gain in gains.values()), gains[most(gains)]
    return Claim(
        id="book-any-reading",
        source=OURS,
        statement="Depression saves trials under every reading of the paper's silences.",
        criterion="N_success with depression over that without is below 1 in all 64 "
        f"combinations. {OF_A_RATIO}",
        estimate=worst,
        unit="times the trials without depression, under the least kind readings",
        finding=f"Depression takes at most {worst:.2f} times the baseline's trials, and the whole "
        f"interval is below 1 in {clear} of {len(gains)} combinations.",
        holds=[smaller(gain) for gain in gains.values()],
    )
