import numpy as np
import pytest
import sympy as sp
from pytest import approx

import linreg_lesson as ll
from linreg_lesson.lessons.l04_galton import applied_exercises as applied
from linreg_lesson.lessons.l04_galton.exercises import best_line_for_square, expected_retest
from linreg_lesson.lessons.l04_galton.height_strip import HALF_WIDTH
from tests.lessons.lesson_source import LessonText, run_lesson

text = LessonText("04_galton")


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("04_galton")


def test_fit_matches_reference_values_and_prose(lesson):
    reverse_slope = ll.ols(lesson.son, lesson.father).slope
    assert lesson.fit.coef == approx([38.362581, 0.446523], abs=1e-6)
    assert (lesson.r, reverse_slope) == approx((0.392384, 0.344809), abs=1e-6)
    text.assert_contains(
        f"{lesson.fit.n} grown sons and their {lesson.galton['family'].nunique()} fathers",
        f"differ by {lesson.fit.slope:.2f} inches",
        f"a son of {lesson.fit.intercept:.0f} inches",
        f"son on father is {lesson.fit.slope:.2f}, "
        f"and that of father on son is {reverse_slope:.2f}",
        f"{lesson.fit.slope:.2f} here",
    )


def test_both_means_round_to_69_and_son_sd_is_no_smaller(lesson):
    assert (round(lesson.father.mean()), round(lesson.son.mean())) == (69, 69)
    assert lesson.son.std() >= lesson.father.std()


def test_conditional_means_regress_to_mean(lesson):
    sons = lesson.son[abs(lesson.father - 73) <= 1].mean()
    text.assert_contains(
        f"near 73 inches have sons who average {sons:.0f}", "73-inch sons average under 71"
    )
    assert 70 < lesson.father[abs(lesson.son - 73) <= 1].mean() < 71
    assert 66 < lesson.son[abs(lesson.father - 65) <= 1].mean() < 69
    assert 66 < lesson.father[abs(lesson.son - 65) <= 1].mean() < 69


def test_central_strip_means_follow_fitted_line(lesson):
    for centre in range(65, 74):
        strip = abs(lesson.father - centre) <= 1
        assert abs(lesson.fit.residuals[strip].mean()) < 0.4


def test_first_strip_has_largest_mean_residual(lesson):
    strip = lesson.father // (2 * HALF_WIDTH)
    strip_residuals = [lesson.fit.residuals[strip == k] for k in np.unique(strip)]
    assert np.argmax([abs(residuals.mean()) for residuals in strip_residuals]) == 0
    text.assert_contains(f"far left. Its strip holds only {len(strip_residuals[0])} sons")


def test_standardized_slope_formulas_hold(lesson):
    x, y = lesson.father, lesson.son
    symbols = {"x": x, "y": y, "s_x": x.std(), "s_y": y.std(), "r": lesson.r}
    symbols |= {r"\hat y": lesson.fit.fitted, r"\hat\beta_1": lesson.fit.slope}
    text.assert_formula_holds("into the slope:", symbols)
    text.assert_formula_holds("passes through the centroid, so", symbols, inline=True)
    text.assert_formula_holds("divide by $s_y$:", symbols)
    assert ll.ols(x - x.mean(), y).coef == approx([y.mean(), lesson.fit.slope])


def test_inverted_line_predicts_almost_seven_feet(lesson):
    assert 6.75 < lesson.father_of_tall_son / 12 < 7


def test_retest_means_match_expected_retest(lesson):
    r = 10**2 / (10**2 + 7**2)
    for group in (lesson.low, lesson.high):
        expected = expected_retest(lesson.first[group].mean(), 60, r)
        assert lesson.second[group].mean() == approx(expected, abs=1.5)
    assert round(lesson.second[lesson.low].mean() - lesson.first[lesson.low].mean()) == 6


@pytest.mark.parametrize(
    "after", ["smallest mean squared error?", "bias² and variance:", "of a sum:", "best values"]
)
def test_best_linear_predictor_steps_hold(lesson, after):
    symbols = {"X": lesson.x, "Y": lesson.y, "b_0": 2, "b_1": -3}
    symbols |= {r"\beta_0": lesson.large.intercept, r"\beta_1": lesson.large.slope}
    text.assert_formula_holds(
        after, {**symbols, "MSE(b_0, b_1)": np.mean((lesson.y - 2 + 3 * lesson.x) ** 2)}
    )


@pytest.mark.parametrize("c", [1, 3])
def test_best_line_for_square_matches_symbolic_solution(c):
    x, b0, b1 = sp.symbols("x b0 b1")
    mse = sp.integrate((x**2 - b0 - b1 * x) ** 2, (x, 0, c))
    solution = sp.solve([mse.diff(b0), mse.diff(b1)], [b0, b1])
    assert best_line_for_square(c) == approx((float(solution[b0]), float(solution[b1])))


def test_large_sample_fit_matches_best_linear_predictor(lesson):
    line = text.evaluate_formula("The formulas give", {"x": lesson.grid}, inline=True)
    assert line == approx(np.polyval(best_line_for_square(1)[::-1], lesson.grid))
    assert lesson.large.predict(lesson.grid) == approx(line, abs=0.003)


def test_brothers_residuals_correlate_and_first_listed_is_tallest(lesson):
    families = lesson.galton.assign(e=lesson.fit.residuals, e2=lesson.fit.residuals**2).groupby(
        "family"
    )
    products = (families["e"].sum() ** 2 - families["e2"].sum()).sum()
    pairs = (families.size() * (families.size() - 1)).sum()
    assert products / pairs / np.var(lesson.fit.residuals) > 0.15
    assert lesson.first_listed.equals(families["son"].max())
    assert lesson.first_listed.mean() - lesson.son.mean() > 1


def test_applied_exercise_results_match_prose(lesson):
    family = lesson.father, lesson.mother, lesson.son
    parents, sons = applied.tall_family_gaps(*family)
    r, ratio = applied.midparent_slope_factors(*family)
    slope = applied.midparent_coef(*family)[1]
    assert slope == approx(r * ratio) == approx(sons / parents, abs=0.01)
    text.assert_contains(
        f"sons differ by {slope:.2f} inches on average",
        f"parents are {parents:.1f} inches above their mean, and the sons {sons:.1f} above",
        f"from {lesson.r:.2f} to {r:.2f}",
        f"from {lesson.son.std() / lesson.father.std():.2f} to {ratio:.2f}",
    )
