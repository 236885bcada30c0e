"""Static plots of any data or fit. Each returns a new figure, or draws on `ax` and returns it."""

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import panels
from .notation import format_predictor_label
from .regression import Fit
from .regression.inputs.points import read_column
from .regression.overlay import align_with_fit, compute_fitted_curve, read_pairs
from .scene import Limits, Panel, Role, Scene, limits, line, painting, points, vline

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

type FigureOrAxes = Figure | Axes
Roles = Mapping[str, Role]


class Labels(TypedDict, total=False):
    title: str
    xlabel: str
    ylabel: str
    xlim: Limits
    ylim: Limits


def show(*rows: list[Panel]) -> "Figure":
    """Rows of panels as one figure."""
    return painting.render_still(
        Scene(rows), painting.DEFAULT_WIDTH if max(map(len, rows)) > 1 else 640
    )


def _render_panel(panel: Panel, ax: "Axes | None", labels: Labels) -> FigureOrAxes:
    vars(panel).update(labels, height=320)
    if ax is None:
        return show([panel])
    from .scene.still import draw_panel

    draw_panel(panel, ax)
    return ax


def _assign_roles(
    names: Mapping[str, object], roles: Roles | None, *default_roles: Role
) -> list[tuple[str, Role]]:
    return [
        (name, (roles or {}).get(name, role)) for name, role in zip(names, cycle(default_roles))
    ]


def scatter(
    x: ArrayLike,
    y: ArrayLike,
    fit: Fit | None = None,
    *,
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
    roles: Roles | None = None,
    ax: "Axes | None" = None,
    **labels: Unpack[Labels],
) -> FigureOrAxes:
    """Points, with what a fit predicts and any `curves`, given as {label: (x, y)}."""
    sample = read_pairs(x, y)
    (x, y), origin = sample.table, sample.origins[0]
    xlabel, ylabel = format_predictor_label(sample.names[0], origin), sample.y_name
    marks, xlim, curves = [points(x, y)], labels.get("xlim") or limits(x), curves or {}
    if fit is not None:
        marks.append(line(*compute_fitted_curve(fit, sample, xlim), label="fitted line"))
    for name, role in _assign_roles(
        curves, roles, "fit" if fit is None else "guess", "ink", "muted"
    ):
        curve_x, curve_y = curves[name]
        if np.asarray(curve_x).dtype.kind in "MOU":
            curve_x = read_column(curve_x, sample.names[0], origin)
        marks.append(line(curve_x, curve_y, role, label=name, dashed=len(marks) > 1))
    return _render_panel(Panel(marks, xlim, limits(y), xlabel=xlabel, ylabel=ylabel), ax, labels)


def curves(
    x: ArrayLike,
    heights: Mapping[str, ArrayLike],
    *,
    roles: Roles | None = None,
    ax: "Axes | None" = None,
    **labels: Unpack[Labels],
) -> FigureOrAxes:
    """Curves over the same x, given as {label: y}. Every second one is dashed."""
    named_roles = _assign_roles(heights, roles, "fit", "data", "residual", "guess", "ink")
    marks = [
        line(x, heights[name], role, label=name, dashed=i % 2 == 1)
        for i, (name, role) in enumerate(named_roles)
    ]
    return _render_panel(Panel(marks, limits(x, pad=0.02), limits(*heights.values())), ax, labels)


def histogram(
    values: ArrayLike,
    *,
    lines: Mapping[str, float] | None = None,
    density: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
    role: Role = "data",
    roles: Roles | None = None,
    bins: int = 40,
    ax: "Axes | None" = None,
    **labels: Unpack[Labels],
) -> FigureOrAxes:
    """A histogram, with vertical `lines` {label: x} and `density` curves {label: (x, y)}."""
    lines, density = lines or {}, density or {}
    xlim = labels.get("xlim") or limits(values, list(lines.values()), pad=0.02)
    marks = [panels.make_histogram(values, xlim, role, bins, alpha=0.55)]
    for i, (name, mark_role) in enumerate(_assign_roles(density, roles, "ink", "truth", "muted")):
        marks.append(line(*density[name], mark_role, label=name, dashed=i % 2 == 1))
    top = 1.08 * max(float(np.nanmax(mark.y)) for mark in marks)
    for i, (name, mark_role) in enumerate(_assign_roles(lines, roles, "ink", "truth", "guess")):
        marks.append(vline(lines[name], mark_role, label=name, width=2, dashed=i % 2 == 1))
    marks += panels.make_overflow_marks(values, xlim, 0.2 * top, role)
    return _render_panel(Panel(marks, xlim, (0, top), ylabel="density"), ax, labels)


def residuals(
    fit: Fit,
    against: ArrayLike | None = None,
    *,
    ax: "Axes | None" = None,
    **labels: Unpack[Labels],
) -> FigureOrAxes:
    """Residuals against the fitted values, or `against` another variable."""
    name = "fitted value"
    if against is not None:
        against, sample = align_with_fit(fit, against)
        name = format_predictor_label(sample.names[0], sample.origins[0])
    return _render_panel(
        panels.residual_panel(fit, against, labels.get("xlabel", name)), ax, labels
    )


def qq(fit: Fit, *, ax: "Axes | None" = None, **labels: Unpack[Labels]) -> FigureOrAxes:
    """The normal Q-Q plot of a fit's residuals."""
    return _render_panel(panels.qq_panel(fit.residuals), ax, labels)


def acf(
    fit: Fit, lags: int | None = None, *, ax: "Axes | None" = None, **labels: Unpack[Labels]
) -> FigureOrAxes:
    """The autocorrelations of a fit's residuals. The rows must be in time order."""
    return _render_panel(panels.acf_panel(fit.residuals, lags), ax, labels)


def diagnostics(fit: Fit, *, name: str = "") -> "Figure":
    """Residuals against fitted, Q-Q, ACF and influence. `name` goes in front of each title."""
    diagnostic_panels = [build_panel(fit) for build_panel in panels.DIAGNOSTICS.values()]
    for panel in diagnostic_panels:
        panel.title = f"{name}: {panel.title}" if name else panel.title
    return show(diagnostic_panels[:2], diagnostic_panels[2:])
