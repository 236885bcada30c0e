"""Lesson 13's applied exercise: three ways to score a forecast of Lake Huron."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.scene import Array

type RowMask = NDArray[np.bool_]


def _load_lake_inputs() -> tuple[Array, Array, list[int]]:
    year, level = ll.datasets.lake_huron()[["year", "level"]].to_numpy().T
    return year, level, [1, 2, 7]


def _compute_mse_by_degree(training_rows: RowMask, test_rows: RowMask) -> Array:
    year, level, degrees = _load_lake_inputs()
    curves = [
        Polynomial.fit(year[training_rows], level[training_rows], degree) for degree in degrees
    ]
    return np.array([np.mean((level - curve(year))[test_rows] ** 2) for curve in curves])


@value_exercise(
    given=_load_lake_inputs,
    hints=[
        "`Polynomial.fit(year, level, degree)` returns a curve that you can call on `year`.",
        "Loop over `degrees`, and keep the mean of the squared residuals each time.",
    ],
    mistakes={
        "Those are sums of squares. Take means.": lambda year, *_: (
            len(year) * _compute_mse_by_degree(year > 0, year > 0)
        ),
        "Those are root mean squares. Leave out the root.": lambda year, *_: np.sqrt(
            _compute_mse_by_degree(year > 0, year > 0)
        ),
        "That is s², which divides by n − p. The training error divides by n.": (
            lambda year, *_: (
                _compute_mse_by_degree(year > 0, year > 0)
                * len(year)
                / (len(year) - np.array([2, 3, 8]))
            )
        ),
    },
    praise="It falls with the degree, as it must. So far we have learned nothing about forecasts.",
    tolerance=0.005,
)
def lake_training_errors(year: Array, level: Array, degrees: list[int]) -> object:
    fits = [Polynomial.fit(year, level, degree) for degree in degrees]
    return [np.mean((level - curve(year)) ** 2) for curve in fits]


@value_exercise(
    given=_load_lake_inputs,
    hints=["With `hidden = year % 5 == 0`, fit to `year[~hidden]` and score on `year[hidden]`."],
    mistakes={
        "Your curves were fitted to the hidden years too.": lambda year, *_: _compute_mse_by_degree(
            year > 0, year % 5 == 0
        ),
        "Those are training errors. Score the hidden years.": lambda year, *_: (
            _compute_mse_by_degree(year % 5 != 0, year % 5 != 0)
        ),
        "The two sets are swapped. Fit `~hidden`, and score `hidden`.": (
            lambda year, *_: _compute_mse_by_degree(year % 5 == 0, year % 5 != 0)
        ),
        "That scores all 98 years. Score only the hidden ones.": (
            lambda year, *_: _compute_mse_by_degree(year % 5 != 0, year > 0)
        ),
    },
    praise="Degree 7 wins again. But each hidden year has close neighbours in the fit, and they "
    "share its noise.",
    tolerance=0.005,
)
def lake_scattered_errors(year: Array, level: Array, degrees: list[int]) -> object:
    hidden = year % 5 == 0
    fits = [Polynomial.fit(year[~hidden], level[~hidden], degree) for degree in degrees]
    return [np.mean((level[hidden] - curve(year[hidden])) ** 2) for curve in fits]


@value_exercise(
    given=_load_lake_inputs,
    hints=["Only one line changes: `hidden = year > 1952`."],
    mistakes={
        "Your curves were fitted to the hidden years too.": lambda year, *_: _compute_mse_by_degree(
            year > 0, year > 1952
        ),
        "That hides 21 years. Keep 1952 in the fit.": lambda year, *_: _compute_mse_by_degree(
            year < 1952, year >= 1952
        ),
        "Those are training errors. Score the hidden years.": (
            lambda year, *_: _compute_mse_by_degree(year <= 1952, year <= 1952)
        ),
        "That scores all 98 years. Score only the hidden ones.": (
            lambda year, *_: _compute_mse_by_degree(year <= 1952, year > 0)
        ),
    },
    praise="Degree 7 won both earlier tests, and its forecasts miss by about 40 feet. Test a model "
    "in the way that you will use it.",
    tolerance=0.005,
)
def lake_forecast_errors(year: Array, level: Array, degrees: list[int]) -> object:
    hidden = year > 1952
    fits = [Polynomial.fit(year[~hidden], level[~hidden], degree) for degree in degrees]
    return [np.mean((level[hidden] - curve(year[hidden])) ** 2) for curve in fits]
