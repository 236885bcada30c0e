import numpy as np
import pytest
from pytest import approx
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.lessons.l10_house_prices import applied_exercises as applied
from linreg_lesson.lessons.l10_house_prices.exercises import implied_r2, ratio_interval
from tests.lessons.answers import get_expected_answer
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "10_house_prices"
TEXT = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def read_reported_row(name):
    return [float(cell) for cell in TEXT.prose.split(f"| {name} |")[1].split("|")[:2]]


def test_prose_matches_reported_fit():
    (slope, se), n, claimed_r2 = read_reported_row("Area"), 200, 0.65
    low, high = stats.t.interval(0.95, n - 2, slope, se)
    required_t, rounded = TEXT.find_formula(f"But an $R^2$ of {claimed_r2} needs")[3:].split(
        r"\approx"
    )
    assert implied_r2(LatexEvaluator(required_t, {}).sum(), 1, n) == approx(claimed_r2)
    assert round(LatexEvaluator(required_t, {}).sum()) == int(rounded)
    assert read_reported_row("Intercept") == [30, 15]
    TEXT.assert_contains(
        f"fits {n} sales",
        f"$R^2 = {claimed_r2}$",
        f"for {1000 * slope:.0f} dollars more",
        f"interval, {slope - 2 * se:.2f} to {slope + 2 * se:.2f}",
        f"with {n - 2} degrees of freedom, is {stats.t.ppf(0.975, n - 2):.3f}",
        f"gives {low:.4f} to {high:.4f}",
        f"$t = {slope} / {se} = {slope / se:.0f}$ and $n - 2 = {n - 2}$",
        f"A $t$ of {slope / se:.0f} goes with $R^2 = {implied_r2(slope, se, n):.2f}$",
        "intercept of 40 (standard error 12) and a slope of 0.12 (standard error 0.015)",
    )
    assert ll.check("dollars_per_square_foot", (120 - 2 * 15, 120 + 2 * 15))


def test_t_and_r_squared_formulas_hold(lesson):
    fit = lesson.fit
    symbols = {"t": fit.t[1], "n": fit.n, "s^2": fit.s2, "R^2": fit.r2, r"\hat\beta_1": fit.slope}
    symbols |= {"SSR": fit.ssr, "SSE": fit.sse, "S_{xx}": fit.n * lesson.area.var()}
    TEXT.assert_formula_holds(r"from $\bar y$, so", symbols, inline=True)
    TEXT.assert_formula_holds("**Step 2.** Square", symbols)
    TEXT.assert_formula_holds("the denominator by SST", symbols)


def test_prose_matches_ames_fit(lesson):
    fit, s = lesson.fit, lesson.fit.s2**0.5
    assert [*fit.coef, fit.r2] == approx([13.289634, 0.111694, 0.49954], abs=5e-6)
    assert np.ptp(fit.prediction_interval(2500)) > 20 * np.ptp(fit.mean_interval(2500))
    TEXT.assert_contains(
        f"recorded {fit.n:,} sales",
        f"about {1000 * fit.slope:.0f} dollars a square foot, and area accounts for half",
        f"$s$ is {s:.0f},000 dollars",
        f"Half of these houses lie within {np.median(abs(fit.residuals)):.0f},000 dollars",
        f"at about ±{round(1.96 * s, -1):.0f},000 dollars",
        "over twenty times as wide",
        rf"$500 \times {1000 * fit.slope:.0f} = {500 * fit.slope:.0f}{{,}}000$",
    )


def test_mean_and_prediction_variance_formulas_hold():
    x, x0, sigma = np.array([1.0, 2, 4, 7, 11]), 9.5, 1.5
    fit, unit_fits = ll.ols(x, [3, 1, 4, 1, 5]), ll.ols_many(x, np.eye(5))
    variance = sigma**2 * np.sum(unit_fits.predict(x0) ** 2)
    symbols = {"x": x, "x_0": x0, "y": fit.y, "y_i": fit.y, "w_i": unit_fits.slope, "n": 5}
    symbols |= {"S_{xx}": 5 * x.var(), r"\sigma": sigma, r"\hat y_0": fit.predict(x0)}
    symbols |= {r"\hat\beta_1": fit.slope, r"\beta_0": 2, r"\beta_1": 0.6, r"\varepsilon_0": 0.7}
    symbols |= {"Y_0": 2 + 0.6 * x0 + 0.7, r"\operatorname{Var}(\hat y_0)": variance}
    symbols |= {r"\operatorname{Var}(Y_0 - \hat y_0)": sigma**2 + variance}
    for anchor in (
        "passes through the centroid",
        "So the height is one too",
        "sum of the squared weights",
        "Our error has two parts",
        "played no part in the fit",
    ):
        TEXT.assert_formula_holds(anchor, symbols)
    fitted_variances = TEXT.evaluate_formula("sum of the squared weights", symbols | {"x_0": x})
    assert fitted_variances == approx(sigma**2 * fit.leverage)
    for anchor, interval in (
        ("sum of the squared weights", fit.mean_interval(x0)),
        ("played no part in the fit", fit.prediction_interval(x0)),
    ):
        se = TEXT.evaluate_formula(anchor, symbols | {r"\sigma": fit.s2**0.5}) ** 0.5
        assert np.ptp(interval) == approx(2 * stats.t.ppf(0.975, 3) * se)


def test_prose_matches_five_largest_houses(lesson):
    largest = lesson.houses.assign(e=lesson.fit.residuals)[lesson.area > 4000].sort_values("e")
    assert list(np.sign(largest["e"])) == [-1, -1, -1, 1, 1]
    assert list(largest["sale_condition"][:3]) == ["Partial"] * 3
    TEXT.assert_contains(
        "Five houses lie beyond 4,000 square feet: two far above the line, and three far"
    )


def test_prediction_band_undercovers_large_houses_and_ratio_band_exceeds_80_percent(lesson):
    small, large = lesson.area < 1200, lesson.area > 2500
    assert lesson.inside[small].mean() > 0.99
    TEXT.assert_contains(
        f"held {lesson.inside[large].mean():.0%} of the houses over 2,500 square feet"
    )
    ratios = ratio_interval(lesson.area, lesson.price, 1000) / lesson.fit.predict(1000)
    low, high = np.outer(ratios, lesson.fit.fitted)
    inside = (low < lesson.price) & (lesson.price < high)
    assert min(inside[small].mean(), inside[large].mean()) > 0.8


def test_prediction_interval_tails_are_unequal_for_large_n(lesson):
    TEXT.assert_contains("A 99% prediction interval should miss 0.5% on each side")
    assert "below: 0.0%   above: 2.9%" in lesson.printed


def test_prose_matches_bootstrap_standard_errors(lesson):
    classical_se, bootstrap_se = lesson.fit.stderr[1], lesson.slopes.std()
    assert bootstrap_se == approx(0.0046, abs=0.0002)
    assert bootstrap_se > 2 * classical_se
    assert lesson.fit.robust_stderr[1] == approx(bootstrap_se, rel=0.1)
    assert lesson.refits.slope.std() == approx(classical_se, rel=0.05)
    assert lesson.high - lesson.low > 2 * np.ptp(lesson.fit.mean_interval(2500))
    remaining_gap = (
        ll.ols_many(lesson.x[lesson.picks], lesson.y[lesson.picks]).slope.std()
        - ll.ols(lesson.x, lesson.y).stderr[1]
    )
    assert 0 < remaining_gap < (bootstrap_se - classical_se) / 2
    TEXT.assert_contains(
        f"draws {len(lesson.rows):,} resamples",
        "is less than half as wide",
        "It is over twice as wide as the formula's",
        f"Five houses in {lesson.fit.n:,} cause more than half of the gap",
    )


def test_area_correlates_with_year_quality_and_garage(lesson):
    TEXT.assert_contains("newer and better built, with bigger garages")
    others = lesson.houses[["year_built", "quality", "garage_cars"]]
    assert others.corrwith(lesson.houses["area"]).min() > 0.2


def test_log_fit_improves_coverage_and_standard_error(lesson):
    TEXT.assert_contains("95% prediction interval for a house of 2,500 square feet")
    interval = applied.log_house_interval(lesson.log_fit)
    assert np.ptp(interval) > np.ptp(lesson.fit.prediction_interval(2500))
    assert 0.85 < applied.log_band_coverage(lesson.log_fit, lesson.area, lesson.price) < 0.93
    ratio = applied.log_bootstrap_ratio(lesson.log_fit, lesson.area, lesson.price, lesson.rows)
    assert 1 < ratio < 1.3
    assert ll.check("log_bootstrap_ratio", ratio)


def test_caption_matches_default_sample_size():
    TEXT.assert_contains(f"floor area for {ll.explore.two_bands().n} sales")


def test_only_classical_standard_error_implies_r2(lesson):
    fit = lesson.fit
    assert implied_r2(fit.slope, fit.stderr[1], fit.n) == approx(fit.r2)
    assert implied_r2(fit.slope, fit.robust_stderr[1], fit.n) < fit.r2 / 2
    TEXT.assert_contains(
        "It uses the standard errors of lesson 09", "the usual $t$ and $n$ fix $R^2$"
    )


def test_adjacent_sales_have_correlated_residuals(lesson):
    fit = lesson.fit
    TEXT.assert_contains(f"a correlation of {ll.acf(fit.residuals, 1)[1]:.2f} with the next")
    slope_contributions = (
        (lesson.area - lesson.area.mean()) * fit.residuals / (fit.n * lesson.area.var())
    )
    clustered_se = np.linalg.norm(slope_contributions.reshape(-1, 10).sum(axis=1))
    assert clustered_se > 1.3 * max(fit.robust_stderr[1], lesson.slopes.std())


def test_conclusion_matches_expected_answers():
    TEXT.assert_contains(
        "between {:.0f} and {:.0f} thousand dollars".format(
            *get_expected_answer("log_house_interval")
        ),
        f"hold {get_expected_answer('log_band_coverage'):.0%} of the large houses",
        f"only {get_expected_answer('log_bootstrap_ratio'):.2f} times",
    )
