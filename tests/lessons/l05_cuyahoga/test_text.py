import inspect
import re

import numpy as np
import pytest
from pytest import approx

import linreg_lesson as ll
from linreg_lesson.exercises import Planted
from linreg_lesson.exercises.registry import get_exercise
from linreg_lesson.lessons.l05_cuyahoga import applied_exercises as applied
from linreg_lesson.lessons.l05_cuyahoga.exercises import (
    flow_at_zero_solids,
    smeared_mean,
    solids_change,
)
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import RECORDS, LessonText, run_lesson, use_river_record

text = LessonText("05_cuyahoga")


@pytest.fixture(params=RECORDS)
def lesson(request):
    """The lesson's namespace, once for the real record and once for the simulated one."""
    return run_lesson("05_cuyahoga", request.param)


def test_fit_matches_reference_values():
    lesson = run_lesson("05_cuyahoga", "real")
    published = [609.5487272461863, -111.63106902057183, 5266.230284046525]
    assert [*lesson.fit.coef, lesson.fit.s2] == approx(published, rel=1e-10)
    assert solids_change(lesson.fit.slope, 2) == approx(-77.377, abs=5e-4)
    assert flow_at_zero_solids(lesson.fit) == approx(235.19, abs=5e-3)
    assert lesson.fit.predict(np.log(10)) == approx(352.509, abs=5e-4)
    assert lesson.loglog.coef == approx([6.568252, -0.333139], abs=1e-6)
    assert "missing factor: 1.017" in lesson.printed


def test_exercise_answers_appear_only_inside_details_elements():
    lesson = run_lesson("05_cuyahoga", "real")
    fit, straight_fit = lesson.fit, ll.ols(lesson.D, lesson.S)
    text.assert_contains(
        rf"\hat S = {fit.intercept:.2f} - {-fit.slope:.2f} \log D",
        f"$s^2 = {fit.s2:.1f}$, so $s = {fit.s2**0.5:.1f}$ mg/L",
        f"The straight line has $s = {straight_fit.s2**0.5:.1f}$ mg/L",
    )
    visible_text = re.sub("<details>.*?</details>", "", text.prose) + lesson.printed
    for answer in (fit.intercept, -fit.slope, fit.s2, fit.s2**0.5):
        assert not re.search(rf"\b{int(answer)}\.\d", visible_text), answer


def test_only_real_record_prints_published_fit_claim(lesson):
    claims_match = "Reproduces the published fit to ten digits: True" in lesson.printed
    assert claims_match == ("Reproduces" in lesson.printed) == (not lesson.river.attrs["simulated"])


def test_record_matches_description(lesson):
    first, last = lesson.river["date"].agg(["min", "max"])
    text.assert_contains(
        f"We have {len(lesson.river)} samples",
        f"about {lesson.D.min():.1f} to {lesson.D.max():.0f} m³/s",
    )
    text.assert_contains(f"from late {first.year} to mid-{last.year}")
    assert (first.year, first.quarter, last.year, last.month) == (1969, 4, 1973, 7)
    for series in (lesson.D, lesson.S):
        assert ll.ols(lesson.river["date"], series).r2 < 0.1


def test_log_transform_leaves_least_residual_curvature(lesson):
    def compute_curvature(x):
        return ll.ols(np.column_stack([lesson.x, lesson.x**2]), ll.ols(x, lesson.S).residuals).coef[
            2
        ]

    assert (
        compute_curvature(lesson.D)
        > compute_curvature(np.sqrt(lesson.D))
        > abs(compute_curvature(lesson.x))
    )
    assert compute_curvature(1 / lesson.D) < -abs(compute_curvature(lesson.x))
    residuals = ll.ols(lesson.D, lesson.S).residuals
    assert min(residuals[lesson.D < 3].mean(), residuals[lesson.D > 45].mean()) > 0
    assert residuals[(lesson.D > 10) & (lesson.D < 30)].mean() < 0


def test_log_transform_halves_leverage_of_maximum_flow(lesson):
    max_flow_index = lesson.D.argmax()
    assert (
        lesson.fit.leverage[max_flow_index]
        < ll.ols(lesson.D, lesson.S).leverage[max_flow_index] / 2
    )


def test_largest_residual_is_outlier_at_medium_flow(lesson):
    assert lesson.fit.residuals.max() > 4 * lesson.fit.s2**0.5
    assert 5 < lesson.D[lesson.fit.residuals.argmax()] < 15
    assert np.median(abs(lesson.fit.residuals)) < 0.7 * lesson.fit.s2**0.5
    text.assert_contains("One sample, at a medium flow", "well below $s$")


def test_checker_diagnoses_mixed_ddof_slope():
    lesson = run_lesson("05_cuyahoga", "real")
    slope = np.cov(lesson.x, lesson.S)[0, 1] / np.var(lesson.x)
    assert slope == approx(-113.249, abs=5e-4)
    with use_river_record("real"):
        ll.datasets.cuyahoga()
    assert (
        "too steep"
        in ll.check("river_coef", (lesson.S.mean() - slope * lesson.x.mean(), slope)).message
    )


def test_prediction_without_log_is_negative(lesson):
    assert lesson.solids_at_20 < -1000


def test_fit_and_doubling_formulas_hold(lesson):
    symbols = {
        "D": lesson.D,
        "S": lesson.S,
        "x": lesson.x,
        r"\hat S": lambda flow: lesson.fit.predict(np.log(flow)),
    }
    symbols |= {r"\hat\beta_0": lesson.fit.intercept, r"\hat\beta_1": lesson.fit.slope}
    text.assert_formula_holds("as they stand:", symbols)
    text.assert_formula_holds("The intercept cancels:", {**symbols, "2D": 2 * lesson.D})
    text.assert_formula_holds("the flow cancels too:", symbols)
    model = {
        r"\beta_0": lesson.fit.intercept,
        r"\beta_1": lesson.fit.slope,
        "U": lesson.fit.residuals,
    }
    text.assert_formula_holds("## A linear model of a curve", symbols | model)


def test_power_law_formulas_hold(lesson):
    noise = lesson.loglog.residuals
    solids = np.exp(lesson.loglog.predict(np.log(10)) + noise)
    symbols = {
        r"\beta_0": lesson.loglog.intercept,
        r"\beta_1": lesson.loglog.slope,
        "U": noise,
        "D": 10,
    }
    symbols |= {"S": solids, r"E[S \mid D]": solids.mean()}
    text.assert_formula_holds("model predict? Suppose that", symbols, inline=True)
    text.assert_formula_holds("a **power law**:", symbols)
    text.assert_formula_holds("the last factor is random:", symbols)


def test_mean_of_log_differs_from_log_of_mean(lesson):
    sides = text.find_formula("In general,").split(r"\ne")
    symbols = {"Y": lesson.two, "f": lambda y: np.log(y)}
    assert [np.exp(LatexEvaluator(side, symbols).sum()) for side in sides] == approx([100, 505])
    text.assert_contains(f"the two values {lesson.two[0]} and {lesson.two[1]:,}")


def test_within_season_slope_is_close_to_overall_slope(lesson):
    assert lesson.within_fit.slope == approx(lesson.fit.slope, rel=0.1)
    seasons = [lesson.season == season for season in (1, 2, 3)]
    assert lesson.within_fit.slope == approx(
        ll.ols(np.column_stack([lesson.x, *seasons]), lesson.S).coef[1]
    )
    assert set(lesson.river["date"].dt.month[lesson.season == 0]) == {12, 1, 2}
    text.assert_contains("changes by less than a tenth")


def test_confounded_simulation_has_similar_slope(lesson):
    assert ll.ols(lesson.log_flow, lesson.solids).slope == approx(lesson.fit.slope, rel=0.25)


def test_back_transformation_bias_matches_prose(lesson):
    assert 1 < np.exp(lesson.loglog.residuals).mean() < 1.02
    assert np.exp(lesson.noisy_fit.residuals).mean() == approx(np.exp(0.9**2 / 2), abs=0.05)
    (_, fitted), (_, truth) = lesson.curves.values()
    assert 1 - fitted / truth == approx(1 / 3, abs=0.07)
    text.assert_contains(
        "under 2% here", f"an SD of {lesson.noisy_fit.s2**0.5:.1f}", "about a third below"
    )


def test_smeared_mean_recovers_true_mean():
    rng = np.random.RandomState(0)
    flow = rng.uniform(2, 50, 200_000)
    solids = 700 * flow**-0.3 * rng.exponential(size=flow.size)
    assert smeared_mean(flow, solids, 10) == approx(700 * 10**-0.3, rel=0.01)


def test_models_agree_within_data_range_and_diverge_outside(lesson):
    linear_log, log_log = lesson.predictions.values()
    in_range = (lesson.far > lesson.D.min()) & (lesson.far < lesson.D.max())
    assert abs(linear_log / log_log - 1)[in_range].max() < 0.2
    assert linear_log[-1] < 0 < log_log[-1]
    assert round(flow_at_zero_solids(lesson.fit) / lesson.D.max()) == 4


@pytest.mark.parametrize("record", RECORDS)
@pytest.mark.parametrize("name", ["river_coef", "solids_at_20", "river_s2", "flow_at_zero_solids"])
def test_exercises_check_against_loaded_record(name, record, capsys):
    lesson, exercise = run_lesson("05_cuyahoga", record), get_exercise(name)
    arguments = [
        getattr(lesson, parameter) for parameter in inspect.signature(exercise.solution).parameters
    ]
    with use_river_record(record):
        ll.datasets.cuyahoga(fallback="simulated")
    capsys.readouterr()
    assert ll.check(name, exercise.solution(*arguments)).status == "right"
    for message, mistake in exercise.mistakes.items():
        note = ll.check(name, mistake(*arguments))
        assert note.status == "blank" if isinstance(message, Planted) else message in note.message
    assert not capsys.readouterr().out


def test_applied_exercise_results_match_prose(lesson):
    budgets = lesson.income, lesson.food
    intercept, elasticity = applied.engel_power_coef(*budgets)
    poor, rich = applied.engel_food_fractions(*budgets)
    text.assert_contains(
        f"his {len(lesson.income)} households",
        f"elasticity is {elasticity:.2f}",
        f"with {applied.engel_doubling_percent(*budgets):.0f}% more",
        f"about {poor:.0%} of an income of 500 francs, and {rich:.0%} of an income of 2,000",
        "At 20 francs",
    )
    assert lesson.income.min() < 500 < 2000 < lesson.income.max()
    assert np.exp(intercept) * 20**elasticity > 20


def test_season_indicators_remove_only_between_season_slope():
    rng = np.random.RandomState(0)
    smooth = rng.uniform(size=20_000)
    season = (4 * smooth).astype(int)
    for wetness, remaining_fraction in ((season / 4, 0), (smooth, 0.45)):
        x, y = rng.normal(3.5 * wetness, 0.3), rng.normal(-400 * wetness, 60)
        within = ll.ols(np.c_[x, np.eye(4)[season, 1:]], y).coef[1]
        assert within / ll.ols(x, y).slope == approx(remaining_fraction, abs=0.05)
    text.assert_contains(
        "If differences between the four seasons made the slope, it should now vanish"
    )
