import re

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

import linreg_lesson as ll
from linreg_lesson.lessons.l12_gauss_markov_gls import applied_exercises as applied
from linreg_lesson.lessons.l12_gauss_markov_gls.exercises import whiten_ar1
from tests.lessons.answers import get_expected_answer
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "12_gauss_markov_gls"
TEXT = LessonText(LESSON)
X, SIGMA = np.array([1.0, 2, 4, 7, 11, 12]), 1.5
DESIGN = np.column_stack([X**0, X])
NOISE, ARBITRARY = np.random.RandomState(0).normal(size=(2, 6))
Y = 2 + 0.6 * X + NOISE
W = ll.ols_many(X, np.eye(6)).slope
UNBIASED_WEIGHTS = W + ll.ols(X, ARBITRARY).residuals


def make_symbols(c):
    return {
        "x": X,
        "x_i": X,
        "c_i": c,
        "w_i": W,
        "d_i": c - W,
        "S_{xx}": 6 * X.var(),
        r"\sigma": SIGMA,
        r"\beta_0": 2,
        r"\beta_1": 0.6,
        r"\varepsilon_i": NOISE,
        r"\tilde\beta_1": c @ Y,
        r"\mathrm{E}[\tilde\beta_1]": c @ (Y - NOISE),
        r"\operatorname{Var}(\varepsilon_i)": SIGMA**2,
        r"\operatorname{Var}(\tilde\beta_1)": SIGMA**2 * c @ c,
        r"\operatorname{Var}(\hat\beta_1)": SIGMA**2 * W @ W,
    }


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def test_the_three_estimators_are_unbiased_and_ols_varies_least_under_skew(lesson):
    rows = re.findall(r"\| \$\(([-\d, ]+)\) / (\d+)\$ \|", TEXT.prose)
    table = np.array(
        [
            np.array(numerators.split(","), float) / int(denominator)
            for numerators, denominator in rows
        ]
    )
    assert table == approx(np.array([lesson.c, lesson.threes, lesson.w]))
    assert lesson.w == approx(ll.ols_many(lesson.x, np.eye(7)).slope)
    slopes = lesson.samples @ table.T
    assert slopes.mean(axis=0) == approx(1, abs=0.005)
    assert slopes.var(axis=0).argmin() == 2
    TEXT.assert_contains(f"{len(slopes):,} samples with a true slope of 1")


@pytest.mark.parametrize("anchor", ["Put the model into the rival", "the last sum vanishes"])
def test_first_proof_steps_hold_for_any_weights(anchor):
    TEXT.assert_formula_holds(anchor, make_symbols(ARBITRARY))


@pytest.mark.parametrize(
    "anchor",
    ["the error is pure noise", "**Step 5.** The noise", "key step", "**Step 8.**", "**Step 9.**"],
)
def test_later_proof_steps_hold_for_unbiased_weights(anchor):
    TEXT.assert_formula_holds(anchor, make_symbols(UNBIASED_WEIGHTS))


@pytest.mark.parametrize("anchor", ["There is only one way", "so their difference"])
def test_unbiasedness_conditions_hold(anchor):
    text = LessonText(LESSON)
    text.prose = text.prose.replace(r"\qquad\text{and}\qquad", r"\qquad")
    text.assert_formula_holds(anchor, make_symbols(UNBIASED_WEIGHTS))


def test_matrix_proof_formulas_hold():
    ols = np.linalg.pinv(DESIGN)
    perturbation = np.array([ll.ols(X, z).residuals for z in (NOISE, ARBITRARY)])
    symbols = {"X": DESIGN, "A": ols, "D": perturbation, r"\sigma": SIGMA}
    symbols[r"\operatorname{Var}(\hat\beta)"] = SIGMA**2 * np.linalg.inv(DESIGN.T @ DESIGN)
    symbols[r"\operatorname{Var}(\tilde\beta)"] = (
        SIGMA**2 * (ols + perturbation) @ (ols + perturbation).T
    )
    TEXT.assert_formula_holds("unbiased only if", symbols, inline=True)
    TEXT.assert_formula_holds("$DX = 0$. Then", symbols, inline=True)
    TEXT.assert_formula_holds("which is step 7 again", symbols)


def test_absolute_loss_has_lower_variance_under_laplace_noise():
    TEXT.assert_contains("absolute loss, when the noise has heavy tails")
    rng, x = np.random.RandomState(0), np.linspace(-1, 1, 41)
    samples, slopes = rng.laplace(size=(1000, 41)), np.linspace(-1.5, 1.5, 121)
    residuals = [samples - b * x for b in slopes]
    losses = [abs(e - np.median(e, axis=1, keepdims=True)).sum(axis=1) for e in residuals]
    assert slopes[np.argmin(losses, axis=0)].var() < ll.ols_many(x, samples).slope.var()


def test_winning_weights_accepts_estimators_that_beat_ols():
    TEXT.assert_contains("$x = 1, 2, 3$ with noise variances 1, 1 and 9", "`[-0.5, 0, 0.5]`")
    variances = np.array([1, 1, 9])
    best = ll.ols_many([1, 2, 3], np.eye(3), variances).slope
    assert best == approx(np.array([-11, 8, 3]) / 14)
    assert f"is {best**2 @ variances:.2f}" in ll.check("winning_weights", best.round(3)).message
    assert ll.check("winning_weights", (-1, 1, 0))


@pytest.mark.parametrize(
    ("weights", "reason"),
    [([-0.4, 0, 0.4], "Σcx is 0.8"), ([1, 0, 0], "sum to 1"), ([-2, 3, -1], "against OLS's 2.5")],
)
def test_winning_weights_feedback_names_failed_condition(weights, reason):
    assert reason in ll.check("winning_weights", weights).message


def test_weighted_least_squares_formulas_hold():
    fit = ll.gls(X, Y, X**2)
    symbols = make_symbols(W) | {"y_i": Y, r"\sigma_i": X, "b_0": fit.intercept, "b_1": fit.slope}
    TEXT.assert_formula_holds("by the SD of its noise", symbols)
    assert TEXT.evaluate_formula("It minimises", symbols) == approx(fit.sse)


def test_prose_matches_engel_fits(lesson):
    unweighted, weighted = lesson.plain, lesson.weighted
    assert unweighted.coef == approx([147.475389, 0.485178], abs=1e-6)
    assert weighted.coef == approx([66.183048, 0.574002], abs=1e-6)
    assert lesson.curved.t[2] == approx(-3.53, abs=0.005)
    TEXT.assert_contains(
        f"for {unweighted.n} households",
        f"from {unweighted.slope:.2f} to {weighted.slope:.2f}",
        f"standard error of {weighted.stderr[1]:.4f}, and OLS only {unweighted.stderr[1]:.4f}",
    )
    noiseless_y = lesson.curved.fitted  # the two slopes differ even without noise
    gap = (
        ll.gls(lesson.income, noiseless_y, lesson.income**2).slope
        - ll.ols(lesson.income, noiseless_y).slope
    )
    assert gap > (weighted.slope - unweighted.slope) / 2


def test_robust_standard_error_formula_matches_hc3(lesson):
    unweighted = lesson.plain
    symbols = {
        "w_i": lesson.ols_weights.to_numpy(),
        "e_i": unweighted.residuals,
        "h_i": unweighted.leverage,
    }
    hc3 = sm.OLS(unweighted.y, sm.add_constant(unweighted.x)).fit(cov_type="HC3").bse[1]
    assert TEXT.evaluate_formula("stand in for its own", symbols) == approx(hc3)
    assert lesson.printed.count(f"{hc3:.3f}") == 2
    assert 4 < hc3 / unweighted.stderr[1] < 5
    TEXT.assert_contains("more than four times the usual one")
    row = unweighted.leverage.argmax()
    held_out_prediction = ll.ols(
        np.delete(unweighted.x, row), np.delete(unweighted.y, row)
    ).predict(unweighted.x[row])
    divisor = TEXT.evaluate_formula("Why divide by", symbols, inline=True)
    assert (unweighted.residuals / divisor)[row] == approx(unweighted.y[row] - held_out_prediction)


def test_whitening_gives_the_gls_formulas():
    covariance = np.outer(X, X) * 0.7 ** abs(X[:, None] - X)
    cholesky_factor, gls_weights = (
        np.linalg.cholesky(covariance),
        ll.ols_many(X, np.eye(6), covariance).coef.T,
    )
    symbols = {
        "X": DESIGN,
        "y": Y,
        "L": cholesky_factor,
        "I": np.eye(6),
        r"\Sigma": covariance,
        r"\sigma": SIGMA,
    }
    symbols |= {r"\beta": np.array([2, 0.6]), r"\varepsilon": NOISE}
    symbols[r"\operatorname{Var}(L^{-1}\varepsilon)"] = SIGMA**2 * np.eye(6)
    symbols[r"\hat\beta_\text{GLS}"] = sm.GLS(Y, DESIGN, covariance).fit().params
    symbols[r"\operatorname{Var}(\hat\beta_\text{GLS})"] = (
        SIGMA**2 * gls_weights @ covariance @ gls_weights.T
    )
    TEXT.assert_formula_holds("a matrix $L$ with", symbols, inline=True)
    for anchor in ("called **whitening**", "rule for variances", "Apply the OLS formulas"):
        TEXT.assert_formula_holds(anchor, symbols)
    assert ll.gls(X, Y, 7 * covariance).stderr == approx(ll.gls(X, Y, covariance).stderr)


def test_the_simulated_lakes_follow_the_ar1_equation(lesson):
    lake, shocks = lesson.lakes[0], np.sqrt(1 - 0.76**2) * lesson.shocks[0]
    symbols = {r"\varepsilon_t": lake[1:], r"\varepsilon_{t-1}": lake[:-1], r"\rho": 0.76}
    TEXT.assert_formula_holds("independent shock:", symbols | {r"\text{shock}_t": shocks[1:]})
    assert whiten_ar1(lake, 0.76) == approx(shocks)
    TEXT.assert_contains(
        rf"{len(lesson.lakes):,} lakes with **no trend** and $\rho = {lesson.cov[0, 1]}$"
    )


def test_gls_reduces_but_leaves_lake_huron_autocorrelation(lesson):
    assert (lesson.trend.slope, lesson.trend.stderr[1]) == approx((-0.0242011, 0.0040361), abs=1e-7)
    assert (lesson.repaired.slope, lesson.repaired.stderr[1]) == approx(
        (-0.0207767, 0.0097114), abs=1e-7
    )
    assert (round(lesson.trend.t[1]), round(lesson.repaired.t[1])) == (-6, -2)
    remaining_acf = ll.acf(lesson.whitened, 1)[1]
    assert 1 < remaining_acf / (2 / np.sqrt(lesson.trend.n)) < 1.25
    TEXT.assert_contains(
        f"level for {lesson.trend.n} years",
        "was six standard errors below zero, and is now about two",
        f"from {lesson.rho:.2f} to {remaining_acf:.2f}, but is still just outside",
    )


def test_prose_matches_coverage_with_known_and_estimated_rho(lesson):
    assert "OLS: real SD 0.0091, reported 0.0033, covers 0 in 53%" in lesson.printed
    assert "GLS: real SD 0.0088, reported 0.0088, covers 0 in 95%" in lesson.printed
    assert "independent x covers 0 in 95%" in lesson.printed
    assert lesson.rhos[0] == approx(ll.acf(lesson.e[0], 1)[1], abs=0.005)
    assert lesson.rhos.mean() < 0.72
    assert np.hstack(lesson.p).size == len(lesson.lakes)
    TEXT.assert_contains(
        f"A coverage of {np.mean(np.hstack(lesson.p) > 0.05):.0%}", "in almost half of these"
    )


def test_applied_exercise_feedback_matches_fits(lesson):
    area, price, e = lesson.area, lesson.price, lesson.unweighted.residuals
    assert 1.25 < applied.ames_noise_power(area, lesson.unweighted) < 1.5
    slope_change = applied.ames_weighted_slope(area, price) - lesson.unweighted.slope
    assert abs(slope_change) < lesson.unweighted.robust_stderr[1]
    assert 0.8 < applied.ames_whitened_ratio(area, lesson.unweighted) < 1
    ols_se, wls_se = applied.ames_robust_errors(area, price)
    assert round((ols_se / wls_se) ** 2) == 5
    TEXT.assert_contains(
        "Round the power to 1.5, so that the SD is proportional to `area**1.5`",
        "houses over 2,500 square feet by their SD for houses under 1,200",
        f"this ratio was {e[area > 2500].std() / e[area < 1200].std():.1f}",
    )


def test_conclusion_matches_expected_answers():
    unweighted = ll.ols("area", "price", data=ll.datasets.ames()).slope
    weighted = get_expected_answer("ames_weighted_slope")
    ols_se, wls_se = get_expected_answer("ames_robust_errors")
    TEXT.assert_contains(
        f"to the power {get_expected_answer('ames_noise_power'):.1f}",
        f"from 4.8 to {get_expected_answer('ames_whitened_ratio'):.1f}",
        f"from {1000 * unweighted:.0f} to {1000 * weighted:.0f} dollars",
        f"falls from {1000 * ols_se:.1f} to {1000 * wls_se:.1f} dollars",
    )


def test_residual_variance_formulas_justify_hc3(lesson):
    residual_weights = ll.ols_many(X, np.eye(6)).residuals[-1]
    leverage, variances = 1 - residual_weights[-1], X**2
    symbols = {"h_i": ll.ols(X, Y).leverage[-1], "H_{ij}": -residual_weights[:-1]}
    symbols |= {"e_i": ll.ols(X, Y).residuals[-1], r"\sigma_i": X[-1], r"\sigma_j": X[:-1]}
    symbols |= {r"\varepsilon_i": NOISE[-1], r"\varepsilon_j": NOISE[:-1], r"\sigma": SIGMA}
    symbols[r"\operatorname{Var}(e_i)"] = residual_weights**2 @ variances
    TEXT.assert_formula_holds("a little of every other", symbols)
    TEXT.assert_formula_holds("by its squared weight", symbols)
    assert TEXT.evaluate_formula("this comes to", symbols, inline=True) == approx(
        SIGMA**2 * np.sum(residual_weights**2)
    )
    assert residual_weights**2 @ variances / (1 - leverage) ** 2 > variances[-1]
    largest = lesson.plain.leverage[lesson.income.argmax()]
    TEXT.assert_contains(
        f"$h_i = {largest:.2f}$, so HC3 multiplies its residual by {1 / (1 - largest):.1f}, "
        f"and HC2 by {(1 - largest) ** -0.5:.1f}"
    )
