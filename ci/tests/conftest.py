"""What the tests of the built book share, whether or not they need a browser."""

import os
from pathlib import Path

import pytest

from ci.book.chapter import BUILD


@pytest.fixture(scope="session")
def require():
    """`require(thing, message)` returns the thing. Without it a test skips, or in CI fails."""

    def check(thing, message):
        return thing or (pytest.fail if os.environ.get("CI") else pytest.skip)(message)

    return check


@pytest.fixture(scope="session")
def site():
    """The folder of the built site. `STDRL_SITE` names another, such as a draft."""
    folder = Path(os.environ.get("STDRL_SITE", BUILD / "html")).resolve()
    if not folder.is_dir():
        pytest.fail(f"there is no site in {folder}: run python ci/build.py first")
    return folder
