"""How a long job learns that its caller has given up, as after Ctrl-C.

Ctrl-C reaches only the main thread, and never compiled code. So each job watches a flag.
"""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextvars import ContextVar
from typing import Any

import numpy as np

_FLAG: ContextVar[np.ndarray] = ContextVar("flag")


def flag() -> np.ndarray:
    """This job's flag: an array, so that compiled code can watch its one entry."""
    return _FLAG.get(np.zeros(1, bool))


def check() -> None:
    """End this job if its flag is raised."""
    if flag()[0]:
        raise CancelledError


def watching(stop: np.ndarray, function: Callable[..., Any], job: tuple[Any, ...]) -> Any:
    """Call `function(*job)` with `stop` as its flag."""
    token = _FLAG.set(stop)
    try:
        return function(*job)
    finally:
        _FLAG.reset(token)
