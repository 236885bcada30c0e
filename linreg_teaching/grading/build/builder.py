"""Build an assignment: the student's notebook, the solutions and the autograder."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import jupytext

from ..assignment import Assignment
from ..execution.grader import Grader
from ..execution.result import Limits
from ..files import read_files, write_files
from ..submissions.notebook import Cell, Notebook
from .autograder import AUTOGRADER_NAME, write_autograder
from .source import split_source


def build_assignment(source: Path, output_directory: Path) -> Assignment:
    """Build `source` if its solutions pass every test and its unsolved handout scores 0."""
    parts = split_source(source)
    for directory in (output_directory / "student", output_directory / "solutions"):
        is_user_directory = directory.exists() and not (output_directory / AUTOGRADER_NAME).exists()
        if is_user_directory or directory.resolve() in source.resolve().parents:
            raise ValueError(f"Building would overwrite your files in {directory}. Change --out.")
    public_files = read_files(parts.settings.files, source.parent)
    files = read_files(parts.settings.autograder_files, source.parent) | public_files
    requirements = parts.settings.requirements or []
    if isinstance(requirements, str):
        requirements = (source.parent / requirements).read_text(encoding="utf-8").splitlines()
    _validate_assignment(parts.assignment, files, Notebook.from_json(parts.solutions))

    assignment = replace(parts.assignment, private_files=sorted(files.keys() - public_files.keys()))
    with tempfile.TemporaryDirectory() as staging_name:
        staging = Path(staging_name)
        for name, notebook in (("student", parts.student), ("solutions", parts.solutions)):
            jupytext.write(
                notebook, write_files(public_files, staging / name) / f"{source.stem}.ipynb"
            )
        write_autograder(assignment, files, requirements, staging / AUTOGRADER_NAME)
        output_directory.mkdir(parents=True, exist_ok=True)
        for name in ("student", "solutions"):
            shutil.copytree(staging / name, output_directory / name, dirs_exist_ok=True)
        shutil.copyfile(staging / AUTOGRADER_NAME, output_directory / AUTOGRADER_NAME)
    return assignment


def _validate_assignment(
    assignment: Assignment, files: dict[str, bytes], solutions: Notebook
) -> None:
    blank_notebook = Notebook([Cell("code", 'student_id = "blank"'), *assignment.template])
    # This is the teacher's own code, so it needs no sandbox.
    grader = Grader(assignment, files, Limits(seconds=600), sandboxed=False)
    with ThreadPoolExecutor() as pool, grader:
        solved, blank = pool.map(grader.grade_notebook, [solutions, blank_notebook])
    for result in (solved, blank):
        if not result.scores:
            raise ValueError(f"The solutions do not run. {' '.join(result.errors)}")
    for question in assignment.code_questions:
        if reasons := solved.comments[question.name]:
            raise ValueError(f"The solutions fail the tests of {question.name}: {reasons[0]}")
        if blank.scores[question.name]:
            raise ValueError(
                f"The student's copy earns marks for {question.name} untouched. "
                "Is a # SOLUTION mark missing?"
            )
