import numpy as np
import pytest

from linreg_lesson.lessons.l16_what_to_adjust_for.causal_paths import (
    MIDPOINTS,
    UNIT_OFFSETS,
    CausalPaths,
)
from tests.lessons.lesson_source import LessonText


def make_dragged_explorable(strengths, *arguments):
    explorable = CausalPaths(*arguments)
    for index, point in enumerate(MIDPOINTS + strengths * UNIT_OFFSETS):
        explorable.move_strength(index, point.real, point.imag)
    return explorable


@pytest.mark.parametrize("strengths", [(0.3, 0.8, 0.8), (0, -1, 0.5), (-0.6, 0, 1), (1, 0.7, 0)])
def test_mean_estimates_match_analytic_values(strengths):
    b, a, c = strengths
    expected_by_role = {  # (total effect, unadjusted slope, adjusted slope)
        "confounder": (b, b + c * a / (1 + a**2), b),
        "mediator": (b + a * c, b + a * c, b),
        "collider": (b, b, (b - a * c) / (1 + c**2)),
    }
    for role, expected in expected_by_role.items():
        short, long = (make_dragged_explorable(strengths, role, adjust) for adjust in (False, True))
        actual = short.effect, short.estimates.mean(), long.estimates.mean()
        assert actual == pytest.approx(expected, abs=0.02)


def test_prose_matches_mean_estimates():
    text = LessonText("16_what_to_adjust_for")
    text.assert_contains(
        f"They cluster near {CausalPaths().estimates.mean():.1f}",
        f"a slope of about {make_dragged_explorable((0, 0.8, 0.8)).estimates.mean():.1f} even when",
    )
    assert CausalPaths("collider", adjust=True).estimates.mean() < 0


def test_randomisation_removes_confounding_but_not_collider_bias():
    for c in (-1, 1):
        explorable = make_dragged_explorable((0.3, 1, c), "confounder", False, True)
        assert explorable.estimates.mean() == pytest.approx(0.3, abs=0.02)
    unadjusted, adjusted = (CausalPaths(adjust=a, randomise=True).estimates for a in (False, True))
    assert adjusted.std() < 0.85 * unadjusted.std()
    assert CausalPaths("collider", True, True).estimates.mean() < 0


def test_strengths_are_clamped_and_rounded_and_role_is_validated():
    assert list(make_dragged_explorable(np.array([5, -5, 0.04])).strengths.values()) == [1, -1, 0]
    with pytest.raises(ValueError, match="role must be"):
        CausalPaths("cause")
