"""The stored searches are those that the chapters ask for, and today's code agrees with them."""

import base64
import json
import pickle

import pytest

from ci.book import results
from ci.book.chapter import ROOT, all_chapters
from ci.book.in_kernel import REPORT_MIME
from ci.record import stored
from stdrl_lib.book.kit import searches

FILES = sorted(path.relative_to(ROOT).as_posix() for path in searches.BOOK.glob("*/searches/*"))


@pytest.fixture(scope="module")
def asked():
    """For each file: the searches that the last build looked up in it, as a pickle."""
    runs = [results.stored(chapter, "paper") for chapter in all_chapters() if chapter.has_code]
    reports = [results.outputs(run, REPORT_MIME)[-1] for run in runs]
    return {name: x for report in reports for name, x in report["searches"].items()}


def test_every_stored_search_is_used(asked):
    assert FILES and set(asked) == set(FILES)


@pytest.mark.parametrize("name", FILES)
def test_a_stored_search_gives_its_scores_again(name, asked):
    if others := stored.departures(stored.read()):
        pytest.skip(f"the same bits are not promised with {', '.join(others)}")
    entries = json.loads((ROOT / name).read_bytes())
    for search, entry in zip(pickle.loads(base64.b64decode(asked[name])), entries, strict=True):
        assert searches.described(search.setting) == entry["question"]["setting"]
        samples = searches.samples(entry)
        with search.objective.pool(search.setting, 1, None) as pool:
            again = search.play([(x.values, x.runs) for x in samples], pool.executor)
        assert again and again == [(x.score, x.diverged) for x in samples], "run --retune"
