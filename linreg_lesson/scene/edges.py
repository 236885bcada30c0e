"""Clamps marks to their panel, and adds an arrowhead on the edge for each out-of-range value."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .marks import Array, Mark, Shape, Style, points
from .panel import Limits, Panel

EDGE_TOLERANCE = 1e-6  # fraction of the axis span; a point dragged to the edge is in range
ARROWHEADS_PER_EDGE = 100  # any more would overlap


def clamp_to_panel(panel: Panel) -> Panel:
    """Return a copy of `panel` with points and text clamped to its limits, plus arrowheads."""
    marks: list[Mark] = []
    for mark in panel.marks:
        if not (_is_out_of_range(mark.x, panel.xlim) or _is_out_of_range(mark.y, panel.ylim)):
            marks.append(mark)
        elif mark.kind in ("points", "text"):
            marks.append(replace(mark, x=mark.x.clip(*panel.xlim), y=mark.y.clip(*panel.ylim)))
            marks += _make_arrowheads(mark.x, mark.y, mark, panel) if mark.kind == "points" else []
        else:
            marks += [mark, *_make_arrowheads(*_find_overflow_candidates(mark, panel), mark, panel)]
    return replace(panel, marks=marks)


def _classify_overflow(values: Array, span: Limits) -> Array:
    """Return −1 for each value below `span`, 1 for each above it, and otherwise 0."""
    tolerance = EDGE_TOLERANCE * (span[1] - span[0])
    return (values > span[1] + tolerance).astype(np.float64) - (values < span[0] - tolerance)


def _is_out_of_range(values: Array, span: Limits) -> bool:
    return bool(np.count_nonzero(values < span[0]) or np.count_nonzero(values > span[1]))


def _find_overflow_candidates(mark: Mark, panel: Panel) -> tuple[Array, Array]:
    """Return the (x, y) positions of `mark` that get an arrowhead if they are out of range."""
    x, y = mark.x, mark.y
    if mark.kind == "hline":
        return np.full_like(y, np.mean(panel.xlim)), y
    if mark.kind == "vline":
        return x, np.full_like(x, np.mean(panel.ylim))
    if mark.kind == "bars":
        return x.reshape(2, -1).mean(axis=0), y.reshape(2, -1)[1]
    if mark.kind == "segments":
        # Axis-aligned segments represent a length, so clipping them must be indicated.
        (x0, x1), (y0, y1) = x.reshape(2, -1), y.reshape(2, -1)
        is_axis_aligned = np.tile((x0 == x1) | (y0 == y1), 2)
        return x[is_axis_aligned], y[is_axis_aligned]
    # A clipped curve needs an arrowhead only if it lies entirely beyond one edge.
    is_finite = np.isfinite(x + y)
    x, y = x[is_finite], y[is_finite]
    if x.size and any(
        abs(_classify_overflow(*axis).mean()) == 1 for axis in ((x, panel.xlim), (y, panel.ylim))
    ):
        return np.median(x, keepdims=True), np.median(y, keepdims=True)
    return x[:0], y[:0]


def _make_arrowheads(x: Array, y: Array, mark: Mark, panel: Panel) -> list[Mark]:
    x_overflow, y_overflow = _classify_overflow(x, panel.xlim), _classify_overflow(y, panel.ylim)
    masks: dict[Shape, NDArray[np.bool_]] = {
        "up": y_overflow > 0,
        "down": y_overflow < 0,
        "right": (x_overflow > 0) & (y_overflow == 0),
        "left": (x_overflow < 0) & (y_overflow == 0),
    }
    # An arrowhead and its outline cover an ordinary point, but a handle stays visible around them.
    point_size = mark.style.get("size", 0)
    size = 4.5 if mark.style.get("shape") == "handle" else min(8, max(4, point_size + 2.5))
    style: Style = {"size": size, "width": 4 if point_size > 3 else 0.5, "alpha": 1}
    arrowheads = []
    for shape, mask in masks.items():
        if mask.any():
            edge_x, edge_y = x[mask].clip(*panel.xlim), y[mask].clip(*panel.ylim)
            edge_position = edge_x / np.ptp(panel.xlim) + edge_y / np.ptp(panel.ylim)
            _, indices = np.unique(np.round(ARROWHEADS_PER_EDGE * edge_position), return_index=True)
            arrowheads.append(
                points(edge_x[indices], edge_y[indices], mark.role, **style | {"shape": shape})
            )
    return arrowheads
