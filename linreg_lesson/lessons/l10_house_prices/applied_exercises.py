"""Lesson 10's applied exercise: intervals for Ames from a log–log fit."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit
from linreg_lesson.scene import Array

from .sales import load_area_and_price, sample_bootstrap_rows


@cache
def _fit_log_sales() -> tuple[Fit, Array, Array]:
    area, price = load_area_and_price()
    return ll.ols(np.log(area), np.log(price)), area, price


@value_exercise(
    given=lambda: _fit_log_sales()[:1],
    hints=["The fit takes log area, and returns log prices. `np.exp` turns those into prices."],
    mistakes={
        "Those are log prices. Undo the log.": lambda fit: fit.prediction_interval(np.log(2500)),
        "That is for the line. One house has noise of its own.": lambda fit: np.exp(
            fit.mean_interval(np.log(2500))
        ),
        "That is the old interval, from the fit without logs. Use `log_fit`.": (
            lambda fit: ll.ols(*load_area_and_price()).prediction_interval(2500)
        ),
        "The fit uses natural logs. Give it `np.log(2500)`.": (
            lambda fit: np.exp(fit.prediction_interval(np.log10(2500)))
        ),
        "The fit takes log area, and you gave it 2500.": (
            lambda fit: fit.prediction_interval(2500)
        ),
    },
    praise="It is wider than the old interval, and reaches further above the prediction than "
    "below, as prices do.",
    tolerance=0.005,
    parts=("lower end", "upper end"),
)
def log_house_interval(log_fit: Fit) -> Array:
    return np.exp(log_fit.prediction_interval(np.log(2500)))


def _flag_covered_rows(fit: Fit) -> NDArray[np.bool_]:
    low, high = fit.prediction_interval(fit.x).T
    return np.asarray((low < fit.y) & (fit.y < high))


@value_exercise(
    given=_fit_log_sales,
    hints=[
        "Follow the lesson's count. `log_fit.prediction_interval(np.log(area)).T` gives the low "
        "and high ends, as log prices.",
        "Take the mean of `inside[area > 2500]`.",
    ],
    mistakes={
        "That is the share of all the houses. Keep only the large ones.": lambda fit, area, price: (
            float(_flag_covered_rows(fit).mean())
        ),
        "None inside? Prices and their limits must be on the same scale.": lambda *_: 0,
        "Give a share from 0 to 1, not a percentage.": lambda fit, area, price: float(
            100 * _flag_covered_rows(fit)[area > 2500].mean()
        ),
        "That is the share outside their intervals.": (
            lambda fit, area, price: 1 - _flag_covered_rows(fit)[area > 2500].mean()
        ),
        "That is a count. Divide it by the number of large houses.": (
            lambda fit, area, price: _flag_covered_rows(fit)[area > 2500].sum()
        ),
        "Divide by the number of large houses, not of all houses.": (
            lambda fit, area, price: np.mean(_flag_covered_rows(fit) & (area > 2500))
        ),
        "That is the old band. Use `log_fit`.": (
            lambda fit, area, price: _flag_covered_rows(ll.ols(area, price))[area > 2500].mean()
        ),
        "That is the band for the mean. Single houses need the prediction interval.": (
            lambda fit, area, price: np.mean(
                (abs(fit.residuals) < np.ptp(fit.mean_interval(fit.x), axis=1) / 2)[area > 2500]
            )
        ),
    },
    praise="Much better, though still short of 95%. The logs removed most of the fan, not all.",
    tolerance=0.004,
)
def log_band_coverage(log_fit: Fit, area: Array, price: Array) -> object:
    low, high = np.exp(log_fit.prediction_interval(np.log(area))).T
    inside = (low < price) & (price < high)
    return inside[area > 2500].mean()


def _make_bootstrap_inputs() -> tuple[Fit, Array, Array, NDArray[np.intp]]:
    return *_fit_log_sales(), sample_bootstrap_rows(_fit_log_sales()[0].n)


@cache
def _compute_bootstrap_se() -> float:
    fit, _, _, rows = _make_bootstrap_inputs()
    return float(ll.ols_many(fit.x[rows], fit.y[rows]).slope.std())


@value_exercise(
    given=_make_bootstrap_inputs,
    hints=[
        "Give `ll.ols_many` the logs of `area[rows]` and `price[rows]`.",
        "Divide the SD of its slopes by `log_fit.stderr[1]`.",
    ],
    mistakes={
        "That is the bootstrap's standard error. Divide it by the formula's.": lambda *_: (
            _compute_bootstrap_se()
        ),
        "The ratio is upside down: the bootstrap's goes on top.": lambda fit, *_: (
            fit.stderr[1] / _compute_bootstrap_se()
        ),
        "Divide by the slope's standard error, `.stderr[1]`, not the intercept's.": (
            lambda fit, *_: _compute_bootstrap_se() / fit.stderr[0]
        ),
        "That divides by the old fit's standard error. Use `log_fit`.": (
            lambda fit, *_: _compute_bootstrap_se() / ll.ols(*load_area_and_price()).stderr[1]
        ),
    },
    praise="The better the model's assumptions hold, the closer the two come.",
    tolerance=0.01,
)
def log_bootstrap_ratio(log_fit: Fit, area: Array, price: Array, rows: NDArray[np.intp]) -> object:
    resampled = ll.ols_many(np.log(area[rows]), np.log(price[rows]))
    return resampled.slope.std() / log_fit.stderr[1]
