"""Lesson 05's applied exercise: Engel's law as a power law."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

FIT_HINT = "The fit is `ll.ols(np.log(income), np.log(food))`."
INCOMES = np.array([500.0, 2000.0])
NO_SMEARING_MESSAGE = (
    "That is exp of the fitted line, a little below the mean. Put in the smearing factor."
)


def _load_budgets() -> tuple[Array, Array]:
    table = ll.datasets.engel()
    return table["income"].to_numpy(), table["food"].to_numpy()


def fit_log_log(x: Array, y: Array) -> Fit:
    return ols(np.log(x), np.log(y))


def _predict_unsmeared(income: Array, food: Array, new_income: Array | int) -> Array:
    return np.exp(fit_log_log(income, food).predict(np.log(new_income)))


@value_exercise(
    given=_load_budgets,
    hints=["Take `np.log` of both variables, fit, and give `.coef`."],
    mistakes={
        "That is the straight line. Take the log of both variables.": lambda x, y: ols(x, y).coef,
        "Take the log of the response too.": lambda x, y: ols(np.log(x), y).coef,
        "The slope is right, but those logs are to base 10. Use `np.log`.": lambda x, y: (
            ols(np.log10(x), np.log10(y)).coef
        ),
        "The predictor, log income, comes first.": lambda x, y: fit_log_log(y, x).coef,
    },
    praise="The slope is the elasticity, b. Is it below 1?",
    parts=("intercept", "slope"),
)
def engel_power_coef(income: Array, food: Array) -> object:
    return ll.ols(np.log(income), np.log(food)).coef


@value_exercise(
    given=_load_budgets,
    hints=[FIT_HINT, "In a power law, doubling x multiplies y by 2 to the power of the slope."],
    mistakes={
        "That is the factor. Turn it into a percentage increase.": lambda x, y: (
            2 ** fit_log_log(x, y).slope
        ),
        "That is 100 times the change in log food. Undo the log first.": lambda x, y: (
            100 * fit_log_log(x, y).slope * np.log(2)
        ),
        "The slope is the percentage change for each 1% only when the change is small.": (
            lambda x, y: 100 * fit_log_log(x, y).slope
        ),
    },
    praise="The percentage is the same for every doubling, among the poor and among the rich.",
    tolerance=2e-3,
)
def engel_doubling_percent(income: Array, food: Array) -> object:
    slope = ll.ols(np.log(income), np.log(food)).slope
    return 100 * (2**slope - 1)


@value_exercise(
    given=_load_budgets,
    hints=[
        FIT_HINT,
        "Predict at `np.log(800)`, take `np.exp`, and multiply by the mean of exp(residuals).",
    ],
    mistakes={
        NO_SMEARING_MESSAGE: lambda x, y: _predict_unsmeared(x, y, 800),
        "That is the predicted log. Turn it back into francs.": lambda x, y: np.log(
            _predict_unsmeared(x, y, 800)
        ),
    },
    praise="The smearing factor adds about 1% here, because the noise in log food is small.",
)
def engel_mean_food(income: Array, food: Array) -> object:
    power = ll.ols(np.log(income), np.log(food))
    smearing = np.exp(power.residuals).mean()
    return np.exp(power.predict(np.log(800))) * smearing


@value_exercise(
    given=_load_budgets,
    hints=[
        FIT_HINT,
        "Find the mean spending at each income, as in step 3, and divide by that income.",
    ],
    mistakes={
        NO_SMEARING_MESSAGE: lambda x, y: _predict_unsmeared(x, y, INCOMES) / INCOMES,
        "Those are francs. Divide each by its income.": lambda x, y: (
            _predict_unsmeared(x, y, INCOMES) * np.exp(fit_log_log(x, y).residuals).mean()
        ),
    },
    praise="The richer families spend more francs on food, but a smaller fraction of their income.",
    parts=("fraction at 500", "fraction at 2,000"),
)
def engel_food_fractions(income: Array, food: Array) -> object:
    power = ll.ols(np.log(income), np.log(food))
    incomes = np.array([500, 2000])
    mean_food = np.exp(power.predict(np.log(incomes))) * np.exp(power.residuals).mean()
    return mean_food / incomes
