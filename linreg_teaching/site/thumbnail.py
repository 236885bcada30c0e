"""Create the home page's thumbnails: each page's first explorable, small and unlabelled."""

import base64
import json
from typing import Any

_HEIGHT = 132
_MARK_SCALE = 0.6
_UNLABELLED_PANEL = {
    "title": "",
    "xlabel": "",
    "ylabel": "",
    "xticks": [],
    "yticks": [],
    "addable": False,
}


def create_thumbnail(widgets: list[dict[str, Any]]) -> str:
    """Return the scene as JSON for frontend/src/figures.js, or "" if `widgets` has no canvas."""
    canvas_message = next(
        (each for each in widgets if "opening" in each["data"].get("state", {})), None
    )
    if not canvas_message:
        return ""
    positions, start = base64.b64decode(canvas_message["buffers"][0]), 0
    panels, retained_positions = [], b""
    for panel in canvas_message["data"]["state"]["opening"]["scene"]["rows"][0]:
        marks = []
        for mark in panel["marks"]:
            end = start + 8 * mark["count"]  # Each point is two 32-bit numbers.
            if mark["kind"] != "text":
                marks.append(_scale_mark(mark))
                retained_positions += positions[start:end]
            start = end
        panels.append(panel | _UNLABELLED_PANEL | {"height": _HEIGHT, "marks": marks})
    scene = {"rows": [panels], "readouts": [], "message": ""}
    payload = {"scene": scene, "positions": base64.b64encode(retained_positions).decode("ascii")}
    return json.dumps(payload, separators=(",", ":"))


def _scale_mark(mark: dict[str, Any]) -> dict[str, Any]:
    static_mark = {
        key: value for key, value in mark.items() if key not in ("label", "handle", "link")
    }
    return static_mark | {
        key: round(mark[key] * _MARK_SCALE, 2) for key in ("size", "width") if key in mark
    }
