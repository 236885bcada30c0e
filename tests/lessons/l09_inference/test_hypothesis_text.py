"""The numbers, formulas and conclusions of lesson 09's session on hypothesis tests."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.lessons.l07_diagnostics.faults import compute_true_mean, simulate_faulty_sample
from linreg_lesson.lessons.l09_inference.hypothesis_exercises import (
    compute_one_sided_p,
    compute_permutation_p,
    compute_sample_size,
    estimate_power,
)
from linreg_lesson.lessons.l09_inference.power import SD_X, SIGMA, compute_power
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "09_inference"
TEXT = LessonText(LESSON)
TWO_SIDED, SLOPE = "slope ≠ 0", 0.45


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def read_p_value(explorable):
    return float(explorable.scene().readouts["p-value"])


def test_prose_matches_permutation_explorable(lesson):
    x, y = lesson.study.x, lesson.study.y
    TEXT.assert_contains(f"the {ll.explore.permutation_test(x, y).count} shuffled slopes")
    explorable = ll.explore.permutation_test(x, y, count=5000)
    assert explorable.shuffled_slopes.mean() == approx(0, abs=0.01)
    TEXT.assert_contains(f"about {read_p_value(explorable):.0%} are at least as far")

    explorable.move_slope(0, x.max(), np.inf)
    assert read_p_value(explorable) < 0.005
    explorable.move_slope(0, x.max(), y.mean())
    assert read_p_value(explorable) > 0.99

    explorable = ll.explore.permutation_test(x, y, count=5000)
    explorable.move_point(x.argmin(), x.min(), explorable.scene().panels[0].ylim[1])
    assert abs(explorable.slope) < lesson.study.slope
    assert read_p_value(explorable) > 1 / 3
    TEXT.assert_contains("more than a third of the shuffles")


def test_permutation_formula_matches_solution_and_t_test(lesson):
    p = compute_permutation_p(lesson.study.slope, lesson.shuffled)
    counts = {"k": np.sum(abs(lesson.shuffled) >= lesson.study.slope), "B": len(lesson.shuffled)}
    assert TEXT.evaluate_formula("ever being exactly zero", counts) == approx(p)
    assert lesson.p_value == approx(lesson.study.p[1])
    assert p == approx(lesson.p_value, abs=0.01)


@pytest.mark.parametrize(
    ("fault", "is_valid"), [("Skewed noise", True), ("A fan", False), ("Correlated noise", False)]
)
def test_permutation_test_needs_exchangeable_errors_but_not_normality(fault, is_valid):
    rng = np.random.RandomState(0)
    x, ys = simulate_faulty_sample(fault, rng.normal(size=(4000, 30)))
    errors, deviations = ys - compute_true_mean(x), x - x.mean()
    shuffled = errors @ np.transpose([rng.permutation(deviations) for _ in range(399)])
    p = np.array(list(map(compute_permutation_p, errors @ deviations, shuffled, strict=True)))
    low, high = (0.035, 0.065) if is_valid else (0.075, 1)
    assert low < np.mean(p <= 0.05) < high


def test_prose_matches_critical_values_and_decisions(lesson):
    one_sided_critical_value = stats.t.isf(0.05, lesson.study.df)
    assert one_sided_critical_value < lesson.t < lesson.t_star
    TEXT.assert_contains(
        f"starts at ±{lesson.t_star:.2f}, and the one-sided region at "
        f"{one_sided_critical_value:.2f}",
        f"that is {compute_one_sided_p(lesson.t, lesson.study.df):.3f}, half of",
        "study 1 fails to reject",
    )


def test_interval_ends_have_p_value_equal_to_alpha(lesson):
    t = (lesson.study.slope - lesson.study.conf_int()[1]) / lesson.study.stderr[1]
    assert 2 * stats.t.sf(abs(t), lesson.study.df) == approx([0.05, 0.05])


def test_choosing_the_side_afterward_doubles_the_type_one_error_rate(lesson):
    t = ll.ols_many(lesson.heights, lesson.errors).t[:, 1]
    TEXT.assert_contains(
        f"reject it {np.mean(compute_one_sided_p(abs(t), 23) < 0.05):.0%} of the time"
    )


def test_power_model_matches_galton_data_and_simulation(lesson):
    fit = ll.ols("father", "son", data=ll.datasets.galton())
    assert (round(fit.x.std(), 1), round(fit.s2**0.5, 1)) == (SD_X, SIGMA)
    assert round(fit.slope, 2) == SLOPE
    assert (lesson.heights.std(), lesson.errors.std()) == approx((SD_X, SIGMA), abs=0.01)
    assert estimate_power(lesson.simulated.t[:, 1], 23, 0.05) == approx(
        compute_power(SLOPE, 25, 0.05, TWO_SIDED), abs=0.01
    )
    TEXT.assert_contains(
        f"an SD of {SD_X} inches, and the error terms an SD of {SIGMA}",
        f"Drag it to {SLOPE}, the slope",
        f"a true line of slope {ll.explore.power().slope}",
    )


def test_prose_matches_power_explorable():
    required_n = next(n for n in range(25, 99) if compute_power(SLOPE, n, 0.05, TWO_SIDED) >= 0.8)
    TEXT.assert_contains(
        f"rejects in {compute_power(0, 25, 0.05, TWO_SIDED):.0%} of studies",
        f"At {SLOPE} the power is {compute_power(SLOPE, 25, 0.05, TWO_SIDED):.0%}",
        f"about {required_n} families to reach 80%",
        f"the {required_n} that you found",
        f"falls to {compute_power(SLOPE, 25, 0.01, TWO_SIDED):.0%}",
        f"raises the power to {compute_power(SLOPE, 25, 0.05, 'slope > 0'):.0%}",
    )
    assert compute_power(-SLOPE, 25, 0.05, "slope > 0") < 0.001


def test_significant_studies_overstate_the_slope_by_a_third(lesson):
    assert lesson.simulated.slope.mean() == approx(SLOPE, abs=0.005)
    assert lesson.published.mean() / SLOPE == approx(4 / 3, abs=0.03)
    TEXT.assert_contains("overstate the slope by about a third")


def test_sample_size_formulas_hold():
    symbols = {r"\sigma": SIGMA, r"\beta_1": SLOPE, r"\operatorname{SD}(x)": SD_X}
    n = TEXT.evaluate_formula("and square both sides", symbols)
    assert n == approx(compute_sample_size(SLOPE, SIGMA, SD_X, 0.8), rel=0.002)
    symbols |= {"n": n, r"\operatorname{SD}(\hat\beta_1)": SIGMA / (n**0.5 * SD_X)}
    TEXT.assert_formula_holds("in all:", symbols)
    z_alpha, z_power = stats.norm.ppf([0.975, 0.8])
    TEXT.assert_contains(
        f"more than {z_alpha:.2f} of its SDs",
        f"minus {z_power:.2f} SDs with probability 80%",
        f"another {z_power:.2f} SDs out, which makes {z_alpha + z_power:.1f}",
        f"this gives {n:.0f}",
    )


def test_exercises_are_numbered_consecutively():
    numbers = [int(number) for number in re.findall(r"\*\*Exercise (\d+)", TEXT.prose)]
    assert numbers == list(range(1, 12))
