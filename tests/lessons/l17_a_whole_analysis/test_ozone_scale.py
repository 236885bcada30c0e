import numpy as np
import pytest
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.explore import ozone_scale
from tests.lessons.lesson_source import LessonText

OZONE = ll.datasets.new_york_air().dropna().ozone.to_numpy()


@pytest.mark.parametrize("power", [0, 0.05, 0.5, 1])
def test_response_matches_scipy_box_cox(power):
    assert ozone_scale(power).fit.y == pytest.approx(stats.boxcox(OZONE, power))


def test_prose_matches_residual_skew():
    powers = np.linspace(0, 1, 11)
    skews = [stats.skew(ozone_scale(power).fit.residuals) for power in powers]
    LessonText("17_a_whole_analysis").assert_contains(
        f"a power near {powers[np.abs(skews).argmin()]:.1f}"
    )
    assert list(ozone_scale().scene().readouts.values()) == [f"{skews[-1]:.2f}"]
    assert ozone_scale().fit.fitted.min() < -1  # which is 0 ppb on this scale
    assert OZONE[ozone_scale(0).fit.residuals.argmin()] == 1


def test_out_of_range_power_raises_value_error():
    with pytest.raises(ValueError, match="power must be"):
        ozone_scale(2)
