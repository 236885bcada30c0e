"""Whose work a file is, and which of their files counts, from the LMS's zip to its import."""

import io
import json
import zipfile

import nbformat
import pytest
from markdown_it import MarkdownIt
from nbformat import v4

from linreg_teaching.grading import grade as grading
from linreg_teaching.grading.execution.grader import Grader
from linreg_teaching.grading.execution.result import Result
from linreg_teaching.grading.gradebook.model import open_gradebook
from linreg_teaching.grading.marking.view import apply_edit
from tests.teaching.grading.factories import (
    edit_table,
    insert_code_cell,
    make_submission,
    read_rows,
    run_homework,
    set_answer,
)
from tests.teaching.grading.lms_exports import Canvas, Moodle, Person, write_zip

pytestmark = pytest.mark.slow

PEOPLE = ANA, ZOE, WEI = [Person(n) for n in range(3)]
WRITTEN_SCORES = {"q4": "1.5", "q5": "2"}


class Course:
    """Runs the commands on one table."""

    def __init__(self, build, directory):
        self.build, self.directory = build, directory
        self.table, self.output_directory = directory / "g.csv", directory / "out"

    def grade_files(self, files, *options):
        archive = write_zip(self.directory / "s.zip", files)
        assert run_homework("grade", self.build, archive, "--out", self.table, *options) == 0

    def enter_scores(self, **cells):
        edit_table(self.table, lambda row: WRITTEN_SCORES | cells if row["file"] else None)

    def export_rows(self, export, *options):
        arguments = ["--out", self.output_directory, "--gradebook", export, *options]
        assert run_homework("return", self.table, *arguments) == 0
        return read_rows(self.output_directory / "gradebook.csv")

    def export_to_canvas(self):
        export = Canvas.write_export(self.directory / "e.csv", PEOPLE)
        return list(Canvas.extract_scores(self.export_rows(export)).values())

    def read_totals(self, *columns):
        rows = read_rows(self.output_directory / "totals.csv")
        return [tuple(row[name] for name in columns) for row in rows]

    def read_feedback(self):
        with zipfile.ZipFile(self.output_directory / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def course(springs, tmp_path, monkeypatch):
    """Execution is stubbed: code scores 4, or 2 if it has a cell that reads `broken`."""

    def run_job(_grader, notebook, _student_id):
        return Result(scores={"q1": 0 if "broken" in notebook.code else 2, "q2": 1, "q3": 1})

    monkeypatch.setattr(Grader, "_run_job", run_job)
    monkeypatch.setattr(grading, "diagnose_sandbox", lambda: "")
    return Course(springs, tmp_path)


def make_notebook(student_id, fifth="Five.", code=None):
    notebook = make_submission("springs", student_id)
    set_answer(notebook, "q4", "Four.")
    if fifth:
        set_answer(notebook, "q5", fifth)
    return insert_code_cell(notebook, code, "### 2.") if code else notebook


def test_a_moodle_group_is_found_by_name_and_every_member_gets_its_score(course, shared):
    export = course.directory / "e.csv"
    text = (shared / "inputs/moodle/group_worksheet.csv").read_text("utf-8")
    export.write_text(text.replace('-  - ","Team A"', '- 2 hours late - ","Team A"'), "utf-8")
    # Each group's ID is also the participant number of a student in the other group.
    names = ["Team A_5_assignsubmission_file", "Team B_6_assignsubmission_file"]
    notebooks = [make_notebook("s4"), make_notebook("s1", code="broken")]
    files = {f"{name}/springs.ipynb": nb for name, nb in zip(names, notebooks, strict=True)}
    course.grade_files(files, "--roster", export)
    course.enter_scores()
    grades = [row["Grade"] for row in course.export_rows(export, "--scale")]
    assert grades == ["68.75", "68.75", "93.75", "93.75"]
    assert course.read_totals("name", "total", "late") == [
        ("Student Three", "7.5", "2 hours late"),
        ("Student Four", "7.5", "2 hours late"),
        ("Student One", "5.5", ""),
        ("Élève Deux-Trois", "5.5", ""),
    ]
    assert list(course.read_feedback()) == [f"{name}_feedback.html" for name in names]


def test_a_canvas_group_uses_an_added_group_column(course):
    course.grade_files({f"team_2_LATE_{ZOE.account}_880_a.ipynb": make_notebook(ZOE.id)})
    course.enter_scores()
    assert course.export_to_canvas() == ["", "7.5", ""]
    export = course.directory / "e.csv"
    edit_table(export, lambda row: {"Group": "Team_3" if row["ID"] == WEI.account else "Team_2"})
    assert list(Canvas.extract_scores(course.export_rows(export)).values()) == ["7.5", "7.5", ""]
    assert course.read_totals("late") == [("late",), ("late",), ("",)]


ANONYMOUS_FILES = {
    "LATE_anon_qB7xZ_880_a.ipynb": ZOE,
    f"anon_{ANA.account}_881_a.ipynb": WEI,  # An anonymous ID may look like an account.
}


def test_anonymous_canvas_files_go_by_the_typed_id(course):
    files = {name: make_notebook(person.id) for name, person in ANONYMOUS_FILES.items()}
    course.grade_files(files | {"LATE_anon_qB7xZ_882_scan.pdf": b"%PDF"})
    course.enter_scores()
    assert course.export_to_canvas() == ["", "7.5", "7.5"]
    assert course.read_totals("student_id", "late") == [
        (ZOE.id, "late"),
        (WEI.id, ""),
        (ANA.id, ""),
    ]
    assert "LATE_anon_qB7xZ_880_feedback.ipynb" in course.read_feedback()


def test_a_record_keyed_by_file_name_is_reused(course, monkeypatch):
    files = {name: make_notebook(person.id) for name, person in ANONYMOUS_FILES.items()}
    with monkeypatch.context() as patch:
        patch.setattr(grading, "parse_sender", lambda _: None)
        course.grade_files(files)
    course.enter_scores(q1="1")
    course.grade_files(files)
    assert [row["q1"] for row in read_rows(course.table)] == ["1", "1"]


def test_canvas_feedback_has_the_format_of_the_submitted_file(course, capsys):
    inner = write_zip(course.directory / "inner.zip", {"a.ipynb": make_notebook(ZOE.id)})
    files = {
        Canvas.format_file_name(ANA): make_notebook(ANA.id),
        Canvas.format_file_name(ZOE, "work.zip"): inner.read_bytes(),
        Canvas.format_file_name(WEI, "work.txt"): make_notebook(WEI.id),
    }
    course.grade_files(files)
    comment = "<b>Good</b>: $5 or $6\n```\n# still text"
    course.enter_scores(**{"q5 comment": comment})
    assert course.export_to_canvas() == ["7.5"] * 3
    feedback = course.read_feedback()

    notebook = json.loads(feedback.pop(Canvas.format_file_name(ANA, "feedback.ipynb")))
    nbformat.validate(notebook)
    (source,) = [cell["source"] for cell in notebook["cells"]]
    assert "**7.5 of 8**" in source
    assert f"{comment}\n" in [t.content for t in MarkdownIt().parse(source) if t.type == "fence"]
    archive = zipfile.ZipFile(
        io.BytesIO(feedback.pop(Canvas.format_file_name(ZOE, "feedback.zip")))
    )
    assert b"&lt;b&gt;Good" in archive.read("feedback.html")
    assert not feedback
    assert "attach their pages by hand: Lee, Wei" in capsys.readouterr().out
    assert (
        course.output_directory / "feedback" / Canvas.format_file_name(WEI, "feedback.html")
    ).exists()


@pytest.mark.parametrize(
    "name", [Canvas.format_file_name(ANA), Moodle.format_file_name(ANA), "springs.ipynb"]
)
def test_the_newest_file_counts_even_if_it_was_submitted_before(course, name):
    good, broken = make_notebook(ANA.id), make_notebook(ANA.id, code="broken")
    course.grade_files({name: good})
    course.enter_scores()
    course.grade_files({name: broken})
    assert course.export_to_canvas()[0] == "5.5"
    edit_table(course.table, lambda row: {"q4": "2"} if row["total"] == "2" else None)
    for _ in range(2):
        course.grade_files({name: good})
        assert course.export_to_canvas()[0] == "8"


@pytest.mark.parametrize("create_cell", [v4.new_code_cell, v4.new_markdown_cell])
@pytest.mark.parametrize(("fifth", "expected"), [("Five.", "2"), (None, "")])
def test_a_new_cell_clears_only_the_score_of_an_empty_question(
    course, create_cell, fifth, expected
):
    notebook = make_notebook(ANA.id, fifth)
    course.grade_files({"a.ipynb": notebook})
    course.enter_scores()
    notebook.cells.append(create_cell("1 + 1"))
    course.grade_files({"a.ipynb": notebook})
    row = read_rows(course.table)[-1]
    assert (row["notes"], row["q4"], row["q5"]) == ("replaces a.ipynb", "1.5", expected)


def test_an_edit_to_a_replaced_row_counts_only_for_an_unchanged_answer(course):
    for fifth in ("First.", "Second.", "Third."):
        course.grade_files({"a.ipynb": make_notebook(ANA.id, fifth)})
    with open_gradebook(course.table) as gradebook:
        key = gradebook.entries[0].key
        is_counted = [apply_edit(gradebook, key, column, "1") for column in ("q4", "q5", "q2")]
    assert is_counted == [True, False, False]
    row = read_rows(course.table)[-1]
    assert (row["q4"], row["q5"]) == ("1", "")


def test_a_student_whose_file_is_set_aside_stays_in_the_totals(course, capsys):
    course.grade_files({Canvas.format_file_name(ANA): make_notebook(ANA.id)})
    course.enter_scores(decision="set aside")
    assert course.export_to_canvas()[0] == ""
    assert course.read_totals("student_id", "total", "waits_for")[0] == (ANA.id, "", "set aside")
    assert "every file is set aside: Lee, Ana" in capsys.readouterr().out
