"""Point removal, undo and reset, and the MIME bundle that a notebook displays."""

import sys
from types import SimpleNamespace

import linreg_lesson as ll
from linreg_teaching.jupyter.save_hook import WIDGET_VIEW


def send_gesture(explorable, kind, **fields):
    explorable.handle_gesture({"type": kind, "view": "", "serial": 1, "panel": 0, **fields})
    return explorable.scene()


def test_message_reflects_the_remaining_point_count():
    w = ll.explore.drag_points([0, 1], [1, 3])
    assert w.widget
    assert "One point" in send_gesture(w, "remove", handle="move_point", index=0).message
    assert "No points" in send_gesture(w, "remove", handle="move_point", index=0).message
    assert "One point" in send_gesture(w, "add", x=0.2, y=0.2).message


def test_no_op_gesture_adds_no_undo_step():
    w = ll.explore.drag_points([0, 1, 2], [1, 3, 2])
    assert w.widget
    for _ in range(2):
        send_gesture(w, "remove", handle="move_point", index=2)
    w.undo()
    assert list(w.y) == [1, 3, 2]


def test_reset_restores_dropdowns():
    w = ll.explore.drag_points()
    data, residuals, _, reset = w.widget.children[0].children
    data.value, residuals.value = "A curve", "squares"
    reset.click()
    assert (data.value, residuals.value) == (w.preset, w.residuals) == ("A trend", "segments")


def test_mime_bundle_includes_colab_widget_manager_metadata(monkeypatch):
    manager = "https://colab.invalid/manager.js"
    colab = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url=manager)
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    data, metadata = ll.explore.drag_points()._repr_mimebundle_()
    assert metadata[WIDGET_VIEW] == {"colab": {"custom_widget_manager": {"url": manager}}}
    assert {WIDGET_VIEW, "image/png"} <= set(data)
