"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import UNANSWERED, Mark, is_blank, near

SETTLED_TRACE = 1 / (1 - 0.98 * 0.8)


def three_values(answer: Any) -> Mark:
    hint = "Only the last step has an error. How far has each trace faded by then?"
    return near(answer, 0.5 * 0.8 ** np.array([2, 1, 0]), hint)


def long_stay(answer: Any) -> Mark:
    hint = "A settled trace is unchanged by Eq. 3. The step size is α times that trace."
    return near(answer, [SETTLED_TRACE, 0.8 * SETTLED_TRACE], hint)


def two_returns(answer: Any, r: Any, q: Any, gamma: Any) -> Mark:
    if is_blank(answer):
        return UNANSWERED
    right = r[0] + gamma * q[1], sum(gamma**k * reward for k, reward in enumerate(r))
    for lam, (given, wanted) in enumerate(zip(answer, right, strict=True)):
        if (wanted - given).expand() != 0:
            return Mark(False, f"At λ = {lam}, all the weight is on one n-step return. On which?")
    return Mark(True)
