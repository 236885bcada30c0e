"""Lesson 11's applied exercise: the year a house was built, given its size and quality."""

from functools import partial
from typing import TYPE_CHECKING

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit

if TYPE_CHECKING:
    from pandas import DataFrame


def _load_houses() -> tuple["DataFrame"]:
    return (ll.datasets.ames(),)


def _fit_year_built(houses: "DataFrame", *covariates: str) -> Fit:
    return ll.ols(["year_built", *covariates], "price", data=houses)


def _fit_three_predictors(houses: "DataFrame") -> Fit:
    return _fit_year_built(houses, "area", "quality")


@value_exercise(
    given=_load_houses,
    parts=("coefficient alone", "adjusted coefficient"),
    hints=[
        'Give a list of names: `ll.ols(["year_built", "area", "quality"], "price", data=houses)`.',
        "`.coef` holds the intercept, and then the predictors in the order that you gave them.",
    ],
    mistakes={
        "Those are the intercepts, which come first in `.coef`.": lambda houses: (
            _fit_year_built(houses).intercept,
            _fit_three_predictors(houses).intercept,
        ),
        "The second fit needs `quality` as well as `area`.": lambda houses: (
            _fit_year_built(houses).slope,
            _fit_year_built(houses, "area").coef[1],
        ),
        "The second is the coefficient of `area`. `.coef` follows the order of your predictors.": (
            lambda houses: (_fit_year_built(houses).slope, _fit_three_predictors(houses).coef[2])
        ),
        "The second is the coefficient of `quality`. `.coef` follows the order of your "
        "predictors.": (
            lambda houses: (_fit_year_built(houses).slope, _fit_three_predictors(houses).coef[3])
        ),
        "The second fit needs `area` as well as `quality`.": (
            lambda houses: (
                _fit_year_built(houses).slope,
                _fit_year_built(houses, "quality").coef[1],
            )
        ),
    },
    praise="Two thirds of the raw slope goes with size and quality.",
    tolerance=0.005,
)
def year_built_slopes(houses: "DataFrame") -> tuple[float, float]:
    alone = ll.ols("year_built", "price", data=houses)
    together = ll.ols(["year_built", "area", "quality"], "price", data=houses)
    return alone.slope, together.coef[1]


def _compute_decade_interval(houses: "DataFrame", multiplier: float, is_robust: bool) -> object:
    fit = _fit_three_predictors(houses)
    margin = multiplier * (fit.robust_stderr if is_robust else fit.stderr)[1]
    return 10 * (fit.coef[1] - margin), 10 * (fit.coef[1] + margin)


@value_exercise(
    given=_load_houses,
    hints=["`.conf_int()` has a row for each coefficient. That of `year_built` is for one year."],
    mistakes={
        "That is for one year. The houses are ten apart.": lambda houses: _fit_three_predictors(
            houses
        ).conf_int()[1],
        "That compares houses of any size and quality. Use the fit with three predictors.": (
            lambda houses: 10 * _fit_year_built(houses).conf_int()[1]
        ),
        "That is the intercept's row.": (
            lambda houses: 10 * _fit_three_predictors(houses).conf_int()[0]
        ),
        "That is the row for `area`. The rows follow the order of your predictors.": (
            lambda houses: 10 * _fit_three_predictors(houses).conf_int()[2]
        ),
    },
    praise="About 5,000 dollars a decade. The fan of lesson 10 is still there, so the robust "
    "standard error gives a safer width than the usual one.",
    tolerance=0.005,
    parts=("lower end", "upper end"),
    # With 2,926 degrees of freedom, t* is within the tolerance of 1.96.
    alternatives=[
        partial(_compute_decade_interval, multiplier=multiplier, is_robust=is_robust)
        for multiplier in (1.96, 2)
        for is_robust in (False, True)
    ],
)
def decade_interval(houses: "DataFrame") -> object:
    together = ll.ols(["year_built", "area", "quality"], "price", data=houses)
    return 10 * together.conf_int()[1]


def _compute_f_against_full_model(smaller: Fit, houses: "DataFrame") -> float:
    return ll.f_test(
        smaller, _fit_year_built(houses, "area", "quality", "bedrooms", "rooms")
    ).statistic


@value_exercise(
    given=_load_houses,
    hints=[
        "The smaller model has three predictors, and the larger has five.",
        "Use your `f_statistic`, or `ll.f_test(smaller, larger).statistic`.",
    ],
    mistakes={
        "Share the fall in SSE between the two added predictors.": lambda houses: (
            2 * _compute_f_against_full_model(_fit_three_predictors(houses), houses)
        ),
        "That tests four predictors. The smaller model keeps `area` and `quality`.": (
            lambda houses: _compute_f_against_full_model(_fit_year_built(houses), houses)
        ),
        "That is the p-value. Give the `.statistic`.": (lambda houses: 0),
        "That tests `bedrooms` alone. Add both predictors to the larger model.": (
            lambda houses: _fit_year_built(houses, "area", "quality", "bedrooms").t[-1] ** 2
        ),
        "That tests `rooms` alone. Add both predictors to the larger model.": (
            lambda houses: _fit_year_built(houses, "area", "quality", "rooms").t[-1] ** 2
        ),
    },
    praise="Far above 1, so they add something. Yet R² rises only from 0.75 to 0.76: with 2,930 "
    "sales, a small gain is easy to detect.",
    tolerance=0.005,
)
def room_counts_f(houses: "DataFrame") -> float:
    three = ["year_built", "area", "quality"]
    without = ll.ols(three, "price", data=houses)
    with_rooms = ll.ols([*three, "bedrooms", "rooms"], "price", data=houses)
    return ll.f_test(without, with_rooms).statistic


@value_exercise(
    given=_load_houses,
    hints=["This house's row of the design matrix is `[1, 1995, 1800, 7]`. Multiply by `.coef`."],
    mistakes={
        "The intercept is missing.": lambda houses: (
            _fit_three_predictors(houses).coef[1:] @ [1995, 1800, 7]
        ),
        "The values must be in the same order as the predictors.": lambda houses: (
            _fit_three_predictors(houses).coef @ [1, 1800, 1995, 7]
        ),
        "That uses the year alone. Use the fit with three predictors.": (
            lambda houses: _fit_year_built(houses).predict(1995)
        ),
    },
    praise="The fit's `.predict([1995, 1800, 7])` does the same.",
    tolerance=0.002,
)
def price_of_1995_house(houses: "DataFrame") -> object:
    together = ll.ols(["year_built", "area", "quality"], "price", data=houses)
    return together.coef @ [1, 1995, 1800, 7]
