"""What each form of the test command runs."""

from contextlib import nullcontext

import pytest

from ci import suite


def planned(*argv):
    return [" ".join(step).replace("\\", "/") for step in suite.steps(suite.arguments(argv))]


def test_the_default_leaves_out_the_slow_tests_and_the_site_and_all_adds_them():
    *linters, tests, chapters = planned()
    assert "-m not slow" in tests and "--ignore=ci/tests/site" in tests and "smoke" in chapters
    *same, tests, same_chapters, build, of_the_book = planned("--all")
    assert (same, same_chapters) == (linters, chapters) and "not slow" not in tests
    assert "smoke" not in build and of_the_book.endswith("ci/tests/built ci/tests/site")


def test_a_part_runs_alone_and_the_book_is_built_only_if_it_is_needed():
    [tests] = planned("--all", "ci/tests/td", "-k", "grid")
    assert "-k grid" in tests and tests.endswith(" ci/tests/td")
    build, tests = planned("--all", "ci/tests/site/test_race.py::test_race_1")
    assert build.startswith("ci.book.build") and tests.endswith("test_race.py::test_race_1")


@pytest.mark.parametrize(
    ("path", "said"), [("ci/tests/site", "need --all"), ("ci/tests/gone", "not a file or a folder")]
)
def test_a_path_that_cannot_be_run_is_refused(path, said, capsys):
    with pytest.raises(SystemExit):
        planned(path)
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("statuses", "is_part", "passes"),
    [
        ([0, 0], False, True),
        ([0, 1], True, False),
        ([5, 0], False, False),
        ([5, 0], True, True),
        ([5, 5], True, False),
    ],
)
def test_it_passes_only_if_some_tests_ran_and_none_failed(statuses, is_part, passes, monkeypatch):
    waiting = iter(statuses)
    monkeypatch.setattr(suite.subprocess, "call", lambda _: next(waiting))
    with nullcontext() if passes else pytest.raises(SystemExit):
        suite.run([["pytest"], ["pytest"]], may_be_empty=is_part)
