"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark, near


def trace(function: Any) -> Mark:
    def right(spikes: list[int], t: int, tau: int, nearest: bool) -> float:
        left = [np.exp((spike - t) / tau) for spike in spikes if spike < t]
        return sum(left[-1:] if nearest else left)

    def draw(rng: np.random.Generator) -> Case:
        times = range(0, 80, 10)
        spikes = sorted(rng.choice(times, 4, replace=False).tolist())
        reading = {"t": int(rng.choice(times)), "tau": int(rng.integers(15, 45))}
        return {"spikes": spikes} | reading | {"nearest": rng.random() < 0.5}

    hint = "Only the spikes before t count, and there may be none."
    return on_cases(function, right, draw, hint)


def weight_step(function: Any) -> Mark:
    def right(kappa: float, gain: float, encoder: Any, error: Any, *timing: float) -> float:
        r1, o2, a2, a3 = timing
        return kappa * gain * np.dot(encoder, error) * r1 * (a2 + a3 * o2)

    def draw(rng: np.random.Generator) -> Case:
        direction = rng.normal(size=2)
        encoder = (direction / np.linalg.norm(direction)).round(2)
        sizes = {"kappa": drawn(rng, 0.1, 1), "gain": drawn(rng, 1, 9)}
        timing = {name: drawn(rng, 0.1, 1) for name in ("r1", "o2", "a2", "a3")}
        return sizes | {"encoder": encoder, "error": drawn(rng, -1, 1, 2)} | timing

    hint = "The encoder and the error meet in a dot product, so the result is one number."
    return on_cases(function, right, draw, hint)


def decay_rate(answer: Any) -> Mark:
    hint = "Each decoder moves in proportion to its neuron's rate, and is then multiplied by it."
    return near(answer, 0.001 * (10**2 + 20**2 + 30**2), hint)
