"""Make submissions from an assignment's source, for the tests and the benchmark."""

import copy
import csv
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from nbformat import v4

from linreg_teaching.cli import main
from linreg_teaching.grading.build.scaffold import TEMPLATE
from linreg_teaching.grading.build.source import split_source
from linreg_teaching.grading.submissions.notebook import replace_student_id

ROOT = Path(__file__).resolve().parents[3]
SOURCE_DIRECTORY = ROOT / "notebooks" / "instructor"
HOMEWORKS = ["hw1", "hw2", "hw3", "hw4", "hw5"]


def build_springs_source():
    """Return the template without its explorable, for speed, and with a second written question."""
    text = re.sub(r"```python\nw = .*?```", "", TEMPLATE.read_text("utf-8"), flags=re.DOTALL)
    last = text[text.rindex("```otter\n# BEGIN QUESTION") :]
    last = last.replace("q4", "q5").replace("4. Which reading matters most?", "5. And the first?")
    return f"{text}\n{last}\n## Before you hand in\n\nRun it all.\n"


@functools.cache
def load_parts(name):
    if name != "springs":
        return split_source(TEMPLATE if name == "template" else SOURCE_DIRECTORY / f"{name}.md")
    with tempfile.TemporaryDirectory() as directory:
        (source := Path(directory, "springs.md")).write_text(build_springs_source(), "utf-8")
        return split_source(source)


def run_homework(*arguments):
    return main(["homework", *map(str, arguments)])


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit_table(path, changes, separator=",", encoding="utf-8-sig"):
    """Edit a table as a spreadsheet would. `changes` maps a row to its new cells."""
    rows = [row | (changes(row) or {}) for row in read_rows(path)]
    with path.open("w", encoding=encoding, newline="") as file:
        table = csv.DictWriter(file, rows[0], delimiter=separator)
        table.writeheader()
        table.writerows(rows)


def set_answer(notebook, question, text):
    """Set the source of the written answer to `question`, and return its cell."""
    cell = [cell for cell in notebook.cells if cell.metadata.get("homework") == question][-1]
    cell.source = text
    return cell


def make_submission(name, student_id, solved=None):
    """Return the handout with `student_id`, and the `solved` questions (default: all) solved."""
    notebook = copy.deepcopy(load_parts(name).student)
    solutions = [cell for cell in load_parts(name).solutions.cells if cell.cell_type == "code"]
    for cell, solution in zip(list_code_cells(notebook), solutions, strict=True):
        if solved is None or cell.metadata.homework in solved:
            cell.source = solution.source
        cell.source = replace_student_id(cell.source, student_id)
    return notebook


def list_code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def find_cell_index(notebook, text):
    return next(i for i, cell in enumerate(notebook.cells) if text in cell.source)


def replace_source(notebook, old, new):
    cell = notebook.cells[find_cell_index(notebook, old)]
    cell.source = cell.source.replace(old, new)
    return notebook


def insert_code_cell(notebook, source, before="## Before you hand in"):
    notebook.cells.insert(find_cell_index(notebook, before), v4.new_code_cell(source))
    return notebook


def save_notebook(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def compute_solutions(name, student_id, drawing=False):
    """Return the solutions' variables. Plotting code is skipped unless `drawing`."""
    variables = {"student_id": student_id}
    for cell in _compile_solutions(name, drawing):
        exec(cell, variables)
    plt.close("all")
    return variables


@functools.cache
def _compile_solutions(name, drawing):
    cells = load_parts(name).assignment.solutions
    if not drawing:
        cells = [cell.split("ll.plots.")[0].split("w = ll.explore.")[0] for cell in cells]
        cells = [cell for cell in cells if "w.fit" not in cell]
    return [compile(cell, name, "exec") for cell in cells]


def make_copied_submission(name, student_id, classmate, names):
    """Return an unsolved notebook that ends by assigning `classmate`'s values to `names`."""
    classmate_values = compute_solutions(name, classmate)
    lines = [
        f"{variable} = {np.asarray(classmate_values[variable]).tolist()!r}" for variable in names
    ]
    return insert_code_cell(make_submission(name, student_id, solved=()), "\n".join(lines))


def run_otter(submission, autograder, output_directory, python=sys.executable):
    """Return each question's score from `otter run`, which grades as Gradescope does."""
    path = f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
    command = [python, "-m", "otter", "run", "-a", autograder, "-o", output_directory, submission]
    subprocess.run(
        command,
        cwd=output_directory,
        env=os.environ | {"PATH": path},
        check=True,
        capture_output=True,
    )
    results = json.loads((output_directory / "results.json").read_text(encoding="utf-8"))
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


@functools.cache
def build_springs(session_directory):
    """Build the springs assignment once for the unit and browser tests, which must not edit it."""
    (directory := session_directory / "springs").mkdir()
    (directory / "springs.md").write_text(build_springs_source(), "utf-8")
    assert run_homework("build", directory / "springs.md", "--out", directory / "build") == 0
    return directory / "build"
