"""What is promised of the record, and how a difference from it is told."""

import pytest

from ci.book.chapter import ROOT
from ci.record import stored

HELD = {"verdict": "held", "estimate": 0.85}
PAGES = {"why": {"claim a": HELD, "figure b": "1f"}, "rats": {"tables": "2e"}}


def record(**software):
    return {"software": stored.software() | software, "pages": PAGES}


def with_why(**results):
    return PAGES | {
        "why": PAGES["why"] | {name.replace("_", " "): x for name, x in results.items()}
    }


def test_the_record_was_made_with_todays_pins():
    software = stored.read()["software"]
    pins = (ROOT / "ci/requirements.txt").read_text(encoding="utf-8").split()
    assert software["platform"] == stored.PLATFORM
    assert {f"{name}=={software[name]}" for name in stored.PACKAGES} <= set(pins)


def test_the_same_results_agree():
    assert stored.report(PAGES, record()) == "3 of 3 results agree with the record."
    assert not stored.faults(PAGES, record())


def test_a_result_that_moved_came_or_went_is_named_with_its_page():
    built = {"why": with_why(figure_b="00", figure_c="3d")["why"]}
    assert stored.report(built, record()).splitlines() == [
        "1 of 4 results agree with the record.",
        "  why.md differs in: figure b, figure c",
        "  rats.md differs in: tables",
    ]


@pytest.mark.parametrize("other", [{"platform": "Darwin riscv"}, {"numpy": "1.0"}])
def test_on_other_software_only_a_verdict_is_a_fault(other):
    moved = with_why(claim_a=HELD | {"estimate": 0.9}, figure_b="00")
    assert stored.faults(moved, record()) == {"why": ["claim a", "figure b"]}
    assert stored.faults(moved, record(**other)) == {}
    assert stored.report(moved, record(**other)).endswith("and none of them changed.")
    flipped = with_why(claim_a=HELD | {"verdict": "did not hold"})
    assert stored.faults(flipped, record(**other)) == {"why": ["claim a"]}
