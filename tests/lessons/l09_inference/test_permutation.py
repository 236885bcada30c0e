from itertools import permutations

import numpy as np
import pytest
from pytest import approx

import linreg_lesson as ll

X, Y = np.array([1.0, 2, 3, 4, 5]), np.array([0.1, 0.3, 0.1, 0.7, 0.4])


@pytest.mark.parametrize("y", [Y, -Y, Y + 1e4])
@pytest.mark.parametrize(
    ("alternative", "statistic"),
    [("slope ≠ 0", np.abs), ("slope > 0", np.positive), ("slope < 0", np.negative)],
)
def test_p_value_matches_enumeration_with_ties(y, alternative, statistic):
    explorable = ll.explore.permutation_test(X, y, count=10_000)
    explorable.alternative = alternative
    statistics = statistic(ll.ols_many(X, list(permutations(y))).slope.round(8))
    expected = np.mean(statistics >= statistics[0])
    assert float(explorable.scene().readouts["p-value"]) == approx(expected, abs=0.012)


def test_newest_line_fits_a_permutation_of_y():
    _, sample, newest = ll.explore.permutation_test(X, Y).scene().panels[1].marks
    assert sorted(sample.y) == sorted(Y)
    assert newest.y == approx(ll.ols(sample.x, sample.y).predict(newest.x))


def test_dark_bars_and_p_value_match_extreme_count():
    explorable = ll.explore.permutation_test(count=999)
    scene = explorable.scene()
    extreme_count = np.sum(abs(explorable.shuffled_slopes) >= abs(explorable.slope) - 1e-12)
    all_bars, dark_bars, *_ = scene.panels[2].marks
    assert dark_bars.y.sum() / all_bars.y.sum() == approx(extreme_count / 999)
    assert scene.readouts["At least as extreme"] == f"{extreme_count} of 999 shuffles"
    assert float(scene.readouts["p-value"]) == (extreme_count + 1) / 1000


def test_move_slope_keeps_residuals_and_does_not_mutate_the_argument():
    y = Y.copy()
    explorable = ll.explore.permutation_test(X, y)
    explorable.move_slope(0, 5, Y.mean() - 0.2)
    fit = ll.ols(X, explorable.y)
    assert (fit.slope, explorable.slope) == approx((-0.1, -0.1))
    assert fit.residuals == approx(ll.ols(X, Y).residuals)
    assert np.array_equal(y, Y)


def test_add_shuffles_preserves_earlier_shuffles_and_stops_at_limit():
    explorable = ll.explore.permutation_test()
    initial_slopes = explorable.shuffled_slopes
    explorable.add_shuffles(20_000)
    assert explorable.count == 10_000
    assert explorable.shuffled_slopes[:20] == approx(initial_slopes)
    with pytest.raises(ValueError, match="Reset"):
        explorable.add_shuffles(1)


@pytest.mark.parametrize(
    ("x", "y", "count", "message"),
    [
        (X, Y[:4], 1, "same length"),
        (X[:2], Y[:2], 1, "3 to 100"),
        (X, Y * np.nan, 1, "none missing"),
        (X * 0, Y, 1, "different values"),
        (X, Y * 0, 1, "different values"),
        (X, Y, 0, "whole number"),
    ],
)
def test_invalid_arguments_raise_value_error(x, y, count, message):
    with pytest.raises(ValueError, match=message):
        ll.explore.permutation_test(x, y, count=count)
