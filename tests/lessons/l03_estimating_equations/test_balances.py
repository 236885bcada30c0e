import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.widgets.presets import PRESETS

X, Y = PRESETS["A trend"]


def get_statuses(widget):
    labels = [mark.style.get("text", "") for panel in widget.scene().panels for mark in panel.marks]
    return [label for label in labels if label.endswith("level")]


@pytest.mark.parametrize("x", [X, X - 5, 1e6 * X, X + 2000])
def test_solving_first_then_second_equation_gives_least_squares(x):
    widget = ll.explore.balances(x, Y)
    assert get_statuses(widget) == ["not level", "not level"]
    widget.solve_first_equation()
    assert get_statuses(widget) == ["level", "not level"]
    widget.solve_second_equation()
    assert get_statuses(widget) == ["level", "level"]
    assert [widget.line.intercept, widget.line.slope] == pytest.approx(ll.ols(x, Y).coef)


def test_solving_in_reverse_order_violates_second_equation():
    widget = ll.explore.balances()
    widget.solve_second_equation()
    assert get_statuses(widget) == ["not level", "level"]
    widget.solve_first_equation()
    assert get_statuses(widget) == ["level", "not level"]


@pytest.mark.parametrize("height", [1, 9])
def test_beam_tilt_has_sign_of_drawn_moment_and_residual_sum(height):
    widget = ll.explore.balances()
    widget.line.drag_height(0, 0, height)
    for panel, total in zip(
        widget.scene().panels[1:], (widget.residuals.sum(), X @ widget.residuals), strict=True
    ):
        bars = [mark for mark in panel.marks if mark.kind == "bars"]
        moment = sum(m.x.reshape(2, -1).mean(0) @ np.ptp(m.y.reshape(2, -1), 0) for m in bars)
        (beam,) = (mark for mark in panel.marks if mark.style.get("width") == 5)
        assert np.sign(moment) == np.sign(beam.y[0] - beam.y[1]) == np.sign(total)
    assert widget.scene().readouts["Σxe"].replace("−", "-") == f"{X @ widget.residuals:.2f}"
