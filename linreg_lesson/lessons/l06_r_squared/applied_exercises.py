"""Lesson 06's applied exercise: when two values of R² can be compared."""

from typing import TYPE_CHECKING

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

if TYPE_CHECKING:
    import pandas as pd

PREDICTORS = ("area", "bedrooms", "year_built")


def load_area_and_price() -> tuple[Array, Array]:
    houses = ll.datasets.ames()
    return houses["area"].to_numpy(), houses["price"].to_numpy()


@value_exercise(
    given=lambda: (ll.datasets.ames(), load_area_and_price()[1]),
    hints=['For the first, `ll.ols(houses["area"], price).r2`. Put the three in a list.'],
    mistakes={
        "Those are the correlations. Square them.": lambda houses, y: [
            ols(houses[column], y).r2 ** 0.5 for column in PREDICTORS
        ],
        "Those are the fractions of SST that remain.": lambda houses, y: [
            1 - ols(houses[column], y).r2 for column in PREDICTORS
        ],
    },
    praise="The three fits share one SST, so the highest R² also has the smallest SSE.",
    parts=("R² for area", "R² for bedrooms", "R² for the year"),
)
def ames_three_r2(houses: "pd.DataFrame", price: Array) -> object:
    columns = ["area", "bedrooms", "year_built"]
    return [ll.ols(houses[column], price).r2 for column in columns]


def _fit_within_range(x: Array, y: Array, low: float = 1200, high: float = 1800) -> Fit:
    mask = (x >= low) & (x <= high)
    return ols(x[mask], y[mask])


def _get_r2_and_s(fit: Fit) -> tuple[float, float]:
    return fit.r2, fit.s2**0.5


@value_exercise(
    given=load_area_and_price,
    hints=[
        "Join the two conditions with `&`, each in its own parentheses.",
        "A fit has `.r2` and `.s2`, and s is the square root of `.s2`.",
    ],
    mistakes={
        "That is the fit to all the houses.": lambda x, y: _get_r2_and_s(ols(x, y)),
        "The second number is s². Take its square root.": lambda x, y: (
            _fit_within_range(x, y).r2,
            _fit_within_range(x, y).s2,
        ),
        "Include the houses of exactly 1,200 and 1,800 square feet.": lambda x, y: _get_r2_and_s(
            _fit_within_range(x, y, 1201, 1799)
        ),
    },
    praise="Now look at `ll.ols(area, price)`. Which fit has the higher R², and which the lower s?",
    parts=("R²", "s"),
)
def midsize_r2_and_s(area: Array, price: Array) -> object:
    keep = (area >= 1200) & (area <= 1800)
    midsize = ll.ols(area[keep], price[keep])
    return midsize.r2, np.sqrt(midsize.s2)


@value_exercise(
    given=load_area_and_price,
    hints=["The response is `np.log(price)`. Leave `area` as it is."],
    mistakes={
        "That is the R² for the price itself. Take its log.": lambda x, y: ols(x, y).r2,
        "Take the log of the price only.": lambda x, y: ols(np.log(x), np.log(y)).r2,
        "You took the log of the area. Take that of the price.": lambda x, y: ols(np.log(x), y).r2,
    },
    praise="It is close to the straight line's R². Does that make the two models equally good?",
)
def log_price_r2(area: Array, price: Array) -> object:
    return ll.ols(area, np.log(price)).r2


def _predict_from_log_model(x: Array, y: Array) -> Array:
    return np.exp(ols(x, np.log(y)).fitted)


@value_exercise(
    given=load_area_and_price,
    hints=[
        "The predictions are `np.exp(ll.ols(area, np.log(price)).fitted)`.",
        "SSE compares `price` with those predictions, and SST compares it with its own mean.",
    ],
    mistakes={
        "That is the score on the log scale again.": lambda x, y: ols(x, np.log(y)).r2,
        "That is SSE/SST. Subtract it from 1.": lambda x, y: (
            np.mean((y - _predict_from_log_model(x, y)) ** 2) / y.var()
        ),
        "The log fit's `.sst` is for log prices. Compute SST from `price`.": lambda x, y: (
            1 - np.sum((y - _predict_from_log_model(x, y)) ** 2) / ols(x, np.log(y)).sst
        ),
        "That is a squared correlation, which fits a new line to the predictions. Score them as "
        "they are.": lambda x, y: ols(_predict_from_log_model(x, y), y).r2,
    },
    praise="This one can be compared with the straight line's R², because both are about prices.",
)
def log_model_score_on_price(area: Array, price: Array) -> object:
    predicted = np.exp(ll.ols(area, np.log(price)).fitted)
    sse = np.sum((price - predicted) ** 2)
    sst = np.sum((price - price.mean()) ** 2)
    return 1 - sse / sst
