"""The entry point for static rendering. A host without matplotlib can replace the painter."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from .panel import Scene

if TYPE_CHECKING:
    from .still import StillFigure

DEFAULT_WIDTH = 820
Painter = Callable[[Scene, int, str], Any]

_painter: Painter | None = None


def set_painter(painter: Painter) -> None:
    """Use `painter(scene, width, note)`, which returns a figure-like object, for still images."""
    global _painter
    _painter = painter


def render_still(scene: Scene, width: int = DEFAULT_WIDTH, note: str = "") -> "StillFigure":
    if _painter:
        return cast("StillFigure", _painter(scene, width, note))
    from .still import draw_scene

    return draw_scene(scene, width, note)
