import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.scene.edges import clamp_to_panel


def test_bar_splits_mse_into_variance_and_squared_bias():
    widget = ll.explore.best_guess([1, 2, 6], reveal=True)
    widget.move_guess(0, 5, 0)
    scene = widget.scene()
    variance, bias = (mark.y for mark in scene.panels[1].marks if mark.kind == "bars")
    assert [*variance, *bias] == pytest.approx([0, 14 / 3, 14 / 3, 26 / 3])
    assert (scene.readouts["MSE"], scene.readouts["Bias²"]) == ("8.667", "4.000")


@pytest.mark.parametrize(("loss", "minimizer"), [("squared", 4), ("absolute", 2)])
def test_loss_curve_has_minimum_at_mean_or_median(loss, minimizer):
    widget = ll.explore.best_guess([1, 2, 6], loss=loss)
    widget.move_value(2, 9, 0)
    (curve,) = (mark for mark in widget.scene().panels[1].marks if mark.kind == "line")
    assert curve.x[curve.y.argmin()] == pytest.approx(minimizer, abs=0.05)
    assert "Mean" not in widget.scene().readouts


def test_handle_is_clamped_when_loss_exceeds_ylim():
    widget = ll.explore.best_guess()
    widget.move_guess(0, widget.xlim[1], 0)
    panel = clamp_to_panel(widget.scene().panels[1])
    *_, handle, arrowhead = panel.marks
    assert widget.compute_mean_loss(widget.m) > handle.y[0] == panel.ylim[1]
    assert arrowhead.style["shape"] == "up"


def test_constant_values_give_zero_mse():
    widget = ll.explore.best_guess([3, 3, 3], reveal=True)
    widget.move_guess(0, 3, 0)
    assert widget.scene().readouts["MSE"] == "0"


@pytest.mark.parametrize("y", [[1], [1, np.nan], [[1, 2], [3, 4]], range(500)])
def test_invalid_y_raises_value_error(y):
    with pytest.raises(ValueError, match="2 to 200 numbers"):
        ll.explore.best_guess(y)
