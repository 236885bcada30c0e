"""The base class of explorables: dispatches a gesture to its handler and sends the new scene."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import ipywidgets

from ..scene import Limits, Scene, painting
from ..scene.canvas import Canvas
from ..scene.serialization import encode_scene, get_handles, interpolate_fraction
from . import EXPLORABLE_TEXT
from .controls import Controls

STILL_NOTE = "Still picture. Press Run lesson in the toolbar (or Run All) to make it live."


class Explorable(Controls, ABC):
    """Holds state, a `scene()` that describes it, and handlers that update it during a drag."""

    _current_scene: Scene
    _is_updating = False
    _frozen_limits: list[tuple[Limits, Limits]] | None = None  # set for the duration of a drag

    @abstractmethod
    def scene(self) -> Scene:
        """Return the scene for the current state."""

    def controls(self) -> list[ipywidgets.Widget]:
        """Return the sliders, dropdowns, checkboxes and buttons to display above the scene."""
        return []

    def save_undo_state(self) -> None:  # noqa: B027
        """Called before each drag, addition and removal."""

    def undo(self) -> None:  # noqa: B027
        """Called by the Z key."""

    @cached_property
    def widget(self) -> ipywidgets.Widget:
        """The live ipywidgets widget, for use in a custom layout."""
        self._current_scene = self.scene()
        description, positions = encode_scene(self._current_scene)
        undoable = type(self).undo is not Explorable.undo
        opening = {"scene": description, "positions": positions, "undoable": undoable}
        self._canvas = Canvas(opening=opening)
        self._canvas.on_msg(lambda _, gesture, __: self.handle_gesture(gesture))
        controls = self.controls()
        control_rows = [ipywidgets.HBox(controls).add_class("linreg-controls")] if controls else []
        return ipywidgets.VBox([*control_rows, self._canvas]).add_class("linreg-explorable")

    def refresh(self) -> None:
        """Redraw, after changing the state from a cell."""
        if "widget" in vars(self) and not self._is_updating:
            self._apply_change(lambda: None)

    def handle_gesture(self, gesture: dict[str, Any]) -> None:
        """Apply a `gesture` message from the browser, and reply with the new scene."""
        reply = {"view": gesture["view"], "serial": gesture["serial"]}
        self._apply_change(lambda: self._dispatch_gesture(gesture), **reply)

    def _dispatch_gesture(self, gesture: dict[str, Any]) -> None:
        kind = gesture["type"]
        if kind != "move":
            self._frozen_limits = None
        if kind == "undo":
            self.undo()
        if "panel" not in gesture:
            return
        panel = self._current_scene.panels[gesture["panel"]]
        mark, index = get_handles(panel).get(gesture.get("handle", "")), gesture.get("index", 0)
        x = interpolate_fraction(gesture.get("x", 0), panel.xlim)
        y = interpolate_fraction(gesture.get("y", 0), panel.ylim)
        if kind == "add" and panel.add:
            self.save_undo_state()
            panel.add(x, y)
        elif mark is None or index >= mark.x.size:
            return  # The handle was removed while the gesture was in flight.
        elif kind == "remove" and mark.remove:
            self.save_undo_state()
            mark.remove(index)
        elif kind == "move" and mark.drag:
            if self._frozen_limits is None and not gesture.get("continuesUndoStep"):
                self.save_undo_state()
            self._frozen_limits = [(each.xlim, each.ylim) for each in self._current_scene.panels]
            # A fixed coordinate keeps its float64 value, not the browser's float32 one.
            along = mark.style.get("along", "xy")
            x = x if "x" in along else float(mark.x[index])
            mark.drag(index, x, y if "y" in along else float(mark.y[index]))

    def _apply_change(self, action: Callable[[], object], **reply: object) -> None:
        start_time = time.perf_counter()
        self._is_updating = True  # makes a refresh() inside `action` a no-op
        try:
            action()
            scene = self.scene()
            for panel, axis_limits in zip(scene.panels, self._frozen_limits or [], strict=False):
                panel.xlim, panel.ylim = axis_limits
            description, positions = encode_scene(scene)
            self._current_scene = scene
            self._update_controls()
        except Exception as error:
            # An exception in a comm handler reaches only the kernel log, so display it instead.
            description, positions = encode_scene(self._current_scene)
            description["message"] = describe_error(error)
            with suppress(Exception):  # revert a control whose value was rejected
                self._update_controls()
        finally:
            self._is_updating = False
        cost = 1000 * (time.perf_counter() - start_time)
        self._canvas.send({"scene": description, "cost": cost, **reply}, [positions])

    def __repr__(self) -> str:
        return EXPLORABLE_TEXT

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, object], dict[str, object]]:
        self.refresh()
        widget_data = self.widget._repr_mimebundle_()
        # Colab needs this metadata to render an anywidget, and the enclosing VBox omits it.
        _, colab_metadata = self._canvas._repr_mimebundle_() or ({}, {})
        still = painting.render_still(self._current_scene, note=STILL_NOTE)
        image_data, image_metadata = still._repr_mimebundle_()
        data = {**widget_data, **image_data, "text/plain": repr(self)}
        return data, {**colab_metadata, **image_metadata}


def describe_error(error: Exception) -> str:
    """Format `error`. A ValueError's message is written for students, so it omits the type."""
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
