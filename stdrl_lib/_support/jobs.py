"""Run a function over many arguments: in parallel, showing progress, and only once."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import joblib
import numpy as np
import psutil
from joblib.externals.loky import ProcessPoolExecutor

from stdrl_lib._support import checks, stopping
from stdrl_lib._support.caching.fingerprint import is_ours
from stdrl_lib._support.caching.keys import job_keys
from stdrl_lib._support.caching.machine import Machine, this_machine
from stdrl_lib._support.caching.store import Store
from stdrl_lib._support.progress import progress

T = TypeVar("T")
Job = tuple[Any, ...]
IN_FLIGHT = 1024  # jobs handed to the executor at a time, so a long queue costs no memory
SAVE_EVERY = 0.25  # seconds


def _follow_parent(parent_id: int) -> None:
    """Make a worker leave Ctrl-C to its parent, and end if the parent is killed."""

    def wait() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


class _Processes(ProcessPoolExecutor):
    """Workers that can be killed. None may have a job waiting then, or loky prints a traceback."""

    def __init__(self, workers: int) -> None:
        super().__init__(workers, initializer=_follow_parent, initargs=(os.getpid(),))
        self.workers = workers


def worker_count(workers: int | None) -> int:
    """The number of workers that a user asked for, which by default is one for each core."""
    return joblib.cpu_count() if workers is None else checks.whole("workers", workers, 1, 1024)


@contextmanager
def pool(
    workers: int | None = None, executor: Executor | None = None, processes: bool = False
) -> Iterator[Executor]:
    """The user's executor, or else `workers` new ones, by default one for each core.

    Threads suit compiled code. Processes suit plain Python, and are never reused, since they would
    keep an old copy of the user's modules.
    """
    workers = worker_count(workers)
    if executor is not None:
        checks.instance("executor", getattr(executor, "submit", executor), Callable, "an Executor")
        yield executor
    elif processes and workers > 1:
        own = _Processes(workers)
        try:
            yield own
        finally:
            own.shutdown(kill_workers=True)
    else:
        threads = ThreadPoolExecutor(workers)
        try:
            yield threads
        finally:
            threads.shutdown(wait=False)


def _finished(
    executor: Executor, function: Callable[..., T], jobs: dict[int, Job]
) -> Generator[dict[int, T], None, None]:
    """Yield the results that have come in, a few times a second. Closing this stops the jobs."""
    running: dict[Future[T], int] = {}
    done: SimpleQueue[Future[T]] = SimpleQueue()
    stop = np.zeros(1, bool)
    in_flight = executor.workers if isinstance(executor, _Processes) else IN_FLIGHT
    try:
        while jobs or running:
            results, deadline = {}, time.monotonic() + SAVE_EVERY
            while (jobs or running) and (wait := deadline - time.monotonic()) > 0:
                while jobs and len(running) < in_flight:
                    index, job = jobs.popitem()
                    future = executor.submit(stopping.watching, stop, function, job)
                    running[future] = index
                    future.add_done_callback(done.put)
                with suppress(Empty):
                    future = done.get(timeout=wait)
                    results[running.pop(future)] = future.result()
            yield results
    finally:
        stop[0] = True
        if not isinstance(executor, ProcessPoolExecutor):  # which is about to be killed
            for future in running:
                future.cancel()


def _signed(function: Callable[..., T], *job: Any) -> tuple[T, Machine]:
    """A job's result, and the machine that computed it, which on a cluster is not the caller's."""
    return function(*job), this_machine()


def run_jobs(
    function: Callable[..., T],
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[T]:
    """Return `[function(*job) for job in jobs]`, computing only what the cache lacks.

    Results are stored as they arrive, so an interrupted call resumes.
    """
    with pool(workers, executor) as chosen:
        keys = job_keys(function, jobs) if is_ours(function.__module__) else {}
        store = Store()
        names = {i: key.on(this_machine()) for i, key in keys.items()}
        stored = store.load(list(names.values()))
        results = {i: stored[name] for i, name in names.items() if name in stored}
        missing = {i: jobs[i] for i in reversed(range(len(jobs))) if i not in results}
        with (
            progress(len(jobs), len(results)) as advance,
            closing(_finished(chosen, partial(_signed, function), missing)) as batches,
        ):
            for batch in batches:
                results |= {i: result for i, (result, _) in batch.items()}
                store.save({keys[i].on(by): x for i, (x, by) in batch.items() if i in keys})
                advance(len(batch))
    return [results[index] for index in range(len(jobs))]


def run_batches(
    function: Callable[..., list[T]], groups: Sequence[tuple[Job, range]], size: int, **pool: Any
) -> list[list[T]]:
    """Call `function(*arguments, runs)` for each group, in jobs of `size` runs."""
    jobs = [
        (*arguments, runs[first : first + size])
        for arguments, runs in groups
        for first in range(0, len(runs), size)
    ]
    done = chain.from_iterable(run_jobs(function, jobs, **pool))
    return [list(islice(done, len(runs))) for _, runs in groups]


def interruptibly(function: Callable[..., T], *arguments: Any) -> T:
    """Make one call, with no cache, in a thread of its own, where Ctrl-C can stop compiled code."""
    with pool(1) as thread, closing(_finished(thread, function, {0: arguments})) as batches:
        return next(filter(None, batches))[0]
