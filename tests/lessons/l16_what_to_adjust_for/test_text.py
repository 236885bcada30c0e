import re

import numpy as np
import pytest
import statsmodels.formula.api as smf

import linreg_lesson as ll
from linreg_lesson.checks import get_registry
from linreg_lesson.notation import number
from tests.lessons.answers import get_expected_answer
from tests.lessons.lesson_source import RECORDS, LessonText, run_lesson

LESSON = "16_what_to_adjust_for"
TEXT = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def test_omitted_variable_formula_holds(lesson):
    symbols = {rf"\hat\beta_{j}": b for j, b in enumerate(lesson.long.coef)}
    symbols |= {
        "x": lesson.x,
        "y": lesson.y,
        "z": lesson.z,
        "e": lesson.long.residuals,
        r"\hat\delta": lesson.delta,
    }
    symbols[r"\hat\beta_\text{short}"] = lesson.short.slope
    for anchor in "plus its residuals:", "with every predictor:", "which we call":
        TEXT.assert_formula_holds(anchor, symbols)
    assert lesson.short.slope > 0.6 and lesson.long.coef[1] == pytest.approx(0.3, abs=0.01)
    short_slope = get_registry()["short_slope"].solution
    assert short_slope(*lesson.long.coef[1:], lesson.x, lesson.z) == pytest.approx(
        lesson.short.slope
    )


def test_total_effect_is_direct_plus_indirect():
    TEXT.assert_formula_holds("works by two routes:", {})
    total = ll.explore.causal_paths("mediator").effect
    assert TEXT.evaluate_formula("works by two routes:", {}) == pytest.approx(total)


@pytest.mark.parametrize("order", [[2, 0, 1], [0, 2, 1], [0, 1, 2]], ids=["ZXY", "XZY", "XYZ"])
def test_each_diagram_can_give_the_same_correlations(lesson, order):
    """Regress each variable on those before it, and simulate afresh from those equations."""
    observed, rng = np.array([lesson.x, lesson.y, lesson.z]), np.random.RandomState(0)
    simulated = np.zeros((3, 200_000))
    simulated[order[0]] = rng.normal(0, observed[order[0]].std(), 200_000)
    for index in (1, 2):
        causes = order[:index]
        fit = ll.ols(observed[causes].T, observed[order[index]])
        simulated[order[index]] = rng.normal(fit.coef[1:] @ simulated[causes], fit.s2**0.5)
    assert np.corrcoef(simulated) == pytest.approx(np.corrcoef(observed), abs=0.01)


def test_tutoring_exercise_uses_lesson_table_and_recovers_effect(lesson):
    (exercise_table,) = get_registry()["tutoring_effect"].cases()[0]
    assert exercise_table.equals(lesson.school)
    assert get_expected_answer("tutoring_effect") == pytest.approx(0.3 + 0.5 * 0.6, abs=0.02)
    assert lesson.tutoring_effect < 0


def test_slope_among_rejected_is_negative():
    exercise = get_registry()["rejected_slope"]
    assert all(exercise.solution(*case) < 0 for case in exercise.cases())


def test_sine_plus_cosine_identity_holds():
    a, b = -3.0, 4.0
    symbols = {"a": a, "b": b, "A": 5, r"\phi": np.arctan2(a, b), r"\theta": np.linspace(0, 6, 9)}
    TEXT.assert_formula_holds("angle-difference identity,", symbols)


@pytest.mark.parametrize("record", RECORDS)
def test_season_does_not_explain_the_rivers_slope(record):
    lesson = run_lesson(LESSON, record)
    symbols = dict(zip([r"\beta_0", r"\beta_1", "a", "b"], lesson.seasonal.coef, strict=True))
    symbols |= {
        "S": lesson.river.S,
        "D": lesson.river.D,
        r"\theta": lesson.theta,
        "U": lesson.seasonal.residuals,
    }
    TEXT.assert_formula_holds(
        "and add a wave:", {name: np.asarray(value) for name, value in symbols.items()}
    )
    assert 0 < lesson.plain.slope - lesson.seasonal.coef[1] < lesson.plain.stderr[1]
    test = ll.f_test(lesson.plain, lesson.seasonal)
    excluded_p = ll.f_test(ll.ols("S ~ log(D)", data=lesson.rest), lesson.rest_seasonal).p
    assert test.p > 0.25
    assert max(fit.conf_int()[1, 1] for fit in (lesson.seasonal, lesson.rest_seasonal)) < -90
    assert -lesson.seasonal.coef[1] * np.log(2) == pytest.approx(80, abs=5)
    if record == "real":
        assert (round(test.statistic, 3), round(lesson.seasonal.coef[1], 2)) == (1.225, -119.60)
        TEXT.assert_contains(f"the p-value falls to about {excluded_p:.2f}")
    else:
        assert excluded_p > 0.25
    year = np.linspace(0, 2 * np.pi, 2000)
    wave = lesson.seasonal.predict({"D": 10, "sine": np.sin(year), "cosine": np.cos(year)})
    assert get_registry()["seasonal_range"].solution(lesson.seasonal) == pytest.approx(
        np.ptp(wave), 1e-4
    )


def test_attenuation_formulas_match_simulation(lesson):
    rng = np.random.RandomState(0)
    x, w, noise = rng.normal(0, [[2], [3], [1]], (3, 1_000_000))
    y = 1.5 * x + noise
    symbols = {"x": x, "y": y, "w": w, r"\beta_1": 1.5}
    symbols[r"\beta_\text{noisy}"] = ll.ols(x + w, y).slope
    TEXT.assert_formula_holds("but not to the covariance:", symbols, rel=0.01)
    TEXT.assert_formula_holds("the noisy predictor is", symbols, rel=0.01)
    averaged = ll.ols(x + rng.normal(0, 3, (4, x.size)).mean(axis=0), y).slope
    assert get_registry()["attenuated_slope"].solution(1.5, 2, 3, 4) == pytest.approx(
        averaged, 0.01
    )

    fraction, slope = (
        lesson.father.var() / (lesson.father.var() + 2.5**2),
        ll.ols(lesson.father, lesson.son).slope,
    )
    TEXT.assert_contains(
        f"an SD of {lesson.father.std():.1f} inches, so the fraction is {fraction:.2f}"
    )
    simulated = [float(mean) for mean in re.findall(r"mean: +(\S+)", lesson.printed)]
    assert fraction < 0.5 and simulated == pytest.approx([slope, fraction * slope], abs=0.005)
    assert lesson.long.coef[1] + 0.1 < lesson.partly.coef[1] < lesson.short.slope - 0.1


def test_conclusion_matches_expected_answers():
    (raw, adjusted), terms = (
        get_expected_answer("garage_slopes"),
        get_expected_answer("garage_bias_terms"),
    )
    assert terms.sum() == pytest.approx(raw - adjusted)
    assert adjusted < raw / 4 and terms[2] / terms.sum() == pytest.approx(0.5, abs=0.01)
    TEXT.assert_contains(
        f"about {adjusted:.0f},000 dollars",
        f"The raw {raw:.0f},000",
        f"The {get_expected_answer('garage_in_price_band'):.0f},000 from the price band",
    )


def test_sinusoid_adjustment_removes_only_sinusoidal_confounding():
    rng = np.random.RandomState(0)
    theta = rng.uniform(0, 2 * np.pi, 20_000)
    wave, short_thaw = np.cos(theta), np.exp(4 * (np.cos(theta) - 1))
    for wetness, remaining_fraction in ((wave, 0), (short_thaw, 0.9)):
        x, y = rng.normal(3.5 * wetness, 0.3), rng.normal(-400 * wetness, 60)
        adjusted = ll.ols(np.c_[x, np.sin(theta), np.cos(theta)], y).coef[1]
        assert adjusted / ll.ols(x, y).slope == pytest.approx(remaining_fraction, abs=0.05)
    TEXT.assert_contains("If the slope came only from a yearly wave like this")


def test_adjusting_for_earlier_collider_biases_slope(lesson):
    TEXT.assert_contains("The true effect is 0.3, and adjusting hides about two thirds of it")
    adjusted_slope = ll.ols(np.c_[lesson.tutoring, lesson.chess], lesson.score).coef[1]
    assert ll.ols(lesson.tutoring, lesson.score).slope == pytest.approx(0.3, abs=0.03)
    assert 1 - adjusted_slope / 0.3 == pytest.approx(2 / 3, abs=0.1)


@pytest.mark.parametrize("record", RECORDS)
def test_river_slope_survives_month_factor_and_time_trend(record):
    TEXT.assert_contains("**the slope stays steep and negative**")
    river = run_lesson(LESSON, record).river
    river = river.assign(month=river.date.dt.month, day=(river.date - river.date.min()).dt.days)
    assert ll.ols("S ~ log(D) + C(month) + day", data=river).conf_int()[1, 1] < -70


def compute_garage_steps(houses, quality_term):
    """Return the fit, and the contrasts between garages for 0 and 1, 1 and 2, and 2 and 3 cars."""
    fit = smf.ols(f"price ~ C(garage_cars) + area + year_built + {quality_term}", houses).fit()
    levels = np.eye(4, len(fit.params))
    levels[0] = 0  # the baseline has no coefficient
    return fit, fit.t_test(np.diff(levels, axis=0))


def test_garage_price_steps_are_unequal(lesson):
    factor_fit, steps = compute_garage_steps(lesson.houses, "quality")
    linear_fit = smf.ols("price ~ garage_cars + area + year_built + quality", lesson.houses).fit()
    for ordinal, step, (low, high) in zip(
        ("first", "second", "third"), steps.effect, steps.conf_int(), strict=True
    ):
        TEXT.assert_contains(f"| the {ordinal} car | {step:.1f} | {number(low, 1)} to {high:.1f} |")
    TEXT.assert_contains(
        f"rejects that (F = {factor_fit.compare_f_test(linear_fit)[0]:.0f})",
        f"Nor should the builder expect {steps.effect[2]:.0f},000 dollars",
    )


def test_second_garage_space_adds_little_with_quality_as_factor(lesson):
    _, steps = compute_garage_steps(lesson.houses, "C(quality)")
    TEXT.assert_contains(
        "the three steps become {:.0f}, {:.0f} and {:.0f} thousand".format(*steps.effect),
        "a second space probably adds only a few thousand dollars",
        "Three-car garages belong mostly to the best houses",
    )
    assert steps.conf_int()[1, 1] < 10
    assert lesson.houses.quality[lesson.houses.garage_cars == 3].median() >= 8
