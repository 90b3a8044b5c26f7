"""Builds in one folder share their working files, so they take turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ci.book.chapter import BUILD


@contextmanager
def one_build_at_a_time() -> Iterator[None]:
    """Wait until no other build runs here. The system lifts the lock of a build that is killed."""
    BUILD.mkdir(exist_ok=True)
    lock = FileLock(BUILD / "build.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another build is running in this folder. Waiting for it to end.", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
