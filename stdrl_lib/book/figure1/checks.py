"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, on_cases
from stdrl_lib.book.kit.marks import Mark, near


def trials_needed(answer: Any) -> Mark:
    hint = "If a trial succeeds with the chance p, ten successes take 10/p trials on average."
    return near(answer, [10 / 0.0620, 10 / 0.1333], hint, share=0.03)


def n_success(function: Any) -> Mark:
    def right(t_stand: np.ndarray, wanted: int) -> int:
        successes = np.flatnonzero(t_stand > 10) + 1
        return successes[wanted - 1] if len(successes) >= wanted else len(t_stand)

    def draw(rng: np.random.Generator) -> Case:
        t_stand = rng.integers(5, 15, rng.integers(6, 12)).astype(float)
        return {"t_stand": t_stand, "wanted": int(rng.integers(1, 5))}

    hint = "Trials are numbered from 1, and exactly 10 s is no success."
    return on_cases(function, right, draw, hint)
