"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, near
from stdrl_lib.experiments.pendulum import Runs

Points = dict[tuple[float, float], Runs]


def two_means(answer: Any, points: Points) -> Mark:
    chosen = [runs for (rho, _), runs in points.items() if rho == 0.6]
    every = np.concatenate([runs.n_success for runs in chosen])
    finished = np.concatenate([runs.n_success[~runs.censored] for runs in chosen])
    hint = "Pool `n_success` over α. For the second mean, leave out the runs that are `censored`."
    return near(answer, [every.mean(), finished.mean()], hint)


def useful_range(answer: Any) -> Mark:
    hint = "Half way from 0.1 to 0.2 in log α is their geometric mean, and not 0.15."
    return near(answer, 0.8 * 2**0.25 / (0.1 * 2**0.5), hint, share=0.005)
