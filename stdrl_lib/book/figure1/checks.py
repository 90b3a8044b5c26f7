"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, near


def trials_needed(answer: Any) -> Mark:
    hint = "If a trial succeeds with the chance p, ten successes take 10/p trials on average."
    return near(answer, [10 / 0.0620, 10 / 0.1333], hint, share=0.03)


def diverged_runs(answer: Any) -> Mark:
    return near(answer, 0, "Pass rho=1, alpha=0.8 and lam=0, and count the runs in `diverged`.")
