from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import linreg_lesson as ll
from linreg_lesson.explore import MAX_POINTS

pytestmark = pytest.mark.filterwarnings("ignore:Left out")
CLEAN_CSV = "flow,solids\n1,12\n2,13\n3,15\n4,16\n"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def open_csv(text, **options):
    Path("mine.csv").write_text(text, encoding="utf-8")
    return ll.explore.own_data("mine.csv", **options)


def find_control(explorable, label):
    return next(
        control
        for control in explorable.widget.children[0].children
        if control.description == label
    )


def run_generated_code(explorable):
    namespace = {}
    exec(explorable.code, namespace)
    return namespace["my_fit"]


def test_default_file_is_fitted_and_most_influential_row_is_reported():
    explorable = ll.explore.own_data()
    assert explorable.fit.n == 62
    assert "line 36 (African elephant)" in explorable.scene().readouts["Most influential"]
    assert "Allison" in explorable.scene().message


def test_every_example_renders_with_every_diagnostic():
    explorable = ll.explore.own_data()
    for label in find_control(explorable, "File").options:
        find_control(explorable, "File").label = label
        for check in find_control(explorable, "Check").options:
            find_control(explorable, "Check").value = check
            assert len(explorable.scene().panels) == 2
        assert run_generated_code(explorable).slope == explorable.fit.slope


def test_menu_options_and_selection_are_sent_in_one_message(monkeypatch):
    explorable, sent = ll.explore.own_data(), []
    menu = find_control(explorable, "File")
    monkeypatch.setattr(menu.comm, "send", lambda data, **_: sent.append(data["state"]))
    Path("a.csv").write_text(CLEAN_CSV)
    find_control(explorable, "Refresh").click()
    (state,) = sent
    assert state["_options_labels"][state["index"]] == "Example: mammals.csv"


def test_encoding_menu_changes_a_legacy_encoding():
    Path("mine.csv").write_bytes(CLEAN_CSV.replace("flow", "расход").encode("cp1251"))
    explorable = ll.explore.own_data("mine.csv")
    assert "in the Letters menu" in explorable.scene().message
    find_control(explorable, "Letters").value = "Cyrillic"
    assert explorable.fit.names == ("расход",)


def test_refresh_lists_a_new_file():
    explorable = ll.explore.own_data()
    menu = find_control(explorable, "File")
    for name in ("River.CSV", "~$River.xlsx", "notes.ipynb"):
        Path(name).write_text(CLEAN_CSV)
    find_control(explorable, "Refresh").click()
    assert [label for label in menu.options if "Example" not in label] == ["River.CSV"]
    assert explorable.fit.n == 62
    menu.label = "River.CSV"
    assert explorable.fit.slope == pytest.approx(1.4)
    find_control(explorable, "x").value = "solids"  # Selecting y's column as x swaps the two.
    assert explorable.fit.slope == pytest.approx(0.7)


def test_questions_are_reported_together_and_answers_appear_in_generated_code():
    explorable = open_csv("day;mass\n01/02/2021;1,000\n01/03/2021;3,000\n01/04/2021;5,000\n")
    assert "day or with the month" in explorable.scene().message
    assert "thousands" in explorable.scene().message
    find_control(explorable, "01/02/2021").label = "month, day, year"
    assert "day or with the month" not in explorable.scene().message
    find_control(explorable, "1,000").label = "1000"
    assert explorable.fit.slope == run_generated_code(explorable).slope == pytest.approx(2000)
    assert explorable.scene().panels[0].xlabel == "day, in days since 2021-01-02"
    find_control(explorable, "Refresh").click()
    assert "day or with the month" in explorable.scene().message


@pytest.mark.parametrize(
    ("text", "options", "expected_message"),
    [
        (CLEAN_CSV + "5,<0.5\n", {"y_scale": "log"}, "'<0.5' in line 6"),
        (CLEAN_CSV + "-5,17\n", {"x_scale": "log"}, "flow is -5 in line 6"),
        (CLEAN_CSV + "-5,17\n", {"x_scale": "sqrt"}, "no sqrt"),
        (CLEAN_CSV, {"x": "flw"}, "Did you mean 'flow'"),
        ("a,b\n1,2\n1,3\n", {}, "does not vary"),
        ("", {}, "empty"),
        (CLEAN_CSV, {"x": "flow", "y": "flow"}, "cannot explain itself"),
        ("flow\n1\n2\n4\n", {}, "cannot explain itself"),
        ("a,b\nx,1\ny,2\nz,4\n", {}, "column of labels"),
        ("<table><tr><td>1</td></tr></table>", {}, "web page"),
    ],
)
def test_error_is_displayed_and_leaves_no_stale_fit(text, options, expected_message):
    explorable = open_csv(text, **options)
    assert expected_message in explorable.scene().message
    assert explorable.x.size == 0
    with pytest.raises(ll.FitError):
        _ = explorable.fit
    find_control(explorable, "File").label = "Example: engel.csv"
    assert explorable.fit.n == 235


def test_line_numbers_survive_missing_values_removal_and_undo():
    explorable = open_csv("flow,solids\n0,\n1,12\n2,13\n3,15\n4,16\n5,17\n20,1\n")
    assert "Left out 1 of 7 rows" in explorable.scene().message
    before = explorable.fit.slope
    explorable.save_undo_state()
    explorable.remove_point(0)
    assert explorable.scene().readouts["Most influential"].startswith("line 8,")
    explorable.undo()
    assert explorable.fit.slope == before


def test_reset_recovers_after_removing_all_but_one_point():
    explorable = open_csv(CLEAN_CSV)
    for _ in range(3):
        explorable.remove_point(0)
        message = explorable.scene().message
    assert "One point" in message
    assert "Click" not in message
    explorable.reset()
    assert explorable.fit.n == 4


@pytest.mark.parametrize(
    "name", ["<b>cost</b> in $ per $1000", 'it\'s "a" \\n {x}', "'); raise SystemExit #", "débit"]
)
@pytest.mark.parametrize("scale", ["as it is", "log", "sqrt"])
def test_special_characters_in_names_are_preserved_in_generated_code(name, scale):
    pd.DataFrame({"size": [1, 2, 3, 4], name: [12, 13, 15, 19]}).to_csv("it's.csv", index=False)
    explorable = ll.explore.own_data("it's.csv", x_scale="log", y_scale=scale)
    assert explorable.scene().panels[0].ylabel.endswith(name)
    reproduced = run_generated_code(explorable)
    assert (reproduced.y_name, *reproduced.coef) == (explorable.fit.y_name, *explorable.fit.coef)


def test_above_max_points_all_rows_are_fitted_and_the_outlier_is_drawn():
    n = MAX_POINTS + 1
    x = np.arange(n) % 1000
    y = 2 * x + np.arange(n) % 7
    y[999] = 10**6
    explorable = open_csv(pd.DataFrame({"x": x, "y": y}).to_csv(index=False))
    scene = explorable.scene()
    assert f"all {n:,} rows" in scene.message
    assert explorable.fit.slope == pytest.approx(np.polyfit(x, y, 1)[0])
    assert max(mark.x.size for panel in scene.panels for mark in panel.marks) <= 5100
    handles = next(mark for mark in scene.panels[0].marks if mark.drag)
    handles.remove(0)
    handles = next(mark for mark in explorable.scene().panels[0].marks if mark.drag)
    handles.drag(int(handles.y.argmax()), 999, 1998)
    assert (explorable.fit.n, explorable.fit.slope) == (n - 1, pytest.approx(2, abs=1e-3))


def test_each_sentinel_has_a_menu_and_blocks_only_its_column():
    explorable = open_csv("day,depth,wind\n1,12,3\n2,13,-7777\n3,15,4\n4,16,2\n5,-999999,-9999\n")
    assert all(code in explorable.scene().message for code in ("-7777", "-9999 ", "-999999"))
    find_control(explorable, "-999999 in depth").label = "missing"
    assert explorable.fit.slope == run_generated_code(explorable).slope == pytest.approx(1.4)
    find_control(explorable, "y").label = "wind"
    find_control(explorable, "-7777 in wind").label = "missing"
    assert "-9999 on line 6" in explorable.scene().message
    assert "read_table" not in explorable.scene().message
    find_control(explorable, "-9999 in wind").label = "a real value"
    assert explorable.fit.n == run_generated_code(explorable).n == 4
    find_control(explorable, "-9999 in wind").label = "missing"
    assert explorable.fit.n == 3


def test_questions_beyond_the_menu_count_can_be_answered():
    rows = [[day * (index + 1) + 20 for index in range(12)] for day in (1, 2, 4, 5)] + [[-999] * 12]
    explorable = open_csv(pd.DataFrame(rows).add_prefix("c").to_csv(index=False))
    menus = explorable.widget.children[0].children
    for _ in range(12):
        next(menu for menu in menus if getattr(menu, "value", "") == "Choose…").label = "missing"
    assert explorable.table.isna().sum().tolist() == [1] * 12
    assert len(find_control(explorable, "Others").options) > 1


def test_menus_override_skipped_rows_and_text_cells():
    explorable = open_csv("pond,x,y\nA,1,12\nB,2,13\nC,3,15\nD,4,16\nE,5,dry\nTotal,15,56\n")
    assert "its menu" in explorable.scene().message
    find_control(explorable, "dry in y").label = "missing"
    assert explorable.fit.slope == pytest.approx(1.4)
    find_control(explorable, "Line 7").label = "data"
    assert explorable.fit.n == run_generated_code(explorable).n == 5
    find_control(explorable, "dry in y").label = "as written"
    assert "'dry' in line 6" in explorable.scene().message


def test_sheet_menu_stays_visible_after_selection():
    with pd.ExcelWriter("book.xlsx") as writer:
        for name, slope in ("May", 2), ("June", 3):
            table = pd.DataFrame({"x": [1, 2, 4], "y": [slope, 2 * slope, 4 * slope]})
            table.to_excel(writer, sheet_name=name, index=False)
    explorable = ll.explore.own_data("book.xlsx")
    for name, slope in ("May", 2), ("June", 3):
        find_control(explorable, "Sheet").label = name
        assert explorable.fit.slope == run_generated_code(explorable).slope == pytest.approx(slope)
        assert find_control(explorable, "Sheet").layout.display is None


@pytest.mark.parametrize("width", [2, 3])
def test_zero_padded_numbers_can_be_fitted(width):
    explorable = open_csv(
        "week,y\n" + "".join(f"{k:0{width}},{2 * k + 5}\n" for k in range(1, 11)), x="week"
    )
    assert explorable.fit.slope == run_generated_code(explorable).slope == pytest.approx(2)


@pytest.mark.parametrize("name", ["kind", "a `b` + {c}", "'); raise SystemExit #", "log"])
def test_groups_and_additional_predictors_are_fitted(name):
    x, wind = np.random.RandomState(0).uniform(1, 9, (2, 12)).round(2)
    kind = np.array(list("abc") * 4)
    y = 2 * np.log(x) + 3 * wind + 5 * (kind == "b")
    table = pd.DataFrame({"x (m)": x, "y": y, name: kind, "wind speed": wind})
    explorable = open_csv(table.to_csv(index=False), x_scale="log")
    find_control(explorable, "Groups").label = name
    find_control(explorable, "More x").label = "add wind speed"
    assert explorable.fit.coef == pytest.approx([0, 2, 3, 5, 0], abs=1e-9)
    assert run_generated_code(explorable).coef == pytest.approx(explorable.fit.coef)
    assert sum(mark.kind == "line" for mark in explorable.scene().panels[0].marks) == 3
    explorable.save_undo_state()
    explorable.remove_point(0)
    assert (explorable.fit.n, explorable.fit.coef[1]) == (11, pytest.approx(2))
    explorable.move_point(0, 1, 50)
    assert explorable.scene().readouts["n"] == "11"
    assert explorable.fit.coef[1] != pytest.approx(2)
    explorable.undo()
    assert (explorable.fit.n, explorable.fit.coef[1]) == (12, pytest.approx(2))
    find_control(explorable, "More x").label = "remove wind speed"
    assert len(explorable.fit.coef) == 4


@pytest.mark.parametrize(
    ("name", "columns", "answer", "row_count"),
    [
        ("plus_minus_levels.csv", {"group": "enzyme"}, ("- in enzyme", "a group"), 6),
        ("linest_block.xlsx", {}, ("Lines 9 to 13", "not data"), 6),
        ("two_tables.csv", {}, ("Lines 10 to 14", "not data"), 6),
        ("filtered_rows.xlsx", {}, ("Hidden rows", "not data"), 5),
        ("survey_code.csv", {}, ("-8 in s", "missing"), 56),
        ("units_and_a_word.csv", {}, ("unknown in w", "missing"), 6),
        ("comment_above_numbers.txt", {}, None, 5),
        ("survey_export.csv", {"x": "Q1", "y": "Q2"}, None, 7),
        ("row_names.csv", {}, None, 5),
        ("clock_times.csv", {}, None, 8),
        ("durations.xlsx", {}, None, 6),
    ],
)
def test_shared_inputs_are_fitted_from_menus(shared, name, columns, answer, row_count):
    explorable = ll.explore.own_data(shared / "inputs" / name, **columns)
    if answer:
        assert "menu" in explorable.scene().message
        find_control(explorable, answer[0]).label = answer[1]
        assert find_control(explorable, answer[0]).label == answer[1]
    assert explorable.scene().readouts["n"] == str(row_count)
    assert run_generated_code(explorable).coef == pytest.approx(explorable.fit.coef)


def test_axis_of_times_states_its_unit():
    explorable = open_csv("time,y\n6:00,1\n12:00,2\n18:00,3\n")
    assert explorable.fit.slope == pytest.approx(4)
    assert explorable.scene().panels[0].xlabel == "time, in days"


def test_label_column_as_x_points_to_a_formula(tmp_path):
    (path := tmp_path / "plants.csv").write_text("soil,height\nclay,3\nloam,5\nclay,4\nloam,7\n")
    explorable = ll.explore.own_data(path, x="soil", y="height")
    assert 'll.ols("y ~ group"' in explorable.scene().message
