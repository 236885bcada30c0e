"""Explorable: the leverage and Cook's distance of one draggable point."""

import ipywidgets
import numpy as np

from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import ols
from linreg_lesson.scene import Array, Panel, Scene, band, handle, number, points, segments, share
from linreg_lesson.widgets.base import Explorable

XLIM, YLIM = (0.0, 20.0), (0.0, 20.0)


class Influence(Explorable):
    """Drag the gold point. The line is fitted with it and without it.

    measures: whether to show its leverage and Cook's distance, and shade where that exceeds 1.
    """

    def __init__(self, *, measures: bool = True) -> None:
        x = np.linspace(2, 10, 15)
        self.base_fit = ols(x, 4 + 0.6 * x + np.random.RandomState(4).normal(0, 0.9, x.size))
        self.point, self.measures = (16.0, 7.0) if measures else (6.0, 16.0), measures

    def move_point(self, index: int, x: float, y: float) -> None:
        self.point = x, y

    def controls(self) -> list[ipywidgets.Widget]:
        return [self.reset_button("point")]

    def compute_critical_distance(self, x: Array) -> Array:
        """Return the vertical distance from `base_fit` at which Cook's distance at `x` is 1."""
        base_x, m = self.base_fit.x, self.base_fit.n
        variance_factor = (1 + (x - base_x.mean()) ** 2 / base_x.var()) / m
        h = variance_factor / (1 + variance_factor)
        # Near the mean of x there is no solution, because a large residual also inflates s².
        distance: Array = np.sqrt(2 * self.base_fit.sse / np.maximum((m + 1) * h - 2, 1e-3))
        return distance

    def scene(self) -> Scene:
        (x, y), base_fit = self.point, self.base_fit
        fit = ols(np.append(base_fit.x, x), np.append(base_fit.y, y))
        marks = [
            make_fit_line(base_fit, XLIM, "muted", label="line without it", dashed=True, width=2),
            segments(x, y, x, fit.fitted[-1], width=2, label="its residual"),
            make_fit_line(fit, XLIM, label="line with it"),
            points(base_fit.x, base_fit.y),
            handle(x, y, self.move_point),
        ]
        readouts = {
            "Slope": f"{number(base_fit.slope, 2)} → {number(fit.slope, 2)}",
            "Residual": number(fit.residuals[-1], 1),
        }
        if self.measures:
            grid = np.linspace(*XLIM, 161)
            predicted, distance = base_fit.predict(grid), self.compute_critical_distance(grid)
            above, below = np.clip([predicted + distance, predicted - distance], *YLIM)
            marks[:0] = [
                band(grid, above, YLIM[1], "guess", label="Cook's distance above 1"),
                band(grid, YLIM[0], below, "guess"),
            ]
            readouts["Leverage"] = share(fit.leverage[-1])
            readouts["Cook's distance"] = number(fit.cooks_distance[-1], 2)
        title = "Where can one point turn the line? Drag the gold one."
        panel = Panel(marks, XLIM, YLIM, title=title, xlabel="x", ylabel="y", height=340)
        return Scene([[panel]], readouts)


influence = Influence
