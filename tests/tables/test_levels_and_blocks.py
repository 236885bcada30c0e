"""Labels that look missing, second blocks, off-scale codes, times, and the limit on columns."""

import json

import pandas as pd
import pytest

import linreg_lesson as ll
from linreg_lesson.tables import AmbiguousTableError, TableError
from linreg_lesson.tables.layout import MAX_COLUMNS

pytestmark = pytest.mark.filterwarnings("ignore:Left out")
CLEAN_CSV = "x,y\n1,12\n2,13\n3,15\n4,16\n"


def answer_questions(path, formula):
    """Return the error that fitting `path` raises, and the fit with each first choice."""
    with pytest.raises(AmbiguousTableError) as caught:
        ll.ols(formula, data=ll.read_table(path))
    arguments = {}
    for question in caught.value.questions:
        arguments = question.apply_choice(next(iter(question.choices)), arguments)
    return caught.value, ll.ols(formula, data=ll.read_table(path, **arguments))


@pytest.mark.parametrize(
    ("name", "formula", "cause", "row_count", "last_coefficient"),
    [
        ("level_called_none.csv", "height ~ fertiliser", "'None' may name a group", 9, -4.933),
        ("plus_minus_levels.csv", "product ~ enzyme", "'-' may name a group", 6, -3.767),
        ("linest_block.xlsx", "absorbance ~ conc", "Lines 9 to 13", 6, 0.1203),
        ("two_tables.csv", "Small ~ Mkt", "second table", 6, 0.1797),
        ("filtered_rows.xlsx", "stretch ~ load", "hidden", 5, 1.993),
        ("survey_code.csv", "y ~ s", "-8 on line 3", 56, 2.049),
    ],
)
def test_shared_input_is_ambiguous(shared, name, formula, cause, row_count, last_coefficient):
    error, fit = answer_questions(shared / "inputs" / name, formula)
    assert cause in str(error)
    assert (fit.n, fit.coef[-1]) == (row_count, pytest.approx(last_coefficient, rel=1e-3))


@pytest.mark.parametrize(
    ("name", "x", "y", "row_count", "slope"),
    [
        ("comment_above_numbers.txt", "column 1", "column 2", 5, 98),
        ("survey_export.csv", "Q1", "Q2", 7, 0.6935),
        ("row_names.csv", "dose", "height", 5, 1.928),
        ("clock_times.csv", "time", "temp", 8, -850.3),
        ("durations.xlsx", "elapsed", "temp", 6, -7.431),
    ],
)
def test_shared_input_gives_its_slope(shared, name, x, y, row_count, slope):
    fit = ll.ols(x, y, data=ll.read_table(shared / "inputs" / name))
    assert (fit.n, fit.slope) == (row_count, pytest.approx(slope, rel=1e-3))


def test_colon_in_a_label_is_not_a_footnote(shared):
    assert ll.read_table(shared / "inputs/colon_in_a_name.csv")["depth"].tolist() == [4, 6, 3, 5]


def test_word_among_quantities_is_named(shared):
    table = ll.read_table(shared / "inputs/units_and_a_word.csv")
    with pytest.raises(ll.FitError, match="'unknown' in line 6"):
        ll.ols("y ~ w", data=table)


def test_lists_of_choices_are_ambiguous(shared):
    path = shared / "inputs/survey_export.csv"
    with pytest.raises(AmbiguousTableError, match="list of choices"):
        ll.ols("Q3", "Q2", data=ll.read_table(path))
    assert ll.read_table(path, decimal=".")["Q3"].tolist()[:2] == ["1,3", "2"]
    assert ll.read_table(path, decimal=",")["Q3"].tolist()[:2] == [1.3, 2]


@pytest.mark.parametrize("token", ["None", "NA", "-"])
def test_missing_argument_decides_a_token_among_labels_only(read_content, token):
    text = f"g,y\n{token},1\n{token},2\na,3\nb,{token}\n"
    for missing, count in ({token: False}, 4), ([], 4), ([token], 2), ([("g", token)], 2):
        assert read_content(text, missing=missing).count().tolist() == [count, 3]


@pytest.mark.parametrize("row", ["# of eggs,5", "Source: the mill,5"])
def test_full_row_with_a_note_like_label_is_ambiguous(read_content, row):
    text = f"kind,y\na,1\nb,2\nc,4\n{row}\n"
    with pytest.raises(AmbiguousTableError, match="Line 5"):
        read_content(text)
    assert read_content(text, skip={5: False})["y"].tolist() == [1, 2, 4, 5]


@pytest.mark.parametrize("header", ["x,y\n", "\nx,y\n", "\nAutumn\nday,depth\n"])
def test_second_table_is_skipped_or_pooled_as_answered(read_content, header):
    text = f"{CLEAN_CSV}{header}5,20\n6,19\n"
    with pytest.raises(AmbiguousTableError, match="second table") as caught:
        read_content(text)
    (question,) = caught.value.questions
    for choice, expected in ("not data", [1, 2, 3, 4]), ("data", [1, 2, 3, 4, 5, 6]):
        assert read_content(text, **question.apply_choice(choice, {}))["x"].tolist() == expected


def test_only_unlike_rows_after_a_gap_are_ambiguous(read_content):
    assert len(read_content(f"{CLEAN_CSV}\n5,18\n6,19.5\n")) == 6
    text = f"{CLEAN_CSV}\n1.4,10.5\n0.1414,0.3873\n0.98,0.3162\n"
    with pytest.raises(AmbiguousTableError, match=r"skip=\[range\(7, 10\)\]"):
        read_content(text)
    assert len(read_content(text, skip=[range(7, 10)])) == len(read_content(text, skip=[7, 8, 9]))


@pytest.mark.parametrize("code", [-8, -2, 9, 55, 97])
def test_value_far_outside_a_short_scale_is_ambiguous(read_content, code):
    with pytest.raises(AmbiguousTableError, match=rf"missing=\[{code}\]"):
        read_content("y\n" + "1\n2\n3\n4\n5\n" * 4 + f"{code}\n")


@pytest.mark.parametrize(
    ("cells", "mode", "minutes"),
    [
        (["9:30", "10:05", "NA"], None, [570, 605]),
        (["12:30 AM", "1:05 pm", "1:05:30 PM"], None, [30, 785, 785.5]),
        (["25:30", "31:15"], "minutes", [25.5, 31.25]),
        (["25:30", "31:15"], "hours", [1530, 1875]),
        (["23:00", "23:30", "00:00", "00:30"], "overnight", [1380, 1410, 1440, 1470]),
    ],
)
def test_times_become_timedeltas(read_content, cells, mode, minutes):
    text = "t,y\n" + "".join(f"{cell},5\n" for cell in cells)
    if mode:
        with pytest.raises(AmbiguousTableError, match=mode):
            read_content(text)
    times = read_content(text, dates={"t": mode} if mode else None)["t"]
    assert (times.dropna() / pd.Timedelta(minutes=1)).tolist() == minutes


def test_ratios_can_stay_text(read_content):
    table = read_content("t,y\n1:10,5\n1:20,6\n", dates={"t": "as written"})
    assert table["t"].tolist() == ["1:10", "1:20"]


def test_word_among_times_is_named(read_content):
    with pytest.raises(ll.FitError, match="'late' in line 4"):
        ll.ols("t", "y", data=read_content("t,y\n9:30,1\n9:45,2\nlate,4\n10:30,8\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1," * (MAX_COLUMNS + 1), "2,000 columns"),
        ("12 " * 150_000, "2,000 columns"),
        ("a;" * 10**6, "2,000 columns"),
        (json.dumps([{"x": 1, "y": 2}] * 3000), "JSON"),
        (json.dumps({"x": [1, 2]}, indent=2), "JSON"),
    ],
    ids=["commas", "spaces", "2 MB", "records", "indented"],
)
def test_wide_file_or_json_is_rejected(read_content, text, message):
    with pytest.raises(TableError, match=message):
        read_content(text)
