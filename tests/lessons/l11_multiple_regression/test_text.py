import inspect
import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.lessons.l11_multiple_regression import applied_exercises as applied
from linreg_lesson.regression.least_squares import least_squares
from tests.lessons.answers import get_expected_answer
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import LessonText, estimate_derivative, run_lesson

LESSON = "11_multiple_regression"
TEXT = LessonText(LESSON)
N, SIGMA, BETA = 9, 1.5, np.array([1.0, 2, -3])
X1, X2_NOISE, NOISE = np.random.RandomState(0).normal(size=(3, N))
X2 = X1 + X2_NOISE
X = np.column_stack([np.ones(N), X1, X2])
FIT, X2_FIT = ll.ols(X[:, 1:], X @ BETA + NOISE), ll.ols(X1, X2)
UNIT_FITS = ll.ols_many(X[None, :, 1:], np.eye(N))  # one fit for each unit response vector
A = UNIT_FITS.coef.T
SYMBOLS = {
    "X": X,
    "y": FIT.y,
    "y_i": FIT.y,
    "e": FIT.residuals,
    "n": N,
    "p": 3,
    "A": A,
    "H": np.eye(N) - UNIT_FITS.residuals,
    "h_i": FIT.leverage,
    "u": X2_FIT.residuals,
    "u_i": X2_FIT.residuals,
    "x_1": X1,
    "x_2": X2,
    "x_{i2}": X2,
    "R_2^2": X2_FIT.r2,
    r"\sigma": SIGMA,
    r"\beta": BETA,
    r"\varepsilon": NOISE,
    r"\hat y": FIT.fitted,
    r"\hat\beta": FIT.coef,
    r"\hat\beta_2": FIT.coef[2],
    r"\mathrm{E}[\varepsilon]": np.zeros(N),
    r"\mathrm{E}[\hat\beta]": A @ X @ BETA,
    r"\mathrm{E}[\mathrm{SSE}]": SIGMA**2 * UNIT_FITS.sse.sum(),
    r"\operatorname{Var}(\hat\beta)": SIGMA**2 * A @ A.T,
    r"\operatorname{Var}(\hat\beta_2)": SIGMA**2 * A[2] @ A[2],
}


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


@pytest.mark.parametrize(
    "anchor",
    [
        "equations become one",
        "means transpose",
        "called the **normal equations**",
        "Multiply by the inverse",
        "puts the hat on",
        "As in lesson 07, residual",
        "is the ordinary slope of",
        "The last goes too",
        "again the truth plus weighted noise",
        "the noise has mean zero",
        "**Step 3.** The rule",
        "If that fit has an",
    ],
)
def test_displayed_formulas_hold(anchor):
    TEXT.assert_formula_holds(anchor, SYMBOLS)


@pytest.mark.parametrize("anchor", ["so step 1 gives", "Dividing by it gives", "**Step 1.** Write"])
def test_inline_formulas_hold(anchor):
    TEXT.assert_formula_holds(anchor, SYMBOLS, inline=True)


def test_sse_gradient_and_s2_formulas_hold():
    def compute_sse(b2):
        return np.sum((FIT.y - X @ [1, 1, b2]) ** 2)

    slope = {r"\frac{\partial \mathrm{SSE}}{\partial b_j}": estimate_derivative(compute_sse, 1)}
    TEXT.assert_formula_holds(
        "by the chain rule", slope | {"X_{ij}": X2, "e_i": FIT.y - X.sum(axis=1)}
    )
    TEXT.assert_formula_holds(
        "$\\sigma^2$ is now", {"s^2": FIT.s2, "SSE": FIT.sse, "n": N, "p": 3}, inline=True
    )


def test_the_sampling_distribution_is_normal():
    normal = TEXT.find_formula("For the whole vector we write").split(r"\sim")[1]
    mean, cov = LatexEvaluator(normal, SYMBOLS | {"N": lambda *parts: parts}).sum()
    noise = np.random.RandomState(0).normal(0, SIGMA, (20_000, N))
    coef = ll.ols_many(X[None, :, 1:], X @ BETA + noise).coef
    whitened = np.linalg.solve(np.linalg.cholesky(cov), (coef - mean).T)
    assert min(stats.kstest(row, "norm").pvalue for row in whitened) > 0.001


def test_ols_recovers_coefficients_when_xtx_rounds_to_singular(lesson):
    assert lesson.gap == approx(1e-9, rel=0.1)
    assert (lesson.X.T @ lesson.X == 3).all()
    coef = ll.ols(lesson.X, lesson.y, intercept=False).coef
    TEXT.assert_contains(
        "one part in a billion", "recovers the {:.0f} and the {:.0f}".format(*coef)
    )


def test_printed_source_is_least_squares_and_matches_prose(lesson):
    source = inspect.getsource(least_squares)
    assert source in lesson.printed
    assert source.count("\n    for ") == 2
    assert {"dx", "dy"} <= set(inspect.signature(least_squares).parameters)
    TEXT.assert_contains("`dx` and `dy`", "The first loop", "The second loop")


def test_bedroom_coefficient_changes_sign_after_adjustment(lesson):
    houses, raw = lesson.houses, ll.ols("bedrooms", "price", data=lesson.houses).slope
    assert (raw, lesson.per_bedroom) == approx((13.8895, -29.14911), abs=5e-5)
    assert lesson.per_bedroom + lesson.per_foot * lesson.feet == approx(raw)
    TEXT.assert_contains(
        f"same {len(houses):,} sales", f"from +{raw:.0f} to −{-lesson.per_bedroom:.0f}"
    )
    larger_fit = ll.ols(["bedrooms", "area", "quality", "year_built"], "price", data=houses)
    assert f"becomes −{-larger_fit.coef[1]:.0f}" in ll.check("knock_down_a_wall", "b").message
    assert ll.ols("bedrooms", "price", data=houses.nlargest(2930 // 3, "area")).slope < 0
    assert abs(houses["bedrooms"].corr(houses["year_built"])) < 0.1
    for other in ("quality", "year_built"):
        assert ll.ols(["area", "bedrooms"], other, data=houses).coef[2] < 0


def test_prose_matches_collinear_slope_sds():
    uncorrelated, correlated = (ll.explore.collinearity(r).slopes for r in (0, 0.99))
    vif = [1 / (1 - r**2) for r in (0.5, 0.9, 0.99)]
    TEXT.assert_contains(
        f"each of {len(uncorrelated)} samples",
        f"From $r = 0$ to $r = 0.99$, the SD of the first slope grows from "
        f"{uncorrelated[:, 0].std():.2f} to {correlated[:, 0].std():.2f}",
        f"its SD falls from {uncorrelated.sum(axis=1).std():.2f} "
        f"to {correlated.sum(axis=1).std():.2f}",
        "The VIF is {:.1f} at $r = 0.5$, {:.1f} at 0.9, and {:.0f} at 0.99".format(*vif),
    )


def evaluate_f_formula(smaller, larger, n, p, q):
    sums = {r"\mathrm{SSE}_\text{smaller}": smaller.sse, r"\mathrm{SSE}_\text{larger}": larger.sse}
    return TEXT.evaluate_formula("see how far SSE rises", sums | {"n": n, "p": p, "q": q})


def test_two_predictors_are_significant_jointly_but_not_individually(lesson):
    test = ll.f_test(lesson.smaller, lesson.larger)
    assert lesson.larger.p[2:].min() > 0.1
    assert test.p < 0.001
    assert evaluate_f_formula(lesson.smaller, lesson.larger, 30, 4, 2) == approx(test.statistic)
    assert evaluate_f_formula(ll.ols(X1, FIT.y), FIT, N, 3, 1) == approx(FIT.t[2] ** 2)
    TEXT.assert_contains(
        f"a sample of {len(lesson.few)} sales", "With $q = 1$, $F$ is exactly $t^2$"
    )


def test_null_predictor_reduces_sse_by_sigma_squared_and_follows_f():
    noise = np.random.RandomState(1).normal(0, SIGMA, (20_000, N))
    smaller, larger = ll.ols_many(X1, noise), ll.ols_many(X[None, :, 1:], noise)
    assert np.mean(smaller.sse - larger.sse) == approx(SIGMA**2, rel=0.03)
    assert (
        stats.kstest(evaluate_f_formula(smaller, larger, N, 3, 1), stats.f(1, N - 3).cdf).pvalue
        > 0.001
    )


def test_applied_exercise_feedback_matches_fits(lesson):
    raw_slope, adjusted_slope = applied.year_built_slopes(lesson.houses)
    assert adjusted_slope / raw_slope == approx(1 / 3, abs=0.01)
    assert applied.decade_interval(lesson.houses).mean() == approx(5, abs=0.1)
    names = ["year_built", "area", "quality", "bedrooms", "rooms"]
    smaller, larger = (ll.ols(names[:k], "price", data=lesson.houses) for k in (3, 5))
    praise = ll.check("room_counts_f", evaluate_f_formula(smaller, larger, smaller.n, 6, 2)).message
    assert f"from {smaller.r2:.2f} to {larger.r2:.2f}" in praise
    TEXT.assert_contains(
        "ten years apart", "built in 1995, with 1,800 square feet and a quality of 7"
    )
    assert ll.check("price_of_1995_house", smaller.predict([1995, 1800, 7]))


def test_caption_matches_collinearity_sample_size():
    TEXT.assert_contains(
        f"{len(ll.explore.collinearity().predictors)} values of two uncorrelated predictors"
    )


def test_worked_matrix_product_is_correct():
    def parse_matrix(matrix):
        rows = matrix.replace(r"\times", "*").split(r"\\")
        return np.array([[eval(entry) for entry in row.split("&")] for row in rows])

    matrices = re.findall(
        r"begin\{pmatrix\}(.+?)\\end", TEXT.find_formula("those of $b$, and add:")
    )
    X, b, expanded, product = map(parse_matrix, matrices)
    assert (X @ b).tolist() == expanded.tolist() == product.tolist()
    TEXT.assert_contains(
        f"the line ${b[0, 0]} + {b[1, 0]}x$ at $x = {', '.join(map(str, X[:, 1]))}$"
    )
    assert run_lesson(LESSON).small.tolist() == X.tolist()
    assert "its inverse times it is I: True" in run_lesson(LESSON).printed


def test_conclusion_matches_expected_answers():
    raw_slope, adjusted_slope = get_expected_answer("year_built_slopes")
    TEXT.assert_contains(
        f"a year goes with {1000 * raw_slope:,.0f} dollars",
        f"it goes with {1000 * adjusted_slope:.0f}",
        "between {:.1f} and {:.1f} thousand dollars".format(
            *get_expected_answer("decade_interval")
        ),
        f"F = {get_expected_answer('room_counts_f'):.0f}",
        f"predicts {get_expected_answer('price_of_1995_house'):.0f} thousand",
    )


def test_gram_schmidt_steps_give_multiple_regression_coefficients():
    x1, x2 = X1 - X1.mean(), X2 - X2.mean()
    first_fit = ll.ols(X1, FIT.y)
    symbols = SYMBOLS | {"x_1": x1, "x_2": x2, "a": first_fit.slope, r"\hat\delta": X2_FIT.slope}
    symbols[r"\hat\beta_1"] = FIT.coef[1]
    assert ll.ols(X2_FIT.residuals, first_fit.residuals).slope == approx(FIT.coef[2])
    TEXT.assert_formula_holds("Its residuals are the", symbols, inline=True)
    TEXT.assert_formula_holds("Substitute for $u$", symbols)
    TEXT.assert_formula_holds("So the coefficient of area is", symbols, inline=True)


def test_expected_sse_increase_under_null_is_q_sigma_squared():
    sse_increase = ll.ols_many(X1, np.eye(N)).sse.sum() - UNIT_FITS.sse.sum()
    expectation = r"\mathrm{E}[\mathrm{SSE}_\text{smaller} - \mathrm{SSE}_\text{larger}]"
    TEXT.assert_formula_holds(
        "that chance alone produces", SYMBOLS | {"q": 1, expectation: SIGMA**2 * sse_increase}
    )


def test_prediction_interval_formulas_match_fit():
    x0 = np.array([1, 0.5, -2])
    symbols = SYMBOLS | {"x_0": x0, "s": FIT.s2**0.5}
    symbols[r"\operatorname{Var}(\hat y_0)"] = SIGMA**2 * np.sum((x0 @ A) ** 2)
    half_width = np.ptp(FIT.prediction_interval(x0[1:])) / 2
    symbols[r"\operatorname{SE}_\text{new}"] = half_width / stats.t.ppf(0.975, N - 3)
    TEXT.assert_formula_holds("in place of $A$", symbols)
    TEXT.assert_formula_holds("the standard error of the prediction", symbols)


def test_prose_matches_prediction_interval_coverage(lesson):
    houses, fit = lesson.houses, lesson.by_size
    low, high = fit.prediction_interval(houses[["area", "bedrooms"]]).T
    is_covered = houses.price.between(low, high)
    TEXT.assert_contains(
        "from {:.0f} to {:.0f} thousand".format(*fit.prediction_interval(lesson.new_house)),
        f"contain {is_covered.mean():.0%} of all the sales",
        f"only {is_covered[houses.area > 2500].mean():.0%} of those over 2,500",
        "houses of 800 square feet in the data, and houses with five bedrooms, but none",
    )
    assert houses.area.min() < 800 < houses.area[houses.bedrooms == 5].min()
