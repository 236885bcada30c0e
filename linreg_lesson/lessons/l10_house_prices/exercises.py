"""Lesson 10: reported fits, the two bands and the bootstrap."""

from functools import cache, partial
from typing import Any

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import ols, ols_many
from linreg_lesson.scene import Array

from .sales import load_area_and_price, sample_bootstrap_rows

concept(
    "what_more_sales_buy",
    "You fit price to size using 20 house sales, and give a range that should hold the price of "
    "the next house. With 100 times as many sales, that range would be…",
    {
        "about a hundredth as wide": "Not even a standard error falls that fast. And ask "
        "yourself: would all houses of one size sell for the same price?",
        "about a tenth as wide": "That is what happens to a standard error, which falls with √n. "
        "But one house also has noise of its own.",
        "only a little narrower": "More sales locate the line. They do nothing about how far "
        "one house lies from it.",
    },
    answer="c",
)
concept(
    "large_n_and_prediction",
    "Suppose the variance is constant, but the noise is skewed. With a huge sample, which "
    "intervals can you trust?",
    {
        "The interval for the mean only": "The line's height averages many noise terms, so it "
        "is nearly normal. A new observation has just one, skew and all.",
        "The prediction interval only": "That one depends most on the noise's shape: it assumes "
        "that a single noise term is normal.",
        "Both, by the central limit theorem": "That theorem is about averages. What is averaged "
        "in the noise of one new house?",
        "Neither, since both use the t distribution": "One of them concerns a weighted average "
        "of many noise terms, which is nearly normal whatever their shape.",
    },
    answer="a",
)
concept(
    "bootstrap_against_formula",
    "In Ames, the largest houses have the largest noise. Beside the usual standard error of the "
    "slope, the bootstrap's will be…",
    {
        "smaller, as it uses 1,000 samples": "Resampling adds no information. More resamples "
        "only measure the same spread more exactly.",
        "clearly larger": "The slope gives most weight to houses far from the average size. The "
        "formula credits them with average noise, and they have much more.",
        "the same, as the data are the same": "They agree when the model is right. Here "
        "the points with most weight also have most noise.",
    },
    answer="b",
)
concept(
    "bootstrap_of_fitted_value",
    "You bootstrap the fitted value at 2,500 square feet and keep the middle 95%. What is that "
    "an interval for?",
    {
        "The price of the next house of that size": "Each resample gives a line's height, and no "
        "house's own noise was ever added. It is far too narrow for one house.",
        "The prices of 95% of houses of that size": "Those spread over hundreds of thousands of "
        "dollars. This interval shows only how much the line moves.",
        "The mean price at that size": "It measures how the line varies, and no more. For one "
        "house you must add that house's own noise.",
    },
    answer="c",
)


@value_exercise(
    parts=("lower end", "upper end"),
    hints=[
        "The interval is the estimate, minus and plus 2 × its standard error.",
        "The report is in thousands of dollars, so multiply both ends by 1000.",
    ],
    mistakes={
        "Right, but in thousands of dollars. Convert to dollars.": lambda: (0.09, 0.15),
        "That is one standard error each way, which covers only about 68%.": lambda: (105, 135),
        "That is the intercept's interval. Use the slope.": lambda: (16_000, 64_000),
        "The standard error is in thousands of dollars too. Convert it with the slope.": (
            lambda: (119.97, 120.03)
        ),
    },
    praise="Zero is nowhere near it, and yet the slope is known only to a quarter of its size.",
    tolerance=0.005,
    alternatives=[lambda: (120 - 1.96 * 15, 120 + 1.96 * 15)],
)
def dollars_per_square_foot() -> tuple[float, float]:
    return 1000 * (0.12 - 2 * 0.015), 1000 * (0.12 + 2 * 0.015)


@function_exercise(
    cases=lambda: [(0.18, 0.02, 200), (-1.5, 0.6, 12), (4.0, 3.0, 30)],
    hints=[
        "t is the slope divided by its standard error.",
        "Multiply step 3 by 1 − R², then gather the terms in R² on one side.",
    ],
    mistakes={
        "The degrees of freedom are n − 2, not n.": lambda b, se, n: b**2 / (b**2 + n * se**2),
        "That is R² / (1 − R²). One more step isolates R².": lambda b, se, n: (
            (b / se) ** 2 / (n - 2)
        ),
        "Step 3 has t squared.": lambda b, se, n: b / (b + (n - 2) * se),
        "n − 1 is for a mean. A line has two coefficients.": lambda b, se, n: (
            b**2 / (b**2 + (n - 1) * se**2)
        ),
        "t is the slope divided by its standard error, not the reverse.": (
            lambda b, se, n: se**2 / (se**2 + (n - 2) * b**2)
        ),
        "That is 1 − R², the share that is not explained.": (
            lambda b, se, n: (n - 2) / ((b / se) ** 2 + n - 2)
        ),
    },
    praise="With a huge n, even a tiny R² gives a large t. Significant does not mean strong.",
)
def implied_r2(slope: float, stderr: float, n: int) -> float:
    t = slope / stderr
    return t**2 / (t**2 + n - 2)


def _simulate_sales() -> list[tuple[Array, Array, float]]:
    rng = np.random.RandomState(10)
    areas = [rng.uniform(800, 3000, n) for n in (15, 60, 200)]
    return [(x, (20 + 0.1 * x) * rng.lognormal(0, 0.2, len(x)), 0.9 * x.max()) for x in areas]


def _compute_slope_term(x: Array, x0: float) -> float:
    """Return (x0 − x̄)² / Sxx, the slope's term in Var(ŷ₀) / σ²."""
    return float((x0 - x.mean()) ** 2 / (len(x) * x.var()))


@function_exercise(
    cases=_simulate_sales,
    hints=[
        "`sxx` is the sum of the squared deviations of x from its mean.",
        "Follow step 3 with `s2` for σ² and `len(x)` for n, then take the square root.",
    ],
    mistakes={
        "That is the variance. A standard error is its square root.": lambda x, y, x0: (
            ols(x, y).s2 * (1 / len(x) + _compute_slope_term(x, x0))
        ),
        "That is only the tilt. The line's height is uncertain even at x̄.": lambda x, y, x0: (
            np.sqrt(ols(x, y).s2 * _compute_slope_term(x, x0))
        ),
        "Sxx is a sum of squares, but `np.var` is a mean.": lambda x, y, x0: np.sqrt(
            ols(x, y).s2 * (1 / len(x) + len(x) * _compute_slope_term(x, x0))
        ),
        "The extra 1 belongs to a new house, not to the mean.": lambda x, y, x0: np.sqrt(
            ols(x, y).s2 * (1 + 1 / len(x) + _compute_slope_term(x, x0))
        ),
        "Measure `x0` from x̄, not from 0.": (
            lambda x, y, x0: np.sqrt(ols(x, y).s2 * (1 / len(x) + x0**2 / (len(x) * x.var())))
        ),
        "Square the distance from x̄.": (
            lambda x, y, x0: np.sqrt(
                ols(x, y).s2 * (1 / len(x) + (x0 - x.mean()) / (len(x) * x.var()))
            )
        ),
        "The first term is 1/n, the variance of ȳ. A 1 would be the noise of one house.": (
            lambda x, y, x0: np.sqrt(ols(x, y).s2 * (1 + _compute_slope_term(x, x0)))
        ),
    },
    praise="It is smallest at x̄, where it is s/√n. `fit.mean_interval` goes t* of these each way.",
)
def stderr_of_height(x: Array, y: Array, x0: float) -> object:
    s2 = ll.ols(x, y).s2
    sxx = np.sum((x - x.mean()) ** 2)
    return np.sqrt(s2 * (1 / len(x) + (x0 - x.mean()) ** 2 / sxx))


@function_exercise(
    cases=lambda: [(56.5, 2.3), (4.0, 3.0), (0.7, 1.1)],
    hints=["Read step 2 again. What exactly is it that adds?"],
    mistakes={
        Planted("Too wide: that assumes the two errors always pull together."): lambda s, se: (
            s + se
        ),
        "That is the variance. Go back to the units of price.": lambda s, se: s**2 + se**2,
        "That treats the line as exact. Its error counts too.": lambda s, se: s,
        "Variances add, so square both before you take the root.": (lambda s, se: np.sqrt(s + se)),
        "`s` is an SD too. Square it.": (lambda s, se: np.sqrt(s + se**2)),
        "`height_stderr` is an SD too. Square it.": (lambda s, se: np.sqrt(s**2 + se)),
    },
    praise="They combine like the sides of a right triangle, so the larger one dominates.",
)
def stderr_of_one_house(s: float, height_stderr: float) -> object:
    return np.sqrt(s**2 + height_stderr**2)


@cache
def _compute_bootstrap_slopes() -> tuple[Array]:
    area, price = load_area_and_price()
    rows = sample_bootstrap_rows(len(area))
    return (ols_many(area[rows], price[rows]).slope,)


# NumPy's other quantile rules, and indexing the sorted values at int(q × n).
QUANTILE_METHODS = (
    "inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf",
    "hazen", "weibull", "median_unbiased", "normal_unbiased", "lower", "higher", "midpoint",
    "nearest", "sorted_index",
)  # fmt: skip


def _compute_middle_95(values: Array, method: Any) -> Array:
    probabilities = np.array([0.025, 0.975])
    if method == "sorted_index":
        return np.sort(values)[(probabilities * len(values)).astype(int)]
    return np.asarray(np.quantile(values, probabilities, method=method))


@value_exercise(
    given=_compute_bootstrap_slopes,
    parts=("lower end", "upper end"),
    hints=[
        "The middle 95% leaves the same share out at each end.",
        "`np.percentile(slopes, [a, b])` takes two percentages from 0 to 100.",
    ],
    mistakes={
        "That leaves out 5% at each end, so it is a 90% interval.": lambda slopes: np.percentile(
            slopes, [5, 95]
        ),
        "`np.percentile` wants percentages, not fractions.": lambda slopes: np.percentile(
            slopes, [0.025, 0.975]
        ),
        "That is the mean ± about 2 SDs, which assumes a normal shape. Use the percentiles.": (
            lambda slopes: slopes.mean() + np.array([-2, 2]) * slopes.std()
        ),
        "That is the mean ± 1.96 SDs, which assumes a normal shape. Use the percentiles.": (
            lambda slopes: slopes.mean() + np.array([-1.96, 1.96]) * slopes.std()
        ),
        "That is the whole range. Leave out 2.5% at each end.": (
            lambda slopes: (slopes.min(), slopes.max())
        ),
    },
    praise="Compare it with the interval in the summary table: it is about twice as wide.",
    alternatives=[partial(_compute_middle_95, method=method) for method in QUANTILE_METHODS],
)
def bootstrap_slope_interval(slopes: Array) -> Array:
    return np.percentile(slopes, [2.5, 97.5])


def _compute_ratio_interval(x: Array, y: Array, x0: float, method: str) -> Array:
    line = ols(x, y)
    return line.predict(x0) * _compute_middle_95(y / line.fitted, method)


@function_exercise(
    cases=_simulate_sales,
    parts=("lower end", "upper end"),
    hints=[
        "With `line = ll.ols(x, y)`, `line.fitted` holds the fitted values, and "
        "`line.predict(x0)` is the prediction.",
        "Take the 2.5th and 97.5th percentiles of `y / line.fitted`. Then multiply.",
    ],
    mistakes={
        "Those are the ratios. Turn them into prices at `x0`.": lambda x, y, x0: np.percentile(
            y / ols(x, y).fitted, [2.5, 97.5]
        ),
        "The ratio is upside down: the price goes on top.": lambda x, y, x0: (
            ols(x, y).predict(x0) * np.percentile(ols(x, y).fitted / y, [2.5, 97.5])
        ),
        "Adding residuals gives every house the same width. Use ratios.": lambda x, y, x0: (
            ols(x, y).predict(x0) + np.percentile(ols(x, y).residuals, [2.5, 97.5])
        ),
        "That leaves out 5% at each end, so it is a 90% interval.": (
            lambda x, y, x0: ols(x, y).predict(x0) * np.percentile(y / ols(x, y).fitted, [5, 95])
        ),
        "`np.percentile` wants percentages, not fractions.": (
            lambda x, y, x0: (
                ols(x, y).predict(x0) * np.percentile(y / ols(x, y).fitted, [0.025, 0.975])
            )
        ),
        "Scale the ratios by the predicted price, not by the area.": (
            lambda x, y, x0: x0 * np.percentile(y / ols(x, y).fitted, [2.5, 97.5])
        ),
    },
    praise="Try `ratio_interval(area, price, 900)`, then 3000. The interval grows with the house.",
    alternatives=[partial(_compute_ratio_interval, method=method) for method in QUANTILE_METHODS],
)
def ratio_interval(x: Array, y: Array, x0: float) -> object:
    line = ll.ols(x, y)
    ratios = y / line.fitted
    return line.predict(x0) * np.percentile(ratios, [2.5, 97.5])
