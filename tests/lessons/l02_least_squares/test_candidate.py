import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.lessons.l02_least_squares.candidate import CandidateLine
from linreg_lesson.scene import Panel
from linreg_lesson.scene.edges import clamp_to_panel


@pytest.fixture
def line():
    return CandidateLine(pivot=5, height=4, slope=0, xlim=(0, 10), ylim=(0, 10))


def get_handle_positions(line):
    clamped = clamp_to_panel(Panel(line.make_marks(), line.xlim, line.ylim))
    return [(mark.x[0], mark.y[0]) for mark in clamped.marks if mark.drag]


@pytest.mark.parametrize("target", [(7, 9), (1, 0), (10, 10)])
def test_slope_handle_follows_pointer(line, target):
    line.drag_slope(0, *target)
    assert np.allclose(get_handle_positions(line), [(5, 4), target])


def test_height_drag_preserves_slope(line):
    line.set_coefficients(intercept=1, slope=0.5)
    line.drag_height(0, 5, 6)
    assert (line.intercept, line.slope) == (3.5, 0.5)


@pytest.mark.parametrize("height", [-30, 0, 10, 30])
def test_steep_line_keeps_handles_separate_and_inside_panel(line, height):
    line.drag_slope(0, 5, 10)
    line.drag_height(0, 5, height)
    height_handle, slope_handle = np.array(get_handle_positions(line))
    assert np.all(abs(np.array([height_handle, slope_handle]) - 5) <= 5)
    assert np.hypot(*(height_handle - slope_handle)) >= 0.5


def test_label_anchor_avoids_obstacles(line):
    def get_label_anchor(*obstacles):
        return line.make_marks(obstacles=obstacles)[1].style["place"]

    assert get_label_anchor([], []) == "nw"
    assert get_label_anchor([4.4], [4.5]) == "se"
    assert get_label_anchor([4.4, 5.6], [4.5, 3.5]) == "ne"


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, 2], None, "both x and y"),
        ([2, 2, 2], [1, 2, 3], "does not vary"),
        (np.eye(4, 2), [1, 2, 3, 5], "one x"),
        (np.arange(2000), np.arange(2000), "the limit is 1,000"),
    ],
)
def test_invalid_data_raises_value_error(x, y, message):
    with pytest.raises(ValueError, match=message):
        ll.explore.drag_line(x, y)
