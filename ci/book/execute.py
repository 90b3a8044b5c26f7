"""Run chapters through papermill."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import nbformat

from ci.book import results
from ci.book.chapter import ROOT, BuildError, Chapter, edition_of
from ci.book.in_kernel import REPORT_MIME
from ci.book.progress import Progress
from stdrl_lib._support import files
from stdrl_lib.book.kit import searches

TIMEOUT = 3600  # seconds for one chapter, at an effort of 1
ATTEMPTS = 3  # kernels that start together now and then pick the same port, and one of them dies
QUIET = 30  # the most seconds between two lines of progress


def execute(
    chapter: Chapter, parameters: dict[str, Any], stop: threading.Event, retune: bool
) -> None:
    """Run one chapter and store what it gave, unless `stop` is set."""
    (notebook, declared), start = results.program(chapter, parameters), time.monotonic()
    timeout = TIMEOUT * parameters["effort"]
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "OPENBLAS_NUM_THREADS": "1",  # the runs already fill the cores
        # More effort asks for larger searches than the stored ones, so those are run as they come.
        searches.MODE: "renew" if retune else "stored" if parameters["effort"] == 1 else "",
        "TQDM_DISABLE": "1",
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, log = Path(folder, "in.ipynb"), Path(folder, "log")
        nbformat.write(notebook, source)
        given = json.dumps(declared, ensure_ascii=False)
        Path(folder, "parameters.json").write_text(given, encoding="utf-8")
        command = [sys.executable, "-m", "papermill", "in.ipynb", "out.ipynb"]
        command += ["-f", "parameters.json", "--execution-timeout", str(timeout)]
        command += ["--no-progress-bar", "--no-request-save-on-cell-execute"]
        for _ in range(ATTEMPTS):
            with log.open("wb") as sink:
                process = subprocess.Popen(
                    command, cwd=folder, env=environment, stdout=sink, stderr=sink
                )
            while process.poll() is None:
                if stop.wait(0.1) or time.monotonic() - start > timeout:
                    process.kill()
                    raise BuildError(f"{chapter.file}.md was stopped before its end")
            if not process.returncode or b"zmq.error.ZMQError" not in log.read_bytes():
                break
        if process.returncode:
            trace = log.read_text(encoding="utf-8").rpartition("PapermillExecutionError")[2]
            raise BuildError(f"{chapter.file}.md failed{trace}")
        done = nbformat.read(Path(folder, "out.ipynb"), 4)
    last = results.outputs(done, REPORT_MIME)[-1]
    used = [*last["modules"], *last["searches"]]
    done.metadata["stdrl"] = {
        "key": results.key(notebook, declared),
        "modules": used,
        "files": results.behind(used),
        "cpu": last["cpu"],
    }
    target = chapter.executed(edition_of(parameters))
    target.parent.mkdir(parents=True, exist_ok=True)
    files.write(target, json.dumps(done).encode())


def execute_all(
    chapters: list[Chapter], parameters: dict[str, Any], forced: list[Chapter], retune: bool = False
) -> None:
    """Run the chapters whose results are out of date, and any that are `forced`.

    Parts run side by side. A part's lessons run in order, since they share cached results. With
    `retune`, they search again and store what they find.
    """
    results.digests()  # before anything runs, so that an edit during the build is seen next time
    with_code = [chapter for chapter in chapters if chapter.has_code]
    due = [x for x in with_code if x in forced or not results.is_current(x, parameters)]
    stop, progress = threading.Event(), Progress(due, parameters["scale"])
    queues: dict[str, list[Chapter]] = {}
    for chapter in due:
        queues.setdefault(chapter.part if chapter.is_lesson else chapter.name, []).append(chapter)

    def run_in_order(queue: list[Chapter]) -> None:
        for chapter in queue:
            progress.begin(chapter)
            execute(chapter, parameters, stop, retune)
            progress.end(chapter)

    with ThreadPoolExecutor() as pool:
        try:
            running = {pool.submit(run_in_order, queue) for queue in queues.values()}
            while running:
                done, running = wait(running, QUIET, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if running:
                    progress.say()
        finally:
            stop.set()
