"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, between, near
from stdrl_lib.td.equations import steady_state


def two_strengths(answer: Any) -> Mark:
    hint = "Apply the upper line of Eq. 5 to D = 1, and then to the result. Mind the recovery term."
    return near(answer, [0.6, 0.6 * 0.6 + 0.04 * 0.4], hint)


def pulse_factor(answer: Any) -> Mark:
    hint = "During the pulse D decays exponentially, and the pulse has an area of 1."
    return near(answer, np.exp(-0.4), hint)


def quiet_steps(answer: Any) -> Mark:
    steps = np.log(0.1 / (1 - steady_state(1, 0.6, 0.04))) / np.log(0.96)
    hint = "Start from the steady state. Each quiet step multiplies 1 − D by 1 − μ. Round up."
    return between(answer, steps - 0.01, np.ceil(steps), hint)
