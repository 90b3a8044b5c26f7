"""Choosing the workers for runs that may hold a user's code.

Compiled code runs well on threads. Plain Python needs processes, and these bring a risk. A new
process imports the user's modules afresh, so it misses whatever a script has set in them since,
such as `my_task.REWARD = 2`. Its results would be wrong, with no error. So we first try the user's
code both here and on a worker, and stay in this process if the two disagree.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from stdrl_lib._support import jobs

Probe = Callable[[], np.ndarray]  # tries out some of the user's code, and returns what it gave


class Pool(NamedTuple):
    """The workers that were chosen."""

    executor: Executor
    has_fallen_back: bool  # whether this is one thread, because workers gave other results


def _works_alike(pool: Executor, probe: Probe, trust_unrepeatable: bool) -> bool:
    """Whether a probe gives on a worker what it gives in this process."""
    here = jobs.interruptibly(probe)
    try:
        [there] = jobs.run_jobs(operator.call, [(probe,)], executor=pool)
    except Exception:  # the code works here, so it is the worker that lacks something
        return False
    if np.array_equal(here, there):
        return True
    return trust_unrepeatable and not np.array_equal(here, jobs.interruptibly(probe))


@contextmanager
def pool_for(
    probes: Sequence[Probe],
    workers: int | None,
    executor: Executor | None,
    *,
    in_python: bool = False,
    is_short: bool = False,
    trust_unrepeatable: bool = False,
) -> Iterator[Pool]:
    """Workers that give the results that this process would give.

    Args:
        probes: One for each piece of the user's Python that the runs hold.
        workers: The cores to use, or None for all of them.
        executor: The user's own workers, if they passed any.
        in_python: Whether the runs are plain Python even with no code of the user's, as those on
            Gymnasium's CartPole are.
        is_short: Whether the runs are too short to repay the start of new processes.
        trust_unrepeatable: Whether to keep the workers for code that ignores its seed, of which a
            probe can tell nothing. Many users' tasks are like that, and would lose all their cores.
    """
    in_python, workers = in_python or bool(probes), jobs.worker_count(workers)
    if in_python and is_short:
        workers = 1
    with jobs.pool(workers, executor, processes=in_python) as pool:
        in_this_process = isinstance(pool, ThreadPoolExecutor)
        if in_this_process or all(_works_alike(pool, x, trust_unrepeatable) for x in probes):
            yield Pool(pool, has_fallen_back=False)
            return
    with jobs.pool(workers=1) as pool:
        yield Pool(pool, has_fallen_back=True)
