"""Lesson 17, applied: fit May to August, and predict September's ozone."""

from typing import TYPE_CHECKING, Any

import numpy as np

from linreg_lesson.datasets import new_york_air
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

if TYPE_CHECKING:
    from pandas import DataFrame

WEATHER = ["temperature", "wind", "sunlight"]


def _split_days() -> tuple["DataFrame", "DataFrame"]:
    """Return the complete rows before September, and those of September."""
    days = new_york_air().dropna()
    return days[days["month"] < 9], days[days["month"] == 9]


def _make_regression_inputs() -> tuple[object, ...]:
    from sklearn.linear_model import LinearRegression  # type: ignore[import-untyped]

    return *_split_days(), WEATHER, LinearRegression


def _fit_log_ozone(days: "DataFrame") -> Fit:
    return ols(days[WEATHER], np.log(days["ozone"]))


def _predict_ozone(training_days: "DataFrame", september: "DataFrame") -> Array:
    return np.exp(_fit_log_ozone(training_days).predict(september[WEATHER]))


def _compute_rmse(september: "DataFrame", predicted: Array | float) -> object:
    return np.sqrt(np.mean((september["ozone"] - predicted) ** 2))


@value_exercise(
    given=lambda: _make_regression_inputs()[:2],
    hints=["The guess comes from `summer`, and the errors from `september`."],
    mistakes={
        "September's own mean is not known in advance. Use the summer's.": (
            lambda summer, september: _compute_rmse(september, september["ozone"].mean())
        ),
        "That is the MSE. Take its square root.": (
            lambda summer, september: np.mean((september["ozone"] - summer["ozone"].mean()) ** 2)
        ),
        "That scores the summer's own days. Score September's.": (
            lambda summer, september: _compute_rmse(summer, summer["ozone"].mean())
        ),
        "That is the mean absolute error. Square, average, and then take the root.": (
            lambda summer, september: np.mean(abs(september["ozone"] - summer["ozone"].mean()))
        ),
        "Square each error before you average them.": (
            lambda summer, september: abs(september["ozone"].mean() - summer["ozone"].mean())
        ),
    },
    praise="That is the score to beat.",
)
def baseline_rmse(summer: "DataFrame", september: "DataFrame") -> object:
    errors = september["ozone"] - summer["ozone"].mean()
    return np.sqrt(np.mean(errors**2))


@value_exercise(
    given=_make_regression_inputs,
    hints=[
        "`LinearRegression().fit(X, y)` returns the fitted model, which has `.predict(new_X)`.",
        "The model predicts log ozone. Finish with `np.exp`.",
    ],
    mistakes={
        "Those are logs. Turn them into ppb.": (
            lambda summer, september, *_: np.log(_predict_ozone(summer, september))
        ),
        "September must stay hidden. Fit to `summer` only.": (
            lambda summer, september, *_: _predict_ozone(new_york_air().dropna(), september)
        ),
        "Fit to `summer`, not to the days that you are predicting.": (
            lambda summer, september, *_: _predict_ozone(september, september)
        ),
        "That fits ozone itself. Fit its log, and undo the log afterwards.": (
            lambda summer, september, *_: ols(summer[WEATHER], summer["ozone"]).predict(
                september[WEATHER]
            )
        ),
        "Those are the summer's fitted values. Predict from September's weather.": (
            lambda summer, september, *_: _predict_ozone(summer, summer)
        ),
    },
    praise="None is negative, thanks to the log.",
)
def september_ozone(
    summer: "DataFrame", september: "DataFrame", weather: list[str], LinearRegression: Any
) -> object:
    model = LinearRegression().fit(summer[weather], np.log(summer["ozone"]))
    return np.exp(model.predict(september[weather]))


def _make_error_inputs() -> tuple[object, ...]:
    summer, september = _split_days()
    return september, _predict_ozone(summer, september)


@value_exercise(
    given=_make_error_inputs,
    hints=["An error is the measured ozone minus your prediction from step 2, both in ppb."],
    mistakes={
        "An error is the measured value minus the predicted one.": lambda days, predicted: (
            _compute_rmse(days, predicted),
            np.mean(predicted - days["ozone"]),
        ),
        "Keep the signs in the mean error: it should show whether the model runs high or low.": (
            lambda days, predicted: (
                _compute_rmse(days, predicted),
                np.mean(abs(days["ozone"] - predicted)),
            )
        ),
        "Those errors are in logs. Compare the values in ppb.": (
            lambda days, predicted: (
                np.sqrt(np.mean((e := np.log(days["ozone"] / predicted)) ** 2)),
                np.mean(e),
            )
        ),
        "An SD subtracts the mean error first. The RMSE keeps it in.": (
            lambda days, predicted: (
                np.std(days["ozone"] - predicted),
                np.mean(days["ozone"] - predicted),
            )
        ),
    },
    praise="The weather removes more than half of the baseline's RMSE.",
    parts=("RMSE", "mean error"),
)
def september_errors(september: "DataFrame", september_ozone: Array) -> object:
    errors = september["ozone"] - september_ozone
    return np.sqrt(np.mean(errors**2)), np.mean(errors)
