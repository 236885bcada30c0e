import numpy as np
import pytest
from pytest import approx

import linreg_lesson as ll
from linreg_lesson.explore import sums_of_squares


def get_bar_lengths(scene):
    return [np.ptp(mark.x) for mark in scene.panels[-1].marks if mark.kind == "bars"]


@pytest.mark.parametrize("preset", sums_of_squares().presets)
def test_squares_bars_and_readouts_follow_drag(preset):
    widget = sums_of_squares()
    widget.preset = preset
    widget.move_point(0, 3.3, 9.5)
    fit, scene = ll.ols(widget.x, widget.y), widget.scene()
    sides = [np.subtract(*panel.marks[0].y.reshape(2, -1)) for panel in scene.rows[0]]
    assert [side @ side for side in sides] == approx([fit.sst, fit.ssr, fit.sse])
    assert get_bar_lengths(scene) == approx([1, fit.r2, 1 - fit.r2])
    assert scene.readouts["R²"] == f"{fit.r2:.3f}"


def test_no_intercept_breaks_decomposition_and_hides_r2():
    widget = sums_of_squares(intercept=False)
    total, regression, error = get_bar_lengths(widget.scene())
    assert regression + error > 2 * total
    assert len(widget.fit.coef) == 1
    widget.preset = "No trend"
    assert "R²" not in widget.scene().readouts
    assert widget.scene().readouts["1 − SSE/SST"].startswith("−")


def test_constant_y_has_undefined_r2():
    scene = sums_of_squares([1, 2, 3], [0.1, 0.1, 0.1]).scene()
    assert scene.readouts["R²"] == "undefined"
    assert "no variation" in scene.message
    assert get_bar_lengths(scene) == [0, 0, 0]


def test_two_points_give_r2_of_1_and_one_point_shows_message():
    widget = sums_of_squares([1, 2], [3, 5])
    assert widget.scene().readouts["R²"] == "1.000"
    widget.remove_point(0)
    assert "One point" in widget.scene().message


@pytest.mark.parametrize("arguments", [{"x": [1, 2]}, {"intercept": "no"}])
def test_invalid_arguments_raise_value_error(arguments):
    with pytest.raises(ValueError, match="both x and y|True or False"):
        sums_of_squares(**arguments)
