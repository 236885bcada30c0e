import numpy as np
import pytest

import linreg_lesson as ll


def test_sse_is_constant_on_each_contour_and_increases_outwards():
    widget = ll.explore.drag_line()
    intercepts, slopes = (part[..., None] for part in widget.compute_contours())
    sse = np.sum((widget.y - intercepts - slopes * widget.x) ** 2, axis=-1)
    assert np.allclose(sse, sse[:, :1])
    assert np.all(np.diff([widget.fit.sse, *sse[:, 0]]) > 0)


def test_contour_handle_sets_coefficients():
    widget = ll.explore.drag_line([0, 1, 2], [1, 4, 4])
    widget.move_coefficients(0, 1, 2)
    scene = widget.scene()
    assert scene.readouts == {"Yours": "ŷ = 1 + 2 x", "SSE": "2.000"}
    (point,) = (mark for mark in scene.panels[1].marks if mark.drag)
    assert (point.x[0], point.y[0]) == (1, 2)


def test_coefficients_outside_contour_panel_show_notice():
    widget = ll.explore.drag_line()
    widget.line.drag_slope(0, widget.line.pivot, widget.line.ylim[0])
    assert "off this map" in widget.scene().panels[1].marks[-1].style["text"]


@pytest.mark.parametrize("bowl", [True, False])
@pytest.mark.parametrize(
    ("y", "min_sse"), [([1, 4, 4], "1.500"), ([1, 2, 3], "0"), ([5, 5, 5], "0")]
)
def test_reveal_shows_minimum_sse(y, min_sse, bowl):
    widget = ll.explore.drag_line([2000, 2001, 2002], y, bowl=bowl, reveal=True)
    assert widget.scene().readouts["Its SSE"] == min_sse
    assert widget.sse > widget.fit.sse


def test_sse_above_ylim_shows_notice():
    widget = ll.explore.drag_line(bowl=False)
    assert "off the scale" not in repr(widget.scene())
    widget.line.set_coefficients(intercept=10, slope=-1)
    assert "off the scale" in repr(widget.scene())
