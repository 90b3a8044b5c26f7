"""A stored pick answers the question that it was searched for, and no other."""

import json

import pytest

from stdrl_lib import InputError, Settings, tune
from stdrl_lib.book.kit import searches

QUESTION = {"settings": Settings(rho=0.5), "over": ["alpha"], "runs": 8, "trials": 5}
QUESTION["measure"] = "t_stand"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A search that was stored, and whose pick was then marked."""
    monkeypatch.setattr(searches, "BOOK", tmp_path)
    monkeypatch.setenv(searches.MODE, "renew")
    (tmp_path / "chapter").mkdir()
    found = searches.tune("chapter/one", **QUESTION)
    path = tmp_path / "chapter/searches/one.json"
    [entry] = json.loads(path.read_bytes())
    assert entry["pick"] == found.values and len(searches.samples(entry)) == 2
    path.write_text(json.dumps([entry | {"pick": {"alpha": 4.99}}]))
    monkeypatch.delenv(searches.MODE)
    return path


def test_the_same_question_is_answered_from_the_file(stored):
    found = searches.tune("chapter/one", **QUESTION)
    assert found.best == Settings(rho=0.5, alpha=4.99) and found.edges == ["alpha"]


@pytest.mark.parametrize(
    "change",
    [
        {"settings": Settings(rho=0.4)},
        {"over": {"alpha": (0.1, 1)}},
        {"runs": 9},
        {"seed": 1},
        {"trials": 6},
        {"measure": "late"},
    ],
)
def test_another_question_is_searched_afresh_or_stops_the_build(stored, change, monkeypatch):
    asked, before = QUESTION | change, stored.read_bytes()
    found = searches.tune("chapter/one", **asked)
    options = {name: x for name, x in asked.items() if name != "settings"}
    assert found.values == tune(asked["settings"], **options).values
    assert stored.read_bytes() == before
    monkeypatch.setenv(searches.MODE, "stored")
    with pytest.raises(InputError, match="--retune"):
        searches.tune("chapter/one", **asked)
