"""Lesson 06: R²."""

import numpy as np
from numpy.typing import NDArray

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

from ..l04_galton.exercises import load_heights

concept(
    "how_much_fathers_help",
    "You guess the height of each of Galton's sons, first with the sons' mean, then with the "
    "line through their fathers' heights (r = 0.39). How much of your squared error goes away?",
    {
        "About 15%": "Less than most people expect. By the end of the lesson you will get this "
        "figure from r in your head.",
        "About 39%": "That is r, the slope measured in SDs. The answer is related to it, "
        "and smaller.",
        "About 85%": "That is how much remains. Sons of equally tall fathers still differ a lot.",
    },
    answer="a",
)

concept(
    "high_r2_right_model",
    "A report fits a straight line, shows no plot, and gives R² = 0.93. What do you know?",
    {
        "The true relationship is close to a straight line": "A plain curve can score 0.93, and "
        "so can a shapeless cloud with one far point. Only a plot can tell you the shape.",
        "93% of the points lie on the line or very near it": "R² compares two sums of squares. "
        "It does not count points.",
        "Changing x would change y": "R² is the same for x on y as for y on x, so it cannot "
        "know which causes which, or whether either does.",
        "The line's SSE is 7% of the mean's": "That is all that it says. The shape may still be "
        "wrong, and the errors may still be too large for your purpose.",
    },
    answer="d",
)

concept(
    "wider_x_and_r2",
    "Two labs study the same straight line, with the same noise and the same number of points. "
    "One spreads its x values over a range four times as wide. Its R² will tend to be…",
    {
        "lower, because the line has further to go wrong": "The true mean is straight, so the "
        "misses are no larger far out. Think about what happens to SST.",
        "the same, because the line and the noise are the same": "SSE will be about the same. "
        "But R² also depends on how much y varies in all.",
        "higher, though its errors are no smaller": "A wider x spreads y out, so SST grows "
        "while SSE stays the same.",
    },
    answer="c",
)


def _make_samples() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(6)
    xs = [rng.uniform(0, 10, n) for n in (5, 12, 30)]
    return [(x, 6 + 0.8 * x + rng.normal(0, 1.5, len(x))) for x in xs]


def _compute_deviations(y: Array, fitted: Array) -> Array:
    return np.array([y - y.mean(), fitted - y.mean(), y - fitted])


@function_exercise(
    cases=lambda: [(y, ols(x, y).fitted) for x, y in _make_samples()],
    parts=("SST", "SSR", "SSE"),
    hints=[
        "Each is `np.sum((a - b) ** 2)`, with `a` and `b` taken from `y`, `fitted` and `y.mean()`.",
        "The panel titles above say which two: point to mean, line to mean, point to line.",
    ],
    mistakes={
        "SSR and SSE are swapped. Here R is for regression, and E for error.": lambda y, fitted: (
            np.sum(_compute_deviations(y, fitted) ** 2, axis=1)[[0, 2, 1]]
        ),
        "Those are means of squares. Add them up without dividing.": lambda y, fitted: np.mean(
            _compute_deviations(y, fitted) ** 2, axis=1
        ),
        "Gaps above and below cancel. Square each one before you add.": lambda y, fitted: (0, 0, 0),
        "SSE is right. Measure the other two from the mean, not from zero.": lambda y, fitted: (
            y @ y,
            fitted @ fitted,
            np.sum((y - fitted) ** 2),
        ),
    },
    praise="A fit keeps them as `fit.sst`, `fit.ssr` and `fit.sse`.",
)
def three_sums(y: Array, fitted: Array) -> object:
    sst = np.sum((y - y.mean()) ** 2)
    ssr = np.sum((fitted - y.mean()) ** 2)
    sse = np.sum((y - fitted) ** 2)
    return sst, ssr, sse


@value_exercise(
    given=lambda: (ols(*load_heights()),),
    hints=["`fit.sse / fit.sst` is the fraction of the squared error that remains."],
    mistakes={
        "That is the fraction that remains. R² is the fraction that goes away.": lambda fit: (
            1 - fit.r2
        ),
        "That compares SSR with SSE. Compare it with the total.": lambda fit: fit.ssr / fit.sse,
        "That is r, the correlation. Leave out the square root.": lambda fit: fit.r2**0.5,
        "Give it as a fraction of 1, not a percentage.": lambda fit: 100 * fit.r2,
    },
    praise="The link between fathers and sons is real, yet most of the variation among sons is "
    "left over. From now on, `fit.r2` will compute it.",
    tolerance=3e-3,
)
def galton_r_squared(fit: Fit) -> float:
    return 1 - fit.sse / fit.sst


@function_exercise(
    cases=lambda: [(120.0, 800.0), (9.0, 10.0), (2.5, 7.0)],
    hints=["Rewrite the line with our names first. Which of our three sums is their `ssr`?"],
    mistakes={
        Planted("That would give a perfect fit an R² of 0. What does their `ssr` add up?"): (
            lambda ssr, total: ssr / total
        ),
        "That is our SSR. R² is its fraction of the total.": lambda ssr, total: total - ssr,
        "That compares the two parts with each other. Divide by the total.": lambda ssr, total: (
            (total - ssr) / ssr
        ),
    },
    praise="Our SSR is what statsmodels calls `ess`, the explained sum of squares. Read the "
    "definition, never just the initials.",
)
def r2_from_statsmodels(ssr: float, centered_tss: float) -> float:
    # Their ssr, the sum of squared residuals, is our SSE.
    return 1 - ssr / centered_tss


def _compute_cross_term(x: Array, y: Array) -> float:
    return float(-2 * y.mean() * ols(x, y, intercept=False).residuals.sum())


@function_exercise(
    cases=_make_samples,
    hints=[
        "Make the fit first. It has `.residuals` and `.fitted`.",
        "Multiply each residual by its fitted value's distance from `y.mean()`, then add.",
    ],
    mistakes={
        "You got zero. Use `intercept=False`, and measure the fitted values from the mean of y.": (
            lambda x, y: 0
        ),
        "That is half of it. Squaring a sum gives twice the product.": lambda x, y: (
            _compute_cross_term(x, y) / 2
        ),
        "The sign is reversed. A residual is y minus the fitted value.": lambda x, y: (
            -_compute_cross_term(x, y)
        ),
    },
    praise="It comes to −2ȳ Σe. The slope's equation still holds, but nothing now makes the "
    "residuals add to zero.",
)
def cross_term(x: Array, y: Array) -> object:
    fit = ll.ols(x, y, intercept=False)
    return 2 * np.sum(fit.residuals * (fit.fitted - y.mean()))


def _compute_subset_r2(x: Array, y: Array, mask: NDArray[np.bool_]) -> float:
    return ols(x[mask], y[mask]).r2


@value_exercise(
    given=load_heights,
    hints=[
        "`keep = (father >= 67) & (father <= 71)` marks the rows.",
        "Fit `son[keep]` on `father[keep]` with `ll.ols`, and take `.r2`.",
    ],
    mistakes={
        "That is the R² of all the families. Join the two conditions with `&`.": lambda x, y: (
            ols(x, y).r2
        ),
        "You chose the rows by the son's height. Choose by the father's.": lambda x, y: (
            _compute_subset_r2(x, y, abs(y - 69) <= 2)
        ),
        "Include the fathers of exactly 67 and 71 inches.": lambda x, y: _compute_subset_r2(
            x, y, abs(x - 69) < 2
        ),
    },
    praise="Heredity works in these families as it does in the rest. R² fell because the "
    "fathers are more alike.",
    tolerance=5e-3,
)
def middling_fathers_r2(father: Array, son: Array) -> object:
    keep = (father >= 67) & (father <= 71)
    return ll.ols(father[keep], son[keep]).r2


@function_exercise(
    cases=lambda: [(0.5, 2.0, 0.9), (3.0, 1.5, 0.2), (-2.0, 4.0, 0.75)],
    hints=[
        "Divide R² by 1 − R². The denominators cancel, and leave β₁² Var(x) / σ².",
        "Solve that for Var(x), then take the square root.",
    ],
    mistakes={
        "That is the variance of x. Give its SD.": lambda slope, sigma, r2: (
            r2 / (1 - r2) * (sigma / slope) ** 2
        ),
        "An SD cannot be negative, even when the slope is.": lambda slope, sigma, r2: (
            (r2 / (1 - r2)) ** 0.5 * sigma / slope
        ),
        "`sigma` is the noise's SD. The formula has its square.": lambda slope, sigma, r2: (
            (r2 / (1 - r2) * sigma / slope**2) ** 0.5
        ),
        "Var(x) is in the denominator too. Collect both terms.": lambda slope, sigma, r2: (
            r2**0.5 * sigma / abs(slope)
        ),
    },
    praise="Any R² short of 1 can be had from any sloping line, just by choosing where to measure.",
)
def spread_for_r2(slope: float, sigma: float, r2: float) -> object:
    return np.sqrt(r2 / (1 - r2)) * sigma / abs(slope)
