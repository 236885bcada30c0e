"""Workbooks give the same results with calamine and with the openpyxl fallback."""

import datetime
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

import linreg_lesson as ll
from linreg_lesson.tables import AmbiguousTableError, TableError


@pytest.fixture(autouse=True, params=["calamine", "openpyxl"])
def select_reader(request, monkeypatch):
    if request.param == "openpyxl":
        monkeypatch.setitem(sys.modules, "python_calamine", None)


@pytest.fixture
def write_workbook(tmp_path):
    def write_workbook(edit=lambda workbook: None, **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        edit(workbook)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write_workbook


def test_workbook_matches_the_equivalent_csv(write_workbook, read_content):
    rows = [[], [None, "Spring samples"], [], [None, "day", "id", "flow ", "solids"]]
    rows += [[None, datetime.date(2021, 3, 4), "007", 1.234, 12], []]
    rows += [[None, datetime.date(2021, 3, 5), "012", "2,5", "n/a"], [None, "Total", None, 3.7, 12]]
    table = ll.read_table(write_workbook(About=[["Read me first"]], Data=rows))
    expected = read_content("day,id,flow,solids\n2021-03-04,007,1.234,12\n2021-03-05,012,2.5,\n")
    pd.testing.assert_frame_equal(table.astype({"day": expected["day"].dtype}), expected)


def test_numbers_stored_as_text_are_parsed(write_workbook):
    path = write_workbook(Data=[["x", "y"], ["1,5", "1.200"], ["2,5", 15]])
    assert ll.read_table(path)["y"].tolist() == [1200, 15]
    with pytest.raises(AmbiguousTableError, match="1.200"):
        ll.read_table(write_workbook(Data=[["x", "y"], [1.5, "1.200"], [2.5, 15]]))


def test_large_numeric_cell_is_not_an_identifier(write_workbook):
    assert ll.read_table(write_workbook(Data=[["x"], [1e20], [3]]))["x"].tolist() == [1e20, 3]


def test_multiple_data_sheets_are_ambiguous(write_workbook):
    path = write_workbook(May=[["x"], [1], [2]], June=[["x"], [3], [4]])
    with pytest.raises(AmbiguousTableError, match="sheet='May'.*sheet='June'"):
        ll.read_table(path)
    assert ll.read_table(path, sheet="June")["x"].tolist() == [3, 4]
    with pytest.raises(TableError, match="no sheet 'July'"):
        ll.read_table(path, sheet="July")


CLEAN_ROWS = [["flow", "solids"], [1, 12], [2, 13], [3, 15], [4, 16]]


def test_hidden_sheet_is_read_only_by_name(write_workbook):
    def hide_old_sheet(workbook):
        workbook["Old"].sheet_state, workbook.active = "hidden", 1

    path = write_workbook(hide_old_sheet, Old=[["x"], [7], [8]], New=CLEAN_ROWS)
    assert list(ll.read_table(path)) == ["flow", "solids"]
    assert list(ll.read_table(path, sheet="Old")) == ["x"]


def test_vertically_merged_cells_fill_their_rows(write_workbook):
    def merge_ranges(workbook):
        for cells in "A2:A3", "A4:A5", "B2:B3", "B4:B5":
            workbook["Data"].merge_cells(cells)

    rows = [["pond", "dose", "y"], ["E", 1, 12], [None, None, 13], ["W", 2, 15], [None, None, 16]]
    table = ll.read_table(write_workbook(merge_ranges, Data=rows))
    assert (table["pond"].tolist(), table["dose"].tolist()) == (list("EEWW"), [1, 1, 2, 2])


@pytest.mark.parametrize("distant_value", ["x", 5])
def test_distant_cell_is_skipped(write_workbook, distant_value):
    table = ll.read_table(
        write_workbook(
            lambda workbook: workbook["Data"].cell(2**20, 26, distant_value), Data=CLEAN_ROWS
        )
    )
    assert table.to_numpy().tolist() == CLEAN_ROWS[1:]
    assert "line 1048576" in table.attrs["notes"][0]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_distant_cell_does_not_inflate_memory(write_workbook):
    path = write_workbook(lambda workbook: workbook["Data"].cell(2**20, 26, "x"), Data=CLEAN_ROWS)
    code = f"import linreg_lesson as ll; ll.read_table({str(path)!r}, quiet=True)\n"
    code += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    assert int(subprocess.check_output([sys.executable, "-c", code])) < 300_000


def test_dates_partly_converted_by_excel_are_ambiguous(write_workbook):
    swapped = [datetime.datetime(2021, day, 3) for day in (11, 12)]
    days = [*swapped, "13/03/2021", "14/03/2021"]
    path = write_workbook(Data=[["day", "y"], *zip(days, [12, 13, 15, 16], strict=True)])
    with pytest.raises(AmbiguousTableError, match="swapped.*2021-11-03.*13/03/2021"):
        ll.read_table(path)
    table = ll.read_table(path, dates={"day": "swapped"})
    assert ll.ols("day", "y", data=table).slope == pytest.approx(1.4)
    assert ll.read_table(path, dates={"day": "as written"})["day"][0] == swapped[0]


def test_hidden_rows_are_ambiguous(write_workbook):
    def hide_row(workbook):
        workbook["Data"].row_dimensions[3].hidden = True

    path = write_workbook(hide_row, About=[["Read me"]], Data=CLEAN_ROWS)
    with pytest.raises(AmbiguousTableError, match="line 3.*hidden_rows=False"):
        ll.read_table(path)
    assert ll.read_table(path, hidden_rows=False)["flow"].tolist() == [1, 3, 4]
    assert ll.read_table(path, hidden_rows=True)["flow"].tolist() == [1, 2, 3, 4]


def test_formula_over_the_rows_above_is_ambiguous(write_workbook):
    rows = [*CLEAN_ROWS[:-1], [4, "=A5*4"], [1.4, "=INTERCEPT($B$2:$B$5,A2:A5)"]]
    path = write_workbook(Data=rows)
    with pytest.raises(AmbiguousTableError, match="Line 6.*formula") as caught:
        ll.read_table(path)
    assert len(caught.value.questions) == 1
    assert ll.read_table(path, skip=[6])["flow"].tolist() == [1, 2, 3, 4]


def test_times_and_durations_become_timedeltas(write_workbook):
    rows = [[datetime.time(9, 30), datetime.timedelta(hours=h)] for h in (2, 30)]
    table = ll.read_table(write_workbook(Data=[["clock", "elapsed"], *rows]))
    assert (table / pd.Timedelta(hours=1)).to_numpy().tolist() == [[9.5, 2], [9.5, 30]]
