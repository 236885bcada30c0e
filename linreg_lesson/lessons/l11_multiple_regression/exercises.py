"""Lesson 11: the normal equations, adjusted slopes, collinearity and the F-test."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise
from linreg_lesson.regression import ols
from linreg_lesson.scene import Array

concept(
    "bedroom_at_equal_area",
    "In Ames, houses with one more bedroom sell for about 14,000 dollars more. Now compare only "
    "houses with the same floor area. Those with one more bedroom sell for…",
    {
        "about 14,000 dollars more, as before": "That would hold if bedrooms had nothing to do "
        "with area. But houses with more bedrooms are larger.",
        "about the same as the others": "A fair guess: it says that bedrooms only stand in for "
        "size. The data go further than that.",
        "clearly less": "About 29,000 dollars less. The same space is cut into smaller rooms, "
        "and such houses tend to be of lower quality.",
    },
    answer="c",
)
concept(
    "knock_down_a_wall",
    "Given area, the coefficient of bedrooms is −29, in thousands of dollars. Should you remove "
    "the wall between two bedrooms before you sell?",
    {
        "Yes: area stays fixed, so you gain 29,000 dollars": "Area is the only thing the fit "
        "holds fixed. Houses with few bedrooms for their size are also newer and better built.",
        "This fit cannot tell you": "It compares different houses. Add quality and year built "
        "to the model and the −29 becomes −12; other causes may still be missing.",
        "No: the raw slope shows that you would lose 14,000": "The raw slope includes the extra "
        "space that usually comes with a bedroom. Your space would not change.",
    },
    answer="b",
)
concept(
    "twin_predictors",
    "Two predictors have a correlation of 0.99, and both true slopes are 1. Over many samples, "
    "the two estimated slopes will…",
    {
        "vary widely, in opposite directions": "The data fix their sum. When one takes too much "
        "of the credit, the other takes too little.",
        "vary widely, rising and falling together": "The predictors move together, but that "
        "makes them rivals for the same credit. If both slopes rose, the fit would be too steep.",
        "be biased towards zero": "The proof of unbiasedness made no use of how the columns are "
        "correlated. It is the variance that suffers.",
    },
    answer="a",
)


def _simulate_samples() -> list[tuple[Array, Array]]:
    """Return (x, y) cases, where x has three correlated columns."""
    rng = np.random.RandomState(11)
    matrices = [rng.normal(2, 1, (n, 3)).cumsum(axis=1) for n in (8, 15, 40)]
    return [(x, 4 + x @ [1, -2, 0.5] + rng.normal(size=len(x))) for x in matrices]


def _simulate_designs() -> list[tuple[Array, Array]]:
    return [(np.insert(x, 0, 1, axis=1), y) for x, y in _simulate_samples()]


@function_exercise(
    cases=lambda: [(x[:, 0], x[:, 1]) for x, _ in _simulate_samples()],
    hints=["`np.ones(len(x1))` is the intercept's column. Stack it with `x1` and `x2`."],
    mistakes={
        "The intercept needs a column too.": lambda a, b: np.c_[a, b],
        "That is the transpose. Each house should be a row.": lambda a, b: [a**0, a, b],
        "Put the ones first, to match the order of β.": lambda a, b: np.c_[a, b, a**0],
    },
    praise="Now `X @ b` makes all n predictions at once.",
)
def design_matrix(x1: Array, x2: Array) -> Array:
    return np.column_stack([np.ones(len(x1)), x1, x2])


@function_exercise(
    cases=_simulate_designs,
    hints=["Step 4 has the form A b = v. What are A and v?", "A is `X.T @ X`."],
    mistakes={
        "`** -1` and `1 /` invert each entry, not the matrix.": lambda X, y: (
            (X.T @ X) ** -1 @ X.T @ y
        ),
        "`*` multiplies entry by entry. Matrices need `@`.": lambda X, y: (
            np.linalg.inv(X.T @ X) * (X.T @ y)
        ),
        "Those are the fitted values. Return the coefficients.": lambda X, y: (
            X @ np.linalg.lstsq(X, y)[0]
        ),
    },
    praise="One line fits any number of predictors. With one, it gives Cov/Var again.",
)
def solve_normal_equations(X: Array, y: Array) -> object:
    return np.linalg.solve(X.T @ X, X.T @ y)


@function_exercise(
    cases=lambda: [(x[:, 1], x[:, 0], y) for x, y in _simulate_samples()],
    hints=[
        "`u` is what is left of `x` after fitting it on `other`. In `ll.ols`, the predictor "
        "comes first.",
        "`u = ll.ols(other, x).residuals`. Now find the slope of `y` on `u`.",
    ],
    mistakes={
        "That is the raw slope, which ignores `other`.": lambda x, other, y: ols(x, y).slope,
        "You adjusted only `y`. It is `x` that must be adjusted.": lambda x, other, y: (
            ols(x, ols(other, y).residuals).slope
        ),
        "That is the coefficient of `other`. `u` should be what is left of `x`.": (
            lambda x, other, y: ols(ols(x, other).residuals, y).slope
        ),
        "`u` should be the residuals of `x` on `other`, not the fitted values.": (
            lambda x, other, y: ols(ols(other, x).fitted, y).slope
        ),
        "`y` is the response. In `ll.ols`, the predictor `u` comes first.": (
            lambda x, other, y: ols(y, ols(other, x).residuals).slope
        ),
        "Those are the residuals of `y`. `u` should be what is left of `x`.": (
            lambda x, other, y: ols(ols(other, y).residuals, y).slope
        ),
    },
    praise="This is how `ll.ols` works inside: it takes each column out of those after it.",
)
def adjusted_slope(x: Array, other: Array, y: Array) -> object:
    u = ll.ols(other, x).residuals
    return ll.ols(u, y).slope


def _compute_coef_variances(X: Array, e: Array, coef_count: int) -> Array:
    return np.diag(e @ e / (len(e) - coef_count) * np.linalg.inv(X.T @ X))


@function_exercise(
    cases=lambda: [
        (np.insert(x, 0, 1, axis=1), ols(x, y).residuals) for x, y in _simulate_samples()
    ],
    hints=[
        "How many degrees of freedom do the residuals have now?",
        "What does the diagonal of a covariance matrix hold?",
    ],
    mistakes={
        Planted(
            "Both errors are still there. Compare each line with step 4 and the text after it."
        ): (lambda X, e: _compute_coef_variances(X, e, 2)),
        "One left: n − 2 was for a line with two coefficients.": lambda X, e: np.sqrt(
            _compute_coef_variances(X, e, 2)
        ),
        "One left: those are variances.": lambda X, e: _compute_coef_variances(X, e, X.shape[1]),
        "p already counts the intercept, so divide by n − p.": (
            lambda X, e: np.sqrt(_compute_coef_variances(X, e, X.shape[1] + 1))
        ),
        "Each of the p coefficients uses a degree of freedom, so n − 1 is too many.": (
            lambda X, e: np.sqrt(_compute_coef_variances(X, e, 1))
        ),
    },
    praise="With one predictor, the second entry is the familiar s / √Sxx.",
)
def matrix_stderr(X: Array, e: Array) -> object:
    n, p = X.shape
    s2 = e @ e / (n - p)
    return np.sqrt(np.diag(s2 * np.linalg.inv(X.T @ X)))


@function_exercise(
    cases=lambda: [(120.0, 83.0, 30, 7, 2), (55.0, 47.0, 100, 8, 3), (913.0, 410.0, 17, 5, 4)],
    hints=["On top: the fall in SSE for each dropped predictor. Below: the larger model's s²."],
    mistakes={
        "Share the fall in SSE among the q predictors.": lambda sse0, sse1, n, p, q: (
            (sse0 - sse1) / sse1 * (n - p)
        ),
        "The noise is estimated from the larger model's SSE.": lambda sse0, sse1, n, p, q: (
            (sse0 - sse1) / q / sse0 * (n - p)
        ),
        "Check the parentheses: all of SSE / (n − p) is the denominator.": (
            lambda sse0, sse1, n, p, q: (sse0 - sse1) / q / sse1 / (n - p)
        ),
        "q predictors were added, not p − q.": lambda sse0, sse1, n, p, q: (
            (sse0 - sse1) / (p - q) / sse1 * (n - p)
        ),
        "p already counts the intercept, so the larger model has n − p degrees of freedom.": (
            lambda sse0, sse1, n, p, q: (sse0 - sse1) / q / sse1 * (n - p - 1)
        ),
        "The larger model has n − p degrees of freedom, not n − q.": (
            lambda sse0, sse1, n, p, q: (sse0 - sse1) / q / sse1 * (n - q)
        ),
        "The numerator is the fall in SSE, not the smaller model's whole SSE.": (
            lambda sse0, sse1, n, p, q: sse0 / q / sse1 * (n - p)
        ),
    },
    praise="Try it on `smaller.sse` and `larger.sse`, with n = 30, p = 4 and q = 2.",
)
def f_statistic(sse_smaller: float, sse_larger: float, n: int, p: int, q: int) -> float:
    return ((sse_smaller - sse_larger) / q) / (sse_larger / (n - p))


def _compute_predictor_r2(predictors: Array, j: int) -> float:
    return ols(np.delete(predictors, j, axis=1), predictors[:, j]).r2


@function_exercise(
    cases=lambda: [(x, j) for j, (x, _) in enumerate(_simulate_samples())],
    hints=[
        "No y is needed. Column `j`, `predictors[:, j]`, plays the part of the response.",
        "Fit it on the other columns with `ll.ols`, and use that fit's `.r2`.",
    ],
    mistakes={
        "That is R² itself. Turn it into the factor.": _compute_predictor_r2,
        "`.r2` is already squared.": lambda x, j: 1 / (1 - _compute_predictor_r2(x, j) ** 2),
        "That is the share of the column that is left. The variance grows as it shrinks.": (
            lambda x, j: 1 - _compute_predictor_r2(x, j)
        ),
        "Divide by 1 − R², the share of the column that the others leave.": (
            lambda x, j: 1 / _compute_predictor_r2(x, j)
        ),
    },
    praise="A VIF of 4 doubles the standard error, as if you had a quarter of the data.",
)
def variance_inflation(predictors: Array, j: int) -> object:
    others = np.delete(predictors, j, axis=1)
    return 1 / (1 - ll.ols(others, predictors[:, j]).r2)
