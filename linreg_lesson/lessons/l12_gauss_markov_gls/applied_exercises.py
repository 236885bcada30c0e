"""Lesson 12's applied exercise: modelling the fan in the Ames prices."""

from functools import cache, partial

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit
from linreg_lesson.scene import Array

from ..l10_house_prices.sales import load_area_and_price

_load_sales = cache(load_area_and_price)


def _fit_unweighted() -> tuple[Array, Fit]:
    return _load_sales()[0], ll.ols(*_load_sales())


@value_exercise(
    given=_fit_unweighted,
    hints=["Fit `np.log(np.abs(unweighted.residuals))` on `np.log(area)`, and take the slope."],
    mistakes={
        "Squared residuals give the power for the variance. The SD's is half of that.": (
            lambda area, fit: ll.ols(np.log(area), np.log(fit.residuals**2)).slope
        ),
        "Take the log of area too.": lambda area, fit: (
            ll.ols(area, np.log(abs(fit.residuals))).slope
        ),
        "Log area is the predictor, so it comes first in `ll.ols`.": (
            lambda area, fit: ll.ols(np.log(abs(fit.residuals)), np.log(area)).slope
        ),
        "Take the log of the residuals' sizes too.": (
            lambda area, fit: ll.ols(np.log(area), abs(fit.residuals)).slope
        ),
        "That is the intercept. The power is the slope.": (
            lambda area, fit: ll.ols(np.log(area), np.log(abs(fit.residuals))).intercept
        ),
    },
    praise="The noise grows even faster than the area does.",
    tolerance=0.005,
)
def ames_noise_power(area: Array, unweighted: Fit) -> float:
    return ll.ols(np.log(area), np.log(np.abs(unweighted.residuals))).slope


def _compute_residual_sd_ratio(area: Array, fit: Fit, power: float) -> float:
    scaled = fit.residuals / area**power
    return float(scaled[area > 2500].std() / scaled[area < 1200].std())


@value_exercise(
    given=_fit_unweighted,
    hints=[
        "Start with `whitened = unweighted.residuals / area**1.5`.",
        "The large houses' are `whitened[area > 2500]`.",
    ],
    mistakes={
        "Those residuals are not whitened yet. Divide each by its SD.": partial(
            _compute_residual_sd_ratio, power=0
        ),
        "You divided by the variances. Whitening divides by the SDs.": partial(
            _compute_residual_sd_ratio, power=3
        ),
        "`area**1.5` is the SD already. Do not take its square root.": (
            lambda area, fit: _compute_residual_sd_ratio(area, fit, 0.75)
        ),
        "You multiplied by the SDs. Whitening divides by them.": (
            lambda area, fit: _compute_residual_sd_ratio(area, fit, -1.5)
        ),
        "The SD is proportional to `area**1.5`, not to the area itself.": (
            lambda area, fit: _compute_residual_sd_ratio(area, fit, 1)
        ),
    },
    praise="Near 1, so the fan has gone. It is a little below, partly because we rounded up.",
    tolerance=0.01,
)
def ames_whitened_ratio(area: Array, unweighted: Fit) -> object:
    whitened = unweighted.residuals / area**1.5
    return whitened[area > 2500].std() / whitened[area < 1200].std()


@value_exercise(
    given=_load_sales,
    hints=["`ll.gls(x, y, variances)` takes variances. You have been given the SDs."],
    mistakes={
        "You gave `ll.gls` the SDs. It takes their squares.": lambda area, price: (
            ll.gls(area, price, area**1.5).slope
        ),
        "You gave `ll.gls` the weights. It takes the variances.": lambda area, price: (
            ll.gls(area, price, area**-3).slope
        ),
        "That is the unweighted slope.": lambda area, price: ll.ols(area, price).slope,
        "You gave `ll.gls` 1 / SD. It takes the variances.": (
            lambda area, price: ll.gls(area, price, area**-1.5).slope
        ),
        "Dividing by the SD also divides the intercept's column of ones. `ll.gls` does both.": (
            lambda area, price: ll.ols(area**-0.5, price / area**1.5).slope
        ),
    },
    praise="OLS gave 0.112, less than one robust standard error away.",
    tolerance=0.004,
)
def ames_weighted_slope(area: Array, price: Array) -> float:
    sd = area**1.5
    return ll.gls(area, price, sd**2).slope


@value_exercise(
    given=_load_sales,
    parts=("unweighted fit's standard error", "weighted fit's standard error"),
    hints=["Each fit has `.robust_stderr`, with the intercept's first."],
    mistakes={
        "Those are the usual standard errors, and OLS's is not valid here.": lambda area, price: (
            ll.ols(area, price).stderr[1],
            ll.gls(area, price, area**3).stderr[1],
        ),
        "Those are the intercepts'.": lambda area, price: (
            ll.ols(area, price).robust_stderr[0],
            ll.gls(area, price, area**3).robust_stderr[0],
        ),
        "You gave `ll.gls` the SDs. It takes their squares.": (
            lambda area, price: (
                ll.ols(area, price).robust_stderr[1],
                ll.gls(area, price, area**1.5).robust_stderr[1],
            )
        ),
        "The second is the weighted fit's usual standard error. Give its robust one.": (
            lambda area, price: (
                ll.ols(area, price).robust_stderr[1],
                ll.gls(area, price, area**3).stderr[1],
            )
        ),
    },
    praise="Weighting more than halved it. OLS would need five times as many sales to match that.",
    tolerance=0.01,
)
def ames_robust_errors(area: Array, price: Array) -> tuple[float, float]:
    sd = area**1.5
    return ll.ols(area, price).robust_stderr[1], ll.gls(area, price, sd**2).robust_stderr[1]
