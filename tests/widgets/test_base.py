"""Gesture dispatch and scene replies, with a stub in place of the browser."""

import numpy as np
import pandas as pd
import pytest

import linreg_lesson as ll
from linreg_lesson.scene import Panel, Scene, handle, limits


def connect_stub(explorable):
    """Return a function that sends a gesture and returns the reply's scene description."""
    replies = []
    canvas = explorable.widget.children[-1]
    canvas.send = lambda content, buffers: replies.append(content["scene"])

    def send_gesture(kind, **fields):
        explorable.handle_gesture({"type": kind, "view": "test", "serial": 1, **fields})
        return replies[-1]

    return send_gesture


class OneHandle(ll.explore.Explorable):
    position, height = 2.0, 0.1

    def scene(self):
        marks = [handle(self.position, self.height, self.move, along="x")]
        return Scene(
            [[Panel(marks, limits(0, 2 * self.position, pad=0), (0, 3))]],
            {"position": f"{self.position}"},
        )

    def move(self, index, x, y):
        if x == 0:
            raise KeyError("zero")
        self.position, self.height = x, y

    def controls(self):
        return [self.slider("position", "Position", 0, 10, 0.1), self.reset_button("position")]


def send_move(send_gesture, x, y=0.5, name="move", index=0):
    return send_gesture("move", panel=0, handle=name, index=index, x=x, y=y)


def test_axis_limits_are_frozen_until_release():
    explorable = OneHandle()
    send_gesture = connect_stub(explorable)
    assert send_move(send_gesture, 0.75)["rows"][0][0]["xticks"][-1] == (1, "4.0")
    send_move(send_gesture, 1)
    assert (explorable.position, explorable.height) == (4, 0.1)
    assert send_gesture("release")["rows"][0][0]["xticks"][-1] == (1, "8")


def test_handler_error_is_shown_with_the_last_valid_scene():
    send_gesture = connect_stub(OneHandle())
    scene = send_move(send_gesture, 0)
    assert (scene["message"], scene["readouts"]) == ("KeyError: 'zero'", [("position", "2.0")])
    assert send_move(send_gesture, 0.25)["message"] == ""


def test_controls_and_attributes_are_bound_both_ways():
    explorable = OneHandle()
    send_gesture = connect_stub(explorable)
    slider, reset = explorable.widget.children[0].children
    send_move(send_gesture, 0.75)
    assert slider.value == 3
    slider.value = 7
    assert explorable.position == 7
    reset.click()
    assert explorable.position == slider.value == 2


def test_drag_is_one_undo_step_and_does_not_mutate_earlier_arrays():
    y = np.array([1.0, 3, 2])
    w = ll.explore.drag_points([0, 1, 2], y, xlim=(0, 10), ylim=(0, 10))
    send_gesture, before = connect_stub(w), w.y
    for height in (0.5, 0.6, 0.7):
        send_move(send_gesture, 0, height, "move_point")
    send_gesture("release")
    assert (w.y[0], before[0], y[0]) == (7, 1, 1)
    send_gesture("undo")
    assert list(w.y) == [1, 3, 2]


def test_fit_recovers_after_all_points_are_removed():
    w = ll.explore.drag_points([0, 1], [1, 3])
    send_gesture = connect_stub(w)
    for _ in range(3):
        scene = send_gesture("remove", panel=0, handle="move_point", index=0)
    assert "Click to add" in scene["message"]
    send_gesture("add", panel=0, x=0.2, y=0.2)
    assert send_gesture("add", panel=0, x=0.8, y=0.2)["message"] == ""
    assert w.fit.slope == pytest.approx(0)


def test_preset_change_can_be_undone():
    w = ll.explore.drag_points()
    initial_y = w.y
    w.preset = "Three points"
    assert w.fit.n == 3
    w.undo()
    assert (w.preset, list(w.y)) == ("A trend", list(initial_y))


@pytest.mark.parametrize("answer", [None, ..., 3, (1, 2, 3), ("a", "b"), (1, np.nan)])
def test_invalid_fitter_result_shows_a_message(answer):
    scene = ll.explore.drag_points(fitter=lambda x, y: answer).scene()
    assert "two numbers" in scene.message
    assert "Line" in scene.readouts


def test_dropped_rows_and_column_names_are_shown():
    x = pd.Series([1, 2, None, 4], name="<b>cost</b> in $")
    scene = ll.explore.drag_points(x, [1, 2, 3, 5]).scene()
    assert "left out" in scene.message.lower()
    assert scene.panels[0].xlabel == "<b>cost</b> in $"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"x": [1, 2]}, "both x and y"),
        ({"x": np.eye(4)[:, :2], "y": [1, 2, 3, 5]}, "2 predictors"),
        ({"x": np.arange(50_001), "y": np.arange(50_001)}, "limit is 50,000"),
        ({"residuals": "circles"}, "segments"),
        ({"readouts": ["p"]}, "SSE"),
    ],
)
def test_invalid_arguments_raise_a_specific_error(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ll.explore.drag_points(**arguments)


def test_scene_is_built_once_per_display_undo_and_reset():
    w = ll.explore.drag_points()
    calls, build_scene = [], w.scene
    w.scene = lambda: calls.append(1) or build_scene()
    w._repr_mimebundle_()
    assert len(calls) == 1
    w.handle_gesture({"type": "undo", "view": "", "serial": 1})
    assert len(calls) == 2
    w.widget.children[0].children[-1].click()
    assert len(calls) == 3
