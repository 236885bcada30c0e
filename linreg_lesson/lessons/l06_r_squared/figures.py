"""The figures of the R² lesson."""

from collections.abc import Mapping

import numpy as np

from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array, Limits, Panel, Role, area, limits, line, number, points, text


def pythagoras(fits: Mapping[str, Fit]) -> FigureOrAxes:
    """For each fit, the right triangle whose sides carry squares of area SSR, SSE and SST."""
    row = []
    for name, fit in fits.items():
        # Corners are complex numbers, so multiplying a side by −i rotates it outwards.
        corner = complex(np.sqrt(fit.r2))
        apex = corner + 1j * np.sqrt(1 - fit.r2)
        sides: list[tuple[str, Role, complex, complex]] = [
            ("SSR", "fit", 0j, corner),
            ("SSE", "residual", corner, apex),
            ("SST", "data", apex, 0j),
        ]
        marks = []
        for label, role, start, end in sides:
            square = start + (end - start) * np.array([0, 1, 1 - 1j, -1j])
            marks.append(area(square.real, square.imag, role, alpha=0.25, width=1.5))
            marks.append(text(square.real.mean(), square.imag.mean(), label))
        angle = corner + 0.08 * np.array([-1, -1 + 1j, 1j])
        theta = 0.27 * np.sqrt(apex) * (0.5 + fit.r2)  # A square root halves the angle.
        marks += [line(angle.real, angle.imag, "ink", width=1), text(theta.real, theta.imag, "θ")]
        title = f"{name}: R² = {number(fit.r2, 2)}"
        panel = Panel(marks, (-1.05, 1.5), (-1.05, 1.5), title=title, height=340, square=True)
        panel.xticks = panel.yticks = {}
        row.append(panel)
    return show(row)


def r2_gallery() -> FigureOrAxes:
    """Three simulated data sets that R² alone would misjudge."""
    x, noise = np.linspace(0, 10, 60), np.random.RandomState(4).normal(size=60)
    responses = {
        "Wrong shape": x**2 / 10 + 0.12 * noise,
        "Right shape": 3.5 + 0.3 * x + 2 * noise,
        "Strong link": 0.36 * (x - 5) ** 2 + 0.3 * noise,
    }
    return show(
        [_make_fit_panel(name, x, y, limits(x), limits(y)) for name, y in responses.items()]
    )


def r2_by_spread(samples: Mapping[str, tuple[Array, Array]]) -> FigureOrAxes:
    """Samples {name: (x, y)} side by side on the same axes, each with its line and R²."""
    xs, ys = zip(*samples.values(), strict=True)
    return show(
        [_make_fit_panel(name, *xy, limits(*xs), limits(*ys)) for name, xy in samples.items()]
    )


def _make_fit_panel(name: str, x: Array, y: Array, xlim: Limits, ylim: Limits) -> Panel:
    fit = ols(x, y)
    marks = [points(x, y, size=3), make_fit_line(fit, xlim)]
    title = f"{name}: R² = {number(fit.r2, 2)}"
    return Panel(marks, xlim, ylim, title=title, xlabel="x", ylabel="y", height=270)
