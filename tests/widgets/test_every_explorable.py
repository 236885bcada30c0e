"""Fuzzes every explorable with extreme gestures and control values."""

import json
import re

import ipywidgets
import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.scene.serialization import encode_scene

VARIANTS = [
    ("drag_line", {"bowl": False}),
    ("likelihood", {"side": "heights", "noise": "Laplace"}),
    ("coverage", {"fault": "A bad far point"}),
]
# own_data's menus choose the file, which Reset keeps, and it has tests of its own.
CASES = [(name, {}) for name in ll.explore.NAMES if name != "own_data"] + VARIANTS


class FakeView:
    """Stands in for the browser, and validates every scene that it receives."""

    def __init__(self, explorable):
        self.explorable = explorable
        *control_rows, canvas = explorable.widget.children
        self.controls = [control for row in control_rows for control in row.children]
        canvas.send = self.receive_scene
        explorable.refresh()

    def receive_scene(self, content, buffers):
        self.scene, self.positions = content["scene"], np.frombuffer(buffers[0], np.float32)
        text = json.dumps([self.scene["readouts"], self.scene["message"]])
        assert not re.search(r"Error|Warning|\bnan\b|\binf\b", text), text
        for _, mark, x, y in self.iter_marks():
            if mark["kind"] == "points":
                assert not (abs(np.append(x, y) - 0.5) > 0.50001).any(), mark
            assert "handle" not in mark or np.isfinite(x + y).all(), mark

    def iter_marks(self):
        start = 0
        for panel_index, panel in enumerate(panel for row in self.scene["rows"] for panel in row):
            for mark in panel["marks"]:
                yield panel_index, mark, *self.positions[start:][: 2 * mark["count"]].reshape(2, -1)
                start += 2 * mark["count"]

    def send_gesture(self, kind, **fields):
        self.explorable.handle_gesture({"type": kind, "view": "test", "serial": 1, **fields})

    def apply_random_action(self, rng):
        controls = [control for control in self.controls if control.description != "Reset"]
        handles = [
            (panel_index, mark)
            for panel_index, mark, *_ in self.iter_marks()
            if "handle" in mark and mark["count"]
        ]
        if handles and (not controls or rng.rand() < 0.6):
            panel, mark = handles[rng.randint(len(handles))]
            target = {"panel": panel, "handle": mark["handle"], "index": rng.randint(mark["count"])}
            x, y = rng.choice([0, 0.5, 1], 2)
            self.send_gesture(
                rng.choice(["move", "add", "remove"], p=[0.7, 0.1, 0.2]), **target, x=x, y=y
            )
            self.send_gesture("release")
        elif isinstance(control := controls[rng.randint(len(controls))], ipywidgets.Button):
            control.click()
        elif isinstance(control, ipywidgets.Checkbox):
            control.value = not control.value
        else:
            last = len(control.options) - 1
            control.index = int(rng.choice([0, last, rng.randint(last + 1)]))

    def get_state(self):
        values = [control.value for control in self.controls if hasattr(control, "value")]
        description, positions = encode_scene(self.explorable.scene())
        return values, description, bytes(positions)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "arguments"), CASES)
def test_fuzzing_keeps_the_scene_valid_and_reset_restores_it(name, arguments, caplog):
    view, rng = FakeView(getattr(ll.explore, name)(**arguments)), np.random.RandomState(0)
    initial_state = view.get_state()
    for _ in range(60):
        view.apply_random_action(rng)
    assert view.get_state() != initial_state
    if name != "lineup":  # its button starts the next round instead
        next(control for control in view.controls if control.description == "Reset").click()
        assert view.get_state() == initial_state
    assert not caplog.records  # ipywidgets logs exceptions from button handlers


@pytest.mark.parametrize("name", ll.explore.NAMES)
def test_no_explorable_uses_a_float_slider(name):
    controls = FakeView(getattr(ll.explore, name)()).controls
    assert not any(isinstance(control, ipywidgets.FloatSlider) for control in controls)


def test_slider_shows_the_nearest_stop_without_changing_the_attribute():
    w = ll.explore.collinearity()
    view = FakeView(w)
    view.send_gesture("move", panel=0, handle="move_correlation", index=0, x=0, y=0.8)
    assert w.r == pytest.approx(1.8 / 2.6)
    assert (view.controls[0].value, view.controls[0].label) == (0.69, "0.69")
