"""Ridge's penalty against its coefficients and its test error, on New York's ozone."""

from itertools import combinations_with_replacement

import ipywidgets
import numpy as np
from numpy.typing import NDArray

from linreg_lesson.datasets import new_york_air
from linreg_lesson.regression import ols
from linreg_lesson.scene import (
    Array,
    Panel,
    Scene,
    handle,
    hline,
    limits,
    line,
    number,
    points,
    vline,
)
from linreg_lesson.widgets.base import Explorable

MIN_POWER, MAX_POWER = -2.0, 4.0  # powers of ten
POWERS = np.linspace(MIN_POWER, MAX_POWER, 61)
TICKS = {-2.0: "0.01", 0.0: "1", 2.0: "100", 4.0: "10,000"}
TRAINING_SIZES = (30, 40, 60, 80)
ERROR_AXIS_MAX = 1.2


def _standardize_columns(columns: Array, training_mask: NDArray[np.bool_]) -> Array:
    scaled: Array = (columns - columns[training_mask].mean(axis=0)) / columns[training_mask].std(
        axis=0
    )
    return scaled


class RidgePath(Explorable):
    """Drag the penalty of a ridge fit of log ozone to 19 cubic terms in the weather.

    It is fitted to `days` random days, and tested on the rest. The penalty is 10 ** `power`.
    """

    def __init__(self, power: float = MIN_POWER, days: int = 40) -> None:
        if not MIN_POWER <= power <= MAX_POWER or days not in TRAINING_SIZES:
            raise ValueError(
                f"power must be from {MIN_POWER:g} to {MAX_POWER:g}, and days in {TRAINING_SIZES}."
            )
        self.power, self.days, self.split_seed = power, days, 3
        air = new_york_air().dropna()
        self._weather = air[["temperature", "wind", "sunlight"]].to_numpy(float)
        self._y = np.log(air["ozone"].to_numpy(float))

    @property
    def training_mask(self) -> NDArray[np.bool_]:
        """True for the rows in the training set."""
        return np.random.RandomState(self.split_seed).permutation(len(self._y)) < self.days

    def compute_path(self, powers: Array) -> tuple[Array, Array, Array]:
        """Return the 19 slopes, training MSE and test MSE at each penalty 10 ** `powers`."""
        is_training, y = self.training_mask, self._y
        weather = _standardize_columns(self._weather, is_training).T
        terms = [t for degree in (1, 2, 3) for t in combinations_with_replacement(weather, degree)]
        Z = _standardize_columns(
            np.column_stack([np.prod(term, axis=0) for term in terms]), is_training
        )
        # The SVD does not depend on the penalty.
        U, d, Vt = np.linalg.svd(Z[is_training], full_matrices=False)
        slopes = (d / (d**2 + 10.0 ** powers[:, None]) * (U.T @ y[is_training])) @ Vt
        squared_errors = (y - y[is_training].mean() - slopes @ Z.T) ** 2
        return (
            slopes,
            squared_errors[:, is_training].mean(axis=1),
            squared_errors[:, ~is_training].mean(axis=1),
        )

    @property
    def simple_error(self) -> float:
        """The test error of least squares on the three plain predictors."""
        is_training = self.training_mask
        predicted = ols(self._weather[is_training], self._y[is_training]).predict(
            self._weather[~is_training]
        )
        return float(np.mean((self._y[~is_training] - predicted) ** 2))

    def move_penalty(self, index: int, x: float, y: float) -> None:
        self.power = min(max(x, MIN_POWER), MAX_POWER)

    def resample_split(self) -> None:
        self.split_seed += 1

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.steps("days", "Training days", TRAINING_SIZES),
            self.button("New split", self.resample_split),
            self.reset_button("power", "split_seed"),
        ]

    def scene(self) -> Scene:
        slopes, training_errors, test_errors = self.compute_path(np.append(POWERS, self.power))
        xlim, simple_error = limits(POWERS, pad=0.05), self.simple_error
        slope_marks = [
            hline(0, width=1),
            line(POWERS, slopes[:-1, 3:].T, "muted", width=1.2, label="16 products and powers"),
            line(POWERS, slopes[:-1, :3].T, "data", label="3 plain terms"),
            vline(self.power, "guess", dashed=True),
            points(self.power, slopes[-1], "ink", size=2.5),
        ]
        error_marks = [
            hline(simple_error, "ink", dashed=True, width=1, label="simple model's test"),
            line(POWERS, training_errors[:-1], "data", dashed=True, label="training"),
            line(POWERS, test_errors[:-1], label="test"),
            vline(self.power, "guess", dashed=True),
            handle(self.power, test_errors[-1], self.move_penalty, along="x"),
        ]
        panels = [
            Panel(slope_marks, xlim, limits(slopes), title="The penalty shrinks the slopes"),
            Panel(error_marks, xlim, (0, ERROR_AXIS_MAX), title="Drag the penalty"),
        ]
        for panel, ylabel in zip(panels, ("standardised slope", "MSE of log ozone"), strict=True):
            panel.xlabel, panel.ylabel, panel.xticks, panel.height = "penalty λ", ylabel, TICKS, 340
        readouts = {
            "λ": number(10**self.power, digits=2),
            "Training error": number(training_errors[-1], 2),
            "Test error": number(test_errors[-1], 2),
            "Simple model": number(simple_error, 2),
        }
        return Scene([panels], readouts)


ridge_path = RidgePath
