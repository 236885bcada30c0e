"""The packaged assignments: their answer keys, their data and their claims."""

import contextlib
import re

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
import sympy as sp
from scipy import stats

import linreg_lesson as ll
from linreg_teaching.grading.execution.answer_key import AnswerKey
from linreg_teaching.grading.execution.session import run_test
from tests.teaching.grading.factories import (
    HOMEWORKS,
    ROOT,
    compute_solutions,
    list_code_cells,
    load_parts,
)

each_homework = pytest.mark.parametrize("name", HOMEWORKS)


class Answers(dict):
    __getattr__ = dict.__getitem__


def solve_for_student(name, student_id="ab123"):
    return Answers(compute_solutions(name, student_id))


def fit_reference(y, *columns):
    return sm.OLS(y, sm.add_constant(np.column_stack(columns))).fit()


def assert_close(a, b):
    np.testing.assert_allclose(a, b, rtol=1e-7, atol=1e-9)


def compute_score(name, solutions, answers):
    earned = 0
    for test in load_parts(name).assignment.tests:
        with contextlib.suppress(Exception):
            run_test(test, AnswerKey(solutions, answers))
            earned += test.points
    return round(earned, 5)


@each_homework
def test_the_committed_notebook_is_current(name):
    committed = nbformat.read(ROOT / "notebooks" / "homework" / f"{name}.ipynb", as_version=4)
    assert committed == load_parts(name).student, "Run: python -m tools.refresh_homework"


@pytest.mark.parametrize("name", [*HOMEWORKS, "template"])
def test_the_handout_runs_unsolved_and_contains_no_solution(name, capsys):
    parts = load_parts(name)
    variables = {}
    for cell in list_code_cells(parts.student):
        exec(cell.source, variables)
    assert not re.search("[✓✗]", capsys.readouterr().out)

    text = "\n".join(cell.source for cell in parts.student.cells)
    assert not re.search(
        r"SOLUTION|HIDDEN|IGNORE|answer_key|\botter", nbformat.writes(parts.student)
    )
    for cell in list_code_cells(parts.solutions):
        for line in re.findall(r"^(.*?)  # SOLUTION", cell.source, re.MULTILINE):
            assert line not in text
    for question in parts.assignment.written_questions:
        assert question.guide[:60] not in text


@each_homework
def test_stated_points_and_rubrics_add_up(name):
    assignment = load_parts(name).assignment
    for question in assignment.questions:
        assert re.search(
            rf"### {question.name[1:]}\. .*\({question.points} points", question.prompt
        )
    for question in assignment.written_questions:
        assert (
            sum(map(int, re.findall(r"^\| (\d) \|", question.guide, re.MULTILINE)))
            == question.points
        )
    code, writing = (
        sum(q.points for q in qs)
        for qs in (assignment.code_questions, assignment.written_questions)
    )
    assert f"{code} points for code and {writing} for writing" in assignment.template[0].source


@each_homework
def test_solutions_score_full_points_and_a_classmates_values_zero(name):
    own_values = compute_solutions(name, "s0", drawing=True)
    assert compute_score(name, compute_solutions(name, "s0"), own_values) == sum(
        q.points for q in load_parts(name).assignment.code_questions
    )
    for classmate in range(1, 11):
        numbers = {
            k: v for k, v in compute_solutions(name, f"s{classmate}").items() if not callable(v)
        }
        assert compute_score(name, own_values, numbers) == 0


def assert_hw1_properties(a):
    assert a.avoidable > 16
    assert a.mse_line < np.mean(a.rate_residuals**2) < a.unavoidable
    assert a.short_trip_error > 2
    assert a.rate_residuals[a.km > 10].mean() < 0
    assert 0.3 < np.mean(a.minutes > a.south_line[0] + a.south_line[1] * a.km) < 0.76
    assert a.minutes.min() > 5
    assert np.all(np.diff(a.km[:8]) > 0)


def assert_hw2_properties(a):
    assert a.slope_recalled < 0.75 * a.slope_measured
    assert a.drop_seen > 1
    assert abs(a.letter_effect) < 0.25
    assert a.before[a.warned].min() > a.before[~a.warned].max()
    assert a.before.min() > 0 and a.after.min() > 0
    assert a.flow.size == 26
    assert 0 < a.flood_days < 25
    assert a.flood_share > 0.3
    assert a.load_capped < 0.97 * a.load_daily

    def compute_load_change(row):
        perturbed = np.log(a.sediment) + (np.arange(26) == row)
        return (
            a.total_load(*ll.ols(np.log(a.flow), perturbed).coef, a.daily_flow) / a.load_daily - 1
        )

    lowest, middling, highest = map(compute_load_change, np.argsort(a.flow)[[0, 13, -1]])
    assert lowest < 0 < highest
    assert lowest < middling < highest
    assert 0.05 < highest < 0.7


def assert_hw3_properties(a):
    assert min(fit.r2 for fit in a.fits) > 0.98
    assert a.fits[a.sound].r2 > 0.99
    assert abs(a.scores[a.bent, 0]) > 0.55
    assert a.scores[a.noisy, 1] > 0.55
    assert set(np.flatnonzero(a.scores[:, 2] > 0.25)) == {a.bent, a.drifting}
    assert a.scores[[a.bent, a.drifting], 2].min() > 0.5
    assert np.abs(a.scores[a.sound]).max() <= 0.25
    low, high = a.sound_fit.conf_int()[1]
    assert not low < 1 < high
    assert 1e-4 < a.p_change < 0.03
    assert 0.4 < np.mean(np.prod(a.many.conf_int()[:, 1] - 1, axis=1) < 0) < 0.6
    assert 5 < a.multiplier < 7.5
    assert 2.5 < a.actual_sd / a.claimed_sd < 3.5
    assert round(a.shows_fifth) == 18
    assert 1 < a.shows_last < 3
    assert a.likelihood_gain > 2
    for row, is_detected in [(4, True), (9, False)]:
        perturbed = ll.ols(a.field_standard, a.field_reading + 20 * (np.arange(10) == row))
        assert (abs(perturbed.residuals[row]) > 10) == is_detected


def assert_hw4_properties(a):
    assert a.alone > 0 > a.given_area
    assert a.gas.min() > 0
    assert a.homes.min() == 2 and a.homes.max() > 100
    assert a.variance_ratio > 1.5
    assert a.interval_gls[0] < 0 < a.interval_gls[1]
    residuals = np.abs(a.plain.residuals)
    assert residuals[a.homes < 10].mean() > residuals[a.homes > 50].mean()


def assert_hw5_properties(a):
    clay, sand, loam = a.soil_slopes
    assert a.overall < -5 and 0 < sand < 10 < clay < loam
    assert a.fields.groupby("soil").fertiliser.mean().idxmax() == 2
    assert a.fields.min().min() > 0
    rain, leaf, points = a.adjusted_slopes
    assert points < 0 < leaf < 0.7 * rain and rain == pytest.approx(a.within, rel=0.02)
    assert 10 < a.effect_interval[0] < loam < a.effect_interval[1]


@pytest.mark.slow
@each_homework
def test_data_have_the_stated_properties_for_500_students(name, capsys):
    assert_properties = globals()[f"assert_{name}_properties"]
    for number in range(500):
        assert_properties(solve_for_student(name, f"s{number}"))
        assert not re.findall("[✗○].*", capsys.readouterr().out), number


def test_hw1_key():
    a = solve_for_student("hw1")
    times = np.array([20.0, 31, 47])
    mse = [np.mean((times - m) ** 2) for m in (30, 35)]
    assert_close(a.mean_and_variance(30, mse[0], 35, mse[1]), [times.mean(), times.var()])
    assert a.mean_and_variance(30, 164, 35, 89) == (40, 64)
    excess = a.south_line[0] ** 2 * a.km.var() / a.km.mean() ** 2
    assert_close(np.mean(a.rate_residuals**2), a.mse_line + excess)
    assert_close(a.south_line, fit_reference(a.minutes, a.km).params)
    assert_close(a.mse_line, fit_reference(a.minutes, a.km).ssr / 40)
    n, sx, sy, compute_sxx, sxy = a.data.north_totals
    X = sm.add_constant(a.km)
    assert_close(
        (X.T @ X + [[n, sx], [sx, compute_sxx]]) @ a.joint_line, X.T @ a.minutes + [sy, sxy]
    )
    assert_close(fit_reference(np.array([0, 0, -5, 10, -5, 0, 0, 0]), a.km[:8]).params, 0)
    rise, turn = fit_reference(np.eye(40)[5], a.km).params
    assert_close(a.pivot(a.km, 5), -rise / turn)


def test_hw2_key():
    a = solve_for_student("hw2")
    assert_close(a.slope_recalled, fit_reference(a.son, a.recalled).params[1])
    assert_close(
        a.corrected_slope(a.recalled, a.son, 2),
        np.cov(a.recalled, a.son, ddof=0)[0, 1] / (a.recalled.var() - 4),
    )
    b = fit_reference(a.after[~a.warned], a.before[~a.warned]).params
    assert_close(
        a.letter_effect, b[0] + b[1] * a.before[a.warned].mean() - a.after[a.warned].mean()
    )
    fit = fit_reference(np.log(a.sediment), np.log(a.flow))
    grams = 86_400 * a.daily_flow * np.exp(fit.predict(sm.add_constant(np.log(a.daily_flow))))
    assert_close(a.load_daily, grams.sum() / 1e6)
    max_grams = 86_400 * a.daily_flow * np.exp(fit.fittedvalues.max())
    assert_close(a.load_capped, np.minimum(grams, max_grams).sum() / 1e6)
    assert_close(a.load_factor, a.total_load(*a.rating, 2 * a.daily_flow) / a.load_daily)


def test_hw2_attenuation():
    x, noise, u = np.random.RandomState(0).normal(size=(3, 400_000))
    x, u = 3 * x, 2 * u
    assert ll.ols(x + u, 0.5 * x + noise).slope == pytest.approx(0.5 * 9 / (9 + 4), abs=0.005)
    assert ll.ols(x, 0.5 * x + noise + u).slope == pytest.approx(0.5, abs=0.005)


def test_hw3_key():
    a = solve_for_student("hw3")
    x, later = np.tile(a.standard, 2), np.repeat([0, 1], 48)
    fit = fit_reference(np.concatenate([a.readings[a.sound], a.data.retest]), x, later, x * later)
    assert_close(
        [a.slope_change, a.change_stderr, a.p_change], [fit.params[3], fit.bse[3], fit.pvalues[3]]
    )
    lines = [stats.linregress(a.standard, row) for row in a.data.repeats]
    assert sum(abs(f.slope - 1) < a.multiplier * f.stderr for f in lines) == 950
    low, high = a.standard.min(), a.standard.max()

    def compute_sxx(runs):
        return np.repeat([low, high], runs // 2).var() * runs

    assert_close(a.sd_ratio**2, 48 * a.standard.var() / compute_sxx(48))
    assert (
        compute_sxx(int(a.runs_needed) - 2)
        < 48 * a.standard.var()
        <= compute_sxx(int(a.runs_needed))
    )
    plain = fit_reference(a.field_reading, a.field_standard)
    perturbed = fit_reference(a.field_reading + 20 * (np.arange(10) == 9), a.field_standard)
    assert_close(a.shows_last, perturbed.resid[9] - plain.resid[9])
    assert perturbed.params[1] - plain.params[1] == pytest.approx(0.15, abs=0.015)

    e = fit_reference(a.readings[a.noisy], a.standard).resid
    scaled = stats.norm.fit(e / np.sqrt(a.standard), floc=0)[1]
    assert_close(a.c_hat, scaled**2)
    growing = stats.norm.logpdf(e, scale=scaled * np.sqrt(a.standard))
    assert_close(a.likelihood_gain, np.sum(growing - stats.norm.logpdf(e, scale=e.std())))


def test_hw4_key():
    a = solve_for_student("hw4")
    fit = sm.WLS(a.gas, a.X, a.homes).fit()
    assert_close(a.fit_averages(a.X, a.gas, a.homes), [fit.params, fit.bse])
    assert_close([a.t_altitude, a.t_frost], fit.tvalues[3:])
    assert_close(a.f_weather, fit.f_test(np.eye(5)[3:]).fvalue)
    assert stats.f.isf(0.01, 2, 55) == pytest.approx(5, abs=0.02)
    A = np.linalg.pinv(a.X)
    assert_close(
        a.variance_ratio, (A @ np.diag(1 / a.homes) @ A.T / fit.normalized_cov_params)[1, 1]
    )
    days = sm.add_constant(np.column_stack([a.thermostat, a.cold]))
    assert_close(a.interval_gls, sm.GLS(a.use, days, a.correlation).fit().conf_int()[1])

    ends = 3 * np.eye(8)[[0, -1]]
    moves = [
        ll.gls(a.data.pilot_area, end, cov).slope
        for cov in (np.ones(8), 1 / a.data.pilot_homes)
        for end in ends
    ]
    assert np.round(moves, 3).tolist() == [-0.017, 0.017, -0.001, 0.032]


def test_derivations():
    x, y = sp.Matrix(sp.symbols("x:3")), sp.Matrix(sp.symbols("y:3"))
    c, mean, ones = sp.Symbol("c"), sum(x) / 3, sp.ones(3, 1)
    slope = (x - mean * ones).dot(y) / (x - mean * ones).dot(x)
    intercept = sum(y) / 3 - slope * mean
    e, u = y - intercept * ones - slope * x, y - sum(y) / sum(x) * x
    excess = intercept**2 * (x - mean * ones).dot(x) / mean**2
    assert sp.cancel((u.dot(u) - e.dot(e) - excess).subs({x[0]: 1, x[1]: 2})) == 0

    def sum_squares_about(centre):
        return sum((value - centre) ** 2 for value in x)

    assert (
        sp.expand(sum_squares_about(c) - sum_squares_about(sum(x) / 3) - 3 * (sum(x) / 3 - c) ** 2)
        == 0
    )
