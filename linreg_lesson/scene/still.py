"""The matplotlib painter, which renders a scene as a static image."""

import base64
import io
import textwrap
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from PIL import Image

from .edges import clamp_to_panel
from .marks import Array, Mark
from .panel import Panel, Scene
from .theme import LIGHT

# Figures are laid out at 72 dpi, so that a point here is a pixel on the canvas.
FONT_SIZE, LINE_HEIGHT, PIXEL_RATIO = 12.0, 19, 1.5
MARKERS = {"circle": "o", "ring": "o", "handle": "o", "diamond": "D", "square": "s", "cross": "x"}
ARROWHEADS = {"up": "^", "down": "v", "left": "<", "right": ">"}


class StillFigure(Figure):
    """A figure that a notebook can display without pyplot."""

    def __repr__(self) -> str:
        return "<Figure>"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, object], dict[str, object]]:
        tiff, png = io.BytesIO(), io.BytesIO()
        self.savefig(tiff, format="tiff", dpi=72 * PIXEL_RATIO)
        # A palette makes the stored notebooks a third of the size.
        Image.open(tiff).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(png, "png")
        encoded = base64.b64encode(png.getvalue()).decode("ascii")
        return {"image/png": encoded}, {"image/png": {"width": round(72 * self.get_figwidth())}}


def draw_scene(scene: Scene, width: int, note: str = "") -> StillFigure:
    """Draw `scene` in a figure `width` pixels wide, with `note` in its top right corner.

    The layout is computed here: a layout engine would double the time, and `squares` marks need the
    final axes size.
    """
    layout: list[tuple[Panel, tuple[float, float, float, float]]] = []
    top = 6.0 + 14 * bool(note)
    for row in scene.rows:
        edges = width * np.cumsum([0, *(p.share for p in row)]) / sum(p.share for p in row)
        lefts = [
            start + _compute_left_margin(panel) for panel, start in zip(row, edges, strict=False)
        ]
        widths = [end - 16 - left for left, end in zip(lefts, edges[1:], strict=True)]
        height = max(panel.height for panel in row)
        sizes = [
            _compute_plot_size(panel, available_width, height)
            for panel, available_width in zip(row, widths, strict=True)
        ]
        top += 8 + LINE_HEIGHT * max(
            map(_count_heading_lines, row, [plot_width for plot_width, _ in sizes])
        )
        for panel, left, (plot_width, plot_height) in zip(row, lefts, sizes, strict=True):
            layout.append((panel, (left, top + plot_height, plot_width, plot_height)))
        top += height
    # No-break spaces keep each readout on one line.
    readouts = [f"{label}: {value}".replace(" ", "\xa0") for label, value in scene.readouts.items()]
    footer = [
        *_wrap_text("      ".join(readouts), width - 20),
        *_wrap_text(scene.message, width - 20),
    ]
    figure_height = top + LINE_HEIGHT * len(footer) + 4
    figure = StillFigure(figsize=(width / 72, figure_height / 72), dpi=72, facecolor=LIGHT["paper"])
    for panel, (left, bottom, plot_width, plot_height) in layout:
        box = (
            left / width,
            1 - bottom / figure_height,
            plot_width / width,
            plot_height / figure_height,
        )
        draw_panel(panel, figure.add_axes(box))
    figure.text(
        10 / width,
        1 - top / figure_height,
        "\n".join(footer),
        size=FONT_SIZE + 1,
        va="top",
        parse_math=False,
    )
    figure.text(
        0.99,
        1 - 4 / figure_height,
        note,
        size=FONT_SIZE - 1,
        color=LIGHT["muted"],
        ha="right",
        va="top",
    )
    return figure


def _compute_plot_size(panel: Panel, width: float, height: float) -> tuple[float, float]:
    plot_height = height - 12 - 16 * (panel.xticks != {}) - 20 * bool(panel.xlabel)
    return (min(width, plot_height),) * 2 if panel.square else (width, plot_height)


def _compute_left_margin(panel: Panel) -> float:
    longest = max((max(3, len(label)) for _, label in panel.get_ticks()[1]), default=0)
    return 12 + 7.5 * longest + 22 * bool(panel.ylabel)


def _wrap_text(text: str, width: float) -> list[str]:
    return textwrap.wrap(text, max(8, int(width / 7.6)))


def _compute_legend_shape(panel: Panel, width: float) -> tuple[int, int]:
    """Return the legend's (rows, columns), with as many columns as fit in `width`."""
    sizes = [6.6 * len(m.style["label"]) + 40 for m in panel.marks if m.style.get("label")]
    for columns in range(len(sizes), 1, -1):
        if sum(column.max() for column in np.array_split(sizes, columns)) <= width + 25:
            return -(-len(sizes) // columns), columns
    return len(sizes), 1


def _count_heading_lines(panel: Panel, width: float) -> int:
    return len(_wrap_text(panel.title, width + 8)) + _compute_legend_shape(panel, width)[0]


def draw_panel(panel: Panel, ax: Axes) -> None:
    (xticks, yticks), ink, muted = panel.get_ticks(), LIGHT["ink"], LIGHT["muted"]
    width = ax.bbox.width * 72 / ax.figure.dpi
    if panel.xticks is None and len(xticks) * (7.5 * len(xticks[-1][1]) + 8) > width:
        xticks = xticks[::2]
    for axis, ticks, label in ((ax.xaxis, xticks, panel.xlabel), (ax.yaxis, yticks, panel.ylabel)):
        axis.set_ticks(
            [position for position, _ in ticks], [name for _, name in ticks], parse_math=False
        )
        axis.set_label_text(label, size=FONT_SIZE, color=ink, parse_math=False)
    ax.set(xlim=panel.xlim, ylim=panel.ylim, axisbelow=True)
    ax.grid(color=LIGHT["grid"], linewidth=1)
    ax.tick_params(length=0, pad=6, labelsize=FONT_SIZE - 1, labelcolor=muted)
    ax.spines[:].set_visible(False)
    ax.spines["bottom"].set(visible=bool(xticks), color=muted)
    legend_entries = []
    for z_order, mark in enumerate(clamp_to_panel(panel).marks):
        swatch = _draw_mark(mark, ax, 3 + z_order)
        if mark.style.get("label"):
            legend_entries.append((swatch, mark.style["label"]))
    rows, columns = _compute_legend_shape(panel, width)
    if legend_entries:
        legend = ax.legend(
            *zip(*legend_entries, strict=True),
            ncols=columns,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            frameon=False,
            fontsize=FONT_SIZE - 0.5,
            borderpad=0,
            borderaxespad=0.4,
            handlelength=1.5,
            handletextpad=0.4,
            columnspacing=1.1,
        )
        for entry in legend.get_texts():
            entry.set(parse_math=False, color=ink)
    title = "\n".join(_wrap_text(panel.title, width + 8))
    title_font = {"size": FONT_SIZE, "weight": "bold", "color": ink}
    ax.set_title(title, title_font, loc="left", y=1, pad=8 + LINE_HEIGHT * rows, parse_math=False)


def _draw_mark(mark: Mark, ax: Axes, z_order: int) -> Artist:
    """Draw `mark` on `ax`, and return its legend handle."""
    style, color = mark.style, LIGHT[mark.role]
    rgba, width = to_rgba(color, style.get("alpha", 1)), style.get("width", 1)
    linestyle: Literal["--", "-"] = "--" if style.get("dashed") else "-"
    if mark.kind == "text":
        return _draw_text(mark, ax, z_order)
    if mark.kind == "points":
        return _draw_points(mark, ax, z_order)
    shapes = _compute_vertices(mark, ax)
    if mark.kind in ("area", "bars", "squares"):
        edge = to_rgba(color, 0.7)
        ax.add_collection(PolyCollection(shapes, fc=rgba, ec=edge, lw=width, zorder=z_order), False)
        return Patch(fc=rgba, ec=edge, lw=width)
    strokes = LineCollection(shapes, color=rgba, lw=width, ls=linestyle, zorder=z_order)
    ax.add_collection(strokes, False)
    return Line2D([], [], color=color, linewidth=max(width, 1.5), linestyle=linestyle)


def _compute_vertices(mark: Mark, ax: Axes) -> Sequence[Array]:
    """Return the mark's polylines or polygons, each as rows of (x, y)."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    if mark.kind == "hline":
        return [np.array([(left, y), (right, y)]) for y in mark.y]
    if mark.kind == "vline":
        return [np.array([(x, bottom), (x, top)]) for x in mark.x]
    if mark.kind in ("line", "area"):
        path = np.column_stack([mark.x, mark.y])
        gaps = [-1, *np.flatnonzero(~np.isfinite(mark.x + mark.y)), len(path)]
        return [path[start + 1 : end] for start, end in pairwise(gaps) if end - start > 2]
    (x0, x1), (y0, y1) = mark.x.reshape(2, -1), mark.y.reshape(2, -1)
    if mark.kind == "segments":
        return list(np.transpose([(x0, y0), (x1, y1)], (2, 0, 1)))
    if mark.kind == "squares":
        x_per_y = (right - left) / ax.bbox.width * ax.bbox.height / (top - bottom)
        x1 = x0 + np.sign(x1) * abs(y1 - y0) * x_per_y
    return list(np.transpose([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], (2, 0, 1)))


def _draw_points(mark: Mark, ax: Axes, z_order: int) -> Artist:
    shape, radius, color = mark.style["shape"], mark.style["size"], LIGHT[mark.role]
    size = 2 * radius / (2**0.5 if shape == "diamond" else 1)
    properties = {"color": color, "zorder": z_order, "clip_on": False}
    (markers,) = ax.plot(mark.x, mark.y, (MARKERS | ARROWHEADS)[shape], ms=size)
    markers.set(alpha=mark.style["alpha"], mew=2, **properties)
    if shape in ARROWHEADS:
        outline = withStroke(linewidth=mark.style.get("width", 2), foreground=LIGHT["paper"])
        markers.set(mew=0, path_effects=[outline])
    elif shape in ("ring", "handle"):
        markers.set_markerfacecolor("none" if shape == "ring" else LIGHT["paper"])
    elif shape != "cross":
        markers.set(mec=LIGHT["paper"], mew=0.8 * (radius > 3.5))
    if shape == "handle":
        ax.plot(mark.x, mark.y, "o", ms=radius, mew=0)[0].set(**properties)
    swatch = Line2D([], [])
    swatch.update_from(markers)
    swatch.set(alpha=1, markersize=8)
    return swatch


def _draw_text(mark: Mark, ax: Axes, z_order: int) -> Artist:
    place = mark.style["place"].replace("centre", "")
    dx, dy = ("e" in place) - ("w" in place), ("n" in place) - ("s" in place)
    return ax.annotate(
        mark.style["text"],
        (mark.x[0], mark.y[0]),
        (8 * dx, 7 * dy),
        textcoords="offset points",
        ha=("center", "left", "right")[dx],
        va=("center", "bottom", "top")[dy],
        size=FONT_SIZE,
        color=LIGHT[mark.role],
        path_effects=[withStroke(linewidth=3, foreground=LIGHT["paper"])],
        parse_math=False,
        zorder=z_order,
    )
