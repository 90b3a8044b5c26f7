"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark, near


def untuned_gain(answer: Any) -> Mark:
    # These are imported here, since a browser cannot load them.
    from stdrl_lib.book.your_task.tasks import compiled_copy
    from stdrl_lib.experiments.compare import compare

    hint = "Give `compare` no lists but its default α, and take the `value` of its `gain()`."
    found = compare(compiled_copy("MountainCar-v0"), cells=10, max_steps=1000, trials=100, runs=128)
    return near(answer, found.gain().value, hint, share=0.2)


def cell_of(function: Any) -> Mark:
    def right(x: float, low: float, high: float, cells: int) -> int:
        return int(np.clip((x - low) / (high - low) * cells, 0, cells - 1))

    def draw(rng: np.random.Generator) -> Case:
        x = round(drawn(rng, -3, 3) + 0.003, 3)  # and so never on the border of two cells
        limits = {"low": -float(rng.integers(3)), "high": float(rng.integers(1, 3))}
        return {"x": x} | limits | {"cells": int(rng.integers(2, 11))}

    hint = "Cells are numbered from 0, and a value beyond the limits falls in an edge cell."
    return on_cases(function, right, draw, hint)
