"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark, between, near
from stdrl_lib.td import equations as eq


def strength(function: Any) -> Mark:
    def right(spikes: list[bool], rho: float, mu: float) -> float:
        d = 1.0
        for spike in spikes:
            d = eq.synapse_step(d, spike, rho, mu)
        return d

    def draw(rng: np.random.Generator) -> Case:
        spikes = (rng.random(rng.integers(2, 6)) < 0.6).tolist()
        return {"spikes": spikes, "rho": drawn(rng, 0.2, 0.9), "mu": drawn(rng, 0.02, 0.2)}

    hint = "Start from D = 1. The recovery, μ(1 − D), comes at every step, and uses the old D."
    return on_cases(function, right, draw, hint)


def pulse_factor(answer: Any) -> Mark:
    hint = "During the pulse D decays exponentially, and the pulse has an area of 1."
    return near(answer, np.exp(-0.4), hint)


def quiet_steps(answer: Any) -> Mark:
    steps = np.log(0.1 / (1 - eq.steady_state(1, 0.6, 0.04))) / np.log(0.96)
    hint = "Start from the steady state. Each quiet step multiplies 1 − D by 1 − μ. Round up."
    return between(answer, steps - 0.01, np.ceil(steps), hint)
