"""The gradebook preserves results and the teacher's edits."""

import pytest

from linreg_teaching.grading import grade as grading
from linreg_teaching.grading.gradebook.model import open_gradebook
from linreg_teaching.grading.marking.view import apply_edit
from linreg_teaching.grading.sheets import escape_formula, read_sheet, unescape_formula
from tests.teaching.grading import factories
from tests.teaching.grading.factories import (
    edit_table,
    make_submission,
    read_rows,
    run_homework,
    save_notebook,
    set_answer,
)
from tests.teaching.grading.lms_exports import Canvas, Person, write_zip

slow = pytest.mark.slow


@pytest.fixture
def grading_spy(monkeypatch):
    """Records each graded file in `files`, and raises KeyboardInterrupt for a name in `stop_at`."""

    def record_call(grader, submission):
        if submission.file in record_call.stop_at:
            raise KeyboardInterrupt
        record_call.files.append(submission.file)
        return original(grader, submission)

    original, record_call.files, record_call.stop_at = grading._grade_submission, [], []
    monkeypatch.setattr(grading, "_grade_submission", record_call)
    return record_call


@slow
def test_grading_resumes_after_an_interrupt(springs, tmp_path, grading_spy):
    for name in "abc":
        save_notebook(make_submission("springs", name), tmp_path / "class" / f"{name}.ipynb")
    arguments = ["grade", springs, tmp_path / "class", "--out", tmp_path / "g.csv", "--jobs", 1]
    grading_spy.stop_at = ["c.ipynb"]
    assert run_homework(*arguments) == 130
    grading_spy.stop_at = []
    assert run_homework(*arguments) == 0
    assert grading_spy.files == ["a.ipynb", "b.ipynb", "c.ipynb"]
    assert [row["total"] for row in read_rows(tmp_path / "g.csv")] == ["4"] * 3


@slow
def test_wrong_paths_are_refused_before_anything_runs(
    springs, hw1_build, tmp_path, grading_spy, capsys
):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK")
    (tmp_path / "mine.csv").write_text("a,b\n1,2\n")
    good, grades_path = springs / "solutions", tmp_path / "g.csv"
    assert (
        run_homework(
            "grade", hw1_build.directory, tmp_path / "mine.csv", "--out", tmp_path / "hw1.csv"
        )
        == 0
    )
    grading_spy.files.clear()
    for build, submissions, table, message in [
        (tmp_path, good, grades_path, "not a folder that `linreg-lesson homework build` wrote"),
        (springs, tmp_path / "empty", grades_path, "holds no submissions"),
        (springs, tmp_path / "absent", grades_path, "no folder or zip"),
        (springs, tmp_path / "cut.zip", grades_path, "Download it again"),
        (springs, good, tmp_path / "cut.zip" / "g.csv", "Cannot write"),
        (springs, good, tmp_path / "empty", "Cannot write"),
        (springs, good, tmp_path / "mine.csv", "not a table"),
        (springs, good, tmp_path / "hw1.csv", "another assignment's marks"),
    ]:
        assert run_homework("grade", build, submissions, "--out", table) == 1
        assert message in capsys.readouterr().err
    assert not grading_spy.files
    assert (tmp_path / "mine.csv").read_text() == "a,b\n1,2\n"


def make_written_submission(person, fourth, fifth, solved=None):
    notebook = make_submission("springs", person.id, solved)
    set_answer(notebook, "q4", fourth)
    set_answer(notebook, "q5", fifth)
    return notebook


@slow
def test_late_files_and_spreadsheet_edits_preserve_scores(springs, tmp_path, grading_spy):
    ann, zoe, wei = people = [Person(n) for n in range(3)]
    grades_path, export = tmp_path / "g.csv", Canvas.write_export(tmp_path / "export.csv", people)
    files = {
        Canvas.format_file_name(p): make_written_submission(p, "Four.", "Five.", ["q1"])
        for p in (ann, zoe)
    }
    first = write_zip(tmp_path / "1.zip", files)
    assert run_homework("grade", springs, first, "--out", grades_path, "--roster", export) == 0
    scores = {"q2": "1", "q4": "1,5", "q5": "2", "q4 comment": "Très bien"}
    edit_table(
        grades_path, lambda row: {"mine": "=A1"} | (scores if row["file"] else {}), ";", "cp1252"
    )

    del files[Canvas.format_file_name(zoe)]
    files[Canvas.format_file_name(Person(1, late=True))] = make_written_submission(
        zoe, "Four.", "Five, mended."
    )
    files[Canvas.format_file_name(Person(2, late=True))] = make_written_submission(
        wei, "Four.", "Five."
    )
    assert (
        run_homework("grade", springs, write_zip(tmp_path / "2.zip", files), "--out", grades_path)
        == 0
    )
    assert len(grading_spy.files) == 4
    with open_gradebook(grades_path) as gradebook:
        assert gradebook.entries[-1].row["q5"] == ""
        apply_edit(gradebook, gradebook.entries[-1].key, "q5", "0.5")
    sheet = read_sheet(grades_path)
    columns = ["student_id", "q2", "q4", "q5", "q4 comment", "late", "decision", "mine"]
    assert [[row[sheet.header.index(name)] for name in columns] for row in sheet.rows] == [
        [ann.id, "1", "1,5", "2", "Très bien", "", "", "=A1"],
        [zoe.id, "1", "1,5", "2", "Très bien", "", "replaced", "=A1"],
        [wei.id, "", "", "", "", "", "", "=A1"],  # the row that said missing, which was typed in
        [wei.id, "1", "", "", "", "late", "", ""],
        [zoe.id, "1", "1,5", "0,5", "Très bien", "late", "", ""],
    ]


@slow
def test_the_journal_restores_edits_to_a_stale_table(springs, tmp_path):
    grades_path = tmp_path / "g.csv"
    assert run_homework("grade", springs, springs / "solutions", "--out", grades_path) == 0
    stale = grades_path.read_bytes()
    with open_gradebook(grades_path) as gradebook:
        apply_edit(gradebook, gradebook.entries[0].key, "q4", "2")
    grades_path.write_bytes(stale)
    edit_table(grades_path, lambda _: {"q5": "1"})
    with open_gradebook(grades_path) as gradebook:
        assert gradebook.entries[0].sum_scores(gradebook.assignment.written_questions) == 3
    edit_table(grades_path, lambda _: {"q4": ""})  # An edit to a current table is deliberate.
    with open_gradebook(grades_path) as gradebook:
        assert gradebook.entries[0].row["q4"] == ""
    grades_path.write_text("file,student_id,status,total,q5\nsprings.ipynb,solutions,graded,4,1\n")
    with open_gradebook(grades_path) as gradebook:  # The columns at the end have been deleted.
        assert gradebook.entries[0].record.result.total == 4


@slow
def test_a_changed_key_regrades_and_preserves_manual_scores(springs, tmp_path):
    for name in "ab":
        save_notebook(make_submission("springs", name), tmp_path / "class" / f"{name}.ipynb")
    grades_path = tmp_path / "g.csv"
    assert run_homework("grade", springs, tmp_path / "class", "--out", grades_path) == 0
    edit_table(
        grades_path, lambda row: {"q4": "2"} | ({"q3": "0.5"} if row["student_id"] == "a" else {})
    )
    corrected = factories.build_springs_source().replace('choice = "b"', 'choice = "c"')
    (tmp_path / "springs.md").write_text(corrected, "utf-8")
    assert run_homework("build", tmp_path / "springs.md", "--out", tmp_path / "b") == 0
    assert run_homework("grade", tmp_path / "b", tmp_path / "class", "--out", grades_path) == 0
    scores = [(row["q3"], row["total"], row["q4"]) for row in read_rows(grades_path)]
    assert scores == [("0.5", "3.5", "2"), ("0", "3", "2")]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1 for units", "@SUM(A1)", " =1", "a;=1"])
def test_no_text_starts_a_formula(text):
    assert not any(cell.strip()[0] in "=+-@" for cell in escape_formula(text).split(";"))
    assert unescape_formula(escape_formula(text)) == text
