import inspect
import itertools

import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.regression.least_squares import least_squares
from linreg_lesson.widgets.presets import PRESETS
from tests.lessons.lesson_source import LessonText, estimate_derivative, run_lesson

LESSON = "03_estimating_equations"
text = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def make_fit_symbols(x, y):
    b1, b0 = np.polyfit(x, y, 1)
    e, n, Sxx = y - b0 - b1 * x, len(x), len(x) * x.var()
    data = {"x": x, "x_i": x, "y": y, "y_i": y, "n": n, "S_{xx}": Sxx, "w_i": (x - x.mean()) / Sxx}
    variances = {"SSE": e @ e, "s^2": ll.ols(x, y).s2, r"\hat\sigma^2": e.var()}
    return {**data, **variances, r"\hat\beta_0": b0, r"\hat\beta_1": b1, "e_i": e}


@pytest.mark.parametrize(
    "after", ["over the $n$ points.", "**Step 1.**", "**Step 2.**", "**Step 3.**"]
)
def test_partial_derivative_formulas_hold_for_any_line(lesson, after):
    def compute_residuals(b0=2, b1=0.3):
        return lesson.y - b0 - b1 * lesson.x

    e = compute_residuals()
    symbols = {
        "x_i": lesson.x,
        "y_i": lesson.y,
        "b_0": 2,
        "b_1": 0.3,
        "e_i": e,
        "SSE(b_0, b_1)": e @ e,
    }
    for name, transform in {"e_i": lambda e: e, "SSE": lambda e: e @ e}.items():
        prefix = rf"\frac{{\partial {name}}}{{\partial b_"
        symbols[prefix + "0}"] = estimate_derivative(
            lambda b, transform=transform: transform(compute_residuals(b0=b)), 2
        )
        symbols[prefix + "1}"] = estimate_derivative(
            lambda b, transform=transform: transform(compute_residuals(b1=b)), 0.3
        )
    text.assert_formula_holds(after, symbols)


@pytest.mark.parametrize(
    "after",
    [
        *(f"**Step {number}.**" for number in range(4, 11)),
        "drops out of the numerator:",
        "depend only on the $x$ values:",
        "is their MSE:",
        "this estimate is unbiased:",
    ],
)
def test_solution_steps_hold(lesson, after):
    text.assert_formula_holds(after, make_fit_symbols(lesson.x, lesson.y))


def test_sse_formulas_in_terms_of_noise_hold(lesson):
    noise = np.random.RandomState(0).normal(size=12)
    symbols = make_fit_symbols(lesson.x, 2 + 0.5 * lesson.x + noise)
    symbols |= {r"\varepsilon": noise, r"\varepsilon_i": noise, r"\beta_1": 0.5}
    symbols["d"] = symbols[r"\hat\beta_1"] - 0.5
    text.assert_formula_holds("**Step A.**", symbols)
    text.assert_formula_holds("By step 10,", symbols, inline=True)
    text.assert_formula_holds("**Step B.**", symbols)


def test_expected_sse_is_exact_for_skewed_noise(lesson):
    x, values = lesson.x[:5], np.array([-1, -1, 2])
    noise = np.array(list(itertools.product(values, repeat=5)), dtype=float)
    fits = ll.ols_many(x, 2 + 0.5 * x + noise)
    symbols = {
        r"\sigma^2": values.var(),
        r"\sum c_i \varepsilon_i": noise @ x,
        "c_i": x,
        r"\bar\varepsilon": noise.mean(axis=1),
        "d": fits.slope - 0.5,
        "SSE": fits.sse,
        "n": 5,
        "S_{xx}": 5 * x.var(),
    }
    for step in "CDE":
        text.assert_formula_holds(f"**Step {step}.**", symbols)
    text.assert_formula_holds("Under the four assumptions,", symbols, inline=True)


def test_lesson_prints_estimator_source_and_quotes_its_identifiers(lesson):
    source = inspect.getsource(least_squares)
    assert source in lesson.printed
    for code in ("dx", "dy", "Sxy / Sxx[j]", "intercept", "k", "overlap"):
        text.assert_contains(f"`{code}`")
        assert code in source


def test_lowest_income_has_largest_weight(lesson):
    assert lesson.weights == pytest.approx(
        ll.ols_many(lesson.x, lesson.y + np.eye(12)).slope - ll.ols(lesson.x, lesson.y).slope
    )
    assert abs(lesson.weights).argmax() == lesson.x.argmin()
    text.assert_contains("The poorest household has the largest weight")


def test_curve_preset_has_near_zero_slope():
    assert abs(ll.ols(*PRESETS["A curve"]).slope) < 0.15
    text.assert_contains("Close to zero. The falling half")


def test_quoted_slopes_match_data(lesson):
    assert lesson.fit.coef == pytest.approx([1.47475389, 0.485178], abs=1e-6)
    slope = ll.ols("area", "price", data=ll.datasets.ames()).slope
    text.assert_contains(f"about {slope:.2f} thousand dollars", f"{0.3048**-2:.2f} square feet")
    assert ll.check("slope_in_new_units", 1180)


def test_simulation_results_match_prose(lesson):
    text.assert_contains(
        f"{len(lesson.ys):,} estimates", f"Their average is {lesson.fits.sse.mean() / lesson.n:.1f}"
    )
    text.assert_contains(
        f"The average is {lesson.n - 2}/{lesson.n} of the truth",
        f"{8 / 10} for 10 and {48 / 50} for 50",
    )
    assert lesson.fits.s2.mean() == pytest.approx(
        text.evaluate_formula("same true line, with", {}, True), rel=0.02
    )
    assert np.mean(lesson.fits.sse / lesson.n < 4) > 0.75


def test_last_two_residuals_are_recovered_by_elimination():
    def solve_by_elimination(x, known):
        last = (x[-2] * known.sum() - x[:-2] @ known) / (x[-1] - x[-2])
        return -known.sum() - last, last

    x, y = PRESETS["A trend"]
    e = ll.ols(x, y).residuals
    assert solve_by_elimination(x, e[:-2]) == pytest.approx(e[-2:])
    assert ll.check("last_two_residuals", solve_by_elimination)
