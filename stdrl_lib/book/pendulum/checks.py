"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark, near


def least_torque(answer: Any) -> Mark:
    angle = np.linspace(0.01, np.pi, 1000)
    hint = "The motor's work must exceed the gain in energy at every angle, not only at the top."
    return near(answer, (9.8 * (1 - np.cos(angle)) / angle).max(), hint)


def euler_step(function: Any) -> Mark:
    def right(theta: float, omega: float, u: float, dt: float) -> tuple[float, float]:
        return theta + dt * omega, omega + dt * (-0.01 * omega + 9.8 * np.sin(theta) + u)

    def draw(rng: np.random.Generator) -> Case:
        state = {"theta": drawn(rng, -4, 4), "omega": drawn(rng, -8, 8)}
        return state | {"u": float(rng.choice([-5, 5])), "dt": drawn(rng, 0.01, 0.05)}

    hint = "Work out both rates of change from the old θ and ω. Mind the friction."
    return on_cases(function, right, draw, hint)
