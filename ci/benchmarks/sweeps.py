"""How `stdrl sweep` scales with workers and with runs, from start-up to the written file."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from stdrl_lib.book.figure2.study import alpha_grid

STDRL = [sys.executable, "-c", "from stdrl_lib.cli import main; raise SystemExit(main())"]
ALPHAS, RUNS = alpha_grid(0.025, 3.2, per_doubling=2), 32  # as in Fig. 2A


def _command(cache: Path, *arguments: object) -> dict[str, float]:
    """Wall time and peak memory of one command, with no results in the cache."""
    (cache / "results.sqlite").unlink(missing_ok=True)
    environment = os.environ | {"STDRL_CACHE": str(cache)}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [*STDRL, *map(str, arguments)], env=environment, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"stdrl {arguments[0]} failed")
    return {"seconds": time.perf_counter() - start, "megabytes": peak / 1e6}


def measure() -> dict[str, dict[str, float]]:
    """Start-up times, then a sweep on one and two workers, then ten times as many runs."""
    with tempfile.TemporaryDirectory() as folder:
        cache, out = Path(folder), Path(folder, "sweep.csv")
        sweep = "sweep", "--out", out, "--rho", 0.6, 1, "--alpha", *ALPHAS, "--runs"
        tiny = "pendulum", "--runs", 1, "--trials", 1
        found = {"help": _command(cache, "--help")}
        found |= {name: _command(cache, *tiny) for name in ("first run", "second run")}
        turns = [_command(cache, *sweep, RUNS, "--workers", n) for n in (1, 2) * 3]
        for name, own in ("one worker", turns[::2]), ("two workers", turns[1::2]):
            best, *_, worst = sorted(own, key=lambda turn: turn["seconds"])
            found[name] = best | {"slowest": worst["seconds"]}  # other load can only add time
        return found | {"ten times": _command(cache, *sweep, 10 * RUNS, "--workers", 2)}
