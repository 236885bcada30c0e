"""Homework 5's answer key against independent calculations, and its model answers' figures."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import linreg_lesson as ll
from tests.teaching.grading.factories import SOURCE_DIRECTORY, compute_solutions


def test_the_answer_key_matches_statsmodels():
    a = SimpleNamespace(**compute_solutions("hw5", "ab123"))
    fields, soils = a.fields, [rows for _, rows in a.fields.groupby("soil")]
    loam_first = smf.ols("harvest ~ C(soil, Treatment(3))", fields).fit()
    assert a.soil_gaps == pytest.approx(list(loam_first.params[1:]))
    assert a.soil_f == pytest.approx(stats.f_oneway(*(rows.harvest for rows in soils)).statistic)

    m = a.soil_mean - fields.fertiliser.mean()
    u = fields.fertiliser - a.soil_mean
    assert m @ u == pytest.approx(0, abs=1e-6)
    assert [a.within, a.between] == pytest.approx([v @ fields.harvest / (v @ v) for v in (u, m)])
    assert a.within_share == pytest.approx(u @ u / (u @ u + m @ m))

    assert a.soil_slopes == pytest.approx(
        [np.polyfit(s.fertiliser, s.harvest, 1)[0] for s in soils]
    )
    interaction_fit = smf.ols("harvest ~ fertiliser * C(soil)", fields).fit()
    gap = interaction_fit.t_test([0, 0, 1, 0, 0, 100])  # statsmodels puts the factor first
    assert [a.gap_at_100, a.gap_stderr] == pytest.approx([gap.effect.item(), gap.sd.item()])
    assert a.slopes_f == pytest.approx(interaction_fit.f_test(np.eye(6)[4:]).fvalue)
    gains = (
        interaction_fit.predict(fields.assign(fertiliser=fields.fertiliser + 10))
        - interaction_fit.fittedvalues
    )
    assert [a.mean_gain, a.best_profit] == pytest.approx(
        [gains.mean(), (gains - 100).clip(0).mean()]
    )

    per_kg = smf.ols("harvest ~ I(20 * extra) + before", a.trial).fit()
    assert a.effect_interval == pytest.approx(list(per_kg.conf_int().iloc[1]))


@pytest.mark.parametrize(
    ("role", "strengths", "prefix"),
    [("confounder", [0.3, -0.8, 0.8], "give about"), ("collider", [0.3, 0.8, 0.8], "(c) About")],
)
def test_the_model_answers_quote_the_explorables_estimates(role, strengths, prefix):
    w = ll.explore.causal_paths(role, adjust=role == "collider")
    w.positions = np.array(strengths)
    assert f"{prefix} {w.scene().readouts['Mean estimate']}" in (
        SOURCE_DIRECTORY / "hw5.md"
    ).read_text("utf-8")


def read_model_advice():
    source = (SOURCE_DIRECTORY / "hw5.md").read_text("utf-8")
    return re.search(r"^The chart compares .+$", source, re.MULTILINE)[0]


def test_model_advice_is_within_word_limit():
    assert len(read_model_advice().split()) <= 150


@pytest.mark.parametrize("student_id", ["ab123", "cd456", "ef789", "gh012"])
def test_only_loam_slope_clearly_exceeds_cost(student_id):
    advice = read_model_advice()
    assert "clearly pays only on loam" in advice
    solutions = compute_solutions("hw5", student_id)
    fit = smf.ols("harvest ~ C(soil) + C(soil):fertiliser", solutions["fields"]).fit()
    clay, sand, loam = intervals = fit.conf_int().to_numpy()[3:]
    cost = int(re.search(r"It costs (\d+)", advice)[1])
    assert clay[0] < cost < clay[1] and sand[0] < cost < sand[1] and cost < loam[0]
    *slopes, margin = re.search(
        r"(\d+) kg of grain on loam, (\d+) on clay and (\d+) on sand, "
        r"each give or take about (\d+)",
        advice,
    ).groups()
    assert fit.params.iloc[[5, 3, 4]].tolist() == pytest.approx(list(map(int, slopes)), abs=2.1)
    assert np.ptp(intervals, axis=1) / 2 == pytest.approx(int(margin), abs=2)
    low, high = solutions["effect_interval"]
    assert low < solutions["soil_slopes"][2] < high
