"""The base class of explorables with fixed data and a draggable line."""

import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.notation import format_predictor_label
from linreg_lesson.scene import Array, Mark, Panel, points
from linreg_lesson.widgets.base import Explorable
from linreg_lesson.widgets.pairs import fit_line, validate_pairs
from linreg_lesson.widgets.presets import PRESETS

from .candidate import MAX_POINTS, CandidateLine


class LineFittingExplorable(Explorable):
    """`fit` is the least-squares fit, and `line` is the student's."""

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        xlabel: str | None = None,
        ylabel: str | None = None,
    ) -> None:
        x, y = validate_pairs(x, y) or PRESETS["A trend"]
        self.fit = fit_line(x, y, MAX_POINTS)
        self.x, self.y = np.ravel(self.fit.x), self.fit.y
        self.line = CandidateLine.from_perturbed_fit(self.fit)
        self.xlabel = xlabel or format_predictor_label(self.fit.names[0], self.fit.origins[0])
        self.ylabel = ylabel or self.fit.y_name

    @property
    def residuals(self) -> Array:
        """The residuals from the student's line."""
        return self.y - self.line.predict(self.x)

    def make_data_panel(self, background: list[Mark], title: str, share: float = 1) -> Panel:
        """Return a panel of the points and `line`, drawn over the marks in `background`."""
        line_mark, *handles = self.line.make_marks(obstacles=(self.x, self.y))
        return Panel(
            [*background, line_mark, points(self.x, self.y), *handles],
            self.line.xlim,
            self.line.ylim,
            title=title,
            xlabel=self.xlabel,
            ylabel=self.ylabel,
            height=330,
            share=share,
        )
