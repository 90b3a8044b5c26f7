"""The checks for “Beyond the papers”."""

from typing import Any

import numpy as np

from stdrl_lib.book.exercises.marks import Mark, between, near
from stdrl_lib.book.silences.study import Pair
from stdrl_lib.book.your_task.study import TASKS
from stdrl_lib.experiments.compare import compare
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.td.fast_rule import Visit


def best_baselines(answer: Any, pairs: dict[tuple[str, ...], Pair]) -> Mark:
    right = [
        min(
            plain.n_success.mean() for key, (_, plain) in pairs.items() if ("start" in key) == hangs
        )
        for hangs in (True, False)
    ]
    hint = 'A key holds "start" if trials start hanging. The baseline is the second of a pair.'
    return near(answer, right, hint)


def scatter(answer: Any, gains: dict[Any, Estimate]) -> Mark:
    errors = np.array([(x.high - x.low) / 3.92 for x in gains.values()])
    hint = "A 95% interval is about four standard errors wide. Take their root mean square."
    return near(answer, np.sqrt(np.nanmean(errors**2)), hint, share=0.05)


def rescaled_rho(answer: Any) -> Mark:
    return near(answer, 0.6**0.5, "Two of the short steps must depress as much as one long one.")


def lowest_bound(answer: Any) -> Mark:
    hint = "The bound lowers α until α·e is 1. How large can a trace become?"
    return near(answer, 1 - 0.98 * 0.8, hint, share=0.03)


def untuned_gain(answer: Any) -> Mark:
    hint = "Give `compare` no lists but its default α, and take the `value` of its `gain()`."
    found = compare(TASKS["MountainCar"].env, cells=10, max_steps=1000, trials=100)
    return near(answer, found.gain().value, hint, share=0.2)


def only_when_staying(rule: Any) -> Mark:
    stay = Visit(state=0, action=0, reward=0.0, next_state=0, visits=1, trace=1.0, rho=0.6, mu=0.04)
    found = [rule(0.5, stay), rule(0.5, stay._replace(next_state=1))]
    hint = "We tried d = 0.5, first staying and then leaving. In both cases it also recovers."
    return near(found, [0.6 * 0.5 + 0.02, 0.5 + 0.02], hint, share=0.001)


def stay_and_switch(answer: Any) -> Mark:
    hint = "If rewards are ignored, the chance of staying is the same after a win as after a loss."
    return between(answer, 0.96, 1.04, hint)


def recovered(answer: Any) -> Mark:
    hint = 'Simulate 32 sessions with `run_bandit`, and read `parameters["q"]` of `fit_choices`.'
    return near(answer, [0.3, 4], hint, share=0.2)
