"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.marks import Mark, near


def best_baselines(answer: Any, baselines: dict[tuple[str, ...], int]) -> Mark:
    hanging = [trials for readings, trials in baselines.items() if "start" in readings]
    random = [trials for readings, trials in baselines.items() if "start" not in readings]
    hint = 'A key holds "start" if its trials start hanging. The best needs the fewest trials.'
    return near(answer, [min(hanging), min(random)], hint)


def scatter(answer: Any, widths: list[float]) -> Mark:
    hint = "A 95% interval is about four standard errors wide. Take their root mean square."
    return near(answer, np.sqrt(np.mean(np.square(widths))) / 3.92, hint, share=0.05)
