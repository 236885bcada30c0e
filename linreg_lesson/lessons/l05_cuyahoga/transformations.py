"""Explorable: a line fitted on a transformed scale, and its curve on the original scale."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.datasets.river import load_available_river
from linreg_lesson.notation import format_equation
from linreg_lesson.panels import make_fit_line, residual_panel
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array, Limits, Panel, Scene, limits, line, number, points
from linreg_lesson.widgets.editable import EditablePoints
from linreg_lesson.widgets.pairs import validate_pairs


class Scale(NamedTuple):
    label_format: str
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]


IDENTITY, LOG = Scale("{}", np.asarray, np.asarray), Scale("log {}", np.log, np.exp)
SCALES = {
    "none": (IDENTITY, IDENTITY),
    "sqrt x": (Scale("√{}", np.sqrt, np.square), IDENTITY),
    "log x": (LOG, IDENTITY),
    "1/x": (Scale("1/{}", np.reciprocal, np.reciprocal), IDENTITY),
    "log y": (IDENTITY, LOG),
    "log-log": (LOG, LOG),
}


class Transformations(EditablePoints):
    """Choose a transformation and drag the samples, on either scale. With no data, the river.

    `w.x` and `w.y` are as measured, and must be positive. `w.fit` is on the transformed scale.

    transformation: "none", "sqrt x", "log x", "1/x", "log y" or "log-log".
    name: what the data are called. symbols: short names for x and y.
    """

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        transformation: str = "none",
        name: str = "Your data",
        symbols: Sequence[str] = ("x", "y"),
        xlabel: str = "",
        ylabel: str = "",
    ) -> None:
        if transformation not in SCALES:
            raise ValueError(f"transformation must be one of {list(SCALES)}.")
        if not (pairs := validate_pairs(x, y)):
            river = load_available_river()
            pairs, name = (river["discharge_cms"], river["tds_mgL"]), river.attrs["name"]
            symbols, xlabel, ylabel = "DS", "discharge D (m³/s)", "dissolved solids S (mg/L)"
        if len(symbols) != 2:
            raise ValueError("Give two symbols: one for x and one for y.")
        super().__init__(*pairs)
        self.transformation, self.name, self.symbols = transformation, name, symbols
        self.xlabel, self.ylabel = xlabel or symbols[0], ylabel or symbols[1]

    def _load_fit(self, fit: Fit, preset: str) -> None:
        if min(fit.x.min(), fit.y.min()) <= 0:
            raise ValueError("A log needs positive numbers. Leave out rows with x or y ≤ 0.")
        super()._load_fit(fit, preset)
        self.xlim, self.ylim = (0, 1.1 * fit.x.max()), (0, 1.15 * fit.y.max())

    @property
    def fit(self) -> Fit:
        """The least-squares fit of the transformed points."""
        x_scale, y_scale = SCALES[self.transformation]
        return ols(x_scale.forward(self.x), y_scale.forward(self.y))

    def _format_axis_labels(self, transformation: str) -> list[str]:
        pairs = zip(SCALES[transformation], self.symbols, strict=True)
        return [scale.label_format.format(symbol) for scale, symbol in pairs]

    def controls(self) -> list[ipywidgets.Widget]:
        options = {" on ".join(self._format_axis_labels(key)[::-1]): key for key in SCALES}
        return [self.choice("transformation", "Fit", options), *super().controls()]

    def _compute_drag_limits(self) -> tuple[Limits, Limits]:
        """Return the x and y limits of a point on the original scale. Both exclude zero."""
        x, y = self.original.x, self.original.y
        return (x.min() / 4, self.xlim[1]), (y.min() / 4, self.ylim[1])

    def _to_original_scale(self, scales: tuple[Scale, Scale], *position: float) -> list[float]:
        return [
            float(scale.inverse(np.clip(value, *np.sort(scale.forward(np.array(bounds))))))
            for scale, bounds, value in zip(
                scales, self._compute_drag_limits(), position, strict=True
            )
        ]

    def move_point(self, index: int, x: float, y: float) -> None:
        super().move_point(index, *self._to_original_scale(SCALES["none"], x, y))

    def add_point(self, x: float, y: float) -> None:
        super().add_point(*self._to_original_scale(SCALES["none"], x, y))

    def move_transformed(self, index: int, x: float, y: float) -> None:
        self.move_point(index, *self._to_original_scale(SCALES[self.transformation], x, y))

    def fitted_scene(self, _: Fit) -> Scene:
        fit, (x_scale, y_scale) = self.fit, SCALES[self.transformation]
        x_name, y_name = self._format_axis_labels(self.transformation)
        x, y = fit.x.ravel(), fit.y
        grid = np.geomspace(self.x.min(), self.x.max(), 80)
        curve = y_scale.inverse(fit.intercept + fit.slope * x_scale.forward(grid))
        original_panel = Panel(
            [self.data_points(), line(grid, curve)],
            self.xlim,
            self.ylim,
            title=self.name,
            xlabel=self.xlabel,
            ylabel=self.ylabel,
            height=330,
            add=self.add_point,
        )
        xlim = limits(x)
        point_marks = points(x, y, drag=self.move_transformed, link="rows")
        transformed_panel = Panel(
            [point_marks, make_fit_line(fit, xlim)],
            xlim,
            limits(y, fit.fitted, pad=0.15),
            title="Where the line is fitted",
            xlabel=x_name,
            ylabel=y_name,
        )
        residuals = residual_panel(fit, x, x_name)
        residuals.title = "Residuals"
        residuals.marks.append(line(*_compute_running_mean(x, fit.residuals), "ink"))
        readouts = {
            "Line": format_equation(fit.intercept, fit.slope, f"× {x_name}", f"predicted {y_name}"),
            "SSE on the measured scale": number(
                np.sum((self.y - y_scale.inverse(fit.fitted)) ** 2)
            ),
        }
        return Scene([[original_panel, transformed_panel, residuals]], readouts)


def _compute_running_mean(x: Array, values: Array) -> tuple[Array, Array]:
    """Return a grid over the range of `x`, and the Gaussian-kernel mean of `values` on it."""
    grid = np.linspace(x.min(), x.max(), 40)
    weights = np.exp(-((11 * (grid[:, None] - x) / np.ptp(x)) ** 2))
    # NaN breaks the curve where no point has a weight above 0.1.
    return grid, weights @ values / np.where(weights.max(axis=1) > 0.1, weights.sum(axis=1), np.nan)


transformations = Transformations
