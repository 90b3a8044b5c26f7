"""The premise of Kubota's introduction."""

import pandas as pd

from stdrl_lib.book.kit.claim import KUBOTA, Claim
from stdrl_lib.book.kit.evidence import above
from stdrl_lib.experiments import stats


def repeats(recordings: list[pd.DataFrame]) -> Claim:
    """From one recording of steps for each run."""
    stays = stats.mean([(steps.state == steps.next_state).mean() for steps in recordings])
    return Claim(
        id="kubota-repeats",
        source=KUBOTA,
        statement="On a coarse grid, one state is updated many times in a row.",
        criterion="The share of steps that end in the cell where they began is above one half.",
        estimate=stays,
        unit="of all steps",
        finding=f"{stays:.0%} of the steps end in the cell where they began.",
        holds=[above(stays, 0.5)],
    )
