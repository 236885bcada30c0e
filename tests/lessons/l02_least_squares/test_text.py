import numpy as np
import pytest

import linreg_lesson as ll
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "02_least_squares"
text = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def test_food_slope_rounds_to_one_half(lesson):
    assert round(ll.ols(lesson.x, lesson.y).slope, 1) == 0.5
    text.assert_contains("about half a franc more on food")


def test_no_two_point_line_attains_minimum_sse(lesson):
    lines = [
        ll.ols(lesson.x[[i, j]], lesson.y[[i, j]]) for i, j in zip(lesson.i, lesson.j, strict=True)
    ]
    assert lesson.slopes == pytest.approx([line.slope for line in lines])
    assert (
        min(np.sum((lesson.y - line.predict(lesson.x)) ** 2) for line in lines)
        > ll.ols(lesson.x, lesson.y).sse
    )
    assert lesson.slopes.min() < -1 < 2 < lesson.slopes.max()
    assert abs(lesson.slopes).argmax() == abs(lesson.x[lesson.i] - lesson.x[lesson.j]).argmin()
    text.assert_contains("most of all where two incomes are almost equal")


def test_sse_is_quadratic_along_any_direction(lesson):
    def compute_residuals(b0, b1):
        return lesson.y - np.polyval([b1, b0], lesson.x)

    e, shifted = compute_residuals(2, 0.3), compute_residuals(2 + 1.5 * 0.7, 0.3 - 1.5 * 0.2)
    symbols = {
        "x_i": lesson.x,
        "y_i": lesson.y,
        "b_0": 2,
        "b_1": 0.3,
        "e_i": e,
        r"\hat y_i": lesson.y - e,
    }
    text.assert_formula_holds("observed minus fitted:", symbols)
    text.assert_formula_holds("we square them first:", {**symbols, "SSE(b_0, b_1)": e @ e})
    path_symbols = {**symbols, "t": 1.5, "d_0": 0.7, "d_1": -0.2, "SSE(t)": shifted @ shifted}
    assert text.evaluate_formula("Each residual becomes", path_symbols) == pytest.approx(shifted)
    text.assert_formula_holds("a quadratic in $t$:", path_symbols)


def test_model_formula_and_exercise_answers_agree():
    model = {r"\beta_0": 2, r"\beta_1": 0.5, "x_i": 10, r"\varepsilon_i": -1}
    assert text.evaluate_formula("plus **noise**", model) == 6
    mean = text.evaluate_formula("**Exercise 4.**", {"x": 10, r"\varepsilon": 0}, inline=True)
    sigma = text.evaluate_formula(r"\varepsilon$, with", {}, inline=True)
    assert ll.check("model_mean_and_variance", (mean, sigma**2))
    text.assert_contains("when $x = 10$", "earns 10 and spends 6.2")
    assert ll.check(
        "household_residual", 6.2 - text.evaluate_formula("from the line", {"x": 10}, inline=True)
    )


def test_tangent_approximation_holds():
    symbols = {"f": lambda x: x**0.5, "f'": lambda x: 0.5 / x**0.5, "a": 4, "x": 4.01}
    curve, tangent = text.find_formula("close to its tangent:").split(r"\approx")
    assert LatexEvaluator(curve, symbols).sum() == pytest.approx(
        LatexEvaluator(tangent, symbols).sum(), abs=1e-5
    )


def test_quoted_slopes_match_and_only_principal_axis_depends_on_units():
    explorable = ll.explore.by_eye()
    axis, slope = f"{explorable.axis_slope:.2g}", f"{explorable.fit.slope:.1f}"
    text.assert_contains(f"Its slope is {axis}, and the least-squares slope is {slope}")
    text.assert_contains(f"here its slope is {axis}", f"with a slope of {slope}")
    run, rise = np.linalg.eigh(np.cov(10 * explorable.x, explorable.y)).eigenvectors[:, -1]
    assert 10 * rise / run < 0.7
    assert ll.ols(10 * explorable.x, explorable.y).fitted == pytest.approx(explorable.fit.fitted)


def test_gallery_samples_match_caption():
    samples = [ax.lines[0].get_data() for ax in ll.plots.assumption_gallery().axes]
    (_, skewed), (_, curved), (_, heteroscedastic), (_, correlated) = (
        (x, y - 2 - 0.6 * x) for x, y in samples
    )
    assert abs(skewed.mean()) < 0.2 < 1 < np.mean(skewed**3)
    assert curved[25:45].mean() < -1 < 1 < min(curved[:5].mean(), curved[-5:].mean())
    assert heteroscedastic[50:].std() > 3 * heteroscedastic[:20].std()
    assert ll.acf(correlated, 1)[1] > 0.8
    text.assert_contains("B bends upwards. C fans out to the right. D wanders")
    assert all(y.min() > -1 and y.max() < 12.5 for _, y in samples)
