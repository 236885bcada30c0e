"""Lesson 17: missing rows, a summary's numbers, formulas and ridge. None needs statsmodels."""

import re
from typing import TYPE_CHECKING

import numpy as np

from linreg_lesson.datasets import new_york_air
from linreg_lesson.exercises.registry import (
    Planted,
    Wrong,
    concept,
    function_exercise,
    value_exercise,
)
from linreg_lesson.regression import FitError, ols
from linreg_lesson.scene import Array

if TYPE_CHECKING:
    from pandas import DataFrame

concept(
    "shape_of_ozone",
    "Ozone cannot be negative. It is low on most days, and many times higher on a few hot ones. "
    "If you fit a line to ozone against temperature, what will the residuals look like?",
    {
        "An even, symmetric band": "On a day when the line predicts 10, ozone can be 50 above "
        "the line. Can it be 50 below?",
        "Skewed, with a few far above the line": "There is a floor at zero and no ceiling. "
        "Such a response often suits a log scale.",
        "Skewed, with a few far below the line": "The floor at zero limits how far below the "
        "line a day can fall. Nothing limits it above.",
    },
    answer="b",
)
concept(
    "smallest_coefficient",
    "The coefficients are 0.049 for temperature, −0.062 for wind and 0.0025 for sunlight. Does "
    "that make sunlight unimportant?",
    {
        "Yes: its coefficient is about twenty times smaller": "Measure sunlight in hundreds of "
        "langleys, and its coefficient becomes the largest. Nothing real has changed.",
        "No: the three are in different units": "Sunlight varies by hundreds of units, and wind "
        "by a few. Compare the predicted changes over a realistic step in each.",
        "No: its p-value is tiny, so it must be important": "A small p-value is evidence that a "
        "coefficient is not zero. It does not say that it is large.",
    },
    answer="b",
)
concept(
    "choose_inside_the_folds",
    "You keep the 5 of 200 predictors that are most correlated with y. Then you cross-validate a "
    "model with those 5. Its estimated error will tend to be…",
    {
        "about right, since each fold is hidden from the fit": "It was hidden from the last step "
        "only. Its y values had already helped to choose the predictors.",
        "too low": "The hidden rows helped to choose the 5, so even pure noise will seem to "
        "predict them. Every step that learns from data must be repeated inside each fold.",
        "too high, since 195 predictors were thrown away": "That may make the model worse, but "
        "it would not make the estimate of its error too high.",
    },
    answer="b",
)


@value_exercise(
    given=lambda: (new_york_air(),),
    hints=[
        '`air["ozone"].isna()` is True on the days with no reading, and True counts as 1.',
        'Follow it with `.groupby(air["month"])`, and then take the mean.',
    ],
    mistakes={
        "Those are counts. Give each month's share.": (
            lambda air: air["ozone"].isna().groupby(air["month"]).sum()
        ),
        "Those are the shares that are present.": (
            lambda air: air["ozone"].notna().groupby(air["month"]).mean()
        ),
        "Count only the gaps in ozone.": (
            lambda air: air.isna().any(axis=1).groupby(air["month"]).mean()
        ),
        "Divide by each month's days, not by all 153.": (
            lambda air: air["ozone"].isna().groupby(air["month"]).sum() / len(air)
        ),
        "Divide by each month's days, not by the number of missing days.": (
            lambda air: air["ozone"].isna().groupby(air["month"]).sum() / air["ozone"].isna().sum()
        ),
        "Those are the mean readings. Mark the gaps with `.isna()` first.": (
            lambda air: air["ozone"].groupby(air["month"]).mean()
        ),
    },
    praise="Ozone is missing for 70% of June, so our results will say little about that month.",
)
def missing_by_month(air: "DataFrame") -> object:
    return air["ozone"].isna().groupby(air["month"]).mean()


@function_exercise(
    cases=lambda: [(0.049, 10.0), (-0.062, 5.0), (0.3, -2.5)],
    hints=["Log ozone rises by `coef * step`, so ozone is multiplied by the exp of that."],
    mistakes={
        "That is an approximation, good only for small changes. Undo the log.": (
            lambda coef, step: 100 * coef * step
        ),
        "That is the new level as a percentage of the old. Give the change.": (
            lambda coef, step: 100 * np.exp(coef * step)
        ),
        "Percentages compound. Put the step inside the exp.": (
            lambda coef, step: 100 * step * np.expm1(coef)
        ),
        "That is for a step of 1. Multiply `coef` by `step` inside the exp.": (
            lambda coef, step: 100 * np.expm1(coef)
        ),
        "That is the factor. Subtract 1, and multiply by 100.": (
            lambda coef, step: np.exp(coef * step)
        ),
        "The log is natural, so undo it with `np.exp`.": (
            lambda coef, step: 100 * (10 ** (coef * step) - 1)
        ),
    },
    praise="Ten degrees goes with 64% more ozone. The shortcut would have said 49%.",
)
def percent_change(coef: float, step: float) -> object:
    return 100 * (np.exp(coef * step) - 1)


@function_exercise(
    cases=lambda: [(0.66, 111, 4), (0.35, 23, 7), (0.91, 12, 3)],
    hints=[
        "SSE/SST is 1 − R², and SSR/SST is R².",
        "In F, divide the top and the bottom by SST.",
    ],
    mistakes={
        "F tests the p − 1 slopes, not the intercept.": (
            lambda r2, n, p: (1 - (1 - r2) * (n - 1) / (n - p), r2 / p / (1 - r2) * (n - p))
        ),
        "Here p already counts the intercept, so the residuals have n − p degrees of freedom.": (
            lambda r2, n, p: (
                1 - (1 - r2) * (n - 1) / (n - p - 1),
                r2 / (p - 1) / (1 - r2) * (n - p - 1),
            )
        ),
        "The degrees of freedom are upside down. Adjusting lowers R².": (
            lambda r2, n, p: (1 - (1 - r2) * (n - p) / (n - 1), r2 / (p - 1) / (1 - r2) * (n - p))
        ),
        "Both formulas take p for the number of slopes. Here p counts the intercept too.": (
            lambda r2, n, p: (1 - (1 - r2) * (n - 1) / (n - p - 1), r2 / p / (1 - r2) * (n - p - 1))
        ),
        "In F, divide each of the two shares by its degrees of freedom.": (
            lambda r2, n, p: (1 - (1 - r2) * (n - 1) / (n - p), r2 / (1 - r2))
        ),
    },
    praise="With R² = 0.6644, n = 111 and p = 4, you get the summary's 0.655 and 70.6.",
    parts=("adjusted R²", "F statistic"),
)
def adjusted_r2_and_f(r2: float, n: int, p: int) -> tuple[float, float]:
    adjusted = 1 - (1 - r2) * (n - 1) / (n - p)
    f = (r2 / (p - 1)) / ((1 - r2) / (n - p))
    return adjusted, f


EXPECTED_FORMULA = "np.log(ozone) ~ temperature + wind + sunlight + I(wind**2)"
# Syntax that `ols` reads but patsy, the default formula engine of statsmodels, does not: braces,
# backticks, `^`, `.` for all columns, and a bare function that patsy and Python do not define.
UNSUPPORTED_SYNTAX = re.compile(
    r"[{`^]|(?<![\w)])\.(?!\d)"
    r"|(?<![\w.])(?!(?:I|C|Q|center|scale|standardize|bs|abs|pow)\b)[A-Za-z_]\w*(?=\s*\()"
)


def _judge_curved_formula(formula: object) -> None:
    """Raise Wrong unless `formula` runs in statsmodels and fits as EXPECTED_FORMULA does."""
    days = new_york_air().dropna()
    try:
        actual, expected = (ols(str(text), data=days) for text in (formula, EXPECTED_FORMULA))
    except FitError as error:
        raise Wrong(str(error)) from error
    if match := UNSUPPORTED_SYNTAX.search(str(formula)):
        raise Wrong(
            f"statsmodels cannot run this formula: it does not know “{match[0]}”. Write NumPy's "
            "functions in full, like `np.log`, and put arithmetic inside `I()`."
        )
    if not np.allclose(actual.y, expected.y):
        raise Wrong("Keep `np.log(ozone)` as the response.")
    if not np.allclose(actual.fitted, expected.fitted):
        raise Wrong("Keep the three predictors, and add just one column: the square of the wind.")


@value_exercise(
    hints=[
        "Fit this formula and the old one, and count their coefficients.",
        "In a formula, `**` is about interactions. Lesson 15's last table shows how to get "
        "ordinary arithmetic.",
    ],
    mistakes={
        Planted("In a formula, `wind**2` means wind interacting with itself: just wind."): (
            lambda: "np.log(ozone) ~ temperature + wind + sunlight + wind**2"
        ),
        "Keep wind beside its square, or the curve is forced to be level at a wind of 0.": (
            lambda: "np.log(ozone) ~ temperature + sunlight + I(wind**2)"
        ),
    },
    judge=_judge_curved_formula,
    praise="Fit it, and AIC falls from 168.8 to 163.2. Extra wind matters most on calm days.",
)
def curved_formula() -> str:
    return "np.log(ozone) ~ temperature + wind + sunlight + I(wind**2)"


def _simulate_standardised_samples() -> list[tuple[Array, Array, float]]:
    rng, cases = np.random.RandomState(17), []
    for n, k, penalty in ((9, 2, 3.0), (20, 4, 12.5), (6, 8, 0.7)):
        x = rng.normal(size=(n, k)).cumsum(axis=1)
        y = rng.normal(x[:, 0])
        cases.append(((x - x.mean(axis=0)) / x.std(axis=0), y - y.mean(), penalty))
    return cases


@function_exercise(
    cases=_simulate_standardised_samples,
    hints=["`np.eye(k)` is the k × k identity matrix, and k is `Z.shape[1]`."],
    mistakes={
        "That adds the penalty to every entry. It belongs on the diagonal only.": (
            lambda Z, y, penalty: np.linalg.lstsq(Z.T @ Z + penalty, Z.T @ y)[0]
        ),
        "That is least squares, with no penalty.": lambda Z, y, penalty: np.linalg.lstsq(Z, y)[0],
        "Add the penalty to the diagonal. You subtracted it.": (
            lambda Z, y, penalty: np.linalg.solve(Z.T @ Z - penalty * np.eye(Z.shape[1]), Z.T @ y)
        ),
        "The slopes are squared in the loss, but `penalty` is not.": (
            lambda Z, y, penalty: np.linalg.solve(
                Z.T @ Z + penalty**2 * np.eye(Z.shape[1]), Z.T @ y
            )
        ),
        "Multiply the identity matrix by `penalty`.": (
            lambda Z, y, penalty: np.linalg.solve(Z.T @ Z + np.eye(Z.shape[1]), Z.T @ y)
        ),
    },
    praise="It matches scikit-learn's `Ridge`. One test had more columns than rows, where least "
    "squares has no single answer.",
)
def ridge_slopes(Z: Array, y: Array, penalty: float) -> object:
    identity = np.eye(Z.shape[1])
    return np.linalg.solve(Z.T @ Z + penalty * identity, Z.T @ y)
