"""How loops are timed against each other."""

import time
from collections.abc import Callable

import numpy as np


def in_turns(loops: dict[str, Callable[[], int]], repeats: int) -> dict[str, float]:
    """Steps per second, for loops that return how many steps they took.

    Each gets the median of many short turns, so that all meet the same load. The first turn, which
    compiles, is left out.
    """
    rates: dict[str, list[float]] = {name: [] for name in loops}
    for _ in range(repeats + 1):
        for name, loop in loops.items():
            start = time.perf_counter()
            rates[name].append(loop() / (time.perf_counter() - start))
    return {name: float(np.median(values[1:])) for name, values in rates.items()}
