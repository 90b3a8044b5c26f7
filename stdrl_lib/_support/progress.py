"""How far some jobs have come: a bar in a terminal or a notebook, and plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from tqdm import tqdm

LOG_EVERY = 60  # seconds


class _Log:
    """Writes a line now and then, so a short job writes none."""

    def __init__(self, total: int, done: int) -> None:
        self.total, self.done = total, done
        self.started = self.written = time.monotonic()

    def update(self, finished: int) -> None:
        self.done += finished
        now = time.monotonic()
        if now - self.written >= LOG_EVERY:
            self.written = now
            taken = timedelta(seconds=round(now - self.started))
            line = f"stdrl: {self.done:,} of {self.total:,} jobs done after {taken}"
            print(line, file=sys.stderr, flush=True)


@contextmanager
def progress(total: int, done: int) -> Iterator[Callable[[int], object]]:
    """Give a function to call often, with how many more jobs have finished."""
    if "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty()):
        with tqdm(total=total, initial=done, unit="job", delay=0.3, leave=False) as bar:
            yield bar.update
    else:
        yield _Log(total, done).update
