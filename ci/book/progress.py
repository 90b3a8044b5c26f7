"""How far a build has got, and about how long is left."""

import os
import threading
import time

from ci.book.chapter import Chapter

# Rough processor seconds at paper scale. Only their proportions matter.
USUAL = 6
SLOW = {
    "figure2": 105,
    "silences": 25,
    "why": 55,
    "your-task": 40,
    "recovery": 75,
    "functions": 110,
    "bandit": 90,
    "rats": 15,
}


class Progress:
    """Chapters tell it when they begin and end, from any thread."""

    def __init__(self, chapters: list[Chapter], scale: str) -> None:
        self.work = {
            x.name: SLOW.get(x.name, USUAL) if scale == "paper" else USUAL for x in chapters
        }
        self.began: dict[str, float] = {}
        self.finished: set[str] = set()
        self.start, self.lock = time.monotonic(), threading.Lock()

    def begin(self, chapter: Chapter) -> None:
        with self.lock:
            self.began[chapter.name] = time.monotonic()

    def end(self, chapter: Chapter) -> None:
        with self.lock:
            seconds = time.monotonic() - self.began.pop(chapter.name)
            self.finished.add(chapter.name)
        self.say(f"{chapter.name}: {seconds:.0f} s")

    def seconds_left(self) -> float:
        """The work still to do, at the pace so far. Running chapters share the cores evenly."""
        now, cores = time.monotonic(), (os.cpu_count() or 1) / max(len(self.began), 1)
        done = sum(self.work[name] for name in self.finished) + sum(
            min((now - began) * cores, 0.9 * self.work[name]) for name, began in self.began.items()
        )
        return (sum(self.work.values()) - done) * (now - self.start) / max(done, 1e-9)

    def say(self, news: str = "") -> None:
        with self.lock:
            left, news = self.seconds_left(), news or f"running {', '.join(self.began)}"
            time_left = f"about {left / 60:.0f} min" if left > 60 else "under a minute"
            print(
                f"  [{len(self.finished)} of {len(self.work)} chapters, {time_left} left] {news}",
                flush=True,
            )
