"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark, between, near


def lif_step(function: Any) -> Mark:
    def right(v: float, current: float, dt: float) -> tuple[float, bool]:
        v = max(current + (v - current) * np.exp(-dt / 0.02), 0)
        return (0, True) if v > 1 else (v, False)

    def draw(rng: np.random.Generator) -> Case:
        dt = float(rng.choice([0.001, 0.002, 0.005]))
        return {"v": drawn(rng, 0, 1), "J": drawn(rng, -5, 8), "dt": dt}

    hint = "The gap between v and J shrinks by exp(−dt/τ). Keep v from falling below 0."
    return on_cases(function, right, draw, hint)


def product(answer: Any) -> Mark:
    hint = "Hold both numbers in one ensemble with dims=2, and skip the first 0.2 s of the output."
    return between(answer, -0.36, -0.24, hint)


def rank(answer: Any) -> Mark:
    return near(
        answer, 3, "The matrix is a product of decoders and encoders. What are their shapes?"
    )
