"""The correlation between two predictors, against the distribution of their estimated slopes."""

import ipywidgets
import numpy as np

from linreg_lesson.regression import ols, ols_many
from linreg_lesson.scene import (
    Array,
    Panel,
    Scene,
    handle,
    hline,
    line,
    number,
    percent,
    points,
    vline,
)
from linreg_lesson.widgets.base import Explorable

N, SAMPLE_COUNT, NOISE_SD = 40, 300, 2.0
MAX_CORRELATION = 0.99  # at a correlation of 1 the fit is not unique
HANDLE_X = 2.6


class Collinearity(Explorable):
    """Drag the correlation `r` between two predictors, and watch 300 samples' estimates spread.

    Each sample has 40 points from y = x₁ + x₂ + noise, so both true slopes are 1.
    """

    def __init__(self, r: float = 0.0) -> None:
        if not abs(r) <= MAX_CORRELATION:
            raise ValueError(f"r must be from −{MAX_CORRELATION} to {MAX_CORRELATION}, not {r!r}.")
        self.r = r
        rng = np.random.RandomState(11)
        x1, x2 = rng.uniform(size=(2, N))
        # Standardised and orthogonal, so that `predictors` has a correlation of exactly `r`.
        self._x1, self._orthogonal = (
            (column - column.mean()) / column.std() for column in (x1, ols(x1, x2).residuals)
        )
        uncorrelated = np.column_stack([self._x1, self._orthogonal])
        noise = rng.normal(0, NOISE_SD, (SAMPLE_COUNT, N))
        self._slope_errors = ols_many(uncorrelated[None], noise).coef[:, 1:]

    @property
    def predictors(self) -> Array:
        """x₁ and x₂, as two columns."""
        x2 = self.r * self._x1 + np.sqrt(1 - self.r**2) * self._orthogonal
        return np.column_stack([self._x1, x2])

    @property
    def slopes(self) -> Array:
        """β̂₁ and β̂₂: a row for each sample."""
        # The column space does not depend on `r`, so a change of basis replaces a refit.
        b2_error = self._slope_errors[:, 1] / np.sqrt(1 - self.r**2)
        return np.column_stack([1 + self._slope_errors[:, 0] - self.r * b2_error, 1 + b2_error])

    def move_correlation(self, index: int, x: float, y: float) -> None:
        self.r = min(max(y / HANDLE_X, -MAX_CORRELATION), MAX_CORRELATION)

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.slider("r", "Correlation", -MAX_CORRELATION, MAX_CORRELATION, 0.01),
            self.reset_button(),
        ]

    def scene(self) -> Scene:
        b1, b2 = self.slopes.T
        x_ends = np.array([-HANDLE_X, HANDLE_X])
        predictor_marks = [
            line(x_ends, self.r * x_ends, "guess", width=1.5, dashed=True),
            points(*self.predictors.T, size=4.5, label="an observation"),
            handle(
                HANDLE_X, self.r * HANDLE_X, self.move_correlation, along="y", label="correlation"
            ),
        ]
        slope_marks = [
            hline(0, width=1),
            vline(0, width=1),
            points(b1, b2, "fit", label="one sample's estimates"),
            points(1, 1, "truth", shape="diamond", size=8, label="truth"),
        ]
        panels = [
            Panel(
                predictor_marks,
                (-3, 3),
                (-3, 3),
                title="The two predictors",
                xlabel="x₁",
                ylabel="x₂",
            ),
            Panel(slope_marks, (-4, 6), (-4, 6), title=f"Slopes from {SAMPLE_COUNT} samples"),
        ]
        panels[1].xlabel, panels[1].ylabel = "estimated slope of x₁", "estimated slope of x₂"
        for panel in panels:
            panel.height, panel.square = 340, True
        negative_fraction = float(np.mean(np.minimum(b1, b2) < 0))
        readouts = {
            "r": number(self.r, 2),
            "SD of the first slope": number(b1.std(), 2),
            "SD of their sum": number((b1 + b2).std(), 2),
            "Either slope negative": f"{percent(negative_fraction)} of samples",
        }
        return Scene([panels], readouts)


collinearity = Collinearity
