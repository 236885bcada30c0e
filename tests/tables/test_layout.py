"""Detection of separators, encodings, headers and footnotes, and errors for malformed files."""

import pytest

import linreg_lesson as ll
from linreg_lesson.tables import AmbiguousTableError, TableError
from linreg_lesson.tables.table import MAX_TEXT_MB

CLEAN_CSV = "flow,solids\n1,12\n2,13\n3,15\n4,16\n"
EXPECTED_COLUMNS = {"flow": [1, 2, 3, 4], "solids": [12, 13, 15, 16]}
LONG_CSV = "flow,solids\n" + "".join(f"{row},{row}.5\n" for row in range(1000))
RDB = "# A gauge, by the mill\n#\nsite_no\tday\tflow\tsolids\n15s\t10d\t14n\t14n\n" + "".join(
    f"00420\t2021-03-0{x}\t{x}\t{y}\n" for x, y in zip(*EXPECTED_COLUMNS.values(), strict=True)
)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("sep", [",", ";", "\t", "|", " ", "    ", ", ", " ; "])
@pytest.mark.parametrize(
    "preamble",
    ["", "Samples, spring 2021\n\n", "\n\n# by us; 2021, 12\n", "River\nSpring\n"]
    + ["The river by the old mill\n"],
)
def test_separators_titles_and_newlines_are_detected(read_content, sep, newline, preamble):
    text = preamble + CLEAN_CSV.replace(",", sep)
    assert read_content(text.replace("\n", newline)).to_dict("list") == EXPECTED_COLUMNS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN_CSV.strip(),
        "sep=,\n" + CLEAN_CSV,
        "# " + CLEAN_CSV,
        "Title,\n,\n" + CLEAN_CSV + ",\n,\n",
        "Site:,12\nExported,2021-03-04\n\n" + CLEAN_CSV,
        "Author,Ann\n\n" + CLEAN_CSV,
        "# comment\n" * 500 + CLEAN_CSV,
        CLEAN_CSV.replace("2,13\n", "\n  \n,\n2,13\n"),
        CLEAN_CSV.replace("\n", ",,\n"),
        CLEAN_CSV.replace("\n", ",\n").replace("solids,", "solids"),
        ",,\n" + "".join(f",{line}\n" for line in CLEAN_CSV.replace(",", ",,").split()),
        CLEAN_CSV.replace("flow,solids", ' flow\xa0,"solids "'),
        "  flow  solids\n     1      12\n     2      13\n     3      15\n     4      16  \n",
        "| flow | solids |\n|---|---|\n| 1 | 12 |\n| 2 | 13 |\n| 3 | 15 |\n| 4 | 16 |\n",
    ],
)
def test_irregular_layouts_give_the_same_table(read_content, text):
    assert read_content(text).to_dict("list") == EXPECTED_COLUMNS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_excel_encodings_are_detected(read_content, encoding):
    table = read_content("débit m³/s,cost £,site\n1,2,Zürich\n3,4,Malmö\n".encode(encoding))
    assert list(table) == ["débit m³/s", "cost £", "site"]
    assert list(table["site"]) == ["Zürich", "Malmö"]


@pytest.mark.parametrize("name", ["é", "²", "€", "µg/L", "Ø", "coding: latin1 é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_mostly_numeric_file_is_decoded(read_content, name, encoding):
    assert read_content(f"{name},y\n1,–2\n".encode(encoding)).to_dict("list") == {
        name: [1],
        "y": [-2],
    }


def test_encoding_argument_overrides_detection(read_content):
    assert list(read_content("расход,соли\n1,2\n".encode("cp1251"), encoding="cp1251")) == [
        "расход",
        "соли",
    ]


@pytest.mark.parametrize("footer", ["Source: our class, 2021", "Measured by the mill", "# the end"])
@pytest.mark.parametrize(
    ("table", "rows"), [(CLEAN_CSV, 4), (LONG_CSV, 1000)], ids=["short", "long"]
)
def test_footer_is_skipped_with_a_note(read_content, capsys, table, rows, footer):
    table = read_content(f"{table}\n{footer}\n")
    assert table.shape == (rows, 2)
    assert table["flow"].dtype == "int64"
    assert footer.split(",")[0] in capsys.readouterr().out


@pytest.mark.parametrize("last_row", ["Average,5", "Site E,ND", "E,"])
def test_last_data_row_is_not_a_footer(read_content, last_row):
    table = read_content(f"grade,score\nAverage,1\nGood,2\nPoor,4\n{last_row}\n")
    assert len(table) == 4


@pytest.mark.parametrize("name", ["Max", "SD", "Alien: Covenant", "Mean Girls"])
def test_row_with_a_footer_like_label_is_retained(read_content, name):
    assert read_content(f"name,x,y\nND,1,12\nNE,2,13\n{name},3,15\n")["name"].iloc[-1] == name


@pytest.mark.parametrize("label", ["Gesamt", "Mittelwert", "Moyenne", "Class average", "Median"])
def test_summary_keywords_are_recognized(read_content, label):
    assert len(read_content(f"name;x;y\na;1;12\nb;2;13\n{label};1,5;12,5\n")) == 2


@pytest.mark.parametrize("sep", [" ", "\t"])
def test_r_row_numbers_become_a_column(read_content, sep):
    table = read_content('"x" "y"\n"1" 5 12\n"2" 6 13\n'.replace(" ", sep))
    assert table.to_dict("list") == {"column 1": [1, 2], "x": [5, 6], "y": [12, 13]}


@pytest.mark.parametrize(
    "text", ["   x   y\n1  5 120\n2 16 130\n", "   x   y\n0  5 120\n1  16 130\n"]
)
def test_printed_dataframe_is_parsed(read_content, text):
    assert read_content(text)[["x", "y"]].to_dict("list") == {"x": [5, 16], "y": [120, 130]}


def test_space_before_a_unit_is_not_a_separator(read_content):
    assert read_content("x,y\n1 m,2 kg\n2 m,3 kg\n").to_dict("list") == {"x": [1, 2], "y": [2, 3]}


@pytest.mark.parametrize("footer", [",10,56", "Total (all sites),10,56", "Mean,2.5,14\nSD,1.3,1.8"])
def test_labelled_summary_rows_are_skipped(read_content, footer):
    table = read_content(f"site,flow,solids\na,1,12\nb,2,13\nc,3,15\nd,4,16\n{footer}\n")
    assert table[["flow", "solids"]].to_dict("list") == EXPECTED_COLUMNS
    assert "Left out" in table.attrs["notes"][0]


def test_non_detects_below_the_header_are_not_units(read_content):
    assert read_content("x,y\nND,ND\n1,ND\n2,ND\n3,4\n")["y"].tolist() == ["ND", "ND", "ND", 4]


def test_title_note_is_printed_unless_quiet(read_content, capsys):
    assert "Spring" in read_content("Spring\n" + CLEAN_CSV, quiet=True).attrs["notes"][0]
    assert not capsys.readouterr().out
    read_content("Spring\n" + CLEAN_CSV)
    assert "Spring" in capsys.readouterr().out


def test_units_row_is_joined_to_the_header(read_content):
    table = read_content("site,id,flow,solids\n,,,mg/L\na,b,1,12\nc,d,2,13\n")
    assert list(table) == ["site", "id", "flow", "solids mg/L"]
    assert len(table) == 2


def test_aligned_columns_allow_spaces_in_cells(read_content):
    table = read_content("site name   flow rate\nOld Mill    1.5\nWeir        2.5\n")
    assert table.to_dict("list") == {"site name": ["Old Mill", "Weir"], "flow rate": [1.5, 2.5]}


def test_headerless_file_retains_its_first_row(read_content):
    table = read_content("1,12\n2,13\n")
    assert table.to_dict("list") == {"column 1": [1, 2], "column 2": [12, 13]}
    assert "no column names" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    "text",
    [
        "a,1,12\nb,2,13\nc,3,14\n",
        "country,2019,2020\nPeru,1,2\nChad,3,4\n",
        ",1,2\n3,4,5\n",
        "2019,2020\n1.5,2\n",
    ],
)
def test_ambiguous_header_raises(read_content, text):
    with pytest.raises(AmbiguousTableError, match="header=1.*header=0"):
        read_content(text)
    assert (
        len(read_content(text, header=0))
        == len(read_content(text, header=1)) + 1
        == text.count("\n")
    )


def test_later_text_row_is_not_the_header(read_content):
    assert len(read_content("1,12\n2,13\nIce,Ice\n3,15\n4,16\n")) == 5


def test_duplicate_and_empty_names_are_numbered(read_content):
    table = read_content("x,x,x (2),\n1,2,3,4\n5,6,7,8\n")
    assert table.iloc[0].to_dict() == {"x": 1, "x (3)": 2, "x (2)": 3, "column 4": 4}
    assert "'x (3)'" in table.attrs["notes"][0]


def test_single_column_file_is_parsed(read_content):
    assert read_content("height\n1.5\n2.5\n").to_dict("list") == {"height": [1.5, 2.5]}


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (CLEAN_CSV.replace("2,13", "2,1,300"), "Line 3 has more cells"),
        (LONG_CSV.replace("\n500,", "\n500,1,"), "Line 502 has more cells"),
        ("flow,solids\n1,5,12,5\n2,5,13,5\n", "[Ll]ine [12]"),
        ("height\n1,5\n2,5\n", "[Ll]ine [12]"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", "Line 3 has fewer cells"),
        ('x,y,note\n1,2,ok\n3,4,"oops\n5,6,ok\n', "quotation mark"),
        ('x,y,note\n1,2,ok\n3,4,"\n5,6,"\n7,8,ok\n', "quotation mark .* line 3"),
        ("", "empty"),
        ("flow,solids\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither a workbook nor text"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        (RDB + RDB, "several tables"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_malformed_file_error_states_the_cause(read_content, text, expected_message):
    with pytest.raises(TableError, match=expected_message):
        read_content(text)


def test_short_row_is_padded_with_a_note(read_content):
    table = read_content('a,b\n1,\n"3,0"\n5,6\n7,NA\n')
    assert table["b"].isna().tolist() == [True, True, False, True]
    assert "fewer cells than names on line 3." in table.attrs["notes"][0]
    assert not read_content("a,b\n1,\n\n5,6\n").attrs["notes"]


def test_quoted_cell_can_span_lines(read_content):
    assert read_content('x,note\n1,"wet,\ncold"\n2,dry\n')["note"].tolist() == ["wet,\ncold", "dry"]


def test_file_over_the_size_limit_is_rejected(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate((MAX_TEXT_MB + 1) * 10**6)
    with pytest.raises(TableError, match="limit .* is 200 MB"):
        ll.read_table(tmp_path / "big.csv")


def test_file_not_found_error_names_the_directory(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file 'gone.csv' in"):
        ll.read_table(tmp_path / "gone.csv")


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("code", ["Ice", "Eqp", "***"])
@pytest.mark.parametrize("count", [1, 20])
def test_rdb_codes_are_missing_values(read_content, capsys, code, count):
    table = read_content(RDB + f"00420\t2021-03-09\t{code}\t14\n" * count)
    assert f"{code!r} on line 9" in capsys.readouterr().out
    assert set(table["site_no"]) == {"00420"}
    assert table["day"].dtype.kind == "M"
    fit = ll.ols("flow", "solids", data=table)
    assert (fit.n, fit.slope) == (4, pytest.approx(1.4))


def test_rdb_non_detect_is_not_missing(read_content):
    assert read_content(RDB + "00420\t2021-03-09\t5\t<0.5\n")["solids"].iloc[-1] == "<0.5"


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize(
    "text",
    [
        "flow;solids\n1,0;12,0\n2,0;13,0\n3,0;15,0\n4,0;16,0\n",
        "\ufeffA brook, in spring\r\n\r\nflow,solids\r\n1,12\r\n2,13\r\n\r\n3,15\r\n4,16\r\n,\r\n",
        RDB + "00420\t2021-03-09\tIce\t14\n",
    ],
)
def test_decimal_comma_bom_and_rdb_files_give_the_clean_fit(read_content, text):
    assert ll.ols("flow", "solids", data=read_content(text)).coef == pytest.approx([10.5, 1.4])


def test_rdb_estimate_and_site_number_remain_strings(read_content):
    table = read_content(RDB.replace("00420", "11420") + "11420\t2021-03-09\tE0.02\t14\n")
    assert (table["flow"].iloc[-1], table["site_no"][0]) == ("E0.02", "11420")


@pytest.mark.parametrize("prefix", ["#", "%", "//", "!", ";", "*", "--", "##"])
@pytest.mark.parametrize("sep", [",", "\t", "   "])
@pytest.mark.parametrize("names", ["{prefix} flow{sep}solids\n", "flow{sep}solids\n"])
def test_leading_comments_are_skipped_regardless_of_content(read_content, prefix, sep, names):
    comments = ["Written on 4 May 2021", 'from day 1 to 4, at 9, by a 6" rule', f"7{sep}8", ""]
    text = "".join(f"{prefix} {line}\n" for line in comments) + names.format(prefix=prefix, sep=sep)
    assert (
        read_content(text + CLEAN_CSV.partition("\n")[2].replace(",", sep)).to_dict("list")
        == EXPECTED_COLUMNS
    )


def test_comment_header_can_use_commas_above_space_separated_rows(read_content):
    text = "% Made on 4 May\n% flow, solids\n\n  1  12.0\n  2  13.0\n  3  15.0\n  4  16.0\n"
    assert read_content(text).to_dict("list") == EXPECTED_COLUMNS


@pytest.mark.parametrize("name", ["#", "% cover", "# of eggs"])
def test_first_column_name_can_start_with_a_comment_prefix(read_content, name):
    table = read_content(CLEAN_CSV.replace("flow", name))
    assert (len(table), table.columns[0]) == (4, name.removeprefix("# "))


def test_comment_between_rows_is_skipped(read_content):
    assert (
        read_content(CLEAN_CSV.replace("3,", "# new gauge, 2 m up, left\n3,")).to_dict("list")
        == EXPECTED_COLUMNS
    )


def test_mixed_tabs_and_spaces_separate_columns(read_content):
    table = read_content(
        'plot crop x y\n1 \t"red oats" \t1 12\n2 \t"rye" \t2 13\n3 \t"a b" \t3 15\n'
    )
    assert table.iloc[0].tolist() == [1, "red oats", 1, 12]
    assert table.shape == (3, 4)


def test_labelled_text_row_below_the_header_is_data(read_content):
    table = read_content("name,x,y\nAnn,away,away\nBo,1,12\nCy,2,13\nDi,3,15\n")
    assert list(table) == ["name", "x", "y"]
    with pytest.raises(ll.FitError, match=r"'away' in line 2 .*missing=\['away'\]"):
        ll.ols("x", "y", data=table)


def test_legacy_encoding_is_reported_in_a_note(read_content):
    assert "cp1252" in read_content("débit,y\n1,2\n".encode("cp1252")).attrs["notes"][0]
    assert list(read_content(CLEAN_CSV.encode("utf-8-sig"), encoding="utf-8-sig")) == list(
        EXPECTED_COLUMNS
    )


def test_html_file_is_rejected(read_content):
    with pytest.raises(TableError, match="web page"):
        read_content("<html><body>\n<table>\n<tr><td>1</td></tr>\n</table></body></html>")


def test_thousands_of_duplicate_names_are_numbered(read_content):
    table = read_content(",".join(["x"] * 2000) + "\n" + ("1," * 1999 + "2\n") * 3)
    assert (table.columns.nunique(), table.columns[-1]) == (2000, "x (2000)")


def test_line_numbers_account_for_multiline_cells(read_content):
    text = 'x,y,note\n1,2,"wet\ncold"\n2,dry,a\n3,5,b\n'
    with pytest.raises(ll.FitError, match="line 4 of the file"):
        ll.ols("x", "y", data=read_content(text))
    assert read_content(text, skip=[4])["y"].tolist() == [2, 5]


def test_skip_removes_a_malformed_line(read_content):
    assert len(read_content(LONG_CSV.replace("\n500,", "\n500,1,"), skip=[502])) == 999


def test_multiline_comment_header_is_not_inferred(read_content):
    table = read_content(
        "#     mean  de-season\n#     level alized\n 1958  315.7  314.4\n 1959  317.4  315.1\n"
    )
    assert table.iloc[0].to_dict() == {"column 1": 1958, "column 2": 315.7, "column 3": 314.4}


def test_side_notes_and_trailing_prose_do_not_change_the_rows(read_content):
    assert read_content("x,y,,\n1,12,r2,0.9\n2,13,se,0.1\n3,15,,\n4,16,,\n")["x"].tolist() == [
        1,
        2,
        3,
        4,
    ]
    assert read_content(CLEAN_CSV.replace(",", " ") + "\nMeasured by Ann on 4 May\n").shape == (
        4,
        2,
    )


def test_row_of_years_is_the_header(read_content):
    assert list(read_content("land,2019,2020,2021\nPeru,1,2,4\nChad,3,4,9\n"))[1] == "2019"


@pytest.mark.parametrize(("late_cell", "expected"), [("<5", "<5"), ("007", "007")])
def test_text_in_a_later_chunk_is_preserved(read_content, late_cell, expected):
    assert read_content("x,y\n" + "1,25\n" * 30_000 + f"2,{late_cell}\n")["y"].iloc[-1] == expected


@pytest.mark.parametrize("row", [9_999, 10_000, 10_001])
@pytest.mark.parametrize("extra", [",7", ",7,8"])
def test_long_row_at_a_chunk_boundary_raises(read_content, row, extra):
    with pytest.raises(TableError, match=f"Line {row + 2} has more cells"):
        read_content("x,y\n" + "1,25\n" * row + f"2,5{extra}\n" + "1,25\n" * 2000)


def test_out_of_range_skip_raises(read_content):
    with pytest.raises(TableError, match="line 9, but"):
        read_content(CLEAN_CSV, skip=[9])
