"""Parsing scores, with and without a maximum."""

import pytest

from linreg_teaching.grading.scores import parse_score


@pytest.mark.parametrize("text", ["", " ", ".", "-1", "+1", "1e0", "nan", "1.2.3", "1 2", "٣"])
def test_anything_but_an_unsigned_decimal_is_rejected(text):
    assert parse_score(text) is None
    assert parse_score(text, 100) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [("0", 0), (" 2.50 ", 2.5), ("2,", 2), (",5", 0.5), ("02", 2), ("2.51", None), ("10", None)],
)
def test_a_score_may_equal_but_not_exceed_the_maximum(text, expected):
    assert parse_score(text, 2.5) == expected
