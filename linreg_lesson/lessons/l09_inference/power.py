"""The power of the t-test of zero slope, in a model of Galton's fathers and sons."""

from functools import lru_cache

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.scene import (
    Array,
    Panel,
    Scene,
    band,
    handle,
    hline,
    line,
    number,
    percent,
    points,
    vline,
)
from linreg_lesson.widgets.base import Explorable

from .alternatives import TAIL_SIGNS, TWO_SIDED, compute_critical_values, make_tail_grids
from .repeated import simulate_standard_noise, validate_sample_size
from .student_t import compute_density, compute_upper_tail

MEAN_HEIGHT, SD_X, SIGMA = 69.0, 2.3, 2.4  # inches, rounded from Galton's data
XLIM, YLIM, HANDLE_X = (63.0, 75.0), (60.0, 78.0), 74.0
MAX_SLOPE = 0.7
SLOPE_GRID = np.linspace(-MAX_SLOPE, MAX_SLOPE, 71)


def compute_noncentrality(slope: ArrayLike, n: int) -> Array:
    """Return `slope` divided by the SD of its estimate from `n` points."""
    return np.asarray(np.asarray(slope, dtype=float) * np.sqrt(n) * SD_X / SIGMA)


def compute_power(slope: ArrayLike, n: int, alpha: float, alternative: str) -> Array:
    """Return the probability of rejecting a slope of 0, for each true `slope`."""
    noncentrality = compute_noncentrality(slope, n)
    # By symmetry, a lower tail equals the upper tail with the noncentrality negated.
    tail_areas = [
        compute_upper_tail(abs(value), n - 2, np.sign(value) * noncentrality)
        for value in compute_critical_values(alternative, alpha, n - 2)
    ]
    return np.asarray(np.sum(tail_areas, axis=0))


@lru_cache(maxsize=16)
def _compute_power_curve(n: int, alpha: float, alternative: str) -> Array:
    return compute_power(SLOPE_GRID, n, alpha, alternative)


@lru_cache(maxsize=8)
def _simulate_sample(n: int) -> tuple[Array, Array]:
    """Return `n` evenly spaced x values whose SD is SD_X, and an error term for each."""
    grid = np.linspace(-1, 1, n)
    return MEAN_HEIGHT + SD_X * grid / grid.std(), SIGMA * simulate_standard_noise(1, n)[0]


class Power(Explorable):
    """Drag the true slope, and watch the probability that the t-test rejects a slope of 0.

    n: points in a sample.  slope: the true slope at the start, from −0.7 to 0.7.
    """

    def __init__(self, *, n: int = 25, slope: float = 0.2) -> None:
        validate_sample_size(n)
        if not -MAX_SLOPE <= slope <= MAX_SLOPE:
            raise ValueError(f"slope must be from {-MAX_SLOPE} to {MAX_SLOPE}, not {slope!r}.")
        self.n, self.slope, self.alpha, self.alternative = n, slope, 0.05, TWO_SIDED

    def move_slope(self, index: int, x: float, y: float) -> None:
        self.slope = float(np.clip(x, -MAX_SLOPE, MAX_SLOPE))

    def move_line(self, index: int, x: float, y: float) -> None:
        self.move_slope(index, (y - MEAN_HEIGHT) / (HANDLE_X - MEAN_HEIGHT), y)

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.steps("n", "n", sorted({self.n, 10, 25, 45, 70, 100})),
            self.choice("alpha", "α", [0.01, 0.05, 0.1]),
            self.choice("alternative", "Alternative", list(TAIL_SIGNS)),
            self.reset_button("slope"),
        ]

    def scene(self) -> Scene:
        power = float(compute_power(self.slope, self.n, self.alpha, self.alternative))
        critical_values = compute_critical_values(self.alternative, self.alpha, self.n - 2)
        readouts = {
            "True slope": number(self.slope, 2),
            "Critical value": "±" * (self.alternative == TWO_SIDED)
            + number(critical_values[-1], 2),
            "Rejects H₀ (power)": percent(power),
            "Fails to reject": percent(1 - power),
        }
        panels = [
            self._make_sample_panel(),
            self._make_t_panel(critical_values),
            self._make_power_panel(power),
        ]
        return Scene([panels], readouts)

    def _compute_true_mean(self, x: ArrayLike) -> Array:
        return np.asarray(MEAN_HEIGHT + self.slope * (np.asarray(x, dtype=float) - MEAN_HEIGHT))

    def _make_sample_panel(self) -> Panel:
        x, errors = _simulate_sample(self.n)
        marks = [
            points(x, self._compute_true_mean(x) + errors, size=3),
            line(XLIM, self._compute_true_mean(XLIM), "truth", label="true line"),
            handle(HANDLE_X, self._compute_true_mean(HANDLE_X), self.move_line, along="y"),
        ]
        return Panel(
            marks, XLIM, YLIM, title="One possible study", xlabel="father (in)", ylabel="son (in)"
        )

    def _make_t_panel(self, critical_values: Array) -> Panel:
        df, noncentrality = self.n - 2, float(compute_noncentrality(self.slope, self.n))
        max_t = max(float(compute_noncentrality(MAX_SLOPE, self.n)) + 2.5, *abs(critical_values))
        xlim, t = (-max_t, max_t), np.linspace(-max_t, max_t, 121)
        tails = [
            band(grid, 0, compute_density(grid, df, noncentrality), alpha=0.45)
            for grid in make_tail_grids(critical_values, xlim)
        ]
        tails[0].style["label"] = "reject"
        marks = [
            *tails,
            line(t, compute_density(t, df), "ink", width=1.5, dashed=True, label="if H₀"),
            line(t, compute_density(t, df, noncentrality), "fit", label="actual"),
            vline(critical_values, "ink", width=1),
        ]
        title, xlabel = "t, over all possible studies", "t = fitted slope / SE"
        return Panel(marks, xlim, (0, 0.44), title=title, xlabel=xlabel, yticks={}, share=1.3)

    def _make_power_panel(self, power: float) -> Panel:
        curve = _compute_power_curve(self.n, self.alpha, self.alternative)
        marks = [
            hline(self.alpha, "ink", width=1, dashed=True, label="α"),
            line(SLOPE_GRID, curve, "fit", label="power"),
            handle(self.slope, power, self.move_slope, along="x"),
        ]
        return Panel(
            marks,
            (-1.1 * MAX_SLOPE, 1.1 * MAX_SLOPE),
            (-0.05, 1.05),
            title="The power curve",
            xlabel="true slope",
            xticks={slope: number(slope, 1) for slope in (-0.5, 0.0, 0.5)},
            ylabel="chance of rejecting H₀",
        )


power = Power
