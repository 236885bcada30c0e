"""Each input type gives the known fit, or an error that names the cause."""

import datetime
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linreg_lesson as ll
from linreg_lesson.regression import RowsLeftOutWarning
from linreg_lesson.regression.inputs.naming import describe_unknown_column
from tests.regression.known_fit import X, Y, assert_known_fit

pytestmark = pytest.mark.filterwarnings("error")

CONTAINERS = {
    "tuple": tuple,
    "column": lambda values: np.array(values)[:, None],
    "nested list": lambda values: [[value] for value in values],
    "strided": lambda values: np.repeat(values, 2)[::2],
    "uint8": lambda values: np.array(values, np.uint8),
    "float16": lambda values: np.array(values, np.float16),
    "big-endian": lambda values: np.array(values, ">f8"),
    "object": lambda values: np.array(values, object),
    "Decimal": lambda values: [Decimal(value) for value in values],
    "Fraction": lambda values: [Fraction(value) for value in values],
    "unmasked": np.ma.array,
    "Series": pd.Series,
    "Index": pd.Index,
    "DataFrame": pd.DataFrame,
    "nullable": lambda values: pd.Series(values, dtype="Int64"),
}
MISSING_VALUE_CONTAINERS = {
    "NaN": lambda values: [np.nan, *values],
    "None": lambda values: [None, *values],
    "pd.NA": lambda values: [pd.NA, *values],
    "pd.NaT": lambda values: [pd.NaT, *values],
    "Decimal NaN": lambda values: [Decimal("nan"), *values],
    "Int64": lambda values: pd.Series([None, *values], dtype="Int64"),
    "Float64 frame": lambda values: pd.DataFrame({"a": [None, *values]}, dtype="Float64"),
    "masked": lambda values: np.ma.masked_equal([-999, *values], -999),
    "masked infinity": lambda values: np.ma.masked_invalid([np.inf, *values]),
    "masked column": lambda values: np.ma.masked_equal([-999, *values], -999)[:, None],
    "masked word": lambda values: np.ma.array(
        np.array(["Ice", *values], object), mask=[1, 0, 0, 0, 0]
    ),
}
DAYS = pd.date_range("2021-03-01", periods=4)
DATES = {
    "datetime64[D]": DAYS.to_numpy().astype("datetime64[D]"),
    "datetime64[ns]": DAYS.to_numpy().astype("datetime64[ns]"),
    "Series": pd.Series(DAYS),
    "DataFrame": pd.DataFrame({"x": DAYS}),
    "Timestamps": list(DAYS),
    "date objects": list(DAYS.date),
    "time zone": pd.Series(DAYS.tz_localize("UTC").tz_convert("Asia/Tokyo")),
    "aware objects": list(DAYS.tz_localize("UTC").tz_convert("America/Lima").to_pydatetime()),
    "periods": DAYS.to_period("D"),
}


@pytest.mark.parametrize("wrap", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_gives_known_fit(wrap):
    assert_known_fit(ll.ols(wrap(X), Y))
    assert_known_fit(ll.ols(X, wrap(Y)))
    assert ll.ols(wrap(X), wrap(Y)).notes == ()


@pytest.mark.parametrize(
    "prepend_missing", MISSING_VALUE_CONTAINERS.values(), ids=MISSING_VALUE_CONTAINERS
)
def test_missing_value_drops_row_with_warning_and_note(prepend_missing):
    for x, y in [(prepend_missing(X), [99, *Y]), ([99, *X], prepend_missing(Y))]:
        with pytest.warns(RowsLeftOutWarning, match="Left out 1 of 5 rows.*row 0"):
            fit = ll.ols(x, y)
        assert_known_fit(fit)
        assert fit.rows.tolist() == [1, 2, 3, 4]
        for output in (repr(fit), fit._repr_html_(), repr(fit.summary())):
            assert "Left out 1 of 5 rows" in output


def test_script_warning_has_no_path_and_fit_imports_only_numpy():
    script = """
import sys, linreg_lesson as ll
fit = ll.ols([1, 2, 3, 4, None], [12, 13, 15, 16, 0])
repr(fit), fit.stderr, fit.cooks_distance, fit.predict(2), fit.loglik
ll.acf(fit.residuals, 2), ll.qq_positions(4), ll.gls(fit.x, fit.y, fit.x).t
print([name for name in ("scipy", "pandas", "matplotlib") if name in sys.modules])
"""
    process = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert process.stdout.strip() == "[]"
    assert process.stderr.startswith("linreg_lesson:0: RowsLeftOutWarning: Left out 1 of 5")


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([], [], "at least 2 points, and there are 0"),
        ([1], [2], "at least 2 points, and there is 1"),
        ([1, None], [None, 2], "there are 0. Left out 2 of 2 rows"),
        (np.eye(3), [1, 2, 3], "at least 4 points"),
        (X, Y[:3], "x has 4 values and y has 3"),
        (X, [1], "same length"),
        ([X, Y], Y, "column_stack"),
        ([pd.Series(X), pd.Series(Y)], Y, "pd.concat"),
        (X, np.ones((4, 2)), "y must be one column"),
        ([[1, 2], [3]], [1, 2], "rows of x differ in length"),
        (np.ones((4, 1, 1)), Y, r"shape \(4, 1, 1\)"),
        (3, 4, "x is one int"),
        (None, Y, "x is one NoneType"),
        (set(X), Y, "x is one set"),
        ("flow", "solids", "pass data="),
        (list("abcd"), Y, "'a' in row 0.*column of text"),
        (list("1234"), Y, "'1' in row 0.*is text.*astype"),
        (["1", "2", "oops", "4"], Y, "'oops' in row 2"),
        (X, [12, "Ice", 15, 16], "y has 'Ice' in row 1"),
        (X, [12, "", 15, 16], "y has '' in row 1"),
        (X, np.array(Y) * 1j, "12j in row 0.*not a real number"),
        ([1, 2, datetime.date(2020, 1, 1), 4], Y, "in row 2"),
        (X, DAYS, "holds dates"),
        ([1, 2, -np.inf, 4], Y, "x is -inf in row 2.*log of 0"),
        ([1, None, 3, 4], [1, 2, 3, np.inf], "y is inf in row 3"),
        (np.c_[X, [1, np.inf, 0, 2]], Y, "x2 is inf in row 1"),
        ([1, 2, 3, 1e308], Y, "larger units"),
        ([1, 2, 3, 10**400], Y, "larger units"),
        (np.array(X) * 1000 + 17 * 10**17, Y, "Subtract"),
    ],
)
def test_invalid_input_error_names_the_cause(x, y, message):
    with pytest.raises(ll.FitError, match=message):
        ll.ols(x, y)


@pytest.mark.parametrize("cell", ["<0.5", " < 0,5", ">2400", "≤1", "ND"])
@pytest.mark.parametrize("valid_cells", [[12.0, 13.0, 16.0], ["12", "13", "16"]])
def test_non_detect_error_names_value_row_and_options(cell, valid_cells):
    table = pd.DataFrame(
        {"flow": X, "solids": [*valid_cells[:2], cell, valid_cells[2]]}, index=[7, 8, 9, 9]
    )
    with pytest.raises(ll.FitError) as error:
        ll.ols("flow", "solids", data=table)
    for part in (f"solids has '{cell}'", "labelled 9 (position 2", "half the limit", "bias"):
        assert part in str(error.value)


def test_series_are_aligned_by_label():
    x, y = pd.Series(X, list("abcd")), pd.Series(Y, list("abcd"))
    assert_known_fit(ll.ols(x, y[::-1]))
    assert_known_fit(ll.ols(x[::-1].to_frame(), y))
    assert_known_fit(ll.ols("x", "y", data={"x": x, "y": y[::-1]}))
    assert_known_fit(ll.ols(x.set_axis(list("aabb")), y.set_axis(list("aabb"))))


@pytest.mark.parametrize("labels", ["abce", "abc", "aabc", "abcde"])
def test_series_with_mismatched_labels_raise(labels):
    with pytest.raises(ll.FitError, match="cannot be paired by label"):
        ll.ols(pd.Series(X, list("abcd")), pd.Series(range(len(labels)), list(labels)))


def test_table_supplies_names_and_unused_columns_are_ignored():
    table = pd.DataFrame({"flow": X, "solids": Y, "remark": ["ok", None, "<1", None]})
    for x in ("flow", ["flow"], table.columns[:1], table.flow):
        fit = ll.ols(x, "solids", data=table)
        assert_known_fit(fit)
        assert (fit.names, fit.y_name) == (("flow",), "solids")
    assert_known_fit(ll.ols(X, "solids", data=table))
    assert_known_fit(ll.ols(0, 1, data=pd.DataFrame(np.c_[X, Y])))
    with pytest.raises(ll.FitError, match="Did you mean 'solids'"):
        ll.ols("flow", "soilds", data=table)
    with pytest.raises(ll.FitError, match="More than one column"):
        ll.ols("flow", "solids", data=table[["flow", "flow", "solids"]])
    with pytest.raises(ll.FitError, match="data=table"):
        ll.ols("flow", "solids", table)


@pytest.mark.parametrize("misspelling", ["Discharge_CMS", "dischrge_cms", " discharge_cms", "cms"])
def test_unknown_column_message_suggests_closest_name(misspelling):
    assert "Did you mean 'discharge_cms'?" in describe_unknown_column(
        misspelling, ["date", "discharge_cms", 3]
    )


def test_unknown_column_message_without_match_lists_columns():
    assert (
        describe_unknown_column("zzz", "ab")
        == "There is no column called 'zzz'. The columns are 'a', 'b'."
    )


@pytest.mark.parametrize("dates", DATES.values(), ids=DATES)
def test_dates_convert_to_days_since_earliest(dates):
    fit = ll.ols(dates, Y)
    assert_allclose(fit.coef, [11.9, 1.4])
    assert "days since 2021-03-01" in fit.equation()
    assert "per day" in repr(fit)
    assert_allclose(fit.predict(dates), fit.fitted)
    assert_allclose(fit.predict(fit.x), fit.fitted)
    for day in ("2021-03-11", datetime.date(2021, 3, 11), pd.Timestamp("2021-03-11")):
        assert fit.predict(day) == pytest.approx(25.9)


@pytest.mark.parametrize("container", [list, pd.Series, np.asarray])
def test_missing_date_drops_row(container):
    with pytest.warns(RowsLeftOutWarning):
        assert ll.ols(container(DAYS.insert(4, pd.NaT)), [*Y, 0]).slope == pytest.approx(1.4)


def test_months_centuries_and_durations_convert_to_days():
    months = np.arange("2021-01", "2021-05", dtype="datetime64[M]")
    assert ll.ols(months, Y).x.tolist() == [0, 31, 59, 90]
    centuries = np.array(["1700-01-01", "2200-01-01"], "datetime64[ns]")
    assert ll.ols(centuries, [0, 1]).x.tolist() == [0, 182_621]
    hours = ll.ols(pd.to_timedelta(X, unit="h"), Y)
    assert hours.slope == pytest.approx(1.4 * 24)
    assert "in days" in hours.notes[0]


def test_predict_matches_columns_by_name():
    table = pd.DataFrame({"a": X, "b": [1, 0, 0, 5], "y": Y})
    fit = ll.ols(["a", "b"], "y", data=table)
    assert_allclose(fit.predict(table[["y", "b", "a"]]), fit.fitted)
    for point in ({"b": 5, "a": 4}, table.loc[3, ["b", "a"]], [4, 5]):
        assert fit.predict(point) == pytest.approx(fit.fitted[3])
    assert fit.predict({"a": [1, 2, 3], "b": 0}).shape == (3,)
    with pytest.raises(ll.FitError, match="no column called 'b'"):
        fit.predict(table[["a", "y"]])
    with pytest.raises(ll.FitError, match=r"2 values for each point \(a, b\)"):
        fit.predict([1, 2, 3])


def test_a_transformed_series_is_not_matched_to_its_raw_column():
    table = pd.DataFrame({"flow": np.exp(X), "solids": Y})
    for x_new in (table, table.iloc[0]):
        with pytest.raises(ll.FitError, match="transformed in the same way"):
            ll.ols(np.log(table.flow), table.solids).predict(x_new)
    by_name = ll.ols("flow", "solids", data=table)
    assert by_name.predict(table.iloc[0]) == pytest.approx(by_name.fitted[0])


def test_predict_preserves_input_shape():
    fit = ll.ols(X, Y)
    assert isinstance(fit.predict(5), float)
    assert fit.predict(np.ones((3, 1))).shape == (3,)
    assert fit.mean_interval(5).shape == (2,)
    assert fit.prediction_interval(np.ones((3, 4))).shape == (3, 4, 2)
    assert_allclose(fit.predict([0, None]), [10.5, np.nan])
    for invalid, message in [(DAYS, "not dates"), (np.inf, "infinite"), ("five", "text")]:
        with pytest.raises(ll.FitError, match=message):
            fit.predict(invalid)
