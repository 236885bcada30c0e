import re

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

import linreg_lesson as ll
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import LessonText, estimate_derivative, run_lesson

LESSON = "01_mse_bias_variance"
text = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def compute_mse(y, m):
    return np.mean((y - m) ** 2)


@pytest.mark.parametrize(
    "after",
    [
        "That is the MSE:",
        "is a plain mean:",
        "multiply out the square.",
        "move the constants outside.",
        "the last two terms come to",
        "and rearrange.",
        "leaves the variance alone.",
        "a square ignores the sign.",
        "Calculus agrees.",
    ],
)
def test_mse_decomposition_steps_hold(lesson, after):
    y = lesson.prices
    symbols = {
        "Y": y,
        "y_i": y,
        "n": len(y),
        "m": lesson.m,
        r"\mu": y.mean(),
        "MSE(m)": compute_mse(y, lesson.m),
    }
    slope = estimate_derivative(lambda m: compute_mse(y, m), lesson.m, step=1)
    text.assert_formula_holds(after, {**symbols, r"\frac{d}{dm} MSE(m)": slope})


def test_optimal_guess_and_mse_match_numerical_minimum(lesson):
    guess, min_mse = re.split(r"\\text\{.*?\}", text.find_formula("zero at just one place."))[1:]
    y = lesson.prices
    optimum = minimize_scalar(lambda m: compute_mse(y, m))
    assert LatexEvaluator(guess, {"Y": y, "m": optimum.x}).parse_equations() == [
        approx([optimum.x] * 2)
    ]
    assert LatexEvaluator(min_mse, {"Y": y}).sum() == approx(optimum.fun)


def test_mae_derivative_formula_holds(lesson):
    nine = np.sort(lesson.nine)
    for m in (nine[1:] + nine[:-1]) / 2:
        symbols = {
            r"\frac{d}{dm} MAE(m)": estimate_derivative(
                lambda m: abs(nine - m).mean(), m, step=1e-3
            ),
            r"\text{number below } m": np.sum(nine < m),
            r"\text{number above } m": np.sum(nine > m),
            "n": 9,
        }
        text.assert_formula_holds("the slope of the curve is", symbols)


def test_mean_price_exceeds_median(lesson):
    assert lesson.nine.mean() > np.sort(lesson.nine)[5]
    text.assert_contains("well above the middle house", "with four on each side")


def test_grouping_by_size_removes_nearly_half_of_mse(lesson):
    assert lesson.size.nunique() == 5
    assert lesson.steps.guess.is_monotonic_increasing
    assert 0.5 < compute_mse(lesson.prices, lesson.guess) / lesson.prices.var() < 0.55
    text.assert_contains("five sizes", "removes nearly half", f"{len(lesson.houses):,} houses")
    text.assert_contains(f"a guess of {lesson.m} thousand")


def test_exercise_answers_match_numbers_in_prose():
    die = np.arange(1, 7)
    text.assert_formula_holds("For a fair die,", {"Y": die}, inline=True)
    text.assert_formula_holds("= 3.5$ and", {"Y": die}, inline=True)
    assert ll.check("die_variance", die.var())
    assert ll.check("die_variance", 2.92)
    assert not ll.check("die_variance", 2.9)
    temperatures, forecast = np.array([16, 24]), 23
    text.assert_contains(
        f"mean of {temperatures.mean():.0f} °C and an SD of {temperatures.std():.0f} °C",
        f"{forecast} °C",
    )
    assert ll.check("forecast_mse", compute_mse(temperatures, forecast))
