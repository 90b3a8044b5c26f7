"""The checks on students' answers."""

from typing import Any

from stdrl_lib.book.kit.marks import Mark, near
from stdrl_lib.book.your_task.tasks import compiled_copy
from stdrl_lib.experiments.compare import compare
from stdrl_lib.td.fast_rule import Visit


def untuned_gain(answer: Any) -> Mark:
    hint = "Give `compare` no lists but its default α, and take the `value` of its `gain()`."
    found = compare(compiled_copy("MountainCar-v0"), cells=10, max_steps=1000, trials=100, runs=128)
    return near(answer, found.gain().value, hint, share=0.2)


def only_when_staying(rule: Any) -> Mark:
    stay = Visit(state=0, action=0, reward=0.0, next_state=0, visits=1, trace=1.0, rho=0.6, mu=0.04)
    found = [rule(0.5, stay), rule(0.5, stay._replace(next_state=1))]
    hint = "We tried d = 0.5, first staying and then leaving. In both cases it also recovers."
    return near(found, [0.6 * 0.5 + 0.02, 0.5 + 0.02], hint, share=0.001)
