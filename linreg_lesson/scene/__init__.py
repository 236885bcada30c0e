"""Scene descriptions: panels of marks, rendered by both the canvas and matplotlib painters."""

from ..notation import number
from .axes import limits
from .marks import (
    Array,
    Mark,
    area,
    band,
    bars,
    handle,
    hline,
    line,
    points,
    segments,
    squares,
    text,
    vline,
)
from .panel import Limits, Panel, Scene
from .proportions import percent, share
from .theme import Role

__all__ = [
    "Array",
    "Limits",
    "Mark",
    "Panel",
    "Role",
    "Scene",
    "area",
    "band",
    "bars",
    "handle",
    "hline",
    "limits",
    "line",
    "number",
    "percent",
    "points",
    "segments",
    "share",
    "squares",
    "text",
    "vline",
]
