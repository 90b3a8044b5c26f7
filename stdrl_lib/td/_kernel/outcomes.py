"""The two functions of a task that is given as a table of outcomes."""

from typing import Any

import numpy as np

from stdrl_lib._support.compiled import inlined

OUTCOME = np.dtype(
    [("below", "f8"), ("state", "i8"), ("reward", "f8"), ("terminated", "?")], align=True
)


@inlined()
def table_reset(rng: np.random.Generator, start: np.ndarray, first: Any, outcomes: Any) -> Any:
    return np.searchsorted(start, rng.random(), side="right")


@inlined()
def table_step(state: int, action: int, rng: Any, start: Any, first: Any, outcomes: Any) -> Any:
    """Each pair's outcomes lie in a row. The first whose summed chance passes the draw happens."""
    i, draw = first[state, action], rng.random()
    while outcomes[i]["below"] <= draw:
        i += 1
    return outcomes[i]["state"], outcomes[i]["reward"], outcomes[i]["terminated"]
