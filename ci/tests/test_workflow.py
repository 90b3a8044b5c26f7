"""The workflow that publishes the book."""

import yaml

from ci.book.chapter import ROOT

JOBS = yaml.safe_load((ROOT / ".github/workflows/book.yml").read_bytes())["jobs"]


def test_every_image_is_pinned():
    assert "latest" not in str(JOBS)


def test_publishing_waits_for_the_full_tests_and_for_nothing_else():
    assert JOBS["publish"]["needs"] == "book"
    assert "python ci/test.py --all" in [step.get("run") for step in JOBS["book"]["steps"]]
