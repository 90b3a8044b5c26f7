"""Run a function over many arguments: in parallel, with a progress bar, and only once."""

import gzip
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import joblib
import numpy as np
from joblib.externals.loky import get_reusable_executor
from tqdm import tqdm

from stdrl_lib._support import checks
from stdrl_lib._support.fingerprint import cache_folder, fingerprint

T = TypeVar("T")
IN_FLIGHT = 1024  # jobs handed to the executor at a time, so a long queue costs no memory


def generator(seed: int, run: int) -> np.random.Generator:
    """The random stream of one run. It depends on the seed and the run's number alone."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(run,)))


class _Store:
    """One function's results, a file each. Joblib writes them whole; gzip adds a checksum."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            self.files = joblib.Memory(cache_folder() / "results", verbose=0).store_backend
        except OSError as error:
            raise checks.InputError(f"STDRL_CACHE must name a writable folder: {error}") from None
        self.folder = f"{function.__name__}-{fingerprint(function.__module__)}"

    def load(self, job: tuple[Any, ...]) -> Any:
        packed = self.files.load_item([self.folder, joblib.hash(job)], verbose=0)
        return pickle.loads(gzip.decompress(packed))

    def save(self, job: tuple[Any, ...], result: Any) -> None:
        packed = gzip.compress(pickle.dumps(result), compresslevel=1)
        self.files.dump_item([self.folder, joblib.hash(job)], packed, verbose=0)


def _finished(
    pool: Executor, function: Callable[..., T], jobs: dict[int, tuple[Any, ...]]
) -> Iterator[tuple[int, T]]:
    running: dict[Future[T], int] = {}
    done: SimpleQueue[Future[T]] = SimpleQueue()
    try:
        while jobs or running:
            while jobs and len(running) < IN_FLIGHT:
                index, job = jobs.popitem()
                running[future := pool.submit(function, *job)] = index
                future.add_done_callback(done.put)
            try:
                future = done.get(timeout=0.5)  # on Windows, Ctrl-C cannot end an endless wait
            except Empty:
                continue
            yield running.pop(future), future.result()
    finally:
        for future in running:
            future.cancel()


def run_jobs(
    function: Callable[..., T],
    jobs: Sequence[tuple[Any, ...]],
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    processes: bool = False,
    cache: bool = True,
) -> list[T]:
    """Return `[function(*job) for job in jobs]`, computing only what the cache lacks.

    Each result is stored as it arrives, so an interrupted call resumes. Threads, one for each core
    unless `workers` says otherwise, suit compiled code; ask for `processes` for plain Python.
    Only the library's own functions are cached, since only their edits can be seen.
    """
    workers = joblib.cpu_count() if workers is None else checks.whole("workers", workers, 1, 1024)
    store = _Store(function) if cache and function.__module__.startswith("stdrl_lib.") else None
    results: dict[int, T] = {}
    if store:
        for index, job in enumerate(jobs):
            try:
                results[index] = store.load(job)
            except Exception:  # missing or damaged: either way it is computed below
                continue
    missing = {i: jobs[i] for i in reversed(range(len(jobs))) if i not in results}
    with ExitStack() as stack:
        if executor is None and processes and workers > 1 and missing:
            executor = get_reusable_executor(workers)
        pool = executor or stack.enter_context(ThreadPoolExecutor(workers))
        bar = stack.enter_context(
            tqdm(total=len(jobs), initial=len(results), unit="job", delay=0.3, leave=False)
        )
        finished = _finished(pool, function, missing)
        stack.callback(finished.close)  # type: ignore[attr-defined]
        for index, result in finished:
            results[index] = result
            if store:
                store.save(jobs[index], result)
            bar.update()
    return [results[index] for index in range(len(jobs))]
