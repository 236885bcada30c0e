"""Serializes a scene for the browser, as a JSON description and one buffer of positions.

Positions are encoded as fractions of their panel, so that float32 is precise enough even for
timestamps.
"""

from dataclasses import replace

import numpy as np

from .edges import clamp_to_panel
from .marks import Mark
from .panel import Limits, Panel, Scene


def get_handles(panel: Panel) -> dict[str, Mark]:
    """Return the panel's draggable marks, keyed by callback name, which is stable across scenes."""
    handles: dict[str, Mark] = {}
    for mark in panel.marks:
        if mark.drag:
            name = getattr(mark.drag, "__name__", "handle")
            while name in handles:
                name += "+"
            handles[name] = mark
    return handles


def interpolate_fraction(fraction: float, span: Limits) -> float:
    return span[0] + fraction * (span[1] - span[0])


def encode_scene(scene: Scene) -> tuple[dict[str, object], memoryview]:
    scene = replace(scene, rows=[[clamp_to_panel(panel) for panel in row] for row in scene.rows])
    positions = np.empty(2 * sum(m.x.size for p in scene.panels for m in p.marks), np.float32)
    start = 0
    with np.errstate(over="ignore"):
        for panel in scene.panels:
            for mark in panel.marks:
                for values, (low, high) in ((mark.x, panel.xlim), (mark.y, panel.ylim)):
                    positions[start : start + values.size] = (values - low) * (1 / (high - low))
                    start += values.size
    description: dict[str, object] = {
        "rows": [[_serialize_panel(panel) for panel in row] for row in scene.rows],
        "readouts": list(scene.readouts.items()),
        "message": scene.message,
    }
    return description, positions.data.cast("B")


def _serialize_panel(panel: Panel) -> dict[str, object]:
    names = {id(mark): name for name, mark in get_handles(panel).items()}
    xticks, yticks = (
        [(round((position - low) / (high - low), 5), label) for position, label in ticks]
        for ticks, (low, high) in zip(panel.get_ticks(), (panel.xlim, panel.ylim), strict=True)
    )
    marks = [
        {"kind": mark.kind, "role": mark.role, "count": mark.x.size, **mark.style}
        | ({"handle": names[id(mark)], "removable": bool(mark.remove)} if mark.drag else {})
        for mark in panel.marks
    ]
    return {
        "title": panel.title,
        "xlabel": panel.xlabel,
        "ylabel": panel.ylabel,
        "xticks": xticks,
        "yticks": yticks,
        "height": panel.height,
        "share": panel.share,
        "square": panel.square,
        "addable": bool(panel.add),
        "marks": marks,
    }
