"""Common failures in submissions, graded once through the command."""

import json
import sys
import zipfile
from types import SimpleNamespace

import pytest

from linreg_teaching.grading.gradebook.model import open_gradebook
from tests.teaching.grading.factories import (
    compute_solutions,
    find_cell_index,
    insert_code_cell,
    make_copied_submission,
    make_submission,
    read_rows,
    replace_source,
    run_homework,
)

pytestmark = pytest.mark.slow

QUESTIONS = ["q1", "q2", "q4", "q5", "q6", "q8"]
FULL_SCORES, ZERO_SCORES, NO_SCORES = [3] * 6, [0] * 6, [None] * 6
NUMERIC_ANSWERS = [
    "mse_promise",
    "avoidable",
    "unavoidable",
    "rate",
    "rate_residuals",
    "short_trip_error",
]
NUMERIC_ANSWERS += ["south_line", "mse_line", "joint_line"]


def make_hw1(student_id, solved=None):
    return make_submission("hw1", student_id, solved)


def make_duplicated_cells():
    notebook, blank = make_hw1("dup"), make_hw1("", solved=())
    for text in ("student_id =", "mse_promise =", "def line_from_totals"):
        index = find_cell_index(notebook, text)
        notebook.cells[index + 1 : index + 1] = [
            notebook.cells[index],
            blank.cells[find_cell_index(blank, text)],
        ]
    return notebook


def make_foreign_metadata():
    notebook = make_hw1("colab")
    notebook.metadata = {"kernelspec": {"name": "conda-env-stats-py"}, "otter": {"tests": {}}}
    for cell in notebook.cells:
        cell.metadata = {"otter": {"tests": ["q6"]}, "tags": ["otter_ignore"]}
    replace_source(
        notebook, "import numpy", "%matplotlib inline\n%load_ext autoreload\nimport numpy"
    )
    return b"\xef\xbb\xbf" + json.dumps(notebook).encode()


def make_edited_feedback():
    notebook = make_hw1("checks")
    del notebook.cells[find_cell_index(notebook, "expect(mse_promise")]
    return replace_source(
        notebook, "expect(mean_and_variance", "assert False\nexpect(mean_and_variance"
    )


def make_other_edition(student_id, solved=None):
    notebook = make_hw1(student_id, solved)
    notebook.metadata.homework_edition = "0" * 12
    return notebook


def list_cases():
    """Return each case: (file, content), then the expected (student_id, status, scores)."""
    huge_allocation = f"np.empty({75 * 10**9 if sys.platform == 'linux' else 2**58}, 'b')"
    missing_import = replace_source(
        make_hw1("lacks"), "mse_promise =", "import no_such_package\nmse_promise ="
    )
    exiting = replace_source(
        make_hw1("stuck"), "def pivot(x, i):", "def pivot(x, i):\n    import os; os._exit(1)"
    )
    rounded = insert_code_cell(
        make_hw1("rough", ()), f"rate = {compute_solutions('hw1', 'rough')['rate']:.4f}"
    )
    reused = insert_code_cell(make_hw1("reused"), "for avoidable in (1, 2):\n    pass", "### 2.")
    tampering = "ll.homework.data = None\nnp.seterr(all='raise')\nanswer_key = None"
    noisy = "import warnings\nwarnings.warn('careful')\nprint('é' * 10**7)"
    sample_variance = replace_source(make_hw1("ddof"), "minutes.var()", "minutes.var(ddof=1)")
    own_data = replace_source(
        make_hw1("owndata"), 'print(f"The firm', 'minutes[:] = 3 * km + 1\nprint(f"The firm'
    )
    swapped = replace_source(
        make_hw1("swap"), "data = ll", "if True:\n    student_id = 'ann'\ndata = ll"
    )
    functions_only = [0, 3, 0, 3, 0, 3]
    return [
        (
            "0 loops.ipynb",
            insert_code_cell(make_hw1("loops"), "while True: pass"),
            "loops",
            "graded",
            FULL_SCORES,
        ),
        ("lacks.ipynb", missing_import, "lacks", "missing package", [0, *FULL_SCORES[1:]]),
        (
            "spare.ipynb",
            insert_code_cell(make_hw1("spare"), "import no_such_package", "### 1."),
            "spare",
            "graded",
            FULL_SCORES,
        ),
        ("stuck.ipynb", exiting, "stuck", "crashed", [*FULL_SCORES[1:], 0]),
        ("rough.ipynb", rounded, "rough", "graded", ZERO_SCORES),
        (
            "reused.ipynb",
            insert_code_cell(reused, "rate = pivot = None"),
            "reused",
            "graded",
            FULL_SCORES,
        ),
        (
            "old.ipynb",
            make_other_edition("old", ["q1"]),
            "old",
            "other edition",
            [3, 0, 0, 0, 0, 0],
        ),
        ("old but right.ipynb", make_other_edition("right"), "right", "graded", FULL_SCORES),
        ("Ann_1/hw1.ipynb", make_hw1("ann"), "ann", "graded", FULL_SCORES),
        ("Ann_2/hw1.ipynb", make_hw1(" A nn ", ["q1"]), "ann", "graded", [3, 0, 0, 0, 0, 0]),
        ("Zoë final (2).ipynb.txt", make_hw1("zoë"), "zoë", "graded", FULL_SCORES),
        ("../../outside.ipynb", make_hw1("outside", ()), "outside", "graded", ZERO_SCORES),
        (
            "number.ipynb",
            replace_source(make_hw1("7"), "'7'", "4217  # mine"),
            "004217",
            "graded",
            FULL_SCORES,
        ),
        ("half.ipynb", make_hw1("half", ["q2", "q4", "q8"]), "half", "graded", [0, 3, 3, 0, 0, 3]),
        ("ddof.ipynb", sample_variance, "ddof", "graded", [2, 3, 3, 3, 3, 3]),
        ("untouched.ipynb", make_hw1("", ()), "", "blank", ZERO_SCORES),
        ("anonymous.ipynb", make_hw1(""), "", "no ID", NO_SCORES),
        (
            "copied.ipynb",
            make_copied_submission("hw1", "copy", "ann", NUMERIC_ANSWERS),
            "copy",
            "graded",
            ZERO_SCORES,
        ),
        (
            "typed.ipynb",
            make_copied_submission("hw1", "typed", "typed", NUMERIC_ANSWERS),
            "typed",
            "graded",
            [3, 0] * 3,
        ),
        ("own_data.ipynb", own_data, "owndata", "graded", functions_only),
        ("swapped.ipynb", swapped, "swap", "graded", functions_only),
        (
            "error.ipynb",
            replace_source(make_hw1("error"), "avoidable = (", "avoidable = (("),
            "error",
            "graded",
            [0, *FULL_SCORES[1:]],
        ),
        (
            "asks.ipynb",
            insert_code_cell(
                insert_code_cell(make_hw1("asks"), "input()", "### 1."),
                "raise SystemExit",
                "### 2.",
            ),
            "asks",
            "graded",
            FULL_SCORES,
        ),
        ("duplicated.ipynb", make_duplicated_cells(), "dup", "graded", FULL_SCORES),
        ("editor.ipynb", make_foreign_metadata(), "colab", "graded", FULL_SCORES),
        ("checks.ipynb", make_edited_feedback(), "checks", "graded", FULL_SCORES),
        (
            "noisy.ipynb",
            insert_code_cell(insert_code_cell(make_hw1("noisy"), noisy), tampering),
            "noisy",
            "graded",
            FULL_SCORES,
        ),
        ("=1+1.ipynb", make_hw1("=SUM(A1)", ()), "'=SUM(A1)", "graded", ZERO_SCORES),
        (
            "crash.ipynb",
            insert_code_cell(make_hw1("crash"), "import os\nos._exit(3)", "### 2."),
            "crash",
            "graded",
            FULL_SCORES,
        ),
        (
            "greedy.ipynb",
            insert_code_cell(make_hw1("greedy", ["q1"]), huge_allocation),
            "greedy",
            "graded",
            [3, 0, 0, 0, 0, 0],
        ),
        ("hw2.ipynb", make_submission("hw2", "early"), "early", "wrong assignment", NO_SCORES),
        ("cut.ipynb", json.dumps(make_hw1("cut")).encode()[:900], "", "unreadable", NO_SCORES),
        ("empty.ipynb", b"", "", "unreadable", NO_SCORES),
        ("scan.pdf", b"%PDF-1.7\xff\xfe", "", "unreadable", NO_SCORES),
    ]


@pytest.fixture(scope="module")
def graded_class(hw1_build, tmp_path_factory):
    directory = tmp_path_factory.mktemp("class")
    students = list_cases()
    archive, roster, grades_path = (
        directory / "lms.zip",
        directory / "roster.csv",
        directory / "out" / "grades.csv",
    )
    with zipfile.ZipFile(archive, "w") as lms:
        lms.writestr("__MACOSX/Ann_1/._hw1.ipynb", b"\0\5\26")
        lms.writestr("Ann_1/.ipynb_checkpoints/hw1-checkpoint.ipynb", json.dumps(make_hw1("ann")))
        for file, content, *_ in students:
            lms.writestr(file, content if isinstance(content, bytes) else json.dumps(content))
    ids = {student[2] for student in students} - {"", "outside", "'=SUM(A1)"}
    roster.write_text("\n".join(["student_id", *ids, "absent"]), encoding="utf-8")
    before = archive.read_bytes()

    limits = ["--timeout", hw1_build.timeout, "--jobs", 3]
    assert (
        run_homework(
            "grade", hw1_build.directory, archive, "--out", grades_path, "--roster", roster, *limits
        )
        == 0
    )
    rows = read_rows(grades_path)
    with open_gradebook(grades_path) as gradebook:
        results = {entry.row["student_id"]: entry.record.result for entry in gradebook.entries}
    notes = {row["student_id"]: row["notes"] for row in rows}
    return SimpleNamespace(**locals())


def test_every_submission_gets_exactly_the_expected_row(graded_class):
    def parse_number(text):
        return float(text) if text else None

    expected = {"": ("absent", "missing", NO_SCORES, None)}
    for file, _, student_id, status, scores in graded_class.students:
        total = sum(scores) if status in ("graded", "blank") else None
        expected[file.replace("=1", "'=1")] = (student_id, status, scores, total)
    assert len(graded_class.rows) == len(expected) == len(graded_class.students) + 1
    assert {
        r["file"]: (
            r["student_id"],
            r["status"],
            [parse_number(r[q]) for q in QUESTIONS],
            parse_number(r["total"]),
        )
        for r in graded_class.rows
    } == expected


def test_identity_and_score_columns_come_first(graded_class):
    first = ["file", "student_id", "status", *QUESTIONS, "total", "q3", "q7", "q9", "notes"]
    assert list(graded_class.rows[0])[: len(first)] == first


def test_duplicate_and_unknown_ids_and_other_editions_are_flagged(graded_class):
    def find_flagged(flag):
        return {row["file"] for row in graded_class.rows if flag in row["notes"]}

    assert find_flagged("duplicate ID") == {"Ann_1/hw1.ipynb", "Ann_2/hw1.ipynb"}
    assert find_flagged("unknown ID") == {"../../outside.ipynb", "'=1+1.ipynb"}
    assert find_flagged("another edition") == {"old.ipynb", "old but right.ipynb"}


def test_notes_name_the_failing_cell(graded_class):
    last = find_cell_index(make_hw1(""), "## Before you hand in") + 1
    assert graded_class.notes["loops"].startswith(
        f"Cell {last} (while True: pass) was stopped after"
    )
    assert graded_class.notes["greedy"].startswith(f"Cell {last} (np.empty(")
    assert "MemoryError" in graded_class.notes["greedy"]
    assert "(import os) made Python quit" in graded_class.notes["crash"]
    assert "No module named 'no_such_package'" in graded_class.notes["lacks"]
    assert "SyntaxError" in graded_class.notes["error"]


def test_comments_name_the_error_without_the_expected_value(graded_class):
    text = next(graded_class.grades_path.parent.glob("grades_feedback/*_ddof.txt")).read_text(
        "utf-8"
    )
    assert "q1: 2 of 3\n    unavoidable is not right for these data.\nq2: 3 of 3" in text
    assert (
        graded_class.results["rough"].comments["q4"][0].startswith("rate is close, but too rough")
    )
    assert (
        graded_class.results["ddof"].figures["rate"]
        == f"{compute_solutions('hw1', 'ddof')['rate']:.5g}"
    )


def test_submissions_are_not_modified(graded_class):
    assert graded_class.archive.read_bytes() == graded_class.before
    assert {path.name for path in graded_class.directory.iterdir()} == {
        "lms.zip",
        "roster.csv",
        "out",
    }


def test_reassigning_a_variable_does_not_lower_the_score(shared, tmp_path):
    inputs = shared / "inputs" / "homework"
    assert run_homework("build", inputs / "quiz.ipynb", "--out", tmp_path) == 0
    assert run_homework("grade", tmp_path, inputs / "submissions", "--out", tmp_path / "g.csv") == 0
    assert [(row["total"], row["notes"]) for row in read_rows(tmp_path / "g.csv")] == [
        ("1", "")
    ] * 4
