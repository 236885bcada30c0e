"""Parsing of numbers, dates and identifiers in their common formats."""

import numpy as np
import pandas as pd
import pytest

import linreg_lesson as ll
from linreg_lesson.tables import AmbiguousTableError, TableError


@pytest.fixture
def read_column(read_content):
    """Return a function that reads `cells` as the second column of a file."""

    def read_column(cells, sep=";", **arguments):
        cells = [f'"{cell}"' if sep in cell else cell for cell in cells]
        rows = "".join(f"{row}{sep}{cell}\n" for row, cell in enumerate(cells))
        return read_content(f"x{sep}y\n{rows}", **arguments)["y"]

    return read_column


@pytest.mark.parametrize("sep", [";", ",", "\t"])
@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-2.25", "1000"],
        ["1234,5", "-2,25", "1000"],
        ["1,234.5", "−2.25", "1,000"],
        ["1.234,5", "-2,25", "1.000"],
        ["1 234,5", "2,25-", "1\u202f000"],
        ["1'234.5", "(2.25)", "1'000"],
        ["1.2345E+03", "-225e-2", "+1e3"],
        ["$1,234.50", "-$2.25", "$1,000"],
        ["1.234,50 €", "-2,25 €", "1.000 €"],
        ["R$ 1.234,50", "-R$ 2,25", "R$ 1.000"],
        ["1 234,50 kr", "-2,25 kr", "1 000 kr"],
    ],
)
def test_number_formats_are_parsed(read_column, cells, sep):
    assert read_column(cells, sep).tolist() == [1234.5, -2.25, 1000]


@pytest.mark.parametrize("sep", [";", ",", "\t"])
def test_comma_before_three_digits_is_ambiguous(read_column, sep):
    cells = ["1,234", "12,500", "7"]
    with pytest.raises(AmbiguousTableError, match=r"'y', 1,234 .*decimal=','.*decimal='\.'"):
        read_column(cells, sep)
    assert read_column(cells, sep, decimal=",").tolist() == [1.234, 12.5, 7]
    assert read_column(cells, sep, decimal=".").tolist() == [1234, 12500, 7]


def test_point_before_three_digits_is_ambiguous_if_comma_may_be_decimal(read_column):
    assert read_column(["1.234", "2.500"], ",").tolist() == [1.234, 2.5]
    assert read_column(["1.234", "2.500"], "\t").tolist() == [1.234, 2.5]
    for sep, cells in [(";", ["1.234", "2.500"]), ("\t", ["1.234", "987"])]:
        with pytest.raises(AmbiguousTableError, match="decimal="):
            read_column(cells, sep)


def test_unit_is_stripped_only_if_every_cell_has_it(read_column, capsys):
    assert read_column(["1,5 cm", "-2cm", "30 cm"]).tolist() == [1.5, -2, 30]
    assert "in cm" in capsys.readouterr().out
    assert read_column(["1.5 m", "20 cm"]).tolist() == ["1.5 m", "20 cm"]
    assert read_column(["2 m"] * 501 + ["20 mm"] + ["2 m"] * 500)[500:503].tolist() == [
        2,
        "20 mm",
        2,
    ]


def test_decimal_separator_is_inferred_from_another_column(read_content):
    assert read_content("x;y\n0,5;1.234\n2,5;3.000\n")["y"].tolist() == [1234, 3000]
    assert read_content('x,y\n0.5,"1,234"\n2.5,"3,000"\n')["y"].tolist() == [1234, 3000]


def test_comma_list_in_one_column_does_not_imply_thousands_in_another(read_content):
    with pytest.raises(AmbiguousTableError, match="1.234"):
        read_content('answers,y\n"1,2",1.234\n"2,3",3.000\n')


@pytest.mark.parametrize(
    ("late_cell", "expected"),
    [("1.234,5", 1234.5), ("1.234", 1234), ("<0,5", "<0,5"), ("Ice", "Ice")],
)
def test_format_change_beyond_the_sample_is_parsed(read_column, late_cell, expected):
    values = read_column(["2,5"] * 700 + [late_cell] + ["2,5"] * 700)
    assert values[699:702].tolist() == [2.5, expected, 2.5]


@pytest.mark.parametrize(
    "token", ["", " ", "NA", "n/a", "NaN", "null", "-", ".", "#N/A", "#DIV/0!"]
)
def test_missing_tokens_become_nan(read_column, token):
    np.testing.assert_array_equal(read_column(["1", token, "3"]), [1, np.nan, 3])


def test_sentinel_is_ambiguous(read_column):
    cells = ["12", "-999", "15"]
    with pytest.raises(AmbiguousTableError, match=r"-999 on line 3 .*missing=\[-999\]"):
        read_column(cells)
    np.testing.assert_array_equal(read_column(cells, missing=[-999]), [12, np.nan, 15])
    assert read_column(cells, missing=[]).tolist() == [12, -999, 15]
    assert read_column(["-990", "-999", "15"]).tolist() == [-990, -999, 15]


def test_missing_argument_accepts_text(read_column):
    np.testing.assert_array_equal(read_column(["1", "dry", "3"], missing=["dry"]), [1, np.nan, 3])


@pytest.mark.parametrize("text", ["<0.5", "> 200", "ND", "12 approx", "1.2.3", "12%", "1-2"])
@pytest.mark.parametrize("row", [0, 2, 4])
def test_text_among_numbers_is_preserved_and_reported_by_ols(read_column, text, row):
    cells = ["12", "13", "15", "16"]
    values = read_column([*cells[:row], text, *cells[row:]])
    assert values.dtype == object
    assert values[row] == text
    assert {type(value) for value in values.drop(row)} == {float}
    with pytest.raises(ll.FitError, match=f"'{text}' in line {row + 2} of the file"):
        ll.ols(range(5), values)


def test_non_detect_error_suggests_substitutions(read_content):
    table = read_content("flow,solids\n1,12\n2,13\n3,15\n4,16\n5,<0.5\n")
    with pytest.raises(ll.FitError, match="<0.5.*line 6.*half the limit"):
        ll.ols("flow", "solids", data=table)


@pytest.mark.parametrize("sep", [",", ";"])
@pytest.mark.parametrize(
    "cells", [["007", "120"], ["94110"] * 500 + ["02139"], ["12345678901234567891", "12"]]
)
def test_numeric_identifiers_remain_strings(read_column, cells, sep):
    assert read_column(cells, sep).tolist() == cells


@pytest.mark.parametrize(
    "date_format",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%d %b %Y"]
    + ["%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%Y-%m-%dT%H:%MZ", "%m/%d/%Y %I:%M %p"],
)
def test_date_formats_are_parsed(read_column, date_format):
    dates = [pd.Timestamp("2021-04-03"), pd.Timestamp("2021-04-25"), pd.Timestamp("1999-12-01")]
    assert read_column([date.strftime(date_format) for date in dates]).tolist() == dates


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["25-Mar-69", "25-Mar-68"], ["1969-03-25", "1968-03-25"]),
        (["01/2021", "10/2021"], ["2021-01-01", "2021-10-01"]),
        (["01.2021", "10.2021"], ["2021-01-01", "2021-10-01"]),
        (["2021-03-25 10:00 GMT+2"], ["2021-03-25 08:00"]),
    ],
)
def test_two_digit_years_month_only_dates_and_time_zones_are_parsed(read_column, cells, dates):
    assert read_column(cells).tolist() == list(map(pd.Timestamp, dates))


@pytest.mark.filterwarnings("error")
def test_infinity_is_read_without_warning_and_reported_by_ols(read_content):
    table = read_content("x,y\n1,1e400\n2,1e400\n3,15\n")
    with pytest.raises(ll.FitError, match="line 2"):
        ll.ols("x", "y", data=table)


def test_boolean_column_can_be_fitted(read_column):
    assert ll.ols(read_column(["TRUE", "FALSE", "True"]), [5, 2, 5]).slope == pytest.approx(3)


def test_day_month_order_is_ambiguous(read_column):
    cells = ["03/04/2021", "05/04/2021"]
    with pytest.raises(AmbiguousTableError, match="03/04/2021 .*dayfirst=True.*dayfirst=False"):
        read_column(cells)
    assert read_column(cells, dayfirst=True).dt.month.tolist() == [4, 4]
    assert read_column(cells, dayfirst=False).dt.month.tolist() == [3, 5]
    with pytest.raises(TableError, match="25/04/2021 .* 04/26/2021"):
        read_column(["25/04/2021", "04/26/2021"])


@pytest.mark.parametrize("invalid_date", ["2021-02-30", "2021-13-01", "unknown", "2021"])
def test_invalid_date_remains_text(read_column, invalid_date):
    assert read_column(["2021-02-01", invalid_date, "2021-02-03"])[1] == invalid_date


def test_date_column_can_be_a_predictor(read_content):
    fit = ll.ols("day", "y", data=read_content("day,y\n13/03/2021,1\n15/03/2021,2\n17/03/2021,3\n"))
    assert fit.slope == pytest.approx(0.5)
    assert "per day" in fit.notes[0]


def test_unknown_column_error_suggests_a_name(read_content):
    table = read_content("flow,solids\n1,2\n3,4\n")
    for lookup in (lambda: table["Solid"], lambda: table.head()[["flow", "Solid"]]):
        with pytest.raises(KeyError, match="Did you mean 'solids'"):
            lookup()


def test_html_repr_escapes_names_and_disables_mathjax(read_content):
    html = read_content("<b>cost</b> in $ per $1000,y\n1,2\n").head()._repr_html_()
    assert "&lt;b&gt;cost&lt;/b&gt; in $ per $1000" in html
    assert "tex2jax_ignore" in html
