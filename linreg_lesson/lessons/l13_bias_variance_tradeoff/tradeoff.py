"""A polynomial's degree, the sample size and the noise, against the three terms of test error."""

from functools import cache

import ipywidgets
import numpy as np

from linreg_lesson.scene import Array, Panel, Scene, area, bars, handle, line, number, points, text
from linreg_lesson.widgets.base import Explorable

DEGREES = np.arange(13)
SAMPLE_SIZES = (15, 20, 30, 50, 100, 300)
NOISE_RANGE = (0.05, 1.0)
GRID = np.linspace(0, 1, 101)
NOISE = np.random.RandomState(13).normal(size=(20, max(SAMPLE_SIZES)))


def compute_true_mean(x: Array) -> Array:
    return 2 * np.exp(-25 * (x - 0.3) ** 2)


@cache
def compute_smoothers(n: int) -> Array:
    """Return each degree's matrix from y at `n` evenly spaced x to fitted values on GRID."""
    # Legendre polynomials span the same curves as powers of x, and are far less collinear.
    training_basis, grid_basis = (
        np.polynomial.legendre.legvander(2 * x - 1, DEGREES[-1])
        for x in (np.linspace(0, 1, n), GRID)
    )
    return np.array(
        [grid_basis[:, :p] @ np.linalg.pinv(training_basis[:, :p]) for p in DEGREES + 1]
    )


@cache
def compute_unit_terms(n: int) -> tuple[Array, Array]:
    """Return each degree's exact bias², and its variance when σ = 1, both averaged over GRID."""
    weights = compute_smoothers(n)
    bias = weights @ compute_true_mean(np.linspace(0, 1, n)) - compute_true_mean(GRID)
    return (bias**2).mean(axis=1), (weights**2).sum(axis=2).mean(axis=1)


class Tradeoff(Explorable):
    """Drag a polynomial's degree, and see its test error split into noise, bias² and variance.

    degree: 0 to 12. n: the points in each sample. sigma: the noise's standard deviation.
    """

    def __init__(self, degree: int = 1, n: int = 15, sigma: float = 0.5) -> None:
        if degree not in DEGREES:
            raise ValueError(f"degree must be a whole number from 0 to {DEGREES[-1]}.")
        if n not in SAMPLE_SIZES:
            raise ValueError(f"n must be one of {SAMPLE_SIZES}, not {n!r}.")
        if not NOISE_RANGE[0] <= sigma <= NOISE_RANGE[1]:
            raise ValueError(f"sigma must be from {NOISE_RANGE[0]} to {NOISE_RANGE[1]}.")
        self.handle_x, self.n, self.sigma = float(degree), n, sigma

    @property
    def degree(self) -> int:
        return round(self.handle_x)

    @degree.setter
    def degree(self, degree: int) -> None:
        self.handle_x = degree

    @property
    def terms(self) -> Array:
        """Rows of noise, bias² and variance, with a column for each degree."""
        bias2, variance = compute_unit_terms(self.n)
        return np.array([np.full(len(DEGREES), self.sigma**2), bias2, self.sigma**2 * variance])

    def move_degree(self, index: int, x: float, y: float) -> None:
        self.handle_x = min(max(x, 0.0), float(DEGREES[-1]))

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.steps("n", "Points, n", SAMPLE_SIZES),
            self.slider("sigma", "Noise, σ", *NOISE_RANGE, 0.05),
            self.reset_button("handle_x"),
        ]

    def scene(self) -> Scene:
        terms = self.terms
        current_terms = terms[:, self.degree]
        names = ("Noise", "Bias²", "Variance", "Test error")
        readouts = {
            name: number(value, 3)
            for name, value in zip(names, [*current_terms, current_terms.sum()], strict=True)
        }
        readouts["Best degree"] = str(terms.sum(axis=0).argmin())
        return Scene([[self._make_fits_panel(), self._make_error_panel(terms)]], readouts)

    def _make_fits_panel(self) -> Panel:
        x, smoother = np.linspace(0, 1, self.n), compute_smoothers(self.n)[self.degree]
        samples = compute_true_mean(x) + self.sigma * NOISE[:, : self.n]
        marks = [
            line(GRID, samples @ smoother.T, width=1, alpha=0.35, label="fits"),
            line(GRID, smoother @ compute_true_mean(x), "ink", label="average fit"),
            line(GRID, compute_true_mean(GRID), "truth", width=3, label="truth"),
            points(x, samples[0], size=4 if self.n <= 50 else 2.5),
        ]
        title = f"Degree {self.degree}, fitted to {len(NOISE)} samples"
        return Panel(marks, (-0.03, 1.03), (-1.5, 3.5), title=title, xlabel="x", ylabel="y")

    def _make_error_panel(self, terms: Array) -> Panel:
        noise, noise_plus_bias2, total = terms.cumsum(axis=0)
        left, right, y_max = DEGREES - 0.38, DEGREES + 0.38, 1.4 * max(total[0], 2 * noise[0])
        max_bar_height, arrow_tip_y, degree = 0.8 * y_max, 0.86 * y_max, self.degree
        marks = [
            bars(degree - 0.5, 0, degree + 0.5, y_max, "guess", alpha=0.18),
            bars(left, 0, right, noise, "muted", alpha=0.35, label="noise"),
            bars(left, noise, right, noise_plus_bias2, "ink", label="bias²"),
            bars(
                left,
                noise_plus_bias2,
                right,
                np.minimum(total, max_bar_height),
                "fit",
                label="variance",
            ),
            handle(self.handle_x, 0.94 * y_max, self.move_degree, along="x"),
        ]
        # A clipped bar ends in an arrowhead.
        clipped_degrees = DEGREES[total > max_bar_height]
        for x in clipped_degrees:
            marks.append(
                area(
                    [x - 0.55, x, x + 0.55], [max_bar_height, arrow_tip_y, max_bar_height], alpha=1
                )
            )
        if clipped_degrees.size:
            marks.append(
                text(
                    clipped_degrees[0] - 0.2,
                    arrow_tip_y,
                    f"up to {number(total.max(), 2)}",
                    place="w",
                )
            )
        panel = Panel(marks, (-0.7, DEGREES[-1] + 0.7), (0, y_max), title="Drag the degree")
        panel.xlabel, panel.ylabel, panel.height = "degree", "expected test error", 340
        panel.xticks = {degree: str(degree) for degree in DEGREES.tolist()}
        return panel


tradeoff = Tradeoff
