import io
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import example, given, settings
from hypothesis import strategies as st

import linreg_lesson as ll
from linreg_lesson.regression import RowsLeftOutWarning
from linreg_lesson.regression.inputs.formula_text import to_formula_names

AMES = ll.datasets.ames().dropna()
NEW_ROWS = AMES.iloc[[5, 700, 41]]
SMALL_TABLE = pd.DataFrame(
    {
        "x": [1.0, 2, 3, 4, 5, 7],
        "y": [12.0, 13, 15, 16, 14, 20],
        "site": list("abcabc"),
        "code": [1, 2, 3, 1, 2, 3],
    }
)


@pytest.mark.parametrize(
    "formula",
    [
        "price ~ area",
        "price ~ 1",
        "price ~ area - 1",
        "np.log(price) ~ np.log(area) + sale_condition",
        "price ~ center(area) * sale_condition",
        "price ~ area + I(area ** 2) + C(garage_cars)",
        "price ~ (area + rooms + quality) ** 2",
    ],
)
def test_formula_fit_matches_statsmodels(formula):
    actual, expected = ll.ols(formula, data=AMES), smf.ols(formula, AMES).fit()
    names = ["Intercept"] * actual.has_intercept + list(actual.names)
    assert sorted(names) == sorted(expected.params.index)
    assert actual.coef == pytest.approx(expected.params[names], rel=1e-6)
    assert actual.stderr == pytest.approx(expected.bse[names], rel=1e-6)
    assert actual.adjusted_r2 == pytest.approx(expected.rsquared_adj, abs=1e-10)
    assert actual.leverage == pytest.approx(expected.get_influence().hat_matrix_diag, abs=1e-7)
    if actual.leverage.max() < 1:
        assert actual.robust_stderr == pytest.approx(expected.HC3_se[names], rel=1e-6)
    prediction = expected.get_prediction(NEW_ROWS)
    assert actual.mean_interval(NEW_ROWS) == pytest.approx(prediction.conf_int(), rel=1e-6)
    assert actual.prediction_interval(NEW_ROWS) == pytest.approx(
        prediction.conf_int(obs=True), rel=1e-6
    )


def test_f_test_of_factor_matches_statsmodels():
    formulas = "price ~ area", "price ~ area + sale_condition"
    actual = ll.f_test(*(ll.ols(formula, data=AMES) for formula in formulas))
    smaller, larger = (smf.ols(formula, AMES).fit() for formula in formulas)
    assert (actual.statistic, actual.p, actual.df[0]) == pytest.approx(
        larger.compare_f_test(smaller)
    )


def test_gls_formula_has_expected_coef_and_robust_stderr():
    engel = ll.datasets.engel()
    actual = ll.gls("food ~ income", cov=engel.income**2, data=engel)
    expected = smf.wls("food ~ income", engel, weights=engel.income**-2).fit()
    assert actual.coef == pytest.approx([66.183048, 0.574002], rel=1e-6)
    assert actual.robust_stderr == pytest.approx(expected.HC3_se)
    assert round(ll.ols(engel.income, engel.food).robust_stderr[1], 3) == 0.066


def test_predict_transforms_raw_values_in_any_container():
    fit = ll.ols("y ~ log(x)", data=SMALL_TABLE)
    expected = fit.intercept + fit.slope * np.log(3)
    for x_new in (3, [3], {"x": 3}, SMALL_TABLE.iloc[2], SMALL_TABLE.iloc[[2]], SMALL_TABLE.x[[2]]):
        assert fit.predict(x_new) == pytest.approx(expected)
    assert fit.predict(3).shape == () and fit.predict([]).shape == (0,)
    fit = ll.ols("y ~ x + site", data=SMALL_TABLE)
    assert fit.predict({"x": [2, 5], "site": "b"}) == pytest.approx(fit.fitted[[1, 4]])
    assert np.isnan(fit.predict({"x": [2, np.nan], "site": [None, "b"]})).all()


def test_incomplete_rows_warn_and_do_not_affect_terms():
    table = pd.concat(
        [SMALL_TABLE, pd.DataFrame({"x": [90, 3], "y": [np.nan, 9], "site": ["z", None]})]
    )
    with pytest.warns(RowsLeftOutWarning, match="Left out 2 of 8"):
        fit = ll.ols("y ~ center(x) + site", data=table)
    assert fit.coef == pytest.approx(ll.ols("y ~ center(x) + site", data=SMALL_TABLE).coef)
    assert list(fit.rows) == [0, 1, 2, 3, 4, 5]


def test_numeric_categorical_keeps_level_order_and_requires_formula():
    table = SMALL_TABLE.assign(code=pd.Categorical(SMALL_TABLE.code, [3, 2, 1, 9]))
    fit = ll.ols("y ~ code", data=table)
    assert fit.names == ("code[T.2]", "code[T.1]")
    assert fit.coef == pytest.approx([17.5, -4, -3.5])
    for x in (table.code, table[["code"]], table.code.array):
        with pytest.raises(ll.FitError, match="categories, which have no slope"):
            ll.ols(x, table.y)


def test_formula_accepts_dates_and_columns_named_like_functions():
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(SMALL_TABLE.x, "D")
    fit = ll.ols("y ~ day + exp", data=SMALL_TABLE.assign(day=days, exp=SMALL_TABLE.code))
    baseline = ll.ols(["x", "code"], "y", data=SMALL_TABLE)
    assert fit.coef[1:] == pytest.approx(baseline.coef[1:])
    assert fit.predict({"day": "2020-01-04", "exp": 3}) == pytest.approx(baseline.fitted[2])


@pytest.mark.parametrize(
    ("formula", "overrides", "message"),
    [
        ("y ~ log(sit)", {}, "no column called 'sit'. Did you mean 'site'"),
        ("y ~ AMES", {}, "no column called 'AMES'"),
        ("y ~ x + x^2", {}, r"I\(x\*\*2\)"),
        ("y - code ~ x", {}, "One response"),
        (". ~ x", {}, "One response"),
        ("~ x", {}, "one ~"),
        ("y ~ x +", {}, "cannot be read"),
        ("y ~ x | site", {}, "has no"),
        ("y ~ y + x", {}, "both sides"),
        ("y ~ lgo(x)", {}, "lgo"),
        ("y ~ log(site)", {}, "cannot be worked out"),
        ("site ~ x", {}, "column of text"),
        ("y ~ log(x - 1)", {}, "is -inf in row 0"),
        ("y ~ log(x - 1.5)", {}, "is nan in row 0"),
        ("y ~ x", {"x": ["1", "2", "<0.5", "4", "5", "6"]}, "detection limit"),
        ("y ~ x", {"x": ["01", "02", "01", "02", "03", "03"]}, r"write C\(x\)"),
        ("y ~ site", {"site": "a"}, "'a' in every row"),
        ("y ~ site + C(code)", {}, "worked out exactly"),
    ],
)
def test_invalid_formula_or_data_raises(formula, overrides, message):
    with pytest.raises(ll.FitError, match=message):
        ll.ols(formula, data=SMALL_TABLE.assign(**overrides))


@pytest.mark.parametrize(
    ("formula", "x_new", "message"),
    [
        ("y ~ site", {"site": "d"}, "no site of 'd'. It knows 'a', 'b', 'c'"),
        ("y ~ C(code)", {"code": 4}, "no code of 4"),
        ("y ~ C(x // 3)", {"x": 40}, "not among the fit's levels"),
        ("y ~ x + site", {"x": 1}, "no column called 'site'"),
        ("y ~ log(x)", {"x": 0}, "is -inf"),
    ],
)
def test_predict_rejects_invalid_rows(formula, x_new, message):
    with pytest.raises(ll.FitError, match=message):
        ll.ols(formula, data=SMALL_TABLE).predict(x_new)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text().filter(lambda name: name != "y"))
@example("a`b'c")
@example("class")
@example("log")
@example("print(1) + x")
@example("flow (m³/s)")
@example("y ")
def test_to_formula_names_makes_any_name_usable(name):
    table = pd.DataFrame({"y": SMALL_TABLE.y, name: SMALL_TABLE.x})
    safe_names = to_formula_names(table)
    fit = ll.ols(f"y ~ log({safe_names[name]})", data=table.rename(columns=safe_names))
    assert fit.coef == pytest.approx(ll.ols(np.log(SMALL_TABLE.x), SMALL_TABLE.y).coef)


def test_backticks_quote_name_with_spaces():
    table = SMALL_TABLE.rename(columns={"x": "body mass"})
    fit = ll.ols("y ~ log(`body mass`) + `body mass`", data=table)
    assert fit.predict(table) == pytest.approx(ll.ols("y ~ log(x) + x", data=SMALL_TABLE).fitted)


@pytest.mark.parametrize("number", [2030, [2025, 2030.5], 20300101, 1.9e9])
def test_predict_rejects_day_counts_that_resemble_dates(number):
    fit = ll.ols(pd.date_range("2020-01-01", periods=6), SMALL_TABLE.y)
    with pytest.raises(ll.FitError, match="a date or a count of days"):
        fit.predict(number)
    assert fit.predict(np.timedelta64(2030, "D")) == pytest.approx(fit.intercept + 2030 * fit.slope)
    assert fit.predict(2) == pytest.approx(fit.fitted[2])


def test_predict_allows_extrapolation_by_powers_of_ten():
    fit = ll.ols(pd.DataFrame({"x": [1, 2, 4, 8]}), [3, 5, 9, 17])
    assert fit.predict(pd.DataFrame({"x": [5, 500, 5000]})) == pytest.approx([11, 1001, 10001])


@pytest.mark.parametrize("transform", [np.log, np.log10, np.sqrt])
def test_predict_rejects_untransformed_columns(transform):
    engel = ll.datasets.engel()
    fit = ll.ols(transform(engel[["income"]]), engel.food)
    for raw in (engel, engel.tail(), engel[["income"]], {"income": 2000}):
        with pytest.raises(ll.FitError, match="Was the fit's income transformed"):
            fit.predict(raw)
    assert fit.predict(transform(engel)) == pytest.approx(fit.fitted)
    baseline = ll.ols(engel[["income"]], engel.food)
    assert baseline.predict(engel * 1.1) == pytest.approx(
        baseline.predict(1.1 * engel.income.to_numpy())
    )


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_fit_prints_in_non_unicode_encodings(encoding, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    fit = ll.ols([1, 2, 3, 4], [16, 15, 13, 12])
    print(fit, fit.summary(), sep="\n")
    assert console.buffer.getvalue().startswith(b"y-hat = 17.5 - 1.4 x")


def test_widget_readout_equals_fit_equation():
    widget = ll.explore.drag_points([1, 2, 3, 4], [12, 13, 15, 16])
    assert widget.scene().readouts["Line"] == widget.fit.equation() == "ŷ = 10.5 + 1.4 x"
