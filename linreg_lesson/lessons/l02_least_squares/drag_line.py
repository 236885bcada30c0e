"""Explorable: a draggable line, its squared residuals and the contours of its SSE."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.notation import format_equation
from linreg_lesson.panels import make_fit_line, make_residual_marks
from linreg_lesson.scene import (
    Array,
    Panel,
    Scene,
    area,
    bars,
    handle,
    hline,
    line,
    number,
    points,
    text,
)

from .line_fitting import LineFittingExplorable


class DragLine(LineFittingExplorable):
    """Lift and turn a line to make its SSE small. `w.line.intercept` and `w.line.slope` are live.

    bowl: whether the second panel is the contour map of SSE, with the line as a point to drag.
    reveal: whether to start with the least-squares line shown.
    """

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        bowl: bool = True,
        reveal: bool = False,
        xlabel: str | None = None,
        ylabel: str | None = None,
    ) -> None:
        super().__init__(x, y, xlabel=xlabel, ylabel=ylabel)
        self.bowl, self.reveal = bowl, reveal
        self._initial_sse = self.sse

    @property
    def sse(self) -> float:
        return float(np.sum(self.residuals**2))

    def controls(self) -> list[ipywidgets.Widget]:
        return [self.toggle("reveal", "Show the least-squares line"), self.reset_button("line")]

    def move_coefficients(self, _: int, intercept: float, slope: float) -> None:
        self.line.set_coefficients(intercept, slope)

    def scene(self) -> Scene:
        candidate = self.line
        background = make_residual_marks(
            self.x, self.y, candidate.predict(self.x), "squares", candidate.slope
        )
        readouts = {
            "Yours": format_equation(candidate.intercept, candidate.slope),
            "SSE": number(self.sse),
        }
        if self.reveal:
            background.append(
                make_fit_line(self.fit, candidate.xlim, label="least squares", dashed=True)
            )
            readouts["Best"] = format_equation(self.fit.intercept, self.fit.slope)
            readouts["Its SSE"] = number(self.fit.sse)
        if self.bowl:
            row = [
                self.make_data_panel(background, "A line here…", 1.25),
                self._make_contour_panel(),
            ]
        else:
            row = [
                self.make_data_panel(background, "Make the squares as small as you can", 3),
                self._make_sse_panel(),
            ]
        return Scene([row], readouts)

    def _make_sse_panel(self) -> Panel:
        marks = [bars(-1, 0, 1, self.sse, "residual", alpha=0.45, width=1, label="SSE")]
        if self.reveal:
            min_sse = self.fit.sse
            marks += [hline(min_sse, "fit", width=2.5, dashed=True)]
            marks += [text(0, min_sse, "least possible", "ink", "n")]
        y_max = 1.4 * self._initial_sse
        if self.sse > y_max:
            marks.append(text(0, y_max, "off the scale", "ink", "s"))
        return Panel(marks, (-1.8, 1.8), (0, y_max), title="Their total", xticks={})

    def compute_contours(self) -> tuple[Array, Array]:
        """Return the intercepts and slopes along closed contours of SSE, one contour per row."""
        # SSE = fit.sse + n (height − ȳ)² + n Var(x) (slope − fit.slope)²: contours are ellipses.
        radii = np.sqrt((self._initial_sse - self.fit.sse) / self.fit.n) * np.arange(1, 9) / 4
        circles = np.outer(radii, np.exp(2j * np.pi * np.linspace(0, 1, 72)))
        slopes = self.fit.slope + circles.real / self.x.std()
        return self.y.mean() + circles.imag - slopes * self.x.mean(), slopes

    def _make_contour_panel(self) -> Panel:
        intercepts, slopes = self.compute_contours()
        xlim, ylim = ((contour.min(), contour.max()) for contour in (intercepts[5], slopes[5]))
        contour_lines = line(intercepts, slopes, "residual", width=1, alpha=0.7, label="equal SSE")
        marks = [
            area(*contour, "residual", alpha=0.05)
            for contour in zip(intercepts, slopes, strict=True)
        ]
        marks.append(contour_lines)
        if self.reveal:
            coefficients = self.fit.intercept, self.fit.slope
            marks.append(points(*coefficients, "fit", shape="diamond", size=7, label="least SSE"))
        intercept, slope = self.line.intercept, self.line.slope
        marks.append(handle(intercept, slope, self.move_coefficients))
        if not (xlim[0] <= intercept <= xlim[1] and ylim[0] <= slope <= ylim[1]):
            marks.append(text(xlim[1], ylim[1], "your line is off this map", "guess", "sw"))
        title = "…is a point here. Drag it downhill."
        return Panel(marks, xlim, ylim, title=title, xlabel="intercept b₀", ylabel="slope b₁")


drag_line = DragLine
