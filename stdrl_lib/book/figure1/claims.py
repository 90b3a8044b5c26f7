"""Kubota's Fig. 1. Where his words give no number, the criterion says what we took."""

import numpy as np

from stdrl_lib.book.kit.claim import KUBOTA, Claim, least, listed
from stdrl_lib.book.kit.evidence import OF_SECONDS, SECONDS, above, fact, within
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs

TUNED = "The learner without depression has its own best α, and not Table 1's."


def _same_mean(depressed: Runs, plain: Runs, name: str, change: str) -> Claim:
    thirds = np.array_split(np.arange(plain.t_stand.shape[1]), 3)
    ratios = {
        f"{part[0] + 1}–{part[-1] + 1}": stats.ratio(
            plain.t_stand[:, part].mean(axis=1), depressed.t_stand[:, part].mean(axis=1)
        )
        for part in thirds
    }
    return Claim(
        id=f"kubota-same-mean-{name}",
        source=KUBOTA,
        statement="Mean T_stand is largely the same with and without depression (Fig. 1C)"
        + (", once the baseline is tuned." if change else ", with α as in Table 1."),
        criterion="In each third of the trials, the mean without depression over the mean with it "
        "has its interval within 0.8 to 1.25. One mean over all the trials would let an early "
        "lead cancel a late deficit.",
        estimate=ratios[least(ratios)],
        unit="times as long without depression, in the third where that is lowest",
        finding="Without depression, the pendulum stands "
        + listed(f"{x} times as long in trials {span}" for span, x in ratios.items())
        + ".",
        holds=[within(x, 0.8, 1.25) for x in ratios.values()],
        change=change,
    )


def _more_spread(depressed: Runs, plain: Runs, name: str, change: str) -> Claim:
    spread = stats.jackknife(
        lambda x, y: (x.std(axis=0, ddof=1) - y.std(axis=0, ddof=1)).mean(),
        depressed.t_stand,
        plain.t_stand,
    )
    diverged = np.concatenate([depressed.diverged, plain.diverged])
    return Claim(
        id=f"kubota-more-spread-{name}",
        source=KUBOTA,
        statement="Depression makes T_stand vary more (Fig. 1D)"
        + (", once the baseline is tuned." if change else ", with α as in Table 1."),
        criterion="The s.d. across runs with depression, less that without, averaged over the "
        f"trials, has its interval above 0. {OF_SECONDS} No run may diverge, since stopped runs "
        "have no spread.",
        estimate=spread,
        unit="s more standard deviation with depression",
        finding=f"The s.d. is {spread:.2f} s larger with depression, while {plain.diverged.sum()} "
        f"of {len(plain.diverged)} runs diverge without it and {depressed.diverged.sum()} with it.",
        holds=[above(spread, 0, SECONDS)],
        precondition=fact(not diverged.any()),
        change=change,
    )


def figure1(depressed: Runs, plain: Runs, name: str) -> list[Claim]:
    """Fig. 1's two statements. `name` is `table1` or `tuned`, for the baseline's α."""
    change = TUNED if name == "tuned" else ""
    return [claim(depressed, plain, name, change) for claim in (_same_mean, _more_spread)]
