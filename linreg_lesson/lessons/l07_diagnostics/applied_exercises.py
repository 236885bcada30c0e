"""Lesson 07's applied exercise: diagnostics of a linear fit to the Ames prices."""

import numpy as np
from numpy.typing import NDArray

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

from ..l06_r_squared.applied_exercises import load_area_and_price

TOP_THREE_HINT = "`np.argsort(-ames_fit.cooks_distance)[:3]` gives the rows of the three largest."


def _load_sales_and_fit() -> tuple[Array, Array, Fit]:
    area, price = load_area_and_price()
    return area, price, ols(area, price)


def _load_area_and_fit() -> tuple[Array, Fit]:
    area, _, fit = _load_sales_and_fit()
    return area, fit


def _compute_sd_ratio(area: Array, values: Array) -> float:
    return float(values[area > 2000].std() / values[area < 1200].std())


def _find_largest_indices(values: Array, count: int = 3) -> NDArray[np.intp]:
    return np.argsort(-values)[:count]


@value_exercise(
    given=_load_area_and_fit,
    hints=["The residuals of the large houses are `ames_fit.residuals[area > 2000]`."],
    mistakes={
        "That is upside down. The large houses go on top.": lambda x, fit: (
            1 / _compute_sd_ratio(x, fit.residuals)
        ),
        "That is the ratio of the variances. Use the SDs.": lambda x, fit: (
            _compute_sd_ratio(x, fit.residuals) ** 2
        ),
        "Those are the SDs of the prices. Use the residuals.": lambda x, fit: _compute_sd_ratio(
            x, fit.y
        ),
    },
    praise="With constant variance, this ratio would be close to 1.",
    tolerance=3e-3,
)
def ames_spread_ratio(area: Array, ames_fit: Fit) -> object:
    e = ames_fit.residuals
    return np.std(e[area > 2000]) / np.std(e[area < 1200])


@value_exercise(
    given=_load_area_and_fit,
    hints=["`np.argsort` gives the rows in order, from the smallest value up.", TOP_THREE_HINT],
    mistakes={
        "Those are the right houses. Start with the most influential.": lambda x, fit: x[
            _find_largest_indices(fit.cooks_distance)[::-1]
        ],
        "Those are row numbers. Give the areas in those rows.": lambda x, fit: (
            _find_largest_indices(fit.cooks_distance)
        ),
        "Those are the distances. Give the areas of those houses.": lambda x, fit: (
            fit.cooks_distance[_find_largest_indices(fit.cooks_distance)]
        ),
    },
    praise="To see their records, run `houses[area > 4500]`.",
)
def ames_influential_areas(area: Array, ames_fit: Fit) -> object:
    rows = np.argsort(-ames_fit.cooks_distance)[:3]
    return area[rows]


def compute_slope_without(fit: Fit, rows: np.intp | NDArray[np.intp]) -> float:
    return ols(np.delete(fit.x, rows), np.delete(fit.y, rows)).slope


def _compute_slope_without_top(fit: Fit, count: int) -> float:
    return compute_slope_without(fit, _find_largest_indices(fit.cooks_distance, count))


@value_exercise(
    given=_load_sales_and_fit,
    hints=[TOP_THREE_HINT, "`np.delete(area, rows)` is `area` without those rows."],
    mistakes={
        "Give the slope with all the houses first.": lambda x, y, fit: (
            _compute_slope_without_top(fit, 3),
            fit.slope,
        ),
        "That leaves out only one house. Leave out all three.": lambda x, y, fit: (
            fit.slope,
            _compute_slope_without_top(fit, 1),
        ),
    },
    praise="Three houses in 2,930 move the slope by about 6%.",
    parts=("slope with them", "slope without them"),
)
def ames_slope_both_ways(area: Array, price: Array, ames_fit: Fit) -> object:
    rows = np.argsort(-ames_fit.cooks_distance)[:3]
    without = ll.ols(np.delete(area, rows), np.delete(price, rows))
    return ames_fit.slope, without.slope


@value_exercise(
    given=load_area_and_price,
    hints=[
        "The new residuals are `ll.ols(np.log(area), np.log(price)).residuals`.",
        "Choose the two groups by `area` itself, as before, and not by its log.",
    ],
    mistakes={
        "Take the log of the area too.": lambda x, y: _compute_sd_ratio(
            x, ols(x, np.log(y)).residuals
        ),
        "Take the log of the price too. It is the response that changes the spread.": lambda x, y: (
            _compute_sd_ratio(x, ols(np.log(x), y).residuals)
        ),
    },
    praise="Errors in log price are like percentage errors, and those vary much less with size.",
    tolerance=3e-3,
)
def ames_log_spread_ratio(area: Array, price: Array) -> object:
    e = ll.ols(np.log(area), np.log(price)).residuals
    return np.std(e[area > 2000]) / np.std(e[area < 1200])
