import numpy as np
import pytest
from pytest import approx
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.lessons.l07_diagnostics.faults import compute_true_mean, simulate_faulty_sample
from linreg_lesson.lessons.l09_inference.exercises import fan_slope_sd, share_caught
from tests.lessons.answers import get_expected_answer
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "09_inference"
TEXT = LessonText(LESSON)
X, SIGMA = np.array([1.0, 2, 4, 7, 11, 12]), 1.5
NOISE = np.random.RandomState(0).normal(0, SIGMA, 6)
FIT = ll.ols(X, 2 + 0.6 * X + NOISE)
WEIGHTS = ll.ols_many(X, np.eye(6)).coef.T  # the weight of each y in each coefficient
VARIANCES = SIGMA**2 * np.sum(WEIGHTS**2, axis=1)
SYMBOLS = {
    "x": X,
    "x_i": X,
    "y_i": FIT.y,
    "w_i": WEIGHTS[1],
    "n": 6,
    "S_{xx}": 6 * X.var(),
    "SSE": FIT.sse,
    "s": FIT.s2**0.5,
    r"\sigma": SIGMA,
    r"\beta_0": 2,
    r"\beta_1": 0.6,
    r"\varepsilon_i": NOISE,
    r"\hat\beta_0": FIT.intercept,
    r"\hat\beta_1": FIT.slope,
    r"\operatorname{SE}": FIT.stderr[1],
    r"\operatorname{SE}(\hat\beta_1)": FIT.stderr[1],
    r"\operatorname{Var}(\varepsilon_i)": SIGMA**2,
    r"\operatorname{Var}(\hat\beta_0)": VARIANCES[0],
    r"\operatorname{Var}(\hat\beta_1)": VARIANCES[1],
    r"\operatorname{SD}(\hat\beta_1)": VARIANCES[1] ** 0.5,
}


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def compute_coverage(fits):
    return share_caught(*fits.conf_int()[:, 1].T, 0.6)


@pytest.mark.parametrize(
    "anchor",
    [
        "the slope is a weighted sum of the",
        "Put in the model",
        "and the second is 1 (fact B)",
        "each with its weight squared",
        "comes out of the sum",
        "easier to read as an SD",
        "is called its **standard error**",
        "the intercept is another weighted sum",
        "three kinds of term separately",
        "(fact C). That leaves",
    ],
)
def test_slope_mean_and_variance_formulas_hold(anchor):
    TEXT.assert_formula_holds(anchor, SYMBOLS)


@pytest.mark.parametrize("anchor", ["**A.**", "**B.**", "**C.**", "Put in the model"])
def test_weight_identities_hold(anchor):
    TEXT.assert_formula_holds(anchor, SYMBOLS, inline=True)


def test_two_term_variance_formula_holds():
    first, second = np.random.RandomState(0).normal(size=(2, 9))
    terms = {"w_1": 2, "w_2": 3, r"\varepsilon_1": first, r"\varepsilon_2": second}
    TEXT.assert_formula_holds("try it with two points", terms)


def test_normal_noise_gives_exact_distributions_and_coverage():
    fits = ll.ols_many(
        X, compute_true_mean(X) + np.random.RandomState(1).normal(0, SIGMA, (20_000, 6))
    )
    normal = TEXT.find_formula("are independent and normal*").split(r"\sim")[1]
    slopes = LatexEvaluator(normal, SYMBOLS | {"N": lambda m, var: stats.norm(m, var**0.5)}).sum()
    assert stats.kstest(fits.slope, slopes.cdf).pvalue > 0.01

    t_star = stats.t.ppf(0.975, TEXT.evaluate_formula("which leaves", SYMBOLS, inline=True))
    se = fits.stderr[:, 1]
    symbols = SYMBOLS | {r"\hat\beta_1": fits.slope, "t^*": t_star}
    symbols |= {r"\operatorname{SE}": se, r"\operatorname{SE}(\hat\beta_1)": se}
    errors = TEXT.evaluate_formula("can be from the truth", symbols)
    assert stats.kstest(errors, stats.t(4).cdf).pvalue > 0.01
    assert TEXT.evaluate_formula("Call its value", symbols) == approx(fits.t[:, 1])
    for anchor in ("By the choice of", "Distance works both ways"):
        low, middle, high = (
            LatexEvaluator(s, symbols).sum() for s in TEXT.find_formula(anchor).split(r"\le")
        )
        assert np.mean((low <= middle) & (middle <= high)) == compute_coverage(fits)
    assert compute_coverage(fits) == approx(0.95, abs=0.005)
    TEXT.assert_contains(
        "This is the 95% **confidence interval**", "with 2.5% of the curve beyond it"
    )


def test_prose_matches_simulation(lesson):
    assert TEXT.evaluate_formula("we invent a true line,", {"x": X}, inline=True) == approx(
        compute_true_mean(X)
    )
    assert np.mean(abs(lesson.T) > 1.96) > 0.1
    z = stats.norm.isf(0.025)
    TEXT.assert_contains(rf"beyond $\pm {z:.2f}$ in 5% of samples", f"falls towards {z:.2f}")
    TEXT.assert_contains(
        f"{len(lesson.T):,} values of T", "has an SD of 0.2", "four times as many points"
    )
    assert ll.check("redesigned_slope_sd", 0.2 / 4)


def test_null_rejection_rate_is_5_percent_and_agrees_with_intervals():
    fits = ll.ols_many(np.arange(25), np.random.RandomState(0).normal(size=(20_000, 25)))
    significant = fits.p[:, 1] < 0.05
    assert np.array_equal(significant, fits.conf_int()[:, 1].prod(axis=1) > 0)
    TEXT.assert_contains("most often 0.05", "Test 20 useless predictors, and on average one passes")
    assert significant.mean() == approx(1 / 20, abs=0.005)


def test_prose_matches_seven_studies(lesson):
    p, (low, high) = lesson.studies.p[:, 1], lesson.studies.conf_int()[:, 1].T
    assert np.sum(p < 0.05) == 4
    assert low.max() < high.min()
    assert np.sum(lesson.studies.slope > lesson.study.slope) == 2
    assert low[0] < 0 < 1 < high[0]
    pooled = ll.ols("father", "son", data=lesson.families).conf_int()[1]
    assert 0 < pooled[0] < pooled[1] < 1
    assert lesson.close.mean() < 0.2
    assert lesson.centred_study.stderr[0] == approx(np.sqrt(lesson.study.s2 / lesson.study.n))
    TEXT.assert_contains(
        f"Each gets {lesson.study.n} fathers",
        f"about {lesson.study.x.mean():.0f} inches from there",
        f"they hold {p[0]:.0%} of the area",
        f"run from {p.min():.3f} to {p.max():.2f}",
        "Four assistants would report a significant slope and three would not",
        f'third-largest slope and is "not significant". Its interval shows why: {lesson.study.n}',
        f"Pool all {len(lesson.families)} families",
    )


def test_skewed_noise_preserves_moments_but_not_tail_rates(lesson):
    x, fits = lesson.skewed_fits(6)
    assert (fits.slope.mean(), fits.s2.mean()) == approx((0.6, 1), abs=0.025)
    assert fits.slope.var() == approx(1 / (6 * x.var()), rel=0.05)
    studies = (lesson.skewed_fits(n, 4_000)[1] for n in (6, 30, 200))
    too_high = [np.mean(study_fits.conf_int()[:, 1, 0] > 0.6) for study_fits in studies]
    assert too_high[0] > too_high[1] > 0.035 > too_high[2]
    TEXT.assert_contains(
        "miss 2.5% of the time on each side", "$n = 30$ is enough; for data this skewed"
    )


@pytest.mark.parametrize(
    ("row", "faults"),
    [
        ("Skew, heavy tails, clumps of $x$", ["Skewed noise", "Heavy tails", "Two clumps of x"]),
        ("An outlier in the middle", ["An outlier"]),
        ("A curve, at fixed $x$", ["A curve"]),
        ("Heteroscedasticity (a fan)", ["A fan"]),
        ("Correlated error terms", ["Correlated noise"]),
        ("A bad far point", ["A bad far point"]),
    ],
)
def test_fault_table_matches_simulated_coverage(row, faults):
    TEXT.assert_contains("Fault, with $n = 98$")
    stated = int(TEXT.prose.split(f"| {row} |")[1].split("%")[0].split()[-1]) / 100
    for fault in faults:
        explorable = ll.explore.coverage(fault=fault, n=98, count=10_000)
        assert explorable.covered_count / explorable.count == approx(stated, abs=0.012)


def test_prose_matches_curve_coverage_with_random_x(lesson):
    x, y = simulate_faulty_sample("A curve", np.zeros(98))
    assert np.polyfit(lesson.x[0], lesson.bent[0], 2)[:2] == approx(np.polyfit(x, y, 2)[:2])
    assert ll.ols(lesson.x.ravel(), lesson.bent.ravel()).slope == approx(0.6, abs=0.002)
    TEXT.assert_contains(f"cover about {lesson.printed.split('with random x: ')[1][:3]}")


def test_correlated_noise_undercovers_unless_x_is_independent():
    rng = np.random.RandomState(0)
    x, ys = simulate_faulty_sample("Correlated noise", rng.normal(size=(10_000, 98)))
    noise, shuffled = ys - compute_true_mean(x), x[rng.rand(10_000, 98).argsort(axis=1)]
    assert (
        ll.explore.coverage(fault="Correlated noise", n=300, count=2000).covered_count < 0.57 * 2000
    )
    TEXT.assert_contains(
        f"each term is {np.mean(noise[:, 1:] * noise[:, :-1]) / noise.var():.2f} times",
        f"same error terms leave the coverage at "
        f"{compute_coverage(ll.ols_many(shuffled, compute_true_mean(shuffled) + noise)):.0%}",
    )


def test_fan_slope_sd_matches_simulation():
    slopes = ll.ols_many(X, X**2 * np.random.RandomState(0).normal(size=(20_000, 6))).slope
    assert slopes.std() == approx(fan_slope_sd(X, X**2), rel=0.02)


def test_prose_matches_lake_huron_fit(lesson):
    assert (lesson.huron.slope, lesson.huron.stderr[1]) == approx((-0.0242011, 0.0040361), abs=1e-7)
    rho = ll.acf(lesson.huron.residuals, 1)[1]
    TEXT.assert_contains(f"its {lesson.huron.n} years and its lag-1 autocorrelation of {rho:.2f}")


def test_applied_exercise_feedback_matches_fits(lesson):
    fit, fathers = lesson.mothers, ll.ols("father", "son", data=lesson.families)
    TEXT.assert_contains(
        f"same {fit.n} families", "a **99%** confidence", "half an inch", "to be 0.025"
    )
    assert f"{fathers.slope:.2f}" in ll.check("mother_interval", fit.conf_int(0.99)[1]).message
    assert fit.conf_int()[1, 0] < 0.3 < 0.5 < fit.conf_int()[1, 1]
    errors = fit.stderr[0], ll.ols(fit.x - fit.x.mean(), fit.y).stderr[0]
    assert f"the {fit.x.mean():.0f} inches" in ll.check("mother_intercept_se", errors).message
    assert ll.check("families_needed", 1500)


def test_captions_match_explorable_defaults():
    TEXT.assert_contains(
        f"a stack of {ll.explore.coverage().count} intervals", "with the true 0.6 marked"
    )


def test_conclusion_matches_expected_answers():
    (low, high), (raw, centred) = (
        get_expected_answer("mother_interval"),
        get_expected_answer("mother_intercept_se"),
    )
    TEXT.assert_contains(
        f"sons differ by {(low + high) / 2:.2f} inches",
        f"runs from {low:.2f} to {high:.2f}",
        f"a p-value of {get_expected_answer('mother_p_for_half'):.2f}",
        f"from {raw:.1f} inches to {centred:.2f}",
        f"about {round(get_expected_answer('families_needed'), -2):,.0f} families",
    )
