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
        ["pytest", "-q", "-n", "auto", "--dist=worksteal", "--ignore=ci/tests/site"],
    ]
    if not args.unit:
        build = ["ci.book.build", "--downloads"] if find_chromium() or in_ci else ["ci.book.build"]
        steps += [build, ["pytest", "-q", "-n", "auto", "--dist=worksteal", "ci/tests/site"]]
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
