"""Run the linters, the quick tests, and every chapter at smoke scale. That needs no browser."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ci.book.browser import find_chromium
from ci.book.chapter import BUILD, ROOT
from ci.book.lock import one_build_at_a_time

Step = list[str]  # a module to run, and its arguments
TESTS = ROOT / "ci/tests"
NEED_THE_BOOK = [TESTS / "built", TESTS / "site"]
LINTERS = [["ruff", "check", "."], ["ruff", "format", "--check", "stdrl_lib", "ci"], ["mypy"]]
PYTEST = ["pytest", "-q", "-n", "auto"]
NOTHING_SELECTED = 5  # pytest's exit status when no test matches


def _needs_the_book(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in NEED_THE_BOOK)


def arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python ci/test.py", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="run only the tests in these files or folders")
    add("-k", metavar="WORDS", help="run only the tests whose names match, as in pytest")
    add("--all", action="store_true", help="add the slow tests, the full book and the browsers")
    add("--fresh", action="store_true", help="use an empty cache, as CI does")
    add("--durations", type=int, metavar="N", help="list the N slowest tests")
    args = parser.parse_args(argv)
    for path in args.paths:
        file = ROOT / path.partition("::")[0]
        if not (file.exists() and file.resolve().is_relative_to(TESTS)):
            parser.error(f"{path} is not a file or a folder in ci/tests")
        if _needs_the_book(file) and not args.all:
            parser.error(f"the tests in {path} read the built book, so they need --all")
    return args


def _test_steps(args: argparse.Namespace) -> tuple[Step | None, Step | None]:
    """The run of pytest that needs no book, and the one that does. Either may have no paths."""
    paths = [ROOT / path for path in args.paths] or [TESTS]
    plain = [path for path in paths if not _needs_the_book(path)]
    of_the_book = NEED_THE_BOOK if TESTS in paths else list(filter(_needs_the_book, paths))
    options = [*PYTEST, *(["-k", args.k] if args.k else [])]
    options += [f"--durations={args.durations}"] if args.durations else []

    first = [*options, "--dist=worksteal", *([] if args.all else ["-m", "not slow"])]
    first += [f"--ignore={folder.relative_to(ROOT)}" for folder in NEED_THE_BOOK]
    second = [*options, "--dist=loadgroup"]  # tests that share a costly fixture share a worker
    return (
        [*first, *(str(path.relative_to(ROOT)) for path in plain)] if plain else None,
        [*second, *(str(path.relative_to(ROOT)) for path in of_the_book)] if of_the_book else None,
    )


def steps(args: argparse.Namespace) -> list[Step]:
    """What to run, in order. A path or `-k` leaves out the linters and the smoke run."""
    plain_tests, tests_of_the_book = _test_steps(args)
    found = [plain_tests] if plain_tests else []
    if not (args.paths or args.k):
        found = [*LINTERS, *found, ["ci.book.build", "--scale", "smoke", "--no-site"]]
    if args.all and tests_of_the_book:
        can_print = find_chromium() or os.environ.get("CI")
        found += [["ci.book.build", *(["--downloads"] if can_print else [])], tests_of_the_book]
    return found


def run(planned: list[Step], may_be_empty: bool) -> None:
    """Run some steps, and exit at the first that fails.

    With `may_be_empty`, one run of pytest may find no test, so long as another finds some.
    """
    has_tested = False
    for step in planned:
        start = time.monotonic()
        print(f"== {' '.join(step)}", flush=True)
        status = subprocess.call([sys.executable, "-m", *step])
        if status and not (may_be_empty and status == NOTHING_SELECTED):
            sys.exit(status)
        has_tested |= step[0] == "pytest" and not status
        print(f"== took {time.monotonic() - start:.0f} s", flush=True)
    if not has_tested:
        sys.exit("No test was selected. Slow tests, and those of the book, run only with --all.")


def main() -> None:
    args = arguments(sys.argv[1:])
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already fill the cores
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # they start hundreds of Pythons
    with tempfile.TemporaryDirectory() as empty:
        if args.fresh or os.environ.get("CI"):
            os.environ["STDRL_CACHE"] = empty
            with one_build_at_a_time():
                shutil.rmtree(BUILD / "executed", ignore_errors=True)
        run(steps(args), may_be_empty=bool(args.paths or args.k))


if __name__ == "__main__":
    main()
