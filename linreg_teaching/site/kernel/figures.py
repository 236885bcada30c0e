"""Static figures for the page's canvas, so that a lesson need not download matplotlib."""

import base64
import json
from functools import cached_property
from typing import Any

from linreg_lesson.scene import Scene
from linreg_lesson.scene.serialization import encode_scene

SCENE_MIME_TYPE = "application/vnd.linreg-lesson.scene+json"


class CanvasFigure:
    """A proxy for a matplotlib figure, which it creates on the first attribute access."""

    def __init__(self, scene: Scene, width: int, note: str = "") -> None:
        self._scene, self._width = scene, width

    @cached_property
    def _figure(self) -> Any:
        from linreg_lesson.scene.still import draw_scene

        return draw_scene(self._scene, self._width)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._figure, name)

    def __repr__(self) -> str:
        return "<Figure>"

    def _repr_mimebundle_(self, **_: object) -> Any:
        if "_figure" in vars(self):
            return self._figure._repr_mimebundle_()
        scene, positions = encode_scene(self._scene)
        payload = {"scene": scene, "positions": base64.b64encode(positions).decode("ascii")}
        return {
            SCENE_MIME_TYPE: json.dumps(payload | {"width": self._width}, separators=(",", ":"))
        }, {}
