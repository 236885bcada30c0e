"""Sentinels and summary rows are never fitted, data rows are never dropped, ambiguity raises."""

import re

import numpy as np
import pandas as pd
import pytest

import linreg_lesson as ll
from linreg_lesson.paths import DATA
from linreg_lesson.tables import AmbiguousTableError

pytestmark = pytest.mark.filterwarnings("ignore:Left out")
PONDS = "pond,x,y\nA,1,12\nB,2,13\nC,3,15\nD,4,16\n"
SENTINELS = "x,y,wind,air\n1,12,3,7\n2,13,-7777,5\n3,15,4,6\n4,16,2,9\n5,-999999,-9999,8\n"
SUBTOTALS = "pond,x,y\nE,1,12\nE,2,13\nE {0},3,25\nW,3,15\nW,4,16\nW {0},7,31\n{1},10,56\n"


def fit_slope(table):
    return ll.ols("x", "y", data=table).slope


def capture_ambiguity(action):
    with pytest.raises(AmbiguousTableError) as caught:
        action()
    return caught.value


def test_all_sentinels_are_reported_together_and_resolved_independently(read_content):
    error = capture_ambiguity(lambda: fit_slope(read_content(SENTINELS)))
    assert [q.subject for q in error.questions] == [
        "-999999 in y",
        "-9999 in wind",
        "-7777 in wind",
    ]
    assert "missing=[-999999, -9999, -7777]" in str(error)
    table = read_content(SENTINELS, missing=[-999999, -7777])
    assert fit_slope(table) == pytest.approx(1.4)
    error = capture_ambiguity(lambda: ll.ols("x", "wind", data=table))
    assert [question.subject for question in error.questions] == ["-9999 in wind"]
    suggestions = re.findall(r"missing=(\[.*?\]|\{.*?\})", str(error))
    assert [
        read_content(SENTINELS, missing=eval(suggestion))["wind"].count()
        for suggestion in suggestions
    ] == [3, 4]


@pytest.mark.parametrize(
    "operation",
    [
        lambda table: ll.ols("x", "wind", data=table),
        lambda table: ll.ols("air ~ log(wind)", data=table),
        lambda table: ll.ols("air ~ x + C(wind)", data=table),
        lambda table: ll.ols(table[["x", "wind"]], table.air),
        lambda table: ll.ols(table.x, np.log(table.wind)),
        lambda table: ll.ols(table.x, table["wind"] / 10),
        lambda table: ll.ols(table.x.to_numpy(), table.wind.to_numpy()),
        lambda table: ll.ols(table.x, table.wind.astype(float)),
        lambda table: ll.ols("x", "w", data=table.rename(columns={"wind": "w"}).tail(4)),
        lambda table: table[table.wind > 0],
    ],
)
def test_unresolved_sentinel_blocks_only_its_column(read_content, capsys, operation):
    table = read_content(SENTINELS)
    assert "-7777 on line 3" in capsys.readouterr().out
    assert "-7777?" in repr(table)
    assert ll.ols("air ~ x", data=table).n == 5
    assert "-7777" in str(capture_ambiguity(lambda: operation(table)))


@pytest.mark.parametrize(
    "sentinel", [-9, 99, -99, 888, 9998, -99.99, 999.9, -7777, 99999999, -32768]
)
def test_outlying_repdigit_is_ambiguous(read_content, sentinel):
    assert f"missing=[{sentinel}]" in str(
        capture_ambiguity(lambda: fit_slope(read_content(f"{PONDS}E,5,{sentinel}\n")))
    )


@pytest.mark.parametrize("values", ["88 91 99 95", "12 13 15 5000", "-77 -60 -70 5", "99 99 88 77"])
def test_ordinary_outlier_or_in_range_repdigit_is_data(read_content, values):
    assert read_content("y\n" + values.replace(" ", "\n"))["y"].tolist() == [
        *map(int, values.split())
    ]


@pytest.mark.parametrize(
    ("sentinel", "comment"),
    [(-99, "Missing: -99"), (-1, "-1 = no data"), (0, "0 is missing"), (0, "NA = 0")]
    + [(-1, "Fehlwert: -1"), (14, "missing value: 14")],
)
def test_sentinel_declared_in_a_comment_is_ambiguous(read_content, sentinel, comment):
    text = f"# {comment}\n{PONDS}E,5,{sentinel}\n"
    assert f"{sentinel} on line 7" in str(capture_ambiguity(lambda: fit_slope(read_content(text))))
    assert fit_slope(read_content(text, missing=[sentinel])) == pytest.approx(1.4)


@pytest.mark.parametrize(
    ("values", "sentinel"),
    [
        ([12, 13, 15, 16, -123456, -9999], -9999),
        ([0.12, 0.13, 0.15, 0.16, 9.99], 9.99),
        ([1, 2, 3, 4, 5] * 6 + [9], 9),
        ([*range(100, 130), -1], -1),
        ([*range(18, 90), *[-1] * 5], -1),
        (["2021-01-04", "2021-01-05", "2021-01-07", "1900-01-01"], "1900-01-01"),
    ],
)
def test_sentinel_is_detected_from_the_column_distribution(read_content, values, sentinel):
    text = "y\n" + "\n".join(map(str, values))
    (question,) = capture_ambiguity(lambda: read_content(text)).questions
    column = read_content(text, **question.apply_choice("missing", {}))["y"]
    assert column.isna().tolist() == [value == sentinel for value in values]
    assert read_content(text, missing=[])["y"].notna().all()


@pytest.mark.parametrize(
    "values",
    [[-1, 1] * 9, [-1, 0, 1] * 9, [*range(-1, 25)], [0] * 20 + [1] * 9 + [2] * 5 + [3, 3, 5, 9]],
)
def test_in_distribution_minus_one_or_nine_is_data(read_content, values):
    assert read_content("y\n" + "\n".join(map(str, sorted(values))))["y"].tolist() == sorted(values)


def test_comment_counting_missing_values_declares_no_sentinel(read_content):
    assert fit_slope(read_content(f"# 3 days are missing\n{PONDS}")) == pytest.approx(1.4)


def test_sentinel_in_one_column_can_be_data_in_another(read_content):
    text = "x,y\n1000,12\n999,13\n1002,15\n1001,999\n"
    (question,) = capture_ambiguity(lambda: read_content(text)).questions
    assert read_content(text, **question.apply_choice("missing", {})).count().tolist() == [4, 3]


@pytest.mark.parametrize(
    "text",
    [
        SUBTOTALS.format("Total", "Grand Total"),
        PONDS + ",,\nMean,2.5,14\nSD,1.29,1.83\nSE,0.65,0.91\n",
        PONDS + "Min,1,12\nMax,4,16\nMedian,2.5,14\nn,4,4\n".replace("n,4,4", "Count,4,4"),
        PONDS + "\nYhteensä,10,56\n",
        PONDS.replace("y\n", "y\nTotal,10,56\n"),
        "pond,x,y,cover\nA,1,12,40\nB,2,13,50\nC,3,15,70\nD,4,16,80\n,10,56,60\n",
        "x,y\n1,12\n2,13\n3,15\n4,16\n合計,56\n",
    ],
)
def test_summary_rows_are_skipped_with_a_note_unless_overridden(read_content, text):
    table = read_content(text)
    assert (len(table), fit_slope(table)) == (4, pytest.approx(1.4))
    assert "Left out line" in table.attrs["notes"][0]
    assert len(read_content(text, skip=[])) == len(
        [line for line in text.split() if line[-1].isdigit()]
    )


def test_subtotals_are_detected_in_any_language(read_content):
    rows = [("Itä", 11, 120), ("Itä", 25, 131), ("Itä Summa", 36, 251), ("Länsi", 31, 157)]
    rows += [("Länsi", 47, 160), ("Länsi Summa", 78, 317), ("Kaikki", 114, 568)]
    assert read_content(pd.DataFrame(rows, columns=["p", "x", "y"]).to_csv(index=False)).shape == (
        4,
        3,
    )


def test_skip_overrides_one_row_independently(read_content):
    text = SUBTOTALS.format("Total", "Grand Total")
    assert read_content(text, skip={4: False})["y"].tolist() == [12, 13, 25, 15, 16]
    assert read_content(text, skip=[2])["y"].tolist() == [13, 15, 16]


def test_summary_keyword_alone_skips_no_row(read_content):
    table = read_content(PONDS.replace("C,", "Total phosphorus,").replace("D,", "Total nitrogen,"))
    assert (len(table), table.attrs["notes"]) == (4, [])


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n10,98\n20,196\n30,294\n40,392\n100,980\n",
        PONDS + "Total,12,70\n",
        PONDS + "Yhteensä,10,56\n",
        PONDS + "Keskiarvo,2.5,14\n",
        PONDS + "Écart-type,1.291,1.826\n",
        PONDS + "Yhteensä,11,60\n",
        PONDS + ",11,60\n",
        "state,x,y\nAL,10,12.1\nAK,20,13.3\nAZ,30,15.2\nAR,45,16.9\nUnited States,105,15.3\n",
        PONDS + "#E,5,50\n",
        "pond,x,y\nA,1.25,12.4\nB,4.81,13.6\nC,3.32,19.1\nD,2.07,16.8\nSuurin,4.81,19.1\n",
    ],
)
def test_aggregate_match_alone_or_label_alone_is_ambiguous(read_content, text):
    assert re.search(
        r"skip=\[6\].*skip=\{6: False\}", str(capture_ambiguity(lambda: read_content(text)))
    )
    assert [len(read_content(text, skip=skip)) for skip in ([6], {6: False}, [])] == [4, 5, 5]


def test_two_row_subtotals_among_unique_labels_are_ambiguous(read_content):
    text = "who,x,y\nAnn,46,95\nBo,57,328\nItä,103,423\nCy,34,865\nDi,398,108\nLänsi,432,973\n"
    assert "skip=[4, 7]" in str(capture_ambiguity(lambda: read_content(text)))


def test_subtotals_among_ratings_are_ambiguous(read_content):
    rows = pd.DataFrame(np.random.RandomState(0).randint(1, 6, size=(300, 3)), columns=list("xyz"))
    parts = [part for half in (rows[:150], rows[150:]) for part in (half, half.agg(["sum"]))]
    assert "skip=[152, 303]" in str(
        capture_ambiguity(lambda: read_content(pd.concat(parts).to_csv(index=False)))
    )


def test_total_in_the_middle_of_a_long_file_is_ambiguous(read_content):
    rows = pd.DataFrame(np.random.RandomState(0).randint(100, size=(6000, 2)))
    text = rows.to_csv(index=False, header=False)
    text = f"x,y\n{text}{rows[0].sum()},{rows[1].sum()}\n{text}"
    assert "skip=[6002]" in str(capture_ambiguity(lambda: read_content(text)))


def test_doubling_sequence_is_not_a_total(read_content):
    assert (
        len(read_content("x,y\n" + "".join(f"{2**k},{3 * 2**k + k % 2}\n" for k in range(8)))) == 8
    )


def test_row_starting_with_a_spreadsheet_error_is_not_a_comment(read_content):
    assert read_content("x,y\n1,12\n2,13\n#N/A,14\n3,15\n4,16\n")["y"].tolist() == [
        12,
        13,
        14,
        15,
        16,
    ]


def test_parenthesized_integers_are_ambiguous(read_content):
    text = f"{PONDS}E,5,(1)\nF,6,(2)\n"
    (question,) = capture_ambiguity(lambda: fit_slope(read_content(text))).questions
    assert fit_slope(
        read_content(text, **question.apply_choice("a footnote", {}))
    ) == pytest.approx(1.4)
    assert read_content(text, **question.apply_choice("a negative number", {}))["y"].tolist()[
        4:
    ] == [-1, -2]


def test_two_digit_years_default_to_the_past(read_content):
    table = read_content("x,y\n31-Jan-50,12\n31-Jan-70,13\n31-Jan-90,15\n31-Jan-10,16\n")
    assert table["x"].dt.year.tolist() == [1950, 1970, 1990, 2010]


def test_two_digit_years_spanning_today_are_ambiguous(read_content):
    years = [pd.Timestamp.now().year + offset for offset in (-1, 0, 1, 2)]
    text = "x,y\n" + "".join(f"1 Jan {year % 100},5\n" for year in years)
    (question,) = capture_ambiguity(lambda: read_content(text)).questions
    answer = question.apply_choice(f"{years[0]} to {years[-1]}", {})
    assert read_content(text, **answer)["x"].dt.year.tolist() == years


def test_future_date_in_the_current_two_digit_year_is_ambiguous(read_content):
    year = pd.Timestamp.now().year
    text = f"x,y\n1 Jan {year % 100 - 1},5\n31 Dec {year % 100} 23:59:59,6\n"
    (question,) = capture_ambiguity(lambda: read_content(text)).questions
    assert (
        read_content(text, **question.apply_choice(f"up to {year - 1}", {}))["x"].dt.year.max()
        < year
    )


def test_possibly_year_first_dates_are_ambiguous(read_content):
    text = "x,y\n21-03-14,12\n21-03-15,13\n21-03-16,15\n21-03-17,16\n"
    assert "could start with the year" in str(capture_ambiguity(lambda: read_content(text)))
    assert fit_slope(read_content(text, dates={"x": "year first"})) == pytest.approx(1.4)


def test_eight_digit_dates_are_parsed(read_content):
    text = "x,y\n20210130,12\n20210131,13\n20210201,15\n20210202,16\n"
    assert fit_slope(read_content(text)) == pytest.approx(1.4)
    assert read_content(text, dates={"x": "as written"})["x"][0] == 20210130


@pytest.mark.parametrize("date_format", ["%Y%m", "%Y.%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M%S"])
def test_numeric_dates_are_parsed_with_missing_values(read_content, date_format):
    days = pd.to_datetime(["2021-10-01", "2021-12-01", None, "2022-01-01"])
    text = pd.DataFrame({"x": days.strftime(date_format), "y": [5, 3, 9, 4]}).to_csv(index=False)
    assert read_content(text)["x"].tolist() == days.tolist()


@pytest.mark.parametrize(
    "values", [[2000.01, 2000.03, 2000.08], [2019.04, 2020.04, 2021.04], [190005, 185000, 201012]]
)
def test_date_like_measurements_remain_numbers(read_content, values):
    assert read_content("x\n" + "\n".join(map(str, values)))["x"].tolist() == values


def test_reordering_rows_discards_line_numbers(read_content):
    table = read_content(f"Title\n{PONDS}E,5,\n")
    assert "line 7 of the file" in ll.ols("y ~ x", data=table).notes[0]
    assert "line 7 of the file" in ll.ols(np.log(table.x), table.y).notes[0]
    assert "row 0 " in ll.ols("y ~ x", data=table[::-1].reset_index(drop=True)).notes[0]


@pytest.mark.parametrize("path", sorted(DATA.glob("*.csv")), ids=lambda path: path.name)
def test_bundled_tables_raise_no_questions(path, capsys):
    ll.read_table(path)
    assert not re.search("read_table|which holds", capsys.readouterr().out)


def test_shared_inputs_give_the_clean_fit_with_first_choices(shared):
    names = "two_codes declared_code subtotals mean_sd_se unlabelled_total comments_with_numbers"
    for name in [*names.split(), "percent_comments", "tabs_and_spaces"]:
        (path,), arguments = (shared / "inputs").glob(f"{name}.*"), {}
        try:
            ll.read_table(path)
        except AmbiguousTableError as error:
            for question in error.questions:
                arguments = question.apply_choice(next(iter(question.choices)), arguments)
        fit = ll.ols("day", "depth", data=ll.read_table(path, **arguments))
        assert fit.coef == pytest.approx([10.5, 1.4])


def test_totals_above_their_rows_are_ambiguous(read_content):
    text = "who,x,y\nEast,60,361\nA,15,120\nB,26,130\nC,19,111\n"
    text += "West,100,459\nD,31,157\nE,47,160\nF,22,142\nGrand Total,160,820\n"
    assert "skip=[2, 6, 10]" in str(capture_ambiguity(lambda: read_content(text)))
    assert read_content(text, skip=[2, 6, 10])["who"].tolist() == list("ABCDEF")


def test_unknown_statistic_below_the_mean_is_ambiguous(read_content):
    assert "Line 7" in str(
        capture_ambiguity(lambda: read_content(PONDS + "Mean,2.5,14\nCV,51.6,13\n"))
    )


def test_label_repeated_on_adjacent_rows_is_a_group(read_content):
    assert len(read_content("state,x,y\nSC,0,0\nSC,1,3\nSD,0,0\nSD,1,3\nTN,4,5\n")) == 5


@pytest.mark.parametrize("cells", ["03/04/2021 05/04/2021 06/04/2021", "1,200 3,400 5,100"])
def test_ambiguous_column_format_blocks_only_that_column(read_content, cells):
    rows = zip(cells.split(), [1, 2, 4], [5, 7, 11], strict=True)
    table = read_content("d;x;y\n" + "".join(f"{d};{x};{y}\n" for d, x, y in rows))
    assert fit_slope(table) == pytest.approx(2)
    assert "In 'd'" in str(capture_ambiguity(lambda: ll.ols("y ~ d", data=table)))
    assert "In 'd'" in str(capture_ambiguity(lambda: ll.ols(table["d"], table["y"])))


@pytest.mark.parametrize(
    "fill_value", ["1e30", "-9.99e9", "9.96921e36", "-3.4028235e+38", "2147483647"]
)
def test_fill_value_is_ambiguous(read_content, fill_value):
    text = f"x,y\n1,12\n2,13\n9,{fill_value}\n3,15\n4,16\n"
    with pytest.raises(AmbiguousTableError, match="line 4 may be a code") as caught:
        read_content(text)
    [question] = caught.value.questions
    with pytest.warns(ll.regression.RowsLeftOutWarning):
        fit = ll.ols("x", "y", data=read_content(text, **question.apply_choice("missing", {})))
    assert fit.slope == pytest.approx(1.4)


def test_values_spanning_many_orders_of_magnitude_are_data(read_content):
    masses = ["3.3e23", "6e24", "1.9e27", "2e30", "1.3e22", "9e20", "0"]
    table = read_content("x,y\n" + "".join(f"{k},{mass}\n" for k, mass in enumerate(masses)))
    assert ll.ols("x", "y", data=table).n == 7


@pytest.mark.parametrize("code", ["SD", "Total"])
def test_fully_labelled_row_is_not_a_summary(read_content, code):
    rows = [("RU", 1992), ("SC", 1974), ("SB", 1974), (code, 1974), ("SE", 1974)]
    text = "code,name,domain,year\n" + "".join(f"{c},{c}n,{c}d,{year}\n" for c, year in rows)
    assert len(read_content(text)) == 5
