"""Drag points, and watch the line and its residuals follow."""

from collections.abc import Callable, Mapping, Sequence

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from ..notation import format_equation, format_predictor_label
from ..panels import make_fit_line, make_residual_marks, residual_panel
from ..regression import Fit
from ..scene import Array, Limits, Mark, Panel, Scene, line, number, points, share
from .editable import EditablePoints
from .pairs import validate_pairs
from .presets import PRESETS

Fitter = Callable[[Array, Array], object]

READOUTS: dict[str, Callable[[Fit], str]] = {
    "Line": lambda fit: format_equation(fit.intercept, fit.slope),
    "SSE": lambda fit: number(fit.sse),
    "R²": lambda fit: share(fit.r2, 3),
    "s²": lambda fit: number(fit.s2),
    "n": lambda fit: f"{fit.n:,}",
}
RESIDUAL_STYLES = ("segments", "squares", "hidden")


class DragPoints(EditablePoints):
    """Drag a point, click to add one, double-click to remove one. `w.x`, `w.y`, `w.fit` are live.

    With no data it starts from a menu of made-up examples.

    fitter: your own function of (x, y) that returns (intercept, slope); its line is drawn too.
    residuals: "segments", "squares" or "hidden".
    readouts: any of "Line", "SSE", "R²", "s²" and "n".
    centroid, residual_plot: whether to show the point of means, and the second panel.
    presets: {name: (x, y)} for the menu.
    """

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        fitter: Fitter | None = None,
        residuals: str = "segments",
        readouts: Sequence[str] = ("Line", "SSE", "R²"),
        centroid: bool = True,
        residual_plot: bool = True,
        presets: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
        title: str = "Drag a point. Click to add, double-click to remove.",
        xlabel: str | None = None,
        ylabel: str | None = None,
        xlim: Limits | None = None,
        ylim: Limits | None = None,
    ) -> None:
        user_points = validate_pairs(x, y)
        if not (user_points or presets):
            presets, xlim, ylim = PRESETS, xlim or (0, 10), ylim or (0, 10)
        x, y = user_points or next(iter((presets or {}).values()))
        if residuals not in RESIDUAL_STYLES:
            raise ValueError(f"residuals must be one of {RESIDUAL_STYLES}, not {residuals!r}.")
        if not set(readouts) <= set(READOUTS):
            raise ValueError(f"readouts must be a list drawn from {list(READOUTS)}.")
        super().__init__(x, y, presets=presets, xlim=xlim, ylim=ylim)
        self.fitter, self.residuals, self.readouts = fitter, residuals, readouts
        self.centroid, self.residual_plot, self.title = centroid, residual_plot, title
        x_name = format_predictor_label(self.original.names[0], self.original.origins[0])
        self.xlabel = x_name if xlabel is None else xlabel
        self.ylabel = self.original.y_name if ylabel is None else ylabel

    def controls(self) -> list[ipywidgets.Widget]:
        *menu, undo, reset = super().controls()
        return [*menu, self.choice("residuals", "Residuals", RESIDUAL_STYLES), undo, reset]

    def fitted_scene(self, fit: Fit) -> Scene:
        readouts = {name: READOUTS[name](fit) for name in self.readouts}
        marks = make_residual_marks(self.x, self.y, fit.fitted, self.residuals, fit.slope)
        original_line = make_fit_line(
            self.original, self.xlim, "muted", label="at the start", width=1.5, dashed=True
        )
        marks += [original_line, make_fit_line(fit, self.xlim, label="fitted line")]
        message = ""
        if self.fitter is not None:
            try:
                fitter_line, readouts["Yours"] = self._run_fitter(self.fitter)
                marks.append(fitter_line)
            except Exception as error:
                message = f"Your function gave no line. {type(error).__name__}: {error}"
        marks.append(self.data_points())
        if self.centroid:
            means = self.x.mean(), self.y.mean()
            marks.append(points(*means, "ink", shape="diamond", size=7, label="centroid (x̄, ȳ)"))
        main_panel = Panel(
            marks,
            self.xlim,
            self.ylim,
            title=self.title,
            xlabel=self.xlabel,
            ylabel=self.ylabel,
            height=350,
            share=1.7,
            add=self.add_point,
        )
        row = [main_panel, self._build_residual_panel(fit)] if self.residual_plot else [main_panel]
        return Scene([row], readouts, message)

    def _build_residual_panel(self, fit: Fit) -> Panel:
        panel = residual_panel(fit, against=self.x, xlabel=self.xlabel)
        # Axis limits are frozen during a drag, so reserve space for larger residuals.
        y_extent = max(panel.ylim[1], 0.5 * (self.ylim[1] - self.ylim[0]))
        panel.xlim, panel.ylim, panel.title = self.xlim, (-y_extent, y_extent), "Residuals"
        return panel

    def _run_fitter(self, fitter: Fitter) -> tuple[Mark, str]:
        coefficients = fitter(self.x.copy(), self.y.copy())
        try:
            intercept, slope = np.asarray(coefficients, dtype=float).reshape(2)
        except (TypeError, ValueError):
            intercept = slope = np.nan
        if not np.isfinite(intercept + slope):
            raise ValueError("it should return two numbers, the intercept and then the slope.")
        ends = np.array(self.xlim)
        mark = line(
            ends, intercept + slope * ends, "guess", dashed=True, width=4, label="your line"
        )
        return mark, format_equation(intercept, slope)


drag_points = DragPoints
