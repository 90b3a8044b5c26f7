"""Linear algebra on one thread, for the length of the library's own calls.

Our matrices are small, and our runs already fill the cores. OpenBLAS's further threads would only
spin while they wait, which triples the processor time.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (SciPy has an OpenBLAS of its own, which must be loaded to be seen)
from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds
_lock = threading.Lock()
_limit = ExitStack()
_callers = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """Hold BLAS to one thread, as a `with` block or as a decorator.

    The limit belongs to the whole process, and jobs overlap in its threads. So the first caller
    sets the limit, and the last one to leave puts the user's own back.
    """
    global _callers
    with _lock:
        if not _callers:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                _limit.close()
