"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, between, near


def resting_output(answer: Any) -> Mark:
    hint = "As n grows, the STN's output tends to 0, but n times that output does not."
    return near(answer, 0.175, hint, share=0.01)


def released(answer: Any) -> Mark:
    hint = 'Use `select_action`, and read the first action in each run\'s `settled("thalamus")`.'
    return between(answer, [0.18, -0.05], [0.6, 0.15], hint)


def least_salience(answer: Any) -> Mark:
    hint = "Which nucleus first treats the channels differently? Mind its weight from the cortex."
    return near(answer, 0.2 / 1.2, hint, share=0.03)
