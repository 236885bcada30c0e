import itertools
import re

import numpy as np
import pytest
from pytest import approx
from scipy import interpolate

import linreg_lesson as ll
from linreg_lesson.lessons.l13_bias_variance_tradeoff import applied_exercises as applied
from linreg_lesson.lessons.l13_bias_variance_tradeoff import exercises
from tests.lessons.answers import get_expected_answer
from tests.lessons.lesson_source import LessonText, estimate_derivative, run_lesson

LESSON = "13_bias_variance_tradeoff"
TEXT = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def compute_fold_error(x, y, degree, test_mask):
    test_last_order = np.argsort(test_mask)
    return exercises.forecast_error(x[test_last_order], y[test_last_order], degree, test_mask.sum())


def compute_cv_errors(x, y):
    folds = np.arange(40) % 5 == np.arange(5)[:, None]
    return [
        np.mean([compute_fold_error(x, y, d, test_mask) for test_mask in folds]) for d in range(9)
    ]


@pytest.mark.parametrize(
    "anchor", ["**Step 1.** Add", "Call those", "Two cross terms", "The third is", "**Step 5.**"]
)
def test_error_decomposition_holds_for_non_normal_distributions(anchor):
    # Every pair is equally likely, so the two are independent and each mean is exact.
    noise, prediction = np.array(list(itertools.product([-1.0, -1, -1, 3], [2.0, 3, 9]))).T
    symbols = {
        "Y": 4 + noise,
        "f": 4,
        "m": prediction.mean(),
        r"\hat f": prediction,
        r"\sigma": noise.std(),
    }
    TEXT.assert_formula_holds(anchor, symbols | {r"\varepsilon": noise, "A": 2, "B": 3, "C": 7})


def test_constant_prediction_mse_formula_holds():
    y = np.array([2.0, 3, 9])
    TEXT.assert_formula_holds(
        "Lesson 01 split", {"Y": y, "m": 4, r"\mathrm{MSE}(m)": np.mean((y - 4) ** 2)}
    )


def test_prose_matches_simulation_and_first_exercise(lesson):
    assert 0.5**2 + lesson.bias2 + lesson.variance == approx(lesson.measured, rel=0.005)
    TEXT.assert_contains(f"each of {len(lesson.samples):,} samples")
    TEXT.assert_contains("the true mean is 10, and the noise has SD 2", "have mean 9 and SD 3")
    assert ll.check("expected_test_error", 14)


def test_prose_matches_best_degree():
    def find_best_degree(**settings):
        return np.argmin(np.sum(ll.explore.tradeoff(**settings).terms, axis=0))

    TEXT.assert_contains(
        "raise $n$ to 300", f"from {find_best_degree()} to {find_best_degree(n=300)} here"
    )
    TEXT.assert_contains("raise the noise to 1", f"moves it down, to {find_best_degree(sigma=1)}")


def test_best_shrinkage_minimises_test_error():
    def evaluate_test_error(a, mu=1.5):
        return TEXT.evaluate_formula(
            "The prediction has mean", {"a": a, r"\mu": mu, r"\sigma": 2, "n": 3}
        )

    draws = 1.5 + np.array(list(itertools.product([-2, 2], repeat=4)))
    assert evaluate_test_error(0.6) == approx(
        np.mean((draws[:, 0] - 0.6 * draws[:, 1:].mean(axis=1)) ** 2)
    )
    slope = TEXT.evaluate_formula("that of the variance is", {r"\sigma": 2, "n": 3}, inline=True)
    assert estimate_derivative(evaluate_test_error, 1) == approx(slope)
    assert estimate_derivative(evaluate_test_error, exercises.best_shrinkage(1.5, 2, 3)) == approx(
        0, abs=1e-8
    )
    assert evaluate_test_error(0.99, mu=100) > evaluate_test_error(1, mu=100)


def test_shrunken_slope_has_lower_mse_only_near_zero(lesson):
    estimates = 1.7 + np.array([-2.0, 2])
    TEXT.assert_formula_holds(
        "a mean square of", {"a": 0.8, "v": 4, r"\beta_1": 1.7, r"\hat\beta_1": estimates}
    )
    shrunk, unshrunk = lesson.errors.values()
    assert shrunk == approx(
        TEXT.evaluate_formula("a mean square of", {"a": 0.8, "v": 1, r"\beta_1": lesson.true_slope})
    )
    crossover_slope = lesson.true_slope[shrunk <= unshrunk + 1e-9].max()
    TEXT.assert_contains(
        "$a = 0.8$ against OLS, with $v = 1$",
        f"is at {shrunk.min():.2f} when the true slope is zero",
        f"crosses the line at ±{crossover_slope:.0f}",
        f"within {crossover_slope:.0f} SDs of zero",
    )


def test_training_and_test_error_formulas_hold():
    powers = np.vander(np.linspace(0, 1, 12), 4)[:, :3]
    unit_fits = ll.ols_many(powers[None], 2 * np.eye(12))  # sums over these are exact expectations
    symbols = {
        r"\sigma": 2,
        "p": 4,
        "n": 12,
        r"\mathrm{E}[\mathrm{SSE}/n]": unit_fits.sse.sum() / 12,
    }
    symbols[r"\text{test error}"] = 4 + np.sum(unit_fits.predict(powers) ** 2) / 12
    TEXT.assert_formula_holds("So the training error has mean", symbols)
    TEXT.assert_formula_holds("So for new observations", symbols)


def test_ames_training_error_falls_with_degree_but_degree_1_predicts_best(lesson):
    scores = compute_cv_errors(lesson.x, lesson.y)
    assert f"degree 8: {scores[8]:6.0f}" in lesson.printed
    assert (np.diff(lesson.training_error) < 0).all()
    assert np.argmin(lesson.test_error) == np.argmin(scores) == 1
    assert (np.array(scores) > lesson.test_error)[3:].all()
    TEXT.assert_contains(
        f"We fit {len(lesson.x)} of the Ames sales", f"only {np.sum(~lesson.hidden)} houses"
    )
    TEXT.assert_contains("Another 40 houses can pick another degree")
    other_sample = lesson.houses.sample(40, random_state=2)[["area", "price"]].to_numpy().T
    assert np.argmin(compute_cv_errors(*other_sample)) != 1


def test_leave_one_out_formula_matches_refitting(lesson):
    TEXT.assert_contains("its ordinary residual divided by one minus its leverage")
    refit_errors = [
        compute_fold_error(lesson.x, lesson.y, 1, test_mask) for test_mask in np.eye(40, dtype=bool)
    ]
    assert exercises.leave_one_out_error(lesson.x, lesson.y) == approx(np.mean(refit_errors))


def test_degree_7_wins_interleaved_holdout_but_fails_forecast(lesson):
    lake = lesson.year, lesson.level, lesson.degrees
    assert np.argmin(applied.lake_training_errors(*lake)) == 2
    assert np.argmin(applied.lake_scattered_errors(*lake)) == 2
    forecasts = applied.lake_forecast_errors(*lake)
    assert np.sqrt(forecasts[2]) == approx(40, abs=1)
    assert ll.check("lake_forecast_errors", forecasts)
    TEXT.assert_contains(f"all {len(lesson.year)} years", "`year % 5 == 0`")
    TEXT.assert_contains(f"the {np.sum(lesson.year > 1952)} years after 1952")


def test_polynomial_fit_equals_ols_on_powers_of_x(lesson):
    powers = np.column_stack([lesson.x, lesson.x**2, lesson.x**3])
    coef = ll.ols(powers, lesson.y).coef
    symbols = dict(zip((rf"\hat\beta_{j}" for j in "012d"), coef, strict=True))
    symbols |= {"x": lesson.x, "d": 3, r"\dots": 0, r"\hat y": lesson.curves[3](lesson.x)}
    TEXT.assert_formula_holds("on the powers of", symbols, rel=1e-6)


def test_conclusion_matches_expected_answers():
    scattered, (line, parabola, degree_7) = (
        get_expected_answer("lake_scattered_errors"),
        get_expected_answer("lake_forecast_errors"),
    )
    TEXT.assert_contains(
        f"with {scattered[2]:.2f} against {scattered[0]:.2f} for the line",
        f"scores {line:.1f}, the parabola {parabola:.1f}",
        f"degree 7 over {degree_7 // 100 * 100:,.0f}",
    )


def test_best_forecast_depends_on_split_and_mean_wins_exercise_split(lesson):
    rows = re.findall(r"\| (19\d\d) \| (\S+) \| (\S+) \| (\S+) \|", TEXT.prose)
    errors_by_split = {}
    for last_year, *cells in rows:
        is_used = lesson.year <= int(last_year) + 20
        year, level = lesson.year[is_used], lesson.level[is_used]
        errors = [exercises.forecast_error(year, level, degree, 20) for degree in range(3)]
        assert cells == [f"**{e:.1f}**" if e == min(errors) else f"{e:.1f}" for e in errors]
        errors_by_split[last_year] = errors
    assert len({np.argmin(errors) for errors in errors_by_split.values()}) == 3
    assert np.argmin(errors_by_split["1952"]) == 0
    TEXT.assert_contains(f"It scores {errors_by_split['1952'][0]:.1f}, and so beats both")


def test_spline_is_linear_in_its_coefficients(lesson):
    TEXT.assert_contains(r"They are still linear in $\beta$, so OLS fits them")
    year = lesson.year.astype(float)
    knots = np.r_[[year[0]] * 4, 1910, 1940, [year[-1]] * 4]
    basis = interpolate.BSpline.design_matrix(year, knots, 3).toarray()
    spline = interpolate.make_lsq_spline(year, lesson.level, knots)
    assert ll.ols(basis, lesson.level, intercept=False).fitted == approx(spline(year))
