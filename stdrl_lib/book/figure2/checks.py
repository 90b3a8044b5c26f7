"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, near


def two_means(answer: Any, table: Any) -> Mark:
    chosen = table[table.rho == 0.6]
    every, finished = chosen.n_success, chosen.n_success[chosen.censored == 0]
    hint = "Pool `n_success` over α. For the second mean, leave out the runs that are `censored`."
    return near(answer, [every.mean(), finished.mean()], hint)


def useful_range(answer: Any) -> Mark:
    hint = "Half way from 0.1 to 0.2 in log α is their geometric mean, and not 0.15."
    return near(answer, 0.8 * 2**0.25 / (0.1 * 2**0.5), hint, share=0.005)
