"""The marks that a panel can contain. All positions are in data coordinates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .theme import Role

Array = NDArray[np.float64]
Kind = Literal["points", "line", "segments", "squares", "area", "bars", "text", "hline", "vline"]
Shape = Literal[
    "circle", "ring", "diamond", "square", "cross", "handle", "up", "down", "left", "right"
]
Place = Literal["centre", "n", "ne", "e", "se", "s", "sw", "w", "nw"]


class Style(TypedDict, total=False):
    """A mark's appearance. Sizes are in CSS pixels."""

    label: str  # its entry in the panel's legend
    alpha: float
    width: float  # of a line or an outline
    dashed: bool
    size: float  # a point's radius
    shape: Shape
    link: str  # points with the same link and index are highlighted together
    along: Literal["x", "y", "xy"]  # the directions in which a handle moves
    text: str
    place: Place


@dataclass(slots=True)
class Mark:
    """One graphic. Segments, squares and bars store all start points, then all end points."""

    kind: Kind
    x: Array
    y: Array
    role: Role
    style: Style
    drag: Callable[[int, float, float], None] | None = None
    remove: Callable[[int], None] | None = None


def _make_mark(kind: Kind, x: ArrayLike, y: ArrayLike, role: Role, style: Style) -> Mark:
    xs, ys = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if xs.shape != ys.shape:
        xs, ys = np.broadcast_arrays(xs, ys)
    if kind == "line" and xs.ndim == 2:
        gap = np.full((len(xs), 1), np.nan)
        xs, ys = np.hstack([xs, gap]), np.hstack([ys, gap])
    return Mark(kind, xs.ravel(), ys.ravel(), role, style)


def _make_paired_mark(kind: Kind, corners: tuple[ArrayLike, ...], role: Role, style: Style) -> Mark:
    x0, y0, x1, y1 = np.broadcast_arrays(*corners)
    return _make_mark(kind, (x0, x1), (y0, y1), role, style)


def points(
    x: ArrayLike,
    y: ArrayLike,
    role: Role = "data",
    *,
    drag: Callable[[int, float, float], None] | None = None,
    remove: Callable[[int], None] | None = None,
    **style: Unpack[Style],
) -> Mark:
    """Points, smaller and more transparent when many. Dragging one calls `drag(index, x, y)`."""
    mark = _make_mark("points", x, y, role, style)
    density_level = sum(mark.x.size > count for count in (40, 150, 600, 4000))
    style.setdefault("size", (5.5, 4.0, 3.0, 2.2, 1.6)[density_level])
    style.setdefault("alpha", (1.0, 0.85, 0.6, 0.45, 0.4)[density_level])
    style.setdefault("shape", "circle")
    mark.drag, mark.remove = drag, remove
    return mark


def handle(
    x: ArrayLike,
    y: ArrayLike,
    drag: Callable[[int, float, float], None],
    role: Role = "guess",
    **style: Unpack[Style],
) -> Mark:
    """Draggable controls that are not data. Dragging one calls `drag(index, x, y)`."""
    style.setdefault("size", 9)
    style.setdefault("shape", "handle")
    return points(x, y, role, drag=drag, **style)


def line(x: ArrayLike, y: ArrayLike, role: Role = "fit", **style: Unpack[Style]) -> Mark:
    """A curve through the points, broken at each NaN. With 2-D input, one curve a row."""
    return _make_mark("line", x, y, role, {"width": 2.5, "dashed": role == "truth", **style})


def hline(y: ArrayLike, role: Role = "muted", **style: Unpack[Style]) -> Mark:
    """Horizontal lines across the whole panel."""
    return _make_mark("hline", 0, y, role, {"width": 1.5, "dashed": role == "truth", **style})


def vline(x: ArrayLike, role: Role = "muted", **style: Unpack[Style]) -> Mark:
    """Vertical lines across the whole panel."""
    return _make_mark("vline", x, 0, role, {"width": 1.5, "dashed": role == "truth", **style})


def segments(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    role: Role = "residual",
    **style: Unpack[Style],
) -> Mark:
    """Line segments from (x0, y0) to (x1, y1)."""
    return _make_paired_mark("segments", (x0, y0, x1, y1), role, {"width": 1.5, **style})


def squares(
    x: ArrayLike,
    y0: ArrayLike,
    y1: ArrayLike,
    role: Role = "residual",
    *,
    leftward: ArrayLike = False,
    **style: Unpack[Style],
) -> Mark:
    """Shapes that are square on the screen, each with one side from (x, y0) to (x, y1)."""
    # The width depends on the aspect ratio on screen, so x1 encodes only the direction.
    x1 = np.where(leftward, -np.inf, np.inf)
    return _make_paired_mark("squares", (x, y0, x1, y1), role, {"alpha": 0.16, "width": 1, **style})


def bars(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    role: Role = "data",
    **style: Unpack[Style],
) -> Mark:
    """Filled rectangles with opposite corners (x0, y0) and (x1, y1)."""
    return _make_paired_mark("bars", (x0, y0, x1, y1), role, {"alpha": 0.75, "width": 0, **style})


def area(x: ArrayLike, y: ArrayLike, role: Role = "fit", **style: Unpack[Style]) -> Mark:
    """Filled polygons, separated by NaN."""
    return _make_mark("area", x, y, role, {"alpha": 0.18, "width": 0, **style})


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, role: Role = "fit", **style: Unpack[Style]
) -> Mark:
    """The region between two curves."""
    xs, lows, highs = np.broadcast_arrays(x, low, high)
    return area((xs, xs[::-1]), (lows, highs[::-1]), role, **style)


def text(x: float, y: float, words: str, role: Role = "ink", place: Place = "centre") -> Mark:
    """A one-line label, on the point or beside it in the compass direction `place`."""
    return _make_mark("text", x, y, role, {"text": words, "place": place})
