"""What a student is told about an answer. The build runs each exercise's own check."""

import math

import pytest

from stdrl_lib.book.kit.marks import near


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ([1.01, 2], "✓ Right."),
        ([1, ...], "Not answered yet"),
        ([1, 3], "Number 2 of your list, 3, is too high. Think."),
        ([0.5, 2], "Number 1 of your list, 0.5, is too low. Think."),
        ([math.nan, 2], "is not a number"),
        (1, "should be a list of 2 numbers"),
        (["one", "two"], "should be a list of 2 numbers"),
    ],
)
def test_a_mark_says_what_is_wrong(answer, said):
    mark = near(answer, [1, 2], "Think.")
    assert said in repr(mark) and mark.right == said.startswith("✓")
