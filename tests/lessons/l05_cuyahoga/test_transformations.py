import itertools

import numpy as np
import pytest
from pytest import approx

import linreg_lesson as ll
from linreg_lesson.explore import transformations
from tests.lessons.lesson_source import RECORDS, use_river_record

X = np.array([1.0, 2, 4, 9, 20])
NOISELESS_Y = {
    "none": 50 - 2 * X,
    "sqrt x": 50 - 2 * np.sqrt(X),
    "log x": 50 - 2 * np.log(X),
    "1/x": 50 - 2 / X,
    "log y": np.exp(5 - 0.2 * X),
    "log-log": np.exp(5) * X**-0.2,
}


@pytest.mark.parametrize("name", NOISELESS_Y)
def test_each_transformation_linearizes_its_curve(name):
    widget = transformations(X, NOISELESS_Y[name], transformation=name)
    assert widget.fit.coef == approx([5, -0.2] if name in ("log y", "log-log") else [50, -2])
    curve = widget.scene().panels[0].marks[1]
    assert curve.y[[0, -1]] == approx(NOISELESS_Y[name][[0, -1]])


def test_drag_on_transformed_scale_moves_original_point():
    widget = transformations(X, NOISELESS_Y["none"], transformation="log-log")
    widget.move_transformed(2, np.log(6), np.log(30))
    assert (widget.x[2], widget.y[2]) == approx((6, 30))
    assert widget.fit.coef == approx(ll.ols(np.log(widget.x), np.log(widget.y)).coef)
    sse = np.sum((widget.y - np.exp(widget.fit.fitted)) ** 2)
    assert float(widget.scene().readouts["SSE on the measured scale"]) == approx(sse, rel=1e-3)


@pytest.mark.parametrize("name", NOISELESS_Y)
def test_gestures_keep_points_positive(name):
    widget = transformations(X, NOISELESS_Y["none"], transformation=name)
    widget.add_point(0, 0)
    for panel_index, handler in enumerate((widget.move_point, widget.move_transformed)):
        axes_panel = widget.scene().panels[panel_index]
        for corner in itertools.product(axes_panel.xlim, axes_panel.ylim):
            handler(0, *corner)
            assert min(widget.x.min(), widget.y.min()) > 0
            *marks, running_mean = (m for p in widget.scene().panels for m in p.marks)
            assert all(np.isfinite(m.y).all() for m in marks)
            assert np.isfinite(running_mean.y[[0, -1]]).all()


def test_running_mean_is_nan_far_from_points():
    running_mean = transformations([1, 2, 3, 100], [1, 3, 2, 9]).scene().panels[2].marks[-1]
    assert np.isnan(running_mean.y[abs(running_mean.x - 50) < 30]).all()


def test_single_point_shows_message_until_another_is_added():
    widget = transformations(X[:2], X[:2], transformation="log x")
    widget.remove_point(0)
    assert "One point" in widget.scene().message
    widget.add_point(1, 1)
    assert not widget.scene().message


@pytest.mark.parametrize("record", RECORDS)
def test_default_data_is_river_with_curved_residuals(record):
    with use_river_record(record):
        name = ll.datasets.cuyahoga("simulated").attrs["name"]
    widget = transformations()
    original_panel, _, residual_panel = widget.scene().panels
    trend = residual_panel.marks[-1].y
    assert original_panel.title == name
    assert min(trend[0], trend[-1]) > 0 > trend[len(trend) // 3]
    widget.transformation = "log x"
    assert np.ptp(widget.scene().panels[2].marks[-1].y) < np.ptp(trend)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": X - 1, "y": X}, "positive"),
        ({"x": X}, "both x and y"),
        ({"x": X, "y": X, "transformation": "cube"}, "one of"),
    ],
)
def test_invalid_arguments_raise_value_error(arguments, message):
    with pytest.raises(ValueError, match=message):
        transformations(**arguments)
