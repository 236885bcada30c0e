import pytest

from linreg_lesson.explore import selection
from linreg_lesson.notation import number
from tests.lessons.lesson_source import LessonText


def test_slope_becomes_more_negative_as_cutoff_rises():
    explorable = selection()
    assert (explorable.fit.n, explorable.fit.slope) == (500, pytest.approx(0))
    explorable.move_cutoff(0, 50, 50)
    half_admitted_fit = explorable.fit
    assert half_admitted_fit.n == pytest.approx(250, abs=15)
    LessonText("16_what_to_adjust_for").assert_contains(
        f"about {number(half_admitted_fit.slope, 1)} when half are admitted"
    )
    explorable.move_cutoff(0, 60, 60)
    assert (
        explorable.fit.n == pytest.approx(50, abs=5)
        and explorable.fit.slope < half_admitted_fit.slope - 0.2
    )
    assert explorable.scene().readouts["Slope among all"] == "0.00"


def test_maximum_cutoff_admits_at_least_25_rows():
    explorable = selection()
    explorable.move_cutoff(0, 95, 95)
    assert explorable.fit.n >= 25
    with pytest.raises(ValueError, match="cutoff must be"):
        selection(200)
