"""Linear algebra on one thread, for the length of one of our own calls to it.

Our matrices are small, and our runs already fill the cores. OpenBLAS's further threads would only
spin while they wait, which triples the processor time.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds
_one_at_a_time = threading.RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Hold BLAS to one thread inside a `with` block, and then put the user's own limit back.

    The limit belongs to the whole process, yet threadpoolctl lets only the thread that set it lift
    it. So threads take turns here, and a block should hold no more than the call to BLAS.
    """
    with _one_at_a_time, _libraries().limit(limits=1, user_api="blas"):
        yield
