"""The permutation test of a slope: shuffles of y, and the null distribution of their slopes."""

from functools import lru_cache, partial

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike, NDArray

from linreg_lesson.panels import make_histogram, make_overflow_marks
from linreg_lesson.scene import (
    Array,
    Mark,
    Panel,
    Scene,
    handle,
    limits,
    line,
    number,
    points,
    share,
    vline,
)
from linreg_lesson.widgets.base import Explorable

from .alternatives import TAIL_SIGNS, TWO_SIDED

MAX_SHUFFLES, MAX_POINT_COUNT, VISIBLE_FITS = 10_000, 100, 30
TIE_TOLERANCE = 1e-9  # relative to the slope axis: equal slopes can differ by round-off
DEFAULT_X = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
DEFAULT_Y = (4.1, 2.3, 5.6, 3.2, 6.4, 3.9, 4.8, 7.3, 3.6, 6.9, 5.1, 6.6)


@lru_cache(maxsize=2)
def _draw_permutations(count: int, n: int) -> NDArray[np.intp]:
    """Return `count` random permutations of range(`n`). A larger `count` only appends rows."""
    return np.random.RandomState(3).rand(count, n).argsort(axis=1)


class PermutationTest(Explorable):
    """Shuffle y to build the slope's null distribution. Drag the fitted line, or any point.

    x, y: the observed sample.  count: shuffles made at the start.
    xlabel, ylabel: the axis labels.
    """

    def __init__(
        self,
        x: ArrayLike = DEFAULT_X,
        y: ArrayLike = DEFAULT_Y,
        *,
        count: int = 20,
        xlabel: str = "x",
        ylabel: str = "y",
    ) -> None:
        self.x, self.y = np.array(x, dtype=float), np.array(y, dtype=float)
        if self.x.ndim != 1 or self.x.shape != self.y.shape:
            raise ValueError("x and y must be one-dimensional and of the same length.")
        if not 3 <= len(self.x) <= MAX_POINT_COUNT or not np.isfinite(self.x + self.y).all():
            raise ValueError(f"x and y must have 3 to {MAX_POINT_COUNT} values, with none missing.")
        if not np.ptp(self.x) or not np.ptp(self.y):
            raise ValueError("x and y must each have at least two different values.")
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_SHUFFLES:
            raise ValueError(f"count must be a whole number from 1 to {MAX_SHUFFLES:,}.")
        self.count, self.alternative = count, TWO_SIDED
        self._xlabel, self._ylabel = xlabel, ylabel
        self._xlim, self._ylim = limits(self.x, pad=0.24), limits(self.y, pad=0.3)
        self._deviations = self.x - self.x.mean()
        self._weights = self._deviations / np.sum(self._deviations**2)
        # |r| ≤ 1, so no permutation of the initial y has a slope beyond SD(y) / SD(x).
        self._max_slope = float(self.y.std() / self.x.std())

    @property
    def slope(self) -> float:
        return float((self.y - self.y.mean()) @ self._weights)

    @property
    def shuffled_slopes(self) -> Array:
        indices = _draw_permutations(self.count, len(self.y))
        return np.asarray((self.y - self.y.mean())[indices] @ self._weights)

    def add_shuffles(self, count: int) -> None:
        if self.count == MAX_SHUFFLES:
            raise ValueError(f"{MAX_SHUFFLES:,} shuffles is the limit. Press Reset to start again.")
        self.count = min(MAX_SHUFFLES, self.count + count)

    def move_point(self, index: int, x: float, y: float) -> None:
        self.y[index] = y

    def move_slope(self, index: int, x: float, y: float) -> None:
        """Rotate the fitted line about the centroid toward (`x`, `y`), keeping the residuals."""
        slope = np.clip((y - self.y.mean()) / (x - self.x.mean()), *self._get_slope_limits())
        self.y += (slope - self.slope) * self._deviations

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.button("Shuffle", partial(self.add_shuffles, 1)),
            self.button("1,000 more", partial(self.add_shuffles, 1000)),
            self.choice("alternative", "Alternative", list(TAIL_SIGNS)),
            self.reset_button("count", "y"),
        ]

    def scene(self) -> Scene:
        slopes, signs = self.shuffled_slopes, np.array(TAIL_SIGNS[self.alternative])
        # Multiplying by each tail's sign gives |slope| if two-sided, and ±slope if one-sided.
        threshold = float(np.max(signs * self.slope))
        statistics = np.outer(signs, slopes).max(axis=0)
        is_extreme = statistics >= threshold - TIE_TOLERANCE * self._max_slope
        extreme_count = int(is_extreme.sum())
        readouts = {
            "Observed slope": number(self.slope, digits=2),
            "At least as extreme": f"{extreme_count:,} of {self.count:,} shuffles",
            "p-value": share((extreme_count + 1) / (self.count + 1), 3),
        }
        null_panel = self._make_null_panel(slopes, is_extreme, signs * threshold)
        return Scene(
            [[self._make_observed_panel(), self._make_shuffled_panel(slopes), null_panel]], readouts
        )

    def _get_slope_limits(self) -> tuple[float, float]:
        return -1.1 * self._max_slope, 1.1 * self._max_slope

    def _predict_response(self, slopes: ArrayLike, x: ArrayLike) -> Array:
        """Return the heights at `x` of the lines with `slopes` through the centroid."""
        return np.asarray(self.y.mean() + np.multiply.outer(slopes, np.subtract(x, self.x.mean())))

    def _make_data_panel(self, marks: list[Mark], title: str) -> Panel:
        return Panel(
            marks, self._xlim, self._ylim, title=title, xlabel=self._xlabel, ylabel=self._ylabel
        )

    def _make_observed_panel(self) -> Panel:
        handle_x = 0.3 * self.x.max() + 0.7 * self._xlim[1]
        handle_y = self._predict_response(self.slope, handle_x)
        marks = [
            line(self._xlim, self._predict_response(self.slope, self._xlim), "guess", label="fit"),
            points(self.x, self.y, size=4, drag=self.move_point, along="y"),
            handle(handle_x, handle_y, self.move_slope, along="y"),
        ]
        return self._make_data_panel(marks, "The observed pairs")

    def _make_shuffled_panel(self, slopes: Array) -> Panel:
        heights = self._predict_response(slopes[-VISIBLE_FITS:], self._xlim)
        marks = [
            line(self._xlim, heights[:-1], "fit", width=1, alpha=0.3),
            points(self.x, self.y[_draw_permutations(self.count, len(self.y))[-1]], size=4),
            line(self._xlim, heights[-1], "fit", width=3, label="newest fit"),
        ]
        return self._make_data_panel(marks, "The newest shuffle")

    def _make_null_panel(
        self, slopes: Array, is_extreme: NDArray[np.bool_], thresholds: Array
    ) -> Panel:
        xlim, bins = self._get_slope_limits(), 22 if self.count < 300 else 55
        histogram = make_histogram(slopes, xlim, "fit", bins, alpha=0.4)
        # Infinite values count toward the total and fall in no bin, so the two scales match.
        extreme_slopes = np.where(is_extreme, slopes, np.inf)
        y_max = 1.1 * max(float(histogram.y.max()), 1 / self._max_slope)
        marks = [
            histogram,
            make_histogram(extreme_slopes, xlim, "ink", bins, label="as extreme"),
            *make_overflow_marks(slopes, xlim, 0.5 * y_max, "fit"),
            vline(thresholds, "guess", width=1.5, dashed=True),
            vline(self.slope, "guess", width=3, label="observed"),
            points(slopes[-1], 0.04 * y_max, "fit", shape="diamond", size=7, label="newest"),
        ]
        title, xlabel = "The null distribution", "slope after shuffling"
        return Panel(marks, xlim, (0, y_max), title=title, xlabel=xlabel, yticks={}, share=1.3)


permutation_test = PermutationTest
