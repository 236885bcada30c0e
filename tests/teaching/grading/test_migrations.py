"""Files that earlier releases stored still open, and give the same results."""

import functools
import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from linreg_teaching.grading.build.source import split_source
from linreg_teaching.grading.gradebook.model import open_gradebook
from linreg_teaching.grading.marking import view
from tests.teaching.grading.factories import (
    edit_table,
    insert_code_cell,
    read_rows,
    replace_source,
    run_homework,
    save_notebook,
    set_answer,
)
from tests.teaching.grading.lms_exports import write_csv

pytestmark = pytest.mark.slow

VERSION_0_1, VERSION_0_2 = "fe7c0be", "2a68576"
HOMEWORKS_BY_RELEASE = {VERSION_0_1: ["hw1", "hw2", "hw3", "hw4"]}
HOMEWORKS_BY_RELEASE[VERSION_0_2] = [*HOMEWORKS_BY_RELEASE[VERSION_0_1], "hw5"]
CODE_COLUMNS = ["q1", "q2", "q4", "q5", "q6", "q8", "total"]
DATA_DIGEST_SCRIPT = """
import hashlib, sys, numpy as np, linreg_lesson as ll
for name, size in {"hw1": 400, "hw2": 200, "hw3": 10, "hw4": 200, "hw5": 200}.items():
    if name not in sys.argv:
        continue
    parts = [p for n in range(size) for p in vars(ll.homework.data(name, f"s{n}")).values()]
    parts = [np.asarray(part, float) for part in parts]
    print(name, hashlib.sha256(np.concatenate(parts, axis=None).tobytes()).hexdigest())
"""
VERSION_0_2_EDITS = """
import pathlib, sys
from linreg_lesson.teaching.grading.marking.view import change
from linreg_lesson.teaching.grading.records.book import open_book
with open_book(pathlib.Path(sys.argv[1])) as book:
    change(book, book.entries[0].key, "q3", "3,5")
    change(book, book.entries[0].key, "q3 comment", "Très bien")
"""


def run_python(tree, *arguments):
    environment = os.environ | {"PYTHONPATH": str(tree)}
    command = [sys.executable, "-P", *map(str, arguments)]
    return subprocess.run(command, env=environment, check=True, capture_output=True).stdout


def grade_with_release(tree, directory):
    """Build hw1 and grade a class in `directory` with the code in `tree`, then type scores."""
    source, command = tree / "notebooks/instructor/hw1.md", ["-m", "linreg_lesson", "homework"]
    run_python(tree, *command, "build", source, "--out", directory / "build")

    def make_solved(student_id):
        notebook = nbformat.read(directory / "build/solutions/hw1.ipynb", 4)
        blank = nbformat.read(directory / "build/student/hw1.ipynb", 4)
        for cell, solution in zip(blank.cells, notebook.cells, strict=True):
            cell.source = solution.source if cell.cell_type == "code" else cell.source
        set_answer(blank, "q3", f"By {student_id}: $x^2$.")
        return replace_source(blank, '"solutions"', json.dumps(student_id))

    late = insert_code_cell(
        replace_source(make_solved("late"), "\nunavoidable =", "\nother ="), "unavoidable = other"
    )
    students = [
        make_solved("ann"),
        replace_source(make_solved("ddof"), "minutes.var()", "minutes.var(ddof=1)"),
        late,
    ]
    students.append(replace_source(make_solved("slip"), "data.km", "data.km * 2"))
    for number, notebook in enumerate(students):
        save_notebook(notebook, directory / "class" / f"{number}.ipynb")
    (directory / "class" / "0.pdf").write_bytes(b"%PDF")
    run_python(
        tree,
        *command,
        "grade",
        directory / "build",
        directory / "class",
        "--out",
        directory / "g.csv",
    )
    scores = {"q3": "1", "q7": "2.5", "q9": "4"}
    edit_table(directory / "g.csv", lambda row: scores if row["student_id"] else None)
    return directory


@pytest.fixture(scope="module")
def copy_stored_files(extract_release, tmp_path_factory):
    """A function that returns a fresh copy of a commit's files. Each commit grades only once."""

    @functools.cache
    def create_files(commit):
        return grade_with_release(extract_release(commit), tmp_path_factory.mktemp(commit))

    return lambda commit: shutil.copytree(
        create_files(commit), tmp_path_factory.mktemp("copy") / commit
    )


@pytest.fixture
def directory(copy_stored_files):
    return copy_stored_files(VERSION_0_1)


@pytest.mark.parametrize("commit", HOMEWORKS_BY_RELEASE)
def test_an_old_build_grades_old_submissions_the_same(commit, copy_stored_files):
    directory = copy_stored_files(commit)
    assert (
        run_homework(
            "grade", directory / "build", directory / "class", "--out", directory / "new.csv"
        )
        == 0
    )
    old, new = (
        [
            [row[name] for name in ("file", "student_id", "status", *CODE_COLUMNS)]
            for row in read_rows(table)
        ]
        for table in (directory / "g.csv", directory / "new.csv")
    )
    assert new == old
    assert [row[-1] for row in new[:4]] == ["18", "", "17", "18"]


def test_a_version_0_1_table_opens_for_marking_and_export(directory):
    before = read_rows(directory / "g.csv")
    with open_gradebook(directory / "g.csv") as gradebook:
        questions, first = (
            view.serialize_assignment(gradebook)["questions"],
            view.serialize_students(gradebook)[0],
        )
        assert [question["points"] for question in questions] == [3, 3, 4, 3, 3, 3, 4, 3, 4]
        assert "<table>" in questions[2]["guide"]
        assert "By ann" in view.serialize_submission(gradebook, first["key"])["legacy_html"]["q3"]
        assert first["cells"]["q7"] == "2.5"
    assert run_homework("return", directory / "g.csv", "--out", directory / "out") == 0
    totals = {
        row["student_id"]: row["hw1"] for row in read_rows(directory / "out" / "gradebook.csv")
    }
    assert totals == {r["student_id"]: f"{int(r['total']) + 7.5}" for r in before if r["total"]}
    assert "unavoidable is not right" in (directory / "out/feedback/ddof_feedback.html").read_text(
        "utf-8"
    )
    for old, new in zip(before, read_rows(directory / "g.csv"), strict=True):
        assert old.items() <= new.items()


@pytest.mark.parametrize("without_reports", [False, True])
def test_regrading_migrates_a_version_0_1_table(without_reports, directory, capsys):
    edit_table(
        directory / "g.csv", lambda row: {"q1": "2.5"} if row["student_id"] == "ddof" else None
    )
    before = read_rows(directory / "g.csv")
    if without_reports:
        shutil.rmtree(directory / "g_feedback")
        (directory / "g_written.html").unlink()
        assert run_homework("return", directory / "g.csv", "--out", directory / "out") == 1
        assert "which keeps your marks" in capsys.readouterr().err
    assert (
        run_homework(
            "grade", directory / "build", directory / "class", "--out", directory / "g.csv"
        )
        == 0
    )
    for old, new in zip(before, read_rows(directory / "g.csv"), strict=True):
        assert all(old[name] == new[name] for name in [*CODE_COLUMNS[:-1], "q3", "q7", "q9"])
    with open_gradebook(directory / "g.csv") as gradebook:
        assert (
            view.serialize_submission(gradebook, gradebook.entries[0].key)["answers"]["q3"][0][
                "source"
            ]
            == "By ann: $x^2$."
        )


def read_tree(directory):
    files = [path for path in directory.rglob("*") if path.is_file() and path.suffix != ".zip"]
    return {path.relative_to(directory): path.read_bytes() for path in files}


def test_a_version_0_2_gradebook_and_journal_export_the_same_files(
    copy_stored_files, extract_release
):
    tree, old = extract_release(VERSION_0_2), copy_stored_files(VERSION_0_2)
    roster = write_csv(old / "roster.csv", [["student_id"], ["ann"], ["ddof"], ["late"], ["slip"]])
    stale_table = (old / "g.csv").read_bytes()
    run_python(tree, "-c", VERSION_0_2_EDITS, old / "g.csv")
    (old / "g.csv").write_bytes(stale_table)  # Only the journal has the edits now.
    new = shutil.copytree(old, old.with_name("new"))

    options = ["--gradebook", roster, "--out"]
    run_python(
        tree, "-m", "linreg_lesson", "homework", "return", old / "g.csv", *options, old / "out"
    )
    assert run_homework("return", new / "g.csv", *options, new / "out") == 0
    assert read_tree(new) == read_tree(old)
    first = read_rows(new / "g.csv")[0]
    assert (first["q3"], first["q3 comment"], first["revision"]) == ("3.5", "Très bien", "2")
    assert read_rows(new / "out" / "totals.csv")[0]["total"] == "28"


def test_version_0_2_records_are_reused_without_regrading(copy_stored_files, capsys):
    directory = copy_stored_files(VERSION_0_2)
    table = directory / "g.csv"
    edit_table(table, lambda row: {"q1": "2.5"} if row["student_id"] == "ddof" else None)
    rows, reports = read_rows(table), read_tree(directory / "g_feedback")
    assert run_homework("grade", directory / "build", directory / "class", "--out", table) == 0
    assert "5 of 5 files are graded already" in capsys.readouterr().out
    assert (read_rows(table), read_tree(directory / "g_feedback")) == (rows, reports)
    with open_gradebook(table) as gradebook:
        answers = view.serialize_submission(gradebook, gradebook.entries[0].key)["answers"]
    assert answers["q3"][0]["source"] == "By ann: $x^2$."


@pytest.mark.parametrize(
    ("commit", "name"),
    [(commit, name) for commit, names in HOMEWORKS_BY_RELEASE.items() for name in names],
)
def test_an_old_source_gives_the_same_handout(commit, name, extract_release):
    notebooks = extract_release(commit) / "notebooks"
    expected = nbformat.read(notebooks / "homework" / f"{name}.ipynb", 4)
    handout = split_source(notebooks / "instructor" / f"{name}.md").student
    assert handout.cells == expected.cells
    assert expected.metadata.items() <= handout.metadata.items()


@pytest.mark.parametrize(
    ("commit", "path"),
    [
        (VERSION_0_1, "notebooks/instructor/template.md"),
        (VERSION_0_2, "linreg_lesson/teaching/grading/building/template.md"),
    ],
)
def test_an_old_template_builds(commit, path, extract_release, tmp_path):
    assert run_homework("build", extract_release(commit) / path, "--out", tmp_path) == 0


@pytest.mark.parametrize(("commit", "names"), HOMEWORKS_BY_RELEASE.items())
def test_students_get_the_same_data(commit, names, extract_release):
    expected = run_python(extract_release(commit), "-c", DATA_DIGEST_SCRIPT, *names)
    assert len(expected.splitlines()) == len(names)
    assert run_python("", "-c", DATA_DIGEST_SCRIPT, *names) == expected
