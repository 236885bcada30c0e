"""Lesson 16, applied: what does a garage add to the price of a house in Ames?"""

from typing import TYPE_CHECKING

import linreg_lesson as ll
from linreg_lesson.datasets import ames
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import ols

if TYPE_CHECKING:
    from pandas import DataFrame

COVARIATES = ["area", "year_built", "quality"]


def _load_houses() -> tuple["DataFrame"]:
    return (ames().dropna(),)


def _estimate_garage_coef(houses: "DataFrame", covariates: list[str]) -> object:
    return ols(["garage_cars", *covariates], "price", data=houses).coef[1]


def _estimate_covariate_coefs(houses: "DataFrame") -> list[float]:
    return list(ols(["garage_cars", *COVARIATES], "price", data=houses).coef[2:])


@value_exercise(
    given=_load_houses,
    hints=["Fit two formulas. Put `garage_cars` first in each, so that it is `.coef[1]`."],
    mistakes={
        "Adjust for all three, not for area alone.": (
            lambda houses: (
                _estimate_garage_coef(houses, []),
                _estimate_garage_coef(houses, ["area"]),
            )
        ),
        "Quality is missing from the long fit.": (
            lambda houses: (
                _estimate_garage_coef(houses, []),
                _estimate_garage_coef(houses, COVARIATES[:2]),
            )
        ),
        "Those are the intercepts, which come first in `.coef`.": (
            lambda houses: [
                ols(["garage_cars", *covariates], "price", data=houses).intercept
                for covariates in ([], COVARIATES)
            ]
        ),
        "The second is the coefficient of `area`. `.coef` follows the order of the formula.": (
            lambda houses: (_estimate_garage_coef(houses, []), _estimate_covariate_coefs(houses)[0])
        ),
    },
    praise="More than three quarters of the raw slope belonged to the rest of the house.",
    parts=("raw slope", "adjusted slope"),
)
def garage_slopes(houses: "DataFrame") -> object:
    short = ll.ols("price ~ garage_cars", data=houses)
    long = ll.ols("price ~ garage_cars + area + year_built + quality", data=houses)
    return short.coef[1], long.coef[1]


@value_exercise(
    given=_load_houses,
    hints=[
        "Each term is a coefficient of the long fit, times that variable's own δ̂.",
        '`ll.ols("area ~ garage_cars", data=houses).slope` is δ̂ for area.',
    ],
    mistakes={
        "Those are the long fit's coefficients. Multiply each by its δ̂.": _estimate_covariate_coefs,
        "Each δ̂ has the omitted variable as its response, and the garage as its predictor.": (
            lambda houses: [
                b * ols(z, "garage_cars", data=houses).slope
                for b, z in zip(_estimate_covariate_coefs(houses), COVARIATES, strict=True)
            ]
        ),
        "Those are the δ̂'s. Multiply each by its coefficient in the long fit.": (
            lambda houses: [ols("garage_cars", z, data=houses).slope for z in COVARIATES]
        ),
        "Take each coefficient from the long fit, not from a fit on that variable alone.": (
            lambda houses: [
                ols(z, "price", data=houses).slope * ols("garage_cars", z, data=houses).slope
                for z in COVARIATES
            ]
        ),
    },
    praise="They add up exactly to the difference between your two slopes. Quality is half of it.",
    parts=("area term", "year term", "quality term"),
)
def garage_bias_terms(houses: "DataFrame") -> object:
    long = ll.ols("price ~ garage_cars + area + year_built + quality", data=houses)
    omitted = ["area", "year_built", "quality"]
    deltas = [ll.ols(f"{z} ~ garage_cars", data=houses).slope for z in omitted]
    return long.coef[2:] * deltas


@value_exercise(
    given=_load_houses,
    hints=['`houses[houses["price"].between(150, 200)]` keeps the rows in that range.'],
    mistakes={
        "That is the fit to all the houses. Select the rows first.": (
            lambda houses: _estimate_garage_coef(houses, COVARIATES)
        ),
        "Keep the three other predictors in the model.": (
            lambda houses: _estimate_garage_coef(houses[houses["price"].between(150, 200)], [])
        ),
        "Include the houses that sold for exactly 150 or 200.": (
            lambda houses: _estimate_garage_coef(houses.query("150 < price < 200"), COVARIATES)
        ),
    },
    praise="The garage now looks almost worthless. Why?",
)
def garage_in_price_band(houses: "DataFrame") -> object:
    band = houses[houses["price"].between(150, 200)]
    return ll.ols("price ~ garage_cars + area + year_built + quality", data=band).coef[1]
