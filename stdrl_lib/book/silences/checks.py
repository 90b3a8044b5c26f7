"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, near
from stdrl_lib.book.silences.study import Pair
from stdrl_lib.experiments.stats import Estimate


def best_baselines(answer: Any, pairs: dict[tuple[str, ...], Pair]) -> Mark:
    right = [
        min(
            plain.n_success.mean() for key, (_, plain) in pairs.items() if ("start" in key) == hangs
        )
        for hangs in (True, False)
    ]
    hint = 'A key holds "start" if trials start hanging. The baseline is the second of a pair.'
    return near(answer, right, hint)


def scatter(answer: Any, gains: dict[Any, Estimate]) -> Mark:
    errors = np.array([(x.high - x.low) / 3.92 for x in gains.values()])
    hint = "A 95% interval is about four standard errors wide. Take their root mean square."
    return near(answer, np.sqrt(np.nanmean(errors**2)), hint, share=0.05)
