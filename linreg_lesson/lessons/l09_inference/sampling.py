"""A true line, samples from it, and the distribution of their slopes."""

from functools import lru_cache

import ipywidgets
import numpy as np

from linreg_lesson.panels import make_histogram, make_overflow_marks
from linreg_lesson.regression import ols_many
from linreg_lesson.scene import (
    Array,
    Panel,
    Scene,
    handle,
    line,
    number,
    points,
    segments,
    text,
    vline,
)

from ..l07_diagnostics.faults import SLOPE, compute_true_mean
from .repeated import (
    XLIM,
    YLIM,
    RepeatedSamples,
    make_sample_panel,
    make_true_line,
    simulate_standard_noise,
)

CENTRE, SLOPE_LIMITS, VISIBLE_FITS = 5.0, (SLOPE - 0.9, SLOPE + 0.9), 40


@lru_cache(maxsize=8)
def _fit_standard_noise(count: int, n: int) -> tuple[Array, Array, Array]:
    """Return intercepts and slopes of standard noise on x in [−1, 1], and the last noise row.

    The fits are linear in the noise, so a drag rescales them without refitting.
    """
    z = simulate_standard_noise(count, n)
    fits = ols_many(np.linspace(-1, 1, n), z)
    return fits.intercept, fits.slope, z[-1].copy()


class Sampling(RepeatedSamples):
    """Draw samples from a known line. Drag the error term's SD, σ, and the spread of x.

    n: points in a sample.  count: samples drawn at the start.
    formula: whether to show the bell and the SD that theory predicts.
    """

    def __init__(self, *, n: int = 20, count: int = 20, formula: bool = True) -> None:
        super().__init__(n, count, (5, 10, 20, 40, 80, 160))
        self.sigma, self.x_half_range, self.formula = 2.0, 4.0, formula

    @property
    def x(self) -> Array:
        return CENTRE + self.x_half_range * np.linspace(-1, 1, self.n)

    @property
    def slopes(self) -> Array:
        return SLOPE + self.sigma / self.x_half_range * _fit_standard_noise(self.count, self.n)[1]

    def move_sigma(self, index: int, x: float, y: float) -> None:
        self.sigma = float(np.clip(y - compute_true_mean(np.array(CENTRE)), 0.3, 5))

    def move_spread(self, index: int, x: float, y: float) -> None:
        self.x_half_range = float(np.clip(abs(x - CENTRE), 0.8, 4.8))

    def controls(self) -> list[ipywidgets.Widget]:
        return [*super().controls(), self.reset_button("count", "sigma", "x_half_range")]

    def scene(self) -> Scene:
        slopes, sxx = self.slopes, self.n * self.x.var()
        theoretical_sd = self.sigma / np.sqrt(sxx)
        readouts = {
            "Samples": f"{self.count:,}",
            "σ": number(self.sigma, 1),
            "Mean of slopes": number(slopes.mean(), 3),
            "SD of slopes": number(slopes.std(), 3) if self.count > 1 else "–",
        }
        if self.formula:
            readouts["σ/√Sxx"] = number(theoretical_sd, 3)
        return Scene(
            [[self._make_fits_panel(slopes), self._make_histogram_panel(slopes, theoretical_sd)]],
            readouts,
        )

    def _make_fits_panel(self, slopes: Array) -> Panel:
        intercepts, _, z = _fit_standard_noise(self.count, self.n)
        centre_y, x, spread_handle_y = (
            float(compute_true_mean(np.array(CENTRE))),
            self.x,
            YLIM[0] + 0.9,
        )
        fitted_at_centre = centre_y + self.sigma * intercepts[-VISIBLE_FITS:, None]
        fitted_at_limits = fitted_at_centre + slopes[-VISIBLE_FITS:, None] * (
            np.array(XLIM) - CENTRE
        )
        marks = [
            line(XLIM, fitted_at_limits[:-1], "fit", width=1, alpha=0.3),
            points(x, compute_true_mean(x) + self.sigma * z, size=4),
            line(XLIM, fitted_at_limits[-1], "fit", width=3, label="newest fit"),
            make_true_line(),
            segments(
                [CENTRE, x[0]],
                [centre_y, spread_handle_y],
                [CENTRE, x[-1]],
                [centre_y + self.sigma, spread_handle_y],
                "guess",
                width=2,
            ),
            text(CENTRE, centre_y + self.sigma + 0.3, "σ", "guess", "n"),
            text(CENTRE, spread_handle_y + 0.2, "spread of x", "guess", "n"),
            handle(CENTRE, centre_y + self.sigma, self.move_sigma, along="y"),
            handle(x[[0, -1]], spread_handle_y, self.move_spread, along="x"),
        ]
        return make_sample_panel(marks, "Each sample gives a different line", 1.2)

    def _make_histogram_panel(self, slopes: Array, theoretical_sd: float) -> Panel:
        bins = 30 if self.count < 300 else 72
        marks = [make_histogram(slopes, SLOPE_LIMITS, "fit", bins, alpha=0.5)]
        if self.formula:
            z = np.linspace(-4, 4, 81)
            density = np.exp(-(z**2) / 2) / (theoretical_sd * np.sqrt(2 * np.pi))
            marks.append(line(SLOPE + theoretical_sd * z, density, "ink", width=2, label="theory"))
        y_max = 1.1 * max(1.0, *(float(mark.y.max()) for mark in marks))
        marks += [
            *make_overflow_marks(slopes, SLOPE_LIMITS, 0.5 * y_max, "fit"),
            vline(SLOPE, "truth", width=2.5, label="true slope"),
            points(slopes[-1], 0.04 * y_max, "fit", shape="diamond", size=8, label="newest"),
        ]
        title = "The slopes of all the samples so far"
        return Panel(marks, SLOPE_LIMITS, (0, y_max), title=title, xlabel="fitted slope", yticks={})


sampling = Sampling
