"""Lesson 07: residual plots, Q-Q plots, autocorrelation, leverage and influence."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit
from linreg_lesson.scene import Array

from .applied_exercises import compute_slope_without

concept(
    "what_must_be_normal",
    "A histogram of y has two separate humps. Does that rule out normal noise?",
    {
        "Yes: y has to be bell-shaped": "The assumption is about y at one fixed x. Pooling "
        "over all x mixes bells with different centres, and the mixture can have any shape.",
        "Yes, unless a histogram of x is bell-shaped": "The model allows any distribution of x. "
        "An experimenter may choose just two values of it.",
        "No: the humps may come from x": "Two clumps of x and a sloping line give two humps of "
        "y, even when the noise is exactly normal. Look at the residuals.",
    },
    answer="c",
)
concept(
    "outlier_in_the_middle",
    "You add one point far above the line, at exactly the mean of x. What does the line do?",
    {
        "It rises a little and keeps its slope": "The slope weighs each y by x − x̄, which is 0 "
        "here. The point raises ȳ, and so lifts the line without turning it.",
        "It gets steeper, since every outlier moves the slope": "Why steeper rather than "
        "flatter? The point is neither left nor right of the centre, so it cannot turn the line.",
        "Nothing at all": "The line passes through (x̄, ȳ), and the new point has raised ȳ.",
    },
    answer="a",
)


def _make_samples() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(7)
    xs = [rng.gamma(3, 2, n) for n in (8, 15, 40)]
    return [(x, 5 + 0.7 * x + rng.normal(0, 2, x.size)) for x in xs]


def _make_residual_cases() -> list[tuple[Array]]:
    return [(np.array(ll.ols(x, y).residuals),) for x, y in _make_samples()]


@function_exercise(
    cases=_make_samples,
    parts=("horizontal coordinate", "vertical coordinate"),
    hints=[
        "There is one error in each of the two things returned.",
        "A point above the line has a positive residual. Which quantity are the residuals "
        "uncorrelated with?",
    ],
    mistakes={
        Planted(
            "Both errors are still there. Check what goes across, and the sign of what goes up."
        ): (lambda x, y: (y, -ll.ols(x, y).residuals)),
        "The sign is right now. But y contains the residual, so a plot against y slopes upwards "
        "even when the model is right.": lambda x, y: (y, ll.ols(x, y).residuals),
        "The horizontal axis is right now. Should a point above the line be positive or "
        "negative?": lambda x, y: (ll.ols(x, y).fitted, -ll.ols(x, y).residuals),
        "With one predictor, a plot against x works too. Here, use the axis that still works "
        "with many predictors.": lambda x, y: (x, ll.ols(x, y).residuals),
    },
    praise="Against y, the residuals have correlation √(1 − R²) however good the model is.",
)
def residual_plot_axes(x: Array, y: Array) -> tuple[Array, Array]:
    fitted = ll.ols(x, y).fitted
    return fitted, y - fitted


@function_exercise(
    cases=_make_residual_cases,
    parts=("horizontal coordinate", "vertical coordinate"),
    hints=[
        "`ll.qq_positions(len(e))` gives the normal quantiles, smallest first.",
        "The smallest quantile goes with the smallest residual: use `np.sort`.",
    ],
    mistakes={
        "The residuals are still in row order. Each must meet the quantile of its own rank.": (
            lambda e: (ll.qq_positions(len(e)), e)
        ),
        "The axes are swapped. Return what goes across first: the normal quantiles.": lambda e: (
            np.sort(e),
            ll.qq_positions(len(e)),
        ),
        "Keep the signs. The two tails may differ, and that is how skew shows.": lambda e: (
            ll.qq_positions(len(e)),
            np.sort(abs(e)),
        ),
    },
    praise="For normal noise, the slope of this plot estimates σ.",
)
def qq_points(e: Array) -> tuple[Array, Array]:
    return ll.qq_positions(len(e)), np.sort(e)


@function_exercise(
    cases=_make_residual_cases,
    hints=[
        "`e[:-1]` is every residual but the last, and `e[1:]` is every one but the first.",
        "Multiply those two arrays and add up. Divide by the sum of all n squares.",
    ],
    mistakes={
        "That is the top of the fraction. Dividing takes away the units.": lambda e: e[:-1] @ e[1:],
        "`np.corrcoef` centres and scales each shifted copy by itself. That is close, but the "
        "formula uses one sum of squares.": lambda e: np.corrcoef(e[:-1], e[1:])[0, 1],
        "`np.roll` makes the last residual a neighbour of the first. Slice instead.": lambda e: (
            e @ np.roll(e, 1) / (e @ e)
        ),
        "The top has n − 1 terms and the bottom has n, so use sums, not means.": lambda e: (
            np.mean(e[:-1] * e[1:]) / np.mean(e**2)
        ),
    },
    praise="`ll.acf(e, 10)` gives lags 0 to 10 in the same way.",
)
def lag_one_autocorrelation(e: Array) -> np.floating:
    return np.sum(e[:-1] * e[1:]) / np.sum(e**2)


def _compute_sxx_fractions(x: Array) -> Array:
    fractions: Array = (x - x.mean()) ** 2 / (len(x) * x.var())
    return fractions


@function_exercise(
    cases=lambda: [(x,) for x, _ in _make_samples()],
    hints=["Compute `squares = (x - x.mean()) ** 2`. Their sum is Sxx."],
    mistakes={
        "Even a point at x̄ pulls on the line, through ȳ. One term is missing.": (
            _compute_sxx_fractions
        ),
        "Sxx is a sum of squares. You divided by their mean, the variance.": lambda x: (
            1 / len(x) + len(x) * _compute_sxx_fractions(x)
        ),
        "Leverage grows with the distance from x̄, not from zero.": lambda x: (
            1 / len(x) + x**2 / np.sum(x**2)
        ),
    },
    praise="You never needed y. Leverage is settled before any response is measured.",
)
def leverage_by_hand(x: Array) -> object:
    squares = (x - x.mean()) ** 2
    return 1 / len(x) + squares / squares.sum()


@value_exercise(
    given=lambda: (ll.ols("income", "food", data=ll.datasets.engel()),),
    hints=[
        "`engel_fit.cooks_distance.argmax()` is the row to leave out.",
        "`np.delete(engel_fit.x, row)` drops it from x. Do the same to y, and call `ll.ols`.",
    ],
    mistakes={
        "That is the slope with every household in.": lambda fit: fit.slope,
        "You left out the household furthest above the line. Go by Cook's distance.": lambda fit: (
            compute_slope_without(fit, fit.residuals.argmax())
        ),
    },
    praise="One household in 235 moves the slope by more than a tenth. Report both fits.",
)
def engel_slope_without(engel_fit: Fit) -> object:
    row = engel_fit.cooks_distance.argmax()
    return ll.ols(np.delete(engel_fit.x, row), np.delete(engel_fit.y, row)).slope


def _compute_cook_from_one_row(x: Array, y: Array, i: int) -> object:
    fit, reduced = ll.ols(x, y), ll.ols(np.delete(x, i), np.delete(y, i))
    return (fit.fitted - reduced.predict(x))[i] ** 2 / (2 * fit.s2)


def _compute_cook_with_reduced_s2(x: Array, y: Array, i: int) -> object:
    fit, reduced = ll.ols(x, y), ll.ols(np.delete(x, i), np.delete(y, i))
    return fit.cooks_distance[i] * fit.s2 / reduced.s2


@function_exercise(
    cases=lambda: [(x, y, i) for (x, y), i in zip(_make_samples(), (0, 6, 39), strict=True)],
    hints=[
        "Fit twice: once to everything, once to `np.delete(x, i)` and `np.delete(y, i)`.",
        "The second fit's `.predict(x)` gives its line at all n values of x, row i included.",
    ],
    mistakes={
        "Divide by p as well. A line has two coefficients.": lambda x, y, i: (
            2 * ll.ols(x, y).cooks_distance[i]
        ),
        "That is how far the line moves at row i. Add up over every row.": (
            _compute_cook_from_one_row
        ),
        "Take s² from the fit to all the data.": _compute_cook_with_reduced_s2,
    },
    praise="It equals `fit.cooks_distance[i]`, which uses the shortcut and never refits.",
)
def cook_by_refitting(x: Array, y: Array, i: int) -> object:
    fit = ll.ols(x, y)
    without = ll.ols(np.delete(x, i), np.delete(y, i))
    return np.sum((fit.fitted - without.predict(x)) ** 2) / (2 * fit.s2)
