import numpy as np
import pytest
from pytest import approx
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.lessons.l07_diagnostics import applied_exercises as applied
from tests.lessons.lesson_source import RECORDS, LessonText, run_lesson

text = LessonText("07_diagnostics")
RNG = np.random.RandomState(0)
X = RNG.gamma(2, 2, 20)
Y = 1 + X + RNG.normal(size=20)
FIT = ll.ols(X, Y)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("07_diagnostics")


def refit_without(fit, row):
    return ll.ols(np.delete(fit.x, row), np.delete(fit.y, row))


def test_anscombe_fits_agree_and_set_iv_has_leverage_1(lesson):
    assert lesson.printed.count("ŷ = 3.00 + 0.50 x, R² = 0.67") == 4
    assert ll.ols(*lesson.quartet["IV"]).leverage.max() == approx(1)


def test_residuals_are_uncorrelated_with_fitted_values():
    for (b0, b1), after in {(2, 0.3): "split the sum.", tuple(FIT.coef): "sums zero."}.items():
        fitted = b0 + b1 * X
        symbols = {r"\hat\beta_0": b0, r"\hat\beta_1": b1, "x_i": X, "n": 20}
        symbols |= {"e": Y - fitted, "e_i": Y - fitted, r"\hat y": fitted, r"\hat y_i": fitted}
        text.assert_formula_holds(after, symbols)


def test_qq_positions_match_formula():
    fractions = text.evaluate_formula(
        "with a fraction", {"i": np.arange(1, 6), "n": 5}, inline=True
    )
    assert stats.norm.cdf(ll.qq_positions(5)) == approx(fractions)


def test_autocorrelation_formula_holds():
    e = FIT.residuals
    symbols = {r"\hat\rho_k": ll.acf(e, 3)[3], "e_t e_{t+k}": e[:-3] * e[3:], "e_t": e}
    text.assert_formula_holds("at **lag** $k$:", symbols)


def test_acf_and_standardized_residual_bounds_cover_95_percent():
    x, ys = np.arange(200), np.random.RandomState(1).normal(size=(1000, 200))
    autocorrelations = ll.acf(ll.ols_many(x, ys).residuals, 10)[:, 1:]
    bound = text.evaluate_formula("19 bars in 20 stay within", {r"\pm": 1, "n": 200}, inline=True)
    assert np.mean(abs(autocorrelations) < bound) == approx(0.95, abs=0.015)
    text.assert_contains("about 95% of standardised residuals lie between $-2$ and $2$")
    standardized = [ll.ols(x, y).standardized_residuals for y in ys[:100]]
    assert np.mean(np.abs(standardized) < 2) == approx(0.95, abs=0.01)


HAT_MATRIX = ll.ols_many(X, Y + np.eye(20)).predict(X) - FIT.fitted


@pytest.mark.parametrize(
    "after",
    ["The rise is the leverage:", "2 for a line.", "measure of *leverage*:"]
    + [f"**Step {letter}.**" for letter in "ABCDE"],
)
def test_leverage_and_cooks_distance_formulas_hold(after):
    i, sigma = X.argmax(), 1.5
    reduced_predictions = refit_without(FIT, i).predict(X)
    symbols = {"n": 20, "p": 2, "x": X, "x_i": X[i], "x_j": X, "y_j": Y, "S_{xx}": 20 * X.var()}
    symbols |= {
        "h_i": HAT_MATRIX[i, i],
        "h_{ij}": HAT_MATRIX[:, i],
        "s": FIT.s2**0.5,
        r"\sigma": sigma,
    }
    symbols |= {
        r"\hat y_i": FIT.fitted[i],
        r"\hat y_j": FIT.fitted,
        r"\hat y_{j(i)}": reduced_predictions,
    }
    symbols |= {"e_i": FIT.residuals[i], "d_i": Y[i] - reduced_predictions[i]}
    symbols |= {"r_i": FIT.standardized_residuals[i], "D_i": FIT.cooks_distance[i]}
    weights_in_residual = ll.ols_many(X, np.eye(20)).residuals[:, i]
    text.assert_formula_holds(
        after, {**symbols, "Var(e_i)": sigma**2 * np.sum(weights_in_residual**2)}
    )


def test_leverages_sum_to_2():
    assert np.diag(HAT_MATRIX) == approx(FIT.leverage)
    text.assert_contains(f"leverages add up to {np.trace(HAT_MATRIX):.0f}")


def test_outlier_has_larger_residual_and_high_leverage_point_more_influence():
    outlier, high_leverage = (
        ll.explore.diagnose(presets=[n]).fit for n in ("An outlier", "A bad far point")
    )
    assert abs(outlier.residuals).max() > abs(high_leverage.residuals).max()
    assert outlier.cooks_distance.max() < 1 < high_leverage.cooks_distance.max()


def test_curve_preset_has_autocorrelated_residuals():
    assert ll.acf(ll.explore.diagnose(presets=["A curve"]).fit.residuals, 1)[1] > 0.5


@pytest.mark.parametrize("record", RECORDS)
def test_river_outlier_has_little_influence(record):
    lesson = run_lesson("07_diagnostics", record)
    river_fit, row, reduced_fit = lesson.river_fit, lesson.row, lesson.without
    assert stats.skew(river_fit.residuals) > 1.5
    assert river_fit.leverage[row] < 2 / 70
    assert reduced_fit.slope == approx(river_fit.slope, rel=0.01)
    assert np.sqrt(reduced_fit.s2 / river_fit.s2) == approx(0.8, abs=0.02)
    intervals = lesson.river["date"].diff().dt.days
    assert intervals.min() < 7 and intervals.max() > 60
    text.assert_contains(
        "less than 1%, while $s$ falls by about a fifth", "run from days to months"
    )


def test_real_river_residuals_match_reference_values(shared):
    river = ll.datasets.cuyahoga()
    e = ll.ols(np.log(river["discharge_cms"]), river["tds_mgL"]).residuals
    assert stats.skew(e) == approx(2.4, abs=0.05)
    assert str(river["date"].iloc[e.argmax()].date()) == "1970-09-09"


def test_engel_diagnostics_match_prose(lesson):
    fit = lesson.engel_fit
    text.assert_contains(
        f"all {fit.n} of Engel's", "the most negative residual, and by far the most leverage"
    )
    assert fit.residuals.argmin() == fit.leverage.argmax() == fit.x.argmax()
    assert (fit.n, *fit.coef) == approx((235, 147.475389, 0.485178))
    assert np.flatnonzero(fit.cooks_distance > 1).tolist() == [fit.x.argmax()]
    reduced_fit = refit_without(fit, fit.x.argmax())
    assert reduced_fit.slope > 1.1 * fit.slope
    assert np.corrcoef(abs(reduced_fit.residuals), reduced_fit.x)[0, 1] > 0.4


def test_lake_huron_autocorrelation_matches_prose(lesson):
    fit = ll.ols("year", "level", data=lesson.huron)
    lag_one = ll.acf(fit.residuals, 1)[1]
    assert lag_one == approx(0.761596)
    text.assert_contains(
        f"{fit.n} years", f"from {fit.x[0]:.0f} to {fit.x[-1]:.0f}", f"bar of {lag_one:.2f}"
    )
    assert min(ll.acf(refit_without(fit, i).residuals, 1)[1] for i in range(98)) > 0.7


def test_applied_exercise_results_match_prose(lesson):
    areas = applied.ames_influential_areas(lesson.area, lesson.ames_fit)
    assert (
        list(areas)
        == sorted(lesson.area)[:-4:-1]
        == sorted(lesson.area[lesson.area > 4500], reverse=True)
    )
    assert set(lesson.houses["sale_condition"][lesson.area > 4500]) == {"Partial"}
    before, after = applied.ames_slope_both_ways(lesson.area, lesson.price, lesson.ames_fit)
    assert round(after / before, 2) == 1.06
    text.assert_contains(
        f"are {applied.ames_spread_ratio(lesson.area, lesson.ames_fit):.1f} times as spread out",
        f"from {1000 * before:.0f} to {1000 * after:.0f} dollars",
        f"down to {applied.ames_log_spread_ratio(lesson.area, lesson.price):.1f}",
    )
