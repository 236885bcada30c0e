import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

import linreg_lesson as ll
from linreg_lesson.lessons.l06_r_squared import applied_exercises as applied
from linreg_lesson.lessons.l06_r_squared import exercises as lesson06
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import RECORDS, LessonText, run_lesson

text = LessonText("06_r_squared")
EXAMPLES = ll.explore.sums_of_squares().presets


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("06_r_squared")


def test_river_r2_matches_reference_values():
    lesson = run_lesson("06_r_squared", "real")
    assert (lesson.river_fit.r2, ll.ols(lesson.D, lesson.S).r2) == approx(
        (0.682782, 0.54683), abs=5e-6
    )


@pytest.mark.parametrize("record", RECORDS)
def test_river_r2_and_s_match_prose(record):
    lesson = run_lesson("06_r_squared", record)
    assert lesson.river_fit.r2 > ll.ols(lesson.D, lesson.S).r2 > max(0.5, 3 * lesson.fit.r2)
    text.assert_contains(f"still about {round(lesson.river_fit.s2**0.5, -1):.0f} mg/L")


def make_symbols(x, y, b0, b1):
    fitted = b0 + b1 * x
    sums = dict(zip(("SST", "SSR", "SSE"), lesson06.three_sums(y, fitted), strict=True))
    data = {"x": x, "x_i": x, "y": y, "y_i": y, "n": len(x), "s_x": x.std(), "s_y": y.std()}
    line = {r"\hat y_i": fitted, "e_i": y - fitted, r"\hat\beta_0": b0, r"\hat\beta_1": b1}
    return sums | data | line


@pytest.mark.parametrize("after", ["is the residual:", "over the points:", "outside the sums:"])
def test_decomposition_steps_hold_for_any_line(lesson, after):
    text.assert_formula_holds(after, make_symbols(lesson.father, lesson.son, 30, 0.6))


def test_decomposition_steps_hold_for_least_squares(lesson):
    symbols = make_symbols(lesson.father, lesson.son, *lesson.fit.coef) | {
        "R^2": lesson.fit.r2,
        "r": lesson.r,
    }
    for after in ("parts are zero:", "determination**:", "the SDs:", "Divide, and put in"):
        text.assert_formula_holds(after, symbols)
    for name in ("SST", "SSR", "SSE"):
        assert text.evaluate_formula(f"**, {name} |", symbols, inline=True) == approx(symbols[name])


def test_large_sample_r2_formula_holds():
    x, noise = np.random.RandomState(0).normal(0, 2, size=(2, 100_000))
    fit = ll.ols(x, 3 - 0.5 * x + noise)
    symbols = make_symbols(x, fit.y, *fit.coef) | {"R^2": fit.r2, r"\beta_1": -0.5, r"\sigma": 2}
    exact, approximate = text.find_formula("Then cancel $n$:").split(r"\approx")
    assert LatexEvaluator(exact, symbols).parse_equations() == [approx([fit.r2] * 2)]
    assert LatexEvaluator(approximate, symbols).sum() == approx(fit.r2, abs=0.005)


def test_equivalent_r2_formulas_agree_on_galton(lesson):
    fit, x, y = lesson.fit, lesson.father, lesson.son
    signal = fit.slope**2 * x.var()
    assert (fit.sst, fit.ssr, fit.sse) == approx(lesson06.three_sums(y, fit.fitted))
    assert (fit.ssr, fit.sst) == approx((fit.n * signal, fit.n * y.var()))
    cosine = (y - y.mean()) @ (fit.fitted - y.mean()) / np.sqrt(fit.sst * fit.ssr)
    forms = [lesson.r**2, cosine**2, ll.ols(y, x).r2, signal / (signal + fit.sse / fit.n)]
    assert forms == approx([fit.r2] * 4)
    text.assert_contains(f"a correlation of {lesson.r:.2f} removes only {fit.r2:.0%}")
    assert lesson06.middling_fathers_r2(x, y) < 0.7 * fit.r2


def test_statsmodels_ssr_and_ess_are_sse_and_ssr(lesson):
    reference = sm.OLS(lesson.son, sm.add_constant(lesson.father)).fit()
    assert (reference.ssr, reference.ess) == approx((lesson.fit.sse, lesson.fit.ssr))
    assert lesson06.r2_from_statsmodels(reference.ssr, reference.centered_tss) == approx(
        reference.rsquared
    )


def test_cross_term_is_nonzero_without_intercept():
    x, y = EXAMPLES["No trend"]
    fit = ll.ols(x, y, intercept=False)
    sst, ssr, sse = lesson06.three_sums(y, fit.fitted)
    assert lesson06.cross_term(x, y) == approx(sst - ssr - sse)
    assert lesson06.cross_term(x, y) == approx(-2 * y.mean() * fit.residuals.sum())
    assert sse > sst
    assert fit.r2 == approx(1 - sse / (y @ y))
    assert fit.r2 > ll.ols(x, y).r2 + 0.5


def test_gallery_r2_values_match_caption():
    titles = [ax.get_title("left") for ax in ll.plots.r2_gallery().axes]
    curve, cloud, u = (float(title.split()[-1]) for title in titles)
    assert curve > 0.9 and cloud < 0.25 and u < 0.01
    text.assert_contains("scores above 0.9")


def test_high_leverage_point_determines_r2():
    x, y = EXAMPLES["One far point"]
    scores = [ll.ols(x, [*y[:-1], height]).r2 for height in np.linspace(0, 10, 41)]
    assert len(x) == 10 and min(scores) < 0.01 and max(scores) > 0.7
    text.assert_contains("from almost nothing to above 0.7")


def test_wider_x_raises_r2_with_same_residuals(lesson):
    narrow, wide = (ll.ols(*sample) for sample in lesson.labs.values())
    assert narrow.residuals == approx(wide.residuals)
    assert np.ptp(wide.x) == 4 * np.ptp(narrow.x)
    assert narrow.r2 < 0.4 and wide.r2 > 0.8


@pytest.mark.parametrize("target", [0.2, 0.9])
def test_spread_for_r2_attains_target(target):
    z, noise = np.random.RandomState(0).normal(size=(2, 100_000))
    x = lesson06.spread_for_r2(-0.5, 2, target) * z
    assert ll.ols(x, 3 - 0.5 * x + 2 * noise).r2 == approx(target, abs=0.01)


def test_applied_exercise_results_match_prose(lesson):
    sales = lesson.area, lesson.price
    area, bedrooms, year = applied.ames_three_r2(lesson.houses, lesson.price)
    r2, s = applied.midsize_r2_and_s(*sales)
    text.assert_contains(
        f"wins with {area:.2f}, against {bedrooms:.2f} for bedrooms and {year:.2f} for the year",
        f"of only {r2:.2f}",
        f"is {s:.0f} thousand dollars, against {ll.ols(*sales).s2 ** 0.5:.0f} for all",
        f"at {applied.log_price_r2(*sales):.2f}, but",
        f"it scores {applied.log_model_score_on_price(*sales):.2f}",
    )
    errors = lesson.price - np.exp(ll.ols(lesson.area, np.log(lesson.price)).fitted)
    is_typical = lesson.area < 4500
    assert (errors[~is_typical] < -500).all()
    assert 1 - np.mean(errors[is_typical] ** 2) / lesson.price[is_typical].var() > area
