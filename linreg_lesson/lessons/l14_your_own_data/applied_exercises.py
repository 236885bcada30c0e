"""Lesson 14's applied exercise: lot size and price, from file to report."""

from typing import TYPE_CHECKING

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit

if TYPE_CHECKING:
    from pandas import DataFrame


def _load_normal_sales() -> tuple["DataFrame"]:
    sales = ll.datasets.ames()
    return (sales[sales["sale_condition"] == "Normal"],)


def _fit_raw_scale(normal: "DataFrame") -> Fit:
    return ll.ols("lot_area", "price", data=normal)


def _fit_log_scale(normal: "DataFrame") -> Fit:
    return ll.ols(np.log(normal["lot_area"]), np.log(normal["price"]))


@value_exercise(
    given=_load_normal_sales,
    parts=("smallest", "median", "largest"),
    hints=['`normal["lot_area"]` has `.min()`, `.median()` and `.max()`.'],
    mistakes={
        "The middle one is the mean, which the huge lots pull up. Use the median.": lambda normal: (
            normal["lot_area"].agg(["min", "mean", "max"])
        ),
        "Those are floor areas. Use `lot_area`.": lambda normal: normal["area"].agg(
            ["min", "median", "max"]
        ),
    },
    praise="The largest lot is over 20 times the median, and 160 times the smallest. Try logs.",
)
def lot_extremes(normal: "DataFrame") -> tuple[float, float, float]:
    lots = normal["lot_area"]
    return lots.min(), lots.median(), lots.max()


@value_exercise(
    given=_load_normal_sales,
    parts=("raw fit's distance", "log fit's distance"),
    hints=["A fit's `.cooks_distance` has a value for each row. Take its `.max()`."],
    mistakes={
        "Those are the largest leverages. Influence also needs the residual.": lambda normal: [
            fit(normal).leverage.max() for fit in (_fit_raw_scale, _fit_log_scale)
        ],
        "Those are the rows' positions. Use `.max()`, not `.argmax()`.": lambda normal: [
            fit(normal).cooks_distance.argmax() for fit in (_fit_raw_scale, _fit_log_scale)
        ],
    },
    praise="On the raw scales one sale in 2,413 has a distance far above 1. On logs none is near.",
    tolerance=0.01,
)
def lot_influence(normal: "DataFrame") -> tuple[float, float]:
    raw = ll.ols(normal["lot_area"], normal["price"])
    logs = ll.ols(np.log(normal["lot_area"]), np.log(normal["price"]))
    return raw.cooks_distance.max(), logs.cooks_distance.max()


def _compute_slope_interval(
    normal: "DataFrame", stderr_count: float, is_robust: bool = True
) -> np.ndarray:
    fit = _fit_log_scale(normal)
    stderr = (fit.robust_stderr if is_robust else fit.stderr)[1]
    return np.asarray(fit.slope + np.array([-stderr_count, stderr_count]) * stderr)


@value_exercise(
    given=_load_normal_sales,
    hints=[
        "The slope's robust standard error is `.robust_stderr[1]`.",
        "Find the two ends for the slope, then turn each into a factor as in exercise 4.",
    ],
    mistakes={
        "That is the interval for the slope. Turn each end into a factor.": lambda normal: (
            _compute_slope_interval(normal, 2)
        ),
        "That goes one standard error each way.": lambda normal: (
            2 ** _compute_slope_interval(normal, 1)
        ),
        "That is for a lot e = 2.718 times as large, not twice.": lambda normal: np.exp(
            _compute_slope_interval(normal, 2)
        ),
        "That uses the usual standard error. Use `.robust_stderr`.": lambda normal: (
            2 ** _compute_slope_interval(normal, 2, is_robust=False)
        ),
        "`.conf_int()` uses the usual standard error. Use `.robust_stderr`.": lambda normal: (
            2 ** _fit_log_scale(normal).conf_int()[1]
        ),
    },
    praise="About 21% more. For your limits: larger lots also hold larger houses, so this is not "
    "the value of the land alone.",
    tolerance=0.002,
    alternatives=[lambda normal: 2 ** _compute_slope_interval(normal, 1.96)],
)
def lot_factor_interval(normal: "DataFrame") -> tuple[float, float]:
    logs = ll.ols(np.log(normal["lot_area"]), np.log(normal["price"]))
    margin = 2 * logs.robust_stderr[1]
    return 2 ** (logs.slope - margin), 2 ** (logs.slope + margin)
