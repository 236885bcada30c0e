"""Lesson 02: the linear model, and the sum of squared residuals."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np

from linreg_lesson.exercises.registry import Function, concept, function_exercise, value_exercise
from linreg_lesson.scene import Array

concept(
    "which_sample_is_allowed",
    "Only one sample keeps all four assumptions. Which?",
    {
        "Sample A": "Its x values come in clumps and its noise has a long upper tail, but the "
        "model allows both. Nothing in it says that x, y or the noise must be normal.",
        "Sample B": "The mean of y follows a curve, which breaks assumption 2.",
        "Sample C": "The noise grows with x, which breaks the constant variance of assumption 3.",
        "Sample D": "Neighbours stray to the same side together, which breaks assumption 4.",
    },
    answer="a",
)

concept(
    "same_income_for_all",
    "Suppose that all twelve households had the same income. What would least squares give?",
    {
        "A vertical line through the points": "A vertical line has no intercept or slope, and "
        "predicts no single y. It is not among the candidates.",
        "One best line, with a slope of zero": "The flat line through the mean is as good as "
        "any. But turn it about that mean: does any residual change?",
        "Many lines, all equally good": "Every line through the mean of the column has the same "
        "residuals. The bowl has become a trough: the data say nothing about the slope.",
    },
    answer="c",
)


def make_paired_samples() -> list[tuple[Array, Array]]:
    """Return three (x, y) samples from linear models, with different sizes and slopes."""
    rng = np.random.RandomState(7)
    xs = [rng.uniform(1, 12, n) for n in (5, 9, 30)]
    lines = zip(xs, (2.0, 4.0, -1.0), (0.5, -0.7, 1.4), strict=True)
    return [(x, b0 + b1 * x + rng.normal(0, 1.5, len(x))) for x, b0, b1 in lines]


def make_line_cases() -> list[tuple[float, float, Array, Array]]:
    return [(1.5 + k, 0.8 - k, x, y) for k, (x, y) in enumerate(make_paired_samples())]


@value_exercise(
    hints=["First find what the line predicts at x = 10.", "A residual is observed minus fitted."],
    mistakes={
        "The sign is wrong. A point below the line has a negative residual.": lambda: 0.8,
        "That is the fitted value. The residual is its gap from what was observed.": lambda: 7,
        "That is the squared residual. The residual keeps its sign.": lambda: 0.64,
        "The fitted value includes the intercept.": lambda: 6.2 - 5,
    },
    praise="It is negative: this household spends 80 francs less than the line predicts.",
)
def household_residual() -> float:
    return 6.2 - (2 + 0.5 * 10)


@function_exercise(
    cases=make_line_cases,
    hints=["The fitted values are `b0 + b1 * x`.", "Subtract them from y, square, then `np.sum`."],
    mistakes={
        "That is the MSE. The SSE is a sum, not a mean.": lambda b0, b1, x, y: np.mean(
            (y - b0 - b1 * x) ** 2
        ),
        "You added before squaring, so the residuals cancelled.": lambda b0, b1, x, y: (
            np.sum(y - b0 - b1 * x) ** 2
        ),
        "Subtract the whole fitted value: put parentheses around it.": lambda b0, b1, x, y: np.sum(
            (y - b0 + b1 * x) ** 2
        ),
        "b0 is the intercept, and b1 multiplies x.": lambda b0, b1, x, y: np.sum(
            (y - b1 - b0 * x) ** 2
        ),
    },
    praise="Score the line you dragged: `line_sse(w.line.intercept, w.line.slope, x, y)`.",
)
def line_sse(b0: float, b1: float, x: Array, y: Array) -> np.floating:
    residuals = y - (b0 + b1 * x)
    return np.sum(residuals**2)


@value_exercise(
    parts=("mean", "variance"),
    hints=[
        "Once x is given, 2 + 0.5x is a constant. Only ε is random.",
        "Adding a constant shifts the mean, and leaves the variance as it was.",
    ],
    mistakes={
        "σ is the SD of the noise. The question asks for a variance.": lambda: (7, 1.5),
        "Given x, Y still varies: it carries the noise.": lambda: (7, 0),
        "The noise has mean zero, so σ adds nothing to the mean.": lambda: (8.5, 2.25),
        "The slope multiplies x, not the noise, so it leaves the variance alone.": lambda: (
            7,
            0.25 * 2.25,
        ),
    },
    praise="At another x the mean would change and the variance would not: assumptions 2 and 3.",
)
def model_mean_and_variance() -> tuple[float, float]:
    return 2 + 0.5 * 10, 1.5**2


def _make_line_through_first_point(x: Array, y: Array, slope: float) -> tuple[float, float]:
    return y[0] - slope * x[0], slope


@function_exercise(
    cases=make_paired_samples,
    parts=("intercept", "slope"),
    hints=[
        "The slope is the rise from point 0 to point 1, over the run.",
        "Put that slope into y[0] = b0 + b1 * x[0], and solve for b0.",
    ],
    mistakes={
        "That is run over rise. The slope is rise over run.": lambda x, y: (
            _make_line_through_first_point(x, y, (x[1] - x[0]) / (y[1] - y[0]))
        ),
        "The intercept is the height at x = 0, not at the first point.": lambda x, y: (
            y[0],
            (y[1] - y[0]) / (x[1] - x[0]),
        ),
        "Subtract in the same order above and below the fraction.": lambda x, y: (
            _make_line_through_first_point(x, y, (y[1] - y[0]) / (x[0] - x[1]))
        ),
    },
    praise="Try it on `x, y`, then on `x[2:], y[2:]`. Each pair of households has its own line.",
)
def line_through_two(x: Array, y: Array) -> tuple[float, float]:
    b1 = (y[1] - y[0]) / (x[1] - x[0])
    return y[0] - b1 * x[0], b1


def _make_grid_cases() -> list[tuple[Array, ...]]:
    return [
        (x, y, np.linspace(-4, 8, size), np.linspace(-2, 2, size))
        for size, (x, y) in enumerate(make_paired_samples(), 25)
    ]


def _make_grid_search(
    loss: Callable[[Array], Array], make_pairs: Callable[..., Iterable[object]]
) -> Function:
    def search_grid(x: Array, y: Array, intercepts: Array, slopes: Array) -> object:
        lines = np.array([*make_pairs(intercepts, slopes)])
        return lines[np.argmin(loss(y - lines[:, :1] - lines[:, 1:] * x).sum(axis=1))]

    return search_grid


@function_exercise(
    cases=_make_grid_cases,
    parts=("intercept", "slope"),
    hints=[
        "List every pair: `[(b0, b1) for b0 in intercepts for b1 in slopes]`.",
        "Find the SSE of each pair, and use `np.argmin` to pick one.",
    ],
    mistakes={
        "That is the worst line on the grid. Look for the smallest SSE.": _make_grid_search(
            lambda e: -(e**2), product
        ),
        "You tried each intercept with only one slope. Try every pair.": _make_grid_search(
            np.square, zip
        ),
        "That line has the least absolute error. Square the residuals.": _make_grid_search(
            np.abs, product
        ),
        "Square the residuals, or the highest line wins.": _make_grid_search(np.positive, product),
    },
    praise="A grid of 100 values a side costs 10,000 tries, and may still miss the grid "
    "point nearest the best line. The next lesson gets the exact answer in one step.",
)
def grid_search_line(x: Array, y: Array, intercepts: Array, slopes: Array) -> tuple[float, float]:
    lines = [(b0, b1) for b0 in intercepts for b1 in slopes]
    scores = [np.sum((y - b0 - b1 * x) ** 2) for b0, b1 in lines]
    return lines[np.argmin(scores)]


@function_exercise(
    cases=make_paired_samples,
    hints=[
        "Expand Σ(y − bx)². It is a parabola in b.",
        "Its derivative is −2Σxy + 2bΣx². Set that to zero.",
    ],
    mistakes={
        "That line goes through the means, but its SSE is not the least.": lambda x, y: (
            y.mean() / x.mean()
        ),
        "That averages each point's own slope. Minimise the SSE instead.": lambda x, y: np.mean(
            y / x
        ),
        "Σx² squares each x and then adds. You added first.": lambda x, y: x @ y / x.sum() ** 2,
        "That is the slope of a line that is free to have an intercept.": lambda x, y: np.polyfit(
            x, y, 1
        )[0],
    },
    praise="You have solved a least-squares problem exactly. The next lesson does the same with "
    "two unknowns.",
)
def slope_through_origin(x: Array, y: Array) -> np.floating:
    # The derivative of Σ(y − bx)² is −2Σxy + 2bΣx², which is zero at this b.
    return np.sum(x * y) / np.sum(x**2)
