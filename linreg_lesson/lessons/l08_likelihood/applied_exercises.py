"""Lesson 08's applied exercise: a heteroscedastic likelihood for Engel's data."""

from functools import cache
from typing import no_type_check

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises.registry import function_exercise, value_exercise
from linreg_lesson.scene import Array


@cache
def _load_budgets() -> tuple[Array, Array]:
    income, food = ll.datasets.engel()[["income", "food"]].to_numpy().T
    return income, food


def _compute_mle(income: Array, food: Array) -> Array:
    """Return (b0, b1, c) in closed form, so that a check needs no optimizer."""
    fit = ll.gls(income, food, income**2)
    return np.append(fit.coef, np.sqrt(fit.sigma2_mle))


def _compute_loglik(e: Array, sd: Array, normalizing_sd: Array | float) -> float:
    return float(np.sum(-np.log(normalizing_sd * np.sqrt(2 * np.pi)) - (e / sd) ** 2 / 2))


@function_exercise(
    cases=lambda: [
        (*_load_budgets(), 100, 0.5, 0.1),
        (*(column[::2] for column in _load_budgets()), 40, 0.7, 0.25),
    ],
    hints=[
        "`sigma = c * x` is an array, with an SD for each point.",
        "Each point contributes −½ log 2π − log σ − e²/(2σ²), with its own σ. Add them up.",
    ],
    mistakes={
        "That gives every point the same SD, c. Point i has SD c times its x.": (
            lambda x, y, b0, b1, c: _compute_loglik(y - b0 - b1 * x, c * x**0, c)
        ),
        "The term in log σ also differs from point to point.": lambda x, y, b0, b1, c: (
            _compute_loglik(y - b0 - b1 * x, c * x, c)
        ),
        "It is the SD that is c times x, not the variance.": lambda x, y, b0, b1, c: (
            _compute_loglik(y - b0 - b1 * x, np.sqrt(c * x), np.sqrt(c * x))
        ),
    },
    praise="Each squared residual is now divided by its own variance, so noisy points count less.",
)
def fan_loglik(x: Array, y: Array, b0: float, b1: float, c: float) -> float:
    e, sigma = y - b0 - b1 * x, c * x
    return float(np.sum(-np.log(2 * np.pi) / 2 - np.log(sigma) - e**2 / (2 * sigma**2)))


@value_exercise(
    given=lambda: (*_load_budgets(), np.array([100, 0.5, 0.1])),
    parts=("intercept", "slope", "value of c"),
    hints=[
        "Follow the river's search. The function to minimise is "
        "`lambda guess: -fan_loglik(income, food, *guess)`.",
        "Without that minus sign, the search finds the least likely line. The result's `.x` "
        "holds the three numbers.",
    ],
    mistakes={
        "That is still the first guess. Use the result's `.x`.": lambda income, food, start: start,
        "That is the fit with constant variance. Search with `fan_loglik`.": (
            lambda income, food, start: [
                *ll.ols(income, food).coef,
                ll.ols(income, food).sigma2_mle ** 0.5,
            ]
        ),
    },
    praise="The SD is about 9% of income. You have found weighted least squares, which lesson 12 "
    "reaches by another route.",
    tolerance=0.005,
)
@no_type_check  # SciPy's stubs reject a function of one argument
def engel_fan_mle(income: Array, food: Array, start: Array) -> object:
    from scipy import optimize

    search = optimize.minimize(
        lambda guess: -fan_loglik(income, food, *guess), start, method="Nelder-Mead"
    )
    return search.x


def _compute_max_loglik(income: Array, food: Array) -> float:
    return ll.gls(income, food, income**2).loglik


@value_exercise(
    given=lambda: (*_load_budgets(), _compute_mle(*_load_budgets())),
    hints=["The new peak is `fan_loglik(income, food, *engel_fan_mle)`."],
    mistakes={
        "That is the new peak itself. Subtract the old one.": lambda income, food, mle: (
            _compute_max_loglik(income, food)
        ),
        "These are logs already, so compare them by a difference, not a ratio.": (
            lambda income, food, mle: (
                _compute_max_loglik(income, food) / ll.ols(income, food).loglik
            )
        ),
    },
    praise="With no more numbers to tune, the fan makes these data about 10³⁹ times as probable.",
    tolerance=0.005,
)
def engel_fan_gain(income: Array, food: Array, engel_fan_mle: Array) -> object:
    return fan_loglik(income, food, *engel_fan_mle) - ll.ols(income, food).loglik


def _compute_interval_at_500(mle: Array, half_width: float) -> Array:
    return np.asarray(mle[0] + 500 * mle[1] + np.array([-half_width, half_width]))


@value_exercise(
    given=lambda: (_compute_mle(*_load_budgets()),),
    hints=["Unpack with `b0, b1, c = engel_fan_mle`. At this income the SD is `c * 500`."],
    mistakes={
        "That is one SD each way, which holds about 68%.": lambda mle: _compute_interval_at_500(
            mle, 500 * mle[2]
        ),
        "The SD is c times the income, not c itself.": lambda mle: _compute_interval_at_500(
            mle, 2 * mle[2]
        ),
    },
    praise="That is ±87 francs. With constant variance it would be ±228, for rich and poor alike.",
    tolerance=0.005,
    parts=("lower end", "upper end"),
    alternatives=[lambda mle: _compute_interval_at_500(mle, 1.96 * 500 * mle[2])],
)
def engel_fan_range(engel_fan_mle: Array) -> tuple[float, float]:
    b0, b1, c = engel_fan_mle
    mean, sd = b0 + b1 * 500, c * 500
    return mean - 2 * sd, mean + 2 * sd
