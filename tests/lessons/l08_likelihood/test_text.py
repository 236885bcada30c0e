import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

import linreg_lesson as ll
from linreg_lesson.lessons.l08_likelihood import applied_exercises as applied
from linreg_lesson.lessons.l08_likelihood import exercises
from tests.lessons.answers import get_expected_answer
from tests.lessons.lesson_source import (
    RECORDS,
    LessonText,
    estimate_derivative,
    run_lesson,
    use_river_record,
)

LESSON = "08_likelihood"
text = LessonText(LESSON)
E, SIGMA, A = np.array([0.3, -1.9, 2.4, 0.8, -0.1]), 1.7, 1.3
SYMBOLS = {"e_i": E, "n": len(E), r"\sigma": SIGMA, "a": A, "SSE": E @ E}


def compute_loglik(sigma):
    return stats.norm.logpdf(E, scale=sigma).sum()


def test_normal_likelihood_formulas_hold():
    densities = stats.norm.pdf(E, scale=SIGMA)
    symbols = SYMBOLS | {"f(e_i)": densities, r"\mathrm{SSE}(b_0, b_1)": E @ E}
    symbols |= {r"\ell(b_0, b_1, \sigma)": compute_loglik(SIGMA), r"\ell": compute_loglik(SIGMA)}
    text.assert_formula_holds("the normal density of lesson 00", symbols)
    assert text.evaluate_formula("of the separate densities", symbols) == approx(densities.prod())
    text.assert_formula_holds("the sum of the logs:", symbols, inline=True)
    text.assert_formula_holds("Take the log of one density", symbols)
    text.assert_formula_holds("The first two terms repeat", symbols)
    text.assert_formula_holds("see where the line enters", symbols)


def test_sigma_mle_formulas_hold():
    slope = {r"\frac{\partial \ell}{\partial \sigma}": estimate_derivative(compute_loglik, SIGMA)}
    text.assert_formula_holds("Differentiate $", SYMBOLS | slope)
    mle_scale = optimize.brentq(lambda sigma: estimate_derivative(compute_loglik, sigma), 0.5, 5)
    text.assert_formula_holds("the numerator is zero", SYMBOLS | {r"\hat\sigma": mle_scale})
    text.assert_contains(f"where $n = {len(ll.explore.likelihood().x)}$")


def test_laplace_likelihood_formulas_hold():
    logs = stats.laplace.logpdf(E, scale=A)
    symbols = SYMBOLS | {"f(e_i)": np.exp(logs), r"\ell(b_0, b_1, a)": logs.sum()}
    text.assert_formula_holds("Write down the Laplace density", symbols)
    text.assert_formula_holds("Add up over the points", symbols)
    _, mle_scale = stats.laplace.fit(E, floc=0)
    assert mle_scale == approx(abs(E).mean())
    max_loglik = text.evaluate_formula(
        "gives the Laplace peak,", SYMBOLS | {"a": mle_scale}, inline=True
    )
    assert max_loglik == approx(stats.laplace.logpdf(E, scale=mle_scale).sum())


def test_densities_and_tail_probabilities_match_prose():
    lesson = run_lesson(LESSON)
    laplace = stats.laplace(scale=1 / text.evaluate_formula("its SD is", {"a": 1}, inline=True))
    assert laplace.std() == approx(1)
    assert lesson.bells["normal"] == approx(stats.norm.pdf(lesson.z))
    assert lesson.bells["Laplace"] == approx(laplace.pdf(lesson.z))
    text.assert_contains(
        f"four SDs happens about once in {round(0.5 / stats.norm.sf(4), -3):,.0f} draws of normal",
        f"once in {round(0.5 / laplace.sf(4), -1):.0f} draws of Laplace",
    )


def test_galton_likelihood_underflows():
    densities = run_lesson(LESSON).densities
    assert densities.prod() == 0
    text.assert_contains(
        f"Galton's {len(densities)} father", f"10^{{{np.log10(densities).sum():.0f}}}"
    )


def test_density_exercise_accepts_value_from_prose():
    text.assert_contains(r"predicts 10, with $\sigma = 2$. You observe $y = 13$")
    assert ll.check("density_at_a_point", stats.norm.pdf(13, 10, 2))


@pytest.mark.parametrize("record", RECORDS)
def test_river_likelihood_results_match_prose(record):
    lesson = run_lesson(LESSON, record)
    fit, x, y = lesson.fit, lesson.x, lesson.y
    assert lesson.found == approx([*fit.coef, np.sqrt(fit.sigma2_mle)], abs=0.01)
    assert fit.residuals.max() ** 2 / fit.sse == approx(1 / 3, abs=0.04)
    assert [lesson.slopes[curve.argmax()] for curve in lesson.hills.values()] == approx(
        [fit.slope] * 3
    )
    b0, b1 = exercises.laplace_line(x, y)
    assert exercises.laplace_loglik(x, y, b0, b1, np.mean(abs(y - b0 - b1 * x))) > fit.loglik
    assert b1 == approx(fit.slope, rel=0.1)
    assert b1 == approx(lesson.line.x[1], abs=0.1)
    highest = max(lesson.hills, key=lambda name: lesson.hills[name].max())
    text.assert_contains(
        f"one of {fit.n}", "a third of the loss", "within 10%", f"{highest} is the highest"
    )


def test_peak_loglik_checks_against_loaded_record(capsys):
    with use_river_record("simulated"):
        river = ll.datasets.cuyahoga(fallback="simulated")
    capsys.readouterr()
    fit = ll.ols(np.log(river["discharge_cms"]), river["tds_mgL"])
    assert ll.check("river_peak_loglik", fit.loglik).status == "right"
    assert not capsys.readouterr().out


def test_real_river_max_loglik_matches_reference_value(shared):
    lesson = run_lesson(LESSON, "real")
    assert -lesson.minus_loglik(lesson.found) == approx(-398.228586)


def test_median_to_mean_variance_ratio_depends_on_noise():
    lesson = run_lesson(LESSON)
    assert "normal noise: the median has 1.6 times" in lesson.printed
    assert "Laplace noise: the median has 0.6 times" in lesson.printed
    text.assert_contains("{:,} samples of {} values".format(*lesson.samples.shape))


def test_applied_exercise_feedback_matches_results():
    lesson = run_lesson(LESSON)
    b0, b1, c = mle = applied.engel_fan_mle(lesson.income, lesson.food, lesson.start)
    sd = text.evaluate_formula(
        "in proportion to its income:", {"c": c, "x_i": lesson.income}, inline=True
    )
    max_loglik, ols_fit = (
        stats.norm.logpdf(lesson.food, b0 + b1 * lesson.income, sd).sum(),
        ll.ols(lesson.income, lesson.food),
    )
    assert mle[:2] == approx([66.183048, 0.574002], rel=1e-4)
    text.assert_contains("within two SDs of the line", "for an income of 500 francs")
    gain = max_loglik - ols_fit.loglik
    assert round(gain / np.log(10)) == 39
    assert "10³⁹" in ll.check("engel_fan_gain", gain).message
    praise = ll.check("engel_fan_range", b0 + 500 * (b1 + np.array([-2, 2]) * c)).message
    assert f"±{2 * c * 500:.0f} francs" in praise
    assert f"±{2 * ols_fit.s2**0.5:.0f}" in praise


def test_squared_and_absolute_loss_differ_under_skewed_noise():
    rng = np.random.RandomState(0)
    x = rng.uniform(-1, 1, 20_000)
    y = x + rng.exponential(size=x.size)  # the noise has mean 1 and median log 2
    absolute = optimize.minimize(
        lambda b: np.abs(y - b[0] - b[1] * x).sum(), [1, 1], method="Nelder-Mead"
    )
    assert (ll.ols(x, y).intercept, absolute.x[0]) == approx((1, np.log(2)), abs=0.03)
    text.assert_contains("squared loss aims at the mean and absolute loss at the median")


def test_applied_exercise_results_match_prose():
    (b0, b1, c), (low, high) = (
        get_expected_answer("engel_fan_mle"),
        get_expected_answer("engel_fan_range"),
    )
    engel = ll.datasets.engel()
    ols_fit, poorer = (
        ll.ols("income", "food", data=engel),
        engel["income"] < engel["income"].median(),
    )
    text.assert_contains(
        f"intercept of {b0:.0f} francs and a slope of {b1:.2f}, and the noise's SD is {c:.0%}",
        f"Least squares gave a slope of {ols_fit.slope:.2f}",
        f"higher by {get_expected_answer('engel_fan_gain'):.0f}",
        f"the range is {low:.0f} to {high:.0f}",
    )
    assert high - low < 4 * ols_fit.s2**0.5 / 2
    assert ll.ols("income", "food", data=engel[poorer]).slope > ols_fit.slope
