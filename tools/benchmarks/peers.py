"""One scene in four libraries: points, the fitted line, residuals, a residual panel and a readout.

The last point is the one that is dragged. This module runs in the notebook's kernel, which may be
Pyodide, so it uses Python 3.12 syntax and imports each peer only in its builder.
"""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

import linreg_lesson as ll
from linreg_lesson.scene.theme import LIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

type Array = NDArray[np.float64]

LIMITS = (0, 10)
LINE_X = np.array(LIMITS, dtype=float)


def generate_sample(n: int) -> tuple[Array, Array]:
    """The last point has a fifth of the leverage at any `n`, so that the line visibly moves."""
    rng = np.random.RandomState(n)
    x = rng.uniform(-1, 1, n) * min(1.8, 7 * (0.75 / n) ** 0.5) + 2
    y = rng.normal(5, 1.2, n)
    y[:-1] = ll.ols(x[:-1], y[:-1]).residuals + 5
    x[-1], y[-1] = 9, 6
    return x, y


def compute_scene_data(x: Array, y: Array) -> tuple[Array, Array, tuple[Array, Array], str]:
    """Return the fitted values at `LINE_X`, the residuals, their segments and the readout."""
    slope, intercept = np.polyfit(x, y, 1)
    e = y - intercept - slope * x
    readout = (
        f"ŷ = {intercept:.3f} + {slope:.3f} x   SSE {e @ e:.1f}   R² {1 - e.var() / y.var():.3f}"
    )
    # One NaN-separated polyline draws much faster than a line per residual.
    segments = np.repeat(x, 3), np.column_stack([y, y - e, np.full(len(x), np.nan)]).ravel()
    return intercept + slope * LINE_X, e, segments, readout


def get_point_radius(n: int) -> float:
    return float(ll.scene.points(np.zeros(n), 0).style["size"])


def build_explorable(n: int) -> object:
    return ll.explore.drag_points(*generate_sample(n), xlim=LIMITS, ylim=LIMITS)


def build_bqplot_widget(n: int) -> object:
    import bqplot as bq
    import ipywidgets

    x, y = generate_sample(n)
    scales = {"x": bq.LinearScale(min=0, max=10), "y": bq.LinearScale(min=0, max=10)}
    side_scales = {"x": scales["x"], "y": bq.LinearScale(min=-5, max=5)}
    size = round(np.pi * get_point_radius(n) ** 2)
    points = bq.Scatter(x=x, y=y, scales=scales, colors=[LIGHT["data"]], default_size=size)
    points.enable_move = True
    line = bq.Lines(x=LINE_X, scales=scales, colors=[LIGHT["fit"]], stroke_width=2.5)
    residual_lines = bq.Lines(scales=scales, colors=[LIGHT["residual"]], stroke_width=1)
    residual_points = bq.Scatter(scales=side_scales, colors=[LIGHT["residual"]], default_size=size)
    label = ipywidgets.Label()

    def update_marks() -> None:
        line.y, e, segments, label.value = compute_scene_data(x, y)
        with residual_lines.hold_sync(), residual_points.hold_sync():
            residual_lines.x, residual_lines.y = segments
            residual_points.x, residual_points.y = x.copy(), e

    def move_point(_: object, event: dict[str, Any]) -> None:
        x[event["index"]], y[event["index"]] = event["point"]["x"], event["point"]["y"]
        update_marks()

    def build_panel(marks: list[Any], scales: dict[str, Any], width: int) -> object:
        axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
        margin = {"top": 10, "bottom": 40, "left": 45, "right": 10}
        layout = {"width": f"{width}px", "height": "350px"}
        return bq.Figure(marks=marks, axes=axes, fig_margin=margin, layout=layout, padding_y=0)

    points.on_drag(move_point)
    update_marks()
    main_panel = build_panel([residual_lines, line, points], scales, 530)
    side_panel = build_panel([residual_points], side_scales, 310)
    return ipywidgets.VBox([ipywidgets.HBox([main_panel, side_panel]), label])


def draw_matplotlib_scene(figure: Figure, x: Array, y: Array) -> tuple[Axes, Callable[[], None]]:
    """Return the main axes, and a function that updates the artists from `x` and `y`."""
    main_axes, side_axes = figure.subplots(1, 2, width_ratios=[1.7, 1])
    figure.subplots_adjust(left=0.05, right=0.98)
    main_axes.set(xlim=LIMITS, ylim=LIMITS)
    side_axes.set(xlim=LIMITS, ylim=(-5, 5))
    size = 1.44 * get_point_radius(len(x))
    point_style = {"marker": "o", "linestyle": "", "markersize": size, "mew": 0}
    (residual_lines,) = main_axes.plot([], [], color=LIGHT["residual"], linewidth=0.7)
    (line,) = main_axes.plot([], [], color=LIGHT["fit"], linewidth=1.8)
    (points,) = main_axes.plot([], [], color=LIGHT["data"], **point_style)
    (residual_points,) = side_axes.plot([], [], color=LIGHT["residual"], **point_style)
    label = figure.text(0.05, 0.92, "")

    def update_artists() -> None:
        line_y, e, segments, readout = compute_scene_data(x, y)
        residual_lines.set_data(*segments)
        line.set_data(LINE_X, line_y)
        points.set_data(x, y)
        residual_points.set_data(x, e)
        label.set_text(readout)

    update_artists()
    return main_axes, update_artists


def build_ipympl_widget(n: int) -> object:
    import matplotlib
    import matplotlib.pyplot as plt

    matplotlib.use("module://ipympl.backend_nbagg")
    x, y = generate_sample(n)
    with plt.ioff():
        figure = plt.figure(figsize=(8.5, 3.7))
    canvas: Any = figure.canvas  # ipympl's subclass, which is untyped
    canvas.header_visible = canvas.footer_visible = canvas.toolbar_visible = False
    main_axes, update_artists = draw_matplotlib_scene(figure, x, y)
    selected_indices: list[np.intp] = []

    def select_point(event: Any) -> None:
        selected_indices[:] = [np.argmin(np.hypot(x - event.xdata, y - event.ydata))]

    def move_point(event: Any) -> None:
        if selected_indices and event.inaxes is main_axes:
            x[selected_indices], y[selected_indices] = event.xdata, event.ydata
            update_artists()
            canvas.draw_idle()

    canvas.mpl_connect("button_press_event", select_point)
    canvas.mpl_connect("motion_notify_event", move_point)
    canvas.mpl_connect("button_release_event", lambda _: selected_indices.clear())
    return canvas


def build_interact_widget(n: int) -> object:
    """A slider moves the point, since a static figure cannot be dragged."""
    import ipywidgets
    from IPython.display import Image, display
    from matplotlib.figure import Figure

    x, y = generate_sample(n)
    figure = Figure(figsize=(8.5, 3.7))
    _, update_artists = draw_matplotlib_scene(figure, x, y)

    def display_figure(height: float) -> None:
        y[-1] = height
        update_artists()
        png = io.BytesIO()
        figure.savefig(png, format="png")
        display(Image(png.getvalue()))  # type: ignore[no-untyped-call]

    slider = ipywidgets.FloatSlider(5, min=0, max=10, step=0.01, layout={"width": "460px"})
    return ipywidgets.interactive(display_figure, height=slider)


BUILDERS = {
    "ours": build_explorable,
    "bqplot": build_bqplot_widget,
    "ipympl": build_ipympl_widget,
    "interact": build_interact_widget,
}
