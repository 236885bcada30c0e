"""Loading submissions, and finding their student IDs, editions and written answers."""

import copy
import io
import json
import zipfile

import pytest
from nbformat import v4

from linreg_teaching.grading.build.source import split_source
from linreg_teaching.grading.submissions.cell_mapping import collect_written_answers
from linreg_teaching.grading.submissions.editions import is_other_edition
from linreg_teaching.grading.submissions.loader import read_submissions
from linreg_teaching.grading.submissions.notebook import Cell, Notebook
from tests.teaching.grading.factories import (
    HOMEWORKS,
    find_cell_index,
    load_parts,
    make_submission,
    replace_source,
    save_notebook,
    set_answer,
)


@pytest.mark.parametrize(
    ("code", "student_id"),
    [
        ('student_id = " AB 12 "  # mine', "AB 12"),
        ("student_id=4217", "4217"),
        ('student_id = "a"\nstudent_id = "b"\nstudent_id = ""', "b"),
        ("student_id = ab12", ""),
        ("student_id = ...", ""),
        ('# student_id = "example"', ""),
    ],
)
def test_the_id_is_read_without_running_anything(code, student_id):
    assert Notebook([Cell("code", code)]).student_id == student_id


def test_a_directory_gives_one_submission_per_file_except_ignored_names(tmp_path):
    for name in ("a/hw1.ipynb", "b/hw1.ipynb", "b/.ipynb_checkpoints/x.ipynb", ".DS_Store"):
        save_notebook(make_submission("hw1", name[0]), tmp_path / name)
    save_notebook({"not": "a notebook"}, tmp_path / "c.json")
    (tmp_path / "d.zip").write_bytes(b"PK cut short")
    assert [(s.file, s.notebook.student_id, s.problem) for s in read_submissions(tmp_path)] == [
        ("a/hw1.ipynb", "a", ""),
        ("b/hw1.ipynb", "b", ""),
        ("c.json", "", "not a notebook"),
        ("d.zip", "", "a damaged file"),
    ]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_may_repeat_a_name_or_hold_a_students_zip(tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as student_zip:
        student_zip.writestr("hw1.ipynb", json.dumps(make_submission("hw1", "c")))
    with zipfile.ZipFile(tmp_path / "lms.zip", "w") as lms:
        lms.writestr("hw1.ipynb", json.dumps(make_submission("hw1", "a")))
        lms.writestr("hw1.ipynb", json.dumps(make_submission("hw1", "b")))
        lms.writestr("z/work.zip", inner.getvalue())
    assert [s.notebook.student_id for s in read_submissions(tmp_path / "lms.zip")] == [
        "a",
        "b",
        "c",
    ]


def extract_answers(notebook, assignment=None):
    answers = collect_written_answers(
        assignment or load_parts("hw1").assignment, Notebook.from_json(notebook)
    )
    return {
        question_name: [cell.source for cell in cells] for question_name, cells in answers.items()
    }


def copy_cell(notebook, text):
    cell = copy.deepcopy(notebook.cells[find_cell_index(notebook, text)])
    cell.id = "f00d"
    return cell


@pytest.mark.parametrize("name", HOMEWORKS)
def test_a_handout_has_no_written_answers(name):
    assert extract_answers(make_submission(name, "a"), load_parts(name).assignment) == {}


@pytest.mark.parametrize(
    "change",
    ["none", "new cell", "raw cell", "no prompt", "in the prompt", "under code", "under a prompt"],
)
@pytest.mark.parametrize("editor", ["keeps tags", "drops tags"])
def test_an_answer_is_found_under_its_question(change, editor):
    notebook = make_submission("hw1", "a")
    set_answer(notebook, "q3", "Third.")
    set_answer(notebook, "q7", "Seventh.")
    index = find_cell_index(notebook, "Seventh.")
    if change == "new cell":
        notebook.cells[index] = v4.new_markdown_cell("Seventh.")
    elif change == "raw cell":
        notebook.cells[index] = v4.new_raw_cell("Seventh.")
    elif change == "no prompt":
        del notebook.cells[index - 1]
    elif change == "in the prompt":
        notebook.cells[index - 1].source += f"\n\n{notebook.cells.pop(index).source}"
    elif change != "none":
        notebook.cells.insert(
            index, copy_cell(notebook, "# Feedback" if change == "under code" else "### 3.")
        )
    if editor == "drops tags":
        for number, cell in enumerate(notebook.cells):
            cell.metadata, cell.id = {}, f"x{number}"
    is_unmapped = (change, editor) == ("no prompt", "drops tags")  # so it is outside any question
    assert extract_answers(notebook) == {
        "q3": ["Third."],
        "" if is_unmapped else "q7": ["Seventh."],
    }


@pytest.mark.parametrize(("origin", "target"), [("q3", "q9"), ("q9", "q3")])
@pytest.mark.parametrize("is_copy", [True, False])
def test_a_copied_or_moved_answer_cell_is_mapped_by_position(origin, target, is_copy):
    notebook = make_submission("hw1", "a")
    first = set_answer(notebook, origin, "First.")
    moved = (
        copy_cell(notebook, "First.")
        if is_copy
        else notebook.cells.pop(notebook.cells.index(first))
    )
    moved.source = "Second."
    notebook.cells[notebook.cells.index(set_answer(notebook, target, "Gone."))] = moved
    assert extract_answers(notebook) == {target: ["Second."]} | (
        {origin: ["First."]} if is_copy else {}
    )


def test_writing_outside_a_written_question_is_kept():
    notebook = make_submission("hw1", "a")
    notebook.cells += [v4.new_markdown_cell("At the end."), v4.new_code_cell("# In a comment.")]
    notebook.cells.insert(find_cell_index(notebook, "### 2."), v4.new_markdown_cell("Under code."))
    assert extract_answers(notebook) == {
        "q1": ["Under code."],
        "": ["At the end.", "# In a comment."],
    }


def test_the_copied_cell_of_the_shared_inputs(shared):
    inputs = shared / "inputs" / "homework"
    notebook = json.loads(
        (inputs / "submissions/cell_copied_from_other_question.ipynb").read_bytes()
    )
    answers = extract_answers(notebook, split_source(inputs / "quiz.ipynb").assignment)
    assert answers == {"q2": ["Answer to q2."], "q3": ["Answer to q3."]}


@pytest.mark.parametrize(
    ("old", "new", "other"),
    [
        ("### 3.", "### 3.", False),
        ("Type your answer", "My answer", False),
        ("Find the MSE of", "Find the root MSE of", True),
        ('data("hw1"', 'data("hw0"', True),
    ],
)
def test_another_edition_is_detected_without_metadata(old, new, other):
    notebook = replace_source(make_submission("hw1", "a"), old, new)
    assert not is_other_edition(load_parts("hw1").assignment, Notebook.from_json(notebook))
    del notebook.metadata["homework_edition"]
    assert is_other_edition(load_parts("hw1").assignment, Notebook.from_json(notebook)) == other
