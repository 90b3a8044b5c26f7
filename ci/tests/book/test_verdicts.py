"""From intervals to evidence, and from evidence to a verdict and its card."""

from dataclasses import replace

import pytest

from stdrl_lib import Estimate
from stdrl_lib.book.kit.claim import KUBOTA, OURS, POSTER, VERDICTS, Claim
from stdrl_lib.book.kit.display import card
from stdrl_lib.book.kit.evidence import Evidence, above, below, larger, smaller, within

AGAINST, OPEN, FOR = Evidence


def between(low, high):
    return Estimate((low + high) / 2, low, high)


@pytest.mark.parametrize(
    ("low", "high", "evidence"),
    [
        (0.1, 2, FOR),
        (0.1, 0.2, AGAINST),  # a real effect, but surely too small to matter
        (0.1, 0.7, OPEN),  # a real effect, whose estimate falls short
        (-1, 2, OPEN),
        (-1, 0.4, AGAINST),
        (-2, -1, AGAINST),
    ],
)
def test_a_difference_must_be_real_and_large_enough_to_matter(low, high, evidence):
    assert above(between(low, high), 0, 0.5) is evidence
    assert below(between(-high, -low), 0, -0.5) is evidence


@pytest.mark.parametrize(
    ("low", "high", "evidence"), [(0.9, 1.1, FOR), (0.7, 1.1, OPEN), (1.3, 2, AGAINST)]
)
def test_sameness_needs_the_whole_interval(low, high, evidence):
    assert within(between(low, high), 0.8, 1.25) is evidence


def test_ratios_and_runs_that_all_agree():
    assert larger(between(0.94, 1.11)) is OPEN and larger(between(0.98, 1.04)) is AGAINST
    assert smaller(between(0.94, 1.11)) is OPEN and smaller(between(0.96, 1.04)) is AGAINST
    assert within(Estimate(0.0), 0.8, 1.25) is AGAINST
    assert [x.opposite for x in Evidence] == [FOR, OPEN, AGAINST] and not OPEN


CLAIM = Claim(
    id="a",
    source=KUBOTA,
    statement="1 < 2",
    criterion="c",
    estimate=Estimate(-1),
    unit="s",
    finding="f",
    holds=[FOR],
)


@pytest.mark.parametrize(
    ("changes", "of_a_paper", "of_ours"),
    [
        ({}, "reproduced", "held"),
        ({"change": "gates"}, "reproduced with changes", "held with changes"),
        ({"holds": [FOR, FOR, AGAINST]}, "not reproduced", "did not hold"),
        ({"holds": [OPEN, AGAINST], "change": "gates"}, "not reproduced", "did not hold"),
        ({"holds": []}, "not reproduced", "did not hold"),
        ({"holds": [FOR, OPEN]}, "inconclusive", "inconclusive"),
    ],
)
def test_one_rule_grades_the_papers_and_us(changes, of_a_paper, of_ours):
    verdicts = [replace(CLAIM, source=x, **changes).verdict for x in (KUBOTA, POSTER, OURS)]
    assert verdicts == [of_a_paper, of_a_paper, of_ours] and set(verdicts) <= set(VERDICTS)


def test_a_bare_comparison_is_no_evidence():
    with pytest.raises(TypeError, match="needs Evidence"):
        replace(CLAIM, holds=[True])


def test_a_card_names_the_change_and_flags_an_unexpected_verdict():
    row = replace(CLAIM, change="slower neurons").row()
    assert row["interval"] == [None, None]
    assert "claim-flag" in card(row | {"written_for": "reproduced"})
    shown = card(row | {"written_for": "reproduced with changes"})
    assert (
        "claim-flag" not in shown
        and "1 &lt; 2" in shown
        and "slower neurons" in shown
        and "−1" in shown
    )
