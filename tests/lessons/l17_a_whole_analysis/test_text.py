import ast
import re
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from statsmodels.stats import stattools

import linreg_lesson as ll
from linreg_lesson.checks import get_registry
from linreg_lesson.notation import number
from linreg_teaching.course.building import read_source
from linreg_teaching.course.solving import solve_notebook
from tests.lessons.answers import get_expected_answer
from tests.lessons.lesson_source import LessonText, run_lesson
from tools.build_notebooks import SOURCES

LESSON = "17_a_whole_analysis"
TEXT = LessonText(LESSON)
pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")


@pytest.fixture(scope="module")
def lesson():
    matplotlib.use("agg")
    return run_lesson(LESSON)


def test_prose_matches_missing_counts_and_correlation(lesson):
    missing_counts = lesson.air.isna().sum()
    TEXT.assert_contains(
        f"of {len(lesson.air)} days, {missing_counts.ozone} have no ozone reading, "
        f"and {missing_counts.sunlight} have none",
        f"the {len(lesson.days)} of {len(lesson.air)} days",
        f"a correlation of {number(lesson.days.temperature.corr(lesson.days.wind), 1)}",
    )
    assert (
        f"{get_expected_answer('missing_by_month')[6]:.0%} of June"
        in get_registry()["missing_by_month"].praise
    )


def test_prose_mentions_every_summary_label(lesson):
    top, middle, bottom = lesson.fit.summary().tables
    labels = [
        cell.strip(" :") for table in (top, bottom) for row in table.data for cell in row[::2]
    ]
    for label in filter(None, labels + middle.data[0]):
        expected = "`Prob`" if label in ("Prob(Omnibus)", "Prob(JB)") else label
        assert expected.replace("|", "&#124;") in TEXT.prose


def test_summary_formulas_match_statsmodels(lesson):
    fit = lesson.fit
    symbols = {"SSE": fit.ssr, "SST": fit.centered_tss, "n": 111, "p": 4, r"\ell": fit.llf}
    symbols |= {
        r"R^2_\text{adj}": fit.rsquared_adj,
        "F": fit.fvalue,
        "AIC": fit.aic,
        "BIC": fit.bic,
    }
    for anchor in "rises only when $s$ falls:", "whose SSE is SST:", "charges more for each":
        TEXT.assert_formula_holds(anchor, symbols)
    actual = get_registry()["adjusted_r2_and_f"].solution(fit.rsquared, 111, 4)
    assert actual == pytest.approx((0.65502, 70.618), rel=1e-5)
    assert fit.ess == pytest.approx(fit.centered_tss - fit.ssr)
    durbin_watson = stattools.durbin_watson(fit.resid)
    assert durbin_watson == pytest.approx(2 * (1 - ll.acf(fit.resid, 1)[1]), abs=0.02)
    TEXT.assert_contains(f"Durbin–Watson value of {durbin_watson:.1f}")
    assert np.linalg.cond(np.c_[np.ones(111), (lesson.X - lesson.X.mean()) / lesson.X.std()]) < 2


def test_log_coefficients_convert_to_percent_changes(lesson):
    TEXT.assert_formula_holds("into a ratio:", {r"\hat y": 3.1, r"\hat\beta": 0.05, r"\Delta": 7})
    slope, exercise = lesson.fit.params["temperature"], get_registry()["percent_change"]
    TEXT.assert_contains(f"a coefficient of {slope:.3f} means about {np.expm1(slope):.0%} more")
    assert f"{exercise.solution(slope, 10):.0f}% more" in exercise.praise
    assert exercise.solution(np.log(2), 1) == pytest.approx(100)


def test_prose_matches_diagnostics(lesson):
    cooks = lesson.fit.get_influence().cooks_distance[0]
    second_largest, largest = np.sort(cooks)[-2:]
    day = lesson.days.iloc[cooks.argmax()]
    assert (day.month, day.day, day.ozone, round(largest / second_largest)) == (5, 21, 1, 3)
    assert day.sunlight < 10 and day.temperature < 60 and lesson.without.nobs == 110
    TEXT.assert_contains(f"a Cook's distance of {largest:.2f}")
    assert list(lesson.robust.bse[1:]) == pytest.approx([0.00759, 0.01922, 0.00066], abs=5e-6)
    assert list((lesson.robust.bse / lesson.fit.bse)[1:]) == pytest.approx([1.2] * 3, abs=0.05)
    assert (abs(lesson.without.params - lesson.fit.params) < lesson.robust.bse).all()
    for test in stattools.omni_normtest, stattools.jarque_bera:
        assert test(lesson.fit.resid)[1] < 0.01 and test(lesson.without.resid)[1] > 0.7
    low = lesson.fit.fittedvalues < lesson.fit.fittedvalues.median()
    assert lesson.fit.resid[low].std() > 1.2 * lesson.fit.resid[~low].std()


def test_curved_formula_lowers_aic_and_accepts_equivalent_formulas(lesson):
    assert smf.ols(lesson.curved_formula, lesson.days).fit().aic == pytest.approx(lesson.fit.aic)
    curved = smf.ols(get_expected_answer("curved_formula"), lesson.days).fit()
    assert (
        f"from {lesson.fit.aic:.1f} to {curved.aic:.1f}" in get_registry()["curved_formula"].praise
    )
    assert curved.params["wind"] < 0 < curved.params.iloc[-1]
    assert ll.check(
        "curved_formula", "np.log(ozone) ~ I(wind*wind) + wind + sunlight + temperature"
    )
    assert "response" in ll.check("curved_formula", "ozone ~ wind + I(wind**2)").message


def test_ridge_formulas_match_sklearn(lesson):
    Z, y = (
        ((lesson.X - lesson.X.mean()) / lesson.X.std(ddof=0)).to_numpy(),
        (lesson.y - lesson.y.mean()).to_numpy(),
    )
    slopes = Ridge(alpha=30).fit(Z, y).coef_
    symbols = {"Z": Z, "y": y, r"\lambda": 30, r"\hat\beta": slopes, "I": np.eye(3), "n": 111}
    TEXT.assert_formula_holds("they add up to zero:", symbols)
    TEXT.assert_formula_holds("and solve:", symbols)
    assert get_registry()["ridge_slopes"].solution(Z, y, 30) == pytest.approx(slopes)
    shrinkage_factor = Ridge(alpha=30).fit(Z[:, :1], y).coef_[0] / ll.ols(Z[:, 0], y).slope
    assert TEXT.evaluate_formula("least-squares slope by", symbols, inline=True) == pytest.approx(
        shrinkage_factor
    )


def test_cross_validation_selects_simple_model(lesson):
    mean, simple, flexible, *ridges = re.findall(r" (0\.\d\d)$", lesson.printed, re.MULTILINE)
    assert len(ridges) == 5 and simple < min(ridges)
    TEXT.assert_contains(f"from {flexible} to {min(ridges)}", f"the simple model's {simple}")
    TEXT.assert_contains(f"the weather removes {1 - float(simple) / float(mean):.0%}")
    assert lesson.simple.coef_ == pytest.approx(list(lesson.fit.params[1:]))
    errors = lesson.y - cross_val_predict(lesson.simple, lesson.X, lesson.y, cv=5)
    assert np.mean(abs(errors) > np.log(1.8)) == pytest.approx(1 / 4, abs=0.02)
    assert get_expected_answer("september_errors")[0] < get_expected_answer("baseline_rmse") / 2


def test_report_matches_percent_changes(lesson):
    hot, _, sunny = (100 * np.expm1(lesson.table.mul(lesson.steps, axis=0))).to_numpy()
    TEXT.assert_contains(
        "{:.0f}% more ozone (95% interval: {:.0f}% to {:.0f}%)".format(*hot),
        "{:.0f}% more ({:.0f}% to {:.0f}%)".format(*sunny),
        f"the figure for temperature is {np.expm1(10 * lesson.without.params['temperature']):.0%}",
    )


@pytest.mark.slow
def test_untagged_solved_cells_run_without_statsmodels():
    cells = [
        cell
        for cell in solve_notebook(read_source(SOURCES / f"{LESSON}.md")).cells
        if cell.cell_type == "code"
    ]
    sources = [
        cell.source for cell in cells if "needs-statsmodels" not in cell.metadata.get("tags", [])
    ]
    code = re.sub(r"^ll\.check", "assert ll.check", "\n".join(sources), flags=re.MULTILINE)
    assert sum(isinstance(line, ast.Assert) for line in ast.parse(code).body) == 8
    preamble = "import sys, matplotlib; matplotlib.use('agg'); sys.modules['statsmodels'] = None\n"
    subprocess.run(
        [sys.executable, "-X", "utf8", "-"], input=(preamble + code).encode(), check=True
    )


def test_conclusion_matches_expected_answers():
    rmse, mean = get_expected_answer("september_errors")
    TEXT.assert_contains(
        f"an RMSE of {get_expected_answer('baseline_rmse'):.1f} ppb, and the model {rmse:.1f}",
        f"mean error is −{-mean:.1f} ppb",
    )


def test_error_reduction_is_same_for_shuffled_and_leave_one_out_folds(lesson):
    influence, y = lesson.fit.get_influence(), lesson.y
    baseline_error = y.var(ddof=0) * (len(y) / (len(y) - 1)) ** 2
    reduction = 1 - np.mean(influence.resid_press**2) / baseline_error
    mean_error, linear_error, _ = lesson.fold_errors["shuffled"]
    for value in reduction, 1 - linear_error / mean_error:
        TEXT.assert_contains(f"the weather removes {value:.0%} of the error. That is the figure")
    TEXT.assert_contains(f"was {reduction:.0%} less than that of guessing the mean")


def test_cubic_fails_mainly_by_extrapolation(lesson):
    *block_errors, shuffled_error = lesson.fold_errors.loc["19 columns"]
    linear_error = lesson.fold_errors.loc["three predictors", "shuffled"]
    TEXT.assert_contains(
        "Over half of the flexible model's error comes from the first block, which is May",
        f"falls from {np.mean(block_errors):.2f} to {shuffled_error:.2f}",
        f"the simple model's {linear_error:.2f} even on shuffled folds",
    )
    assert block_errors[0] > sum(block_errors) / 2
    assert np.mean(block_errors) - shuffled_error > shuffled_error - linear_error > 0
    training_rows, test_rows = next(lesson.KFold(5).split(lesson.X))
    training_days, test_days = lesson.days.iloc[training_rows], lesson.days.iloc[test_rows]
    assert set(test_days.month) == {5}
    model = lesson.cubic(lesson.LinearRegression())
    squared_errors = (lesson.y - cross_val_predict(model, lesson.X, lesson.y, cv=5)) ** 2
    is_extrapolated = test_days.temperature < training_days.temperature.min()
    may_errors = squared_errors.iloc[test_rows]
    assert may_errors[is_extrapolated].sum() > 0.75 * may_errors.sum()


def test_report_matches_curved_wind_effect(lesson):
    changes = []
    for start in 5, 10:
        # The quadratic term is zero at both ends of the step, so the slope is the whole change.
        terms = f"I(wind / 5) + I((wind - {start}) * (wind - {start + 5}))"
        model = smf.ols(f"np.log(ozone) ~ {terms} + temperature + sunlight", lesson.days)
        fit = model.fit(cov_type="HC3", use_t=True)
        changes.append(-100 * np.expm1([fit.params.iloc[1], *fit.conf_int().iloc[1]]))
        assert "-{:.0f}% (-{:.0f}% to -{:.0f}%)".format(*changes[-1]) in lesson.printed
    TEXT.assert_contains(
        "{0:.0f}% lower at 10 mph than at 5 ({2:.0f}% to {1:.0f}% lower)".format(*changes[0]),
        "{0:.0f}% lower at 15 mph than at 10 ({2:.0f}% to {1:.0f}%)".format(*changes[1]),
        "an interaction of wind with temperature also improves the fit",
    )
    interaction_fit = smf.ols(f"{lesson.fit.model.formula} + wind:temperature", lesson.days).fit()
    assert interaction_fit.aic < lesson.fit.aic - 2


def test_weather_slopes_survive_adjusting_for_month(lesson):
    TEXT.assert_contains("ozone was highest on hot, calm, sunny days")
    fit = smf.ols(f"{lesson.fit.model.formula} + C(month)", lesson.days).fit()
    for name in lesson.weather:
        assert abs(fit.params[name] - lesson.fit.params[name]) < lesson.robust.bse[name]


def test_september_shows_no_clear_bias_or_gain_over_temperature(lesson):
    summer, september = lesson.summer, lesson.september
    errors = september.ozone - get_expected_answer("september_ozone")
    temperature_fit = ll.ols("log(ozone) ~ temperature", data=summer)
    temperature_errors = september.ozone - np.exp(temperature_fit.predict(september))
    TEXT.assert_contains(
        f"temperature alone scores {np.sqrt(np.mean(temperature_errors**2)):.1f}",
        f"on these {len(errors)} days. The standard error of that mean is {errors.sem():.1f} ppb",
    )
    assert abs(errors.mean()) < 2 * errors.sem()
    assert np.mean(temperature_errors**2) < np.mean(errors**2)


def test_linear_model_beats_ridge_on_shuffled_folds(lesson):
    TEXT.assert_contains("A cubic model, fitted by ridge regression, did no better")
    for penalty in 1, 10, 100:
        model = lesson.cubic(Ridge(alpha=penalty))
        errors = lesson.y - cross_val_predict(model, lesson.X, lesson.y, cv=lesson.shuffled)
        assert np.mean(errors**2) > lesson.fold_errors.loc["three predictors", "shuffled"]
