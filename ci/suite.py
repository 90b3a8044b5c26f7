"""The linters, the unit tests, a build of the book, and the tests of the built site."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time

from ci.book.browser import find_chromium
from ci.book.chapter import BUILD

PYTEST = "pytest", "-q", "-n", "auto", "--dist=worksteal"
OF_THE_BOOK = "ci/tests/builder", "ci/tests/site"  # these tests build books, or read the built one


def main() -> None:
    parser = argparse.ArgumentParser(prog="python ci/test.py", description=__doc__)
    parser.add_argument("--unit", action="store_true", help="stop after the unit tests")
    parser.add_argument("--fresh", action="store_true", help="use an empty cache, as CI does")
    args = parser.parse_args()
    in_ci = bool(os.environ.get("CI"))
    steps = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "stdrl_lib", "ci"],
        ["mypy"],
        [*PYTEST, *(f"--ignore={folder}" for folder in OF_THE_BOOK)],
    ]
    if not args.unit:
        build = ["ci.book.build", "--downloads"] if find_chromium() or in_ci else ["ci.book.build"]
        steps += [build, [*PYTEST, *OF_THE_BOOK]]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already fill the cores
    with tempfile.TemporaryDirectory() as empty:
        if args.fresh or in_ci:
            os.environ["STDRL_CACHE"] = empty
            shutil.rmtree(BUILD / "executed", ignore_errors=True)
        for step in steps:
            start = time.monotonic()
            print(f"== {' '.join(step)}", flush=True)
            if code := subprocess.call([sys.executable, "-m", *step]):
                sys.exit(code)
            print(f"== took {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
