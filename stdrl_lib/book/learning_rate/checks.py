"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark, near
from stdrl_lib.td import equations as eq

SETTLED_TRACE = 1 / (1 - 0.98 * 0.8)


def new_d(function: Any) -> Mark:
    def draw(rng: np.random.Generator) -> Case:
        states = int(rng.integers(2, 5))
        visit = {"d": drawn(rng, 0.1, 1, states), "s": int(rng.integers(states))}
        return visit | {"rho": drawn(rng, 0.2, 0.9), "mu": drawn(rng, 0.02, 0.2)}

    hint = "Every state recovers, the visited one too. Both terms use the old d."
    return on_cases(function, eq.depress, draw, hint)


def new_values(function: Any) -> Mark:
    def draw(rng: np.random.Generator) -> Case:
        states = int(rng.integers(2, 4))
        tables = {"q": drawn(rng, -1, 1, states, 2), "e": drawn(rng, 0, 3, states, 2)}
        step = {"delta": drawn(rng, -1, 1), "alpha": drawn(rng, 0.1, 1)}
        return tables | step | {"d": drawn(rng, 0.1, 1, states)}

    hint = "Each d belongs to a state, so it scales a row of the table, and not a column."
    return on_cases(function, eq.update_values_depressed, draw, hint)


def reversed_steps(answer: Any) -> Mark:
    hint = "Each value is its trace times its d at the last step, when the error arrives."
    return near(answer, [3 * 0.22, 1 - 0.5 * 0.9**3], hint, share=0.01)


def largest_rho(answer: Any) -> Mark:
    hint = "The trace settles at 1/(1 − γλ), and d at μ/(1 − ρ + μ). Set α·d·e to 1."
    return near(answer, 1.04 - 0.8 * 0.04 * SETTLED_TRACE, hint, share=0.005)
