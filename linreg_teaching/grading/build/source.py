"""Split an instructor's source, with otter, into the student's copy, solutions and tests."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, v4
from otter.assign import blocks
from otter.assign.assignment import Assignment as Settings
from otter.assign.notebook_transformer import NotebookTransformer
from otter.assign.question_config import QuestionConfig
from otter.assign.solutions import SOLUTION_CELL_TAG, strip_solutions_and_output
from otter.assign.tests_manager import AssignmentTestsManager
from otter.nbmeta_config import NBMetadataConfig

from linreg_teaching.course.cell_roles import ANSWER_PLACEHOLDER, HOMEWORK_KEY, STUDENT_ID_LINE

from ..assignment import Assignment, HiddenTest, Question
from ..gradebook.table import FIXED_COLUMNS
from ..submissions.editions import compute_edition
from ..submissions.notebook import EDITION_KEY, KERNELSPEC, Cell, Notebook
from .hidden_tests import read_tests
from .markers import split_fenced_cells

# With these, a student's notebook never imports otter.
_OTTER_SETTINGS = {
    "init_cell": False,
    "check_all_cell": False,
    "export_cell": False,
    "strip_solutions_from_all_cells": True,
    "tests": {"files": True, "ok_format": False},
}
_EXPORT_MARKER = re.compile(r"<!-- (BEGIN|END) QUESTION -->\s*")


@dataclass(frozen=True)
class SourceParts:
    assignment: Assignment
    student: NotebookNode
    solutions: NotebookNode
    settings: Settings


def split_source(source: Path) -> SourceParts:
    if source.suffix not in (".md", ".ipynb") or not source.is_file():
        raise ValueError(f"{source} should be a .md or .ipynb file, such as `homework new` writes.")
    try:
        return _parse_source(source)
    except Exception as error:  # Otter and YAML raise many types for an invalid source.
        raise ValueError(f"Cannot build {source.name}: {error}") from error


def _parse_source(source: Path) -> SourceParts:
    source_notebook = jupytext.reads(source.read_text(encoding="utf-8-sig"), fmt=source.suffix[1:])
    cells = split_fenced_cells(source_notebook.cells)
    if not any(cell.cell_type == "code" and STUDENT_ID_LINE.search(cell.source) for cell in cells):
        raise ValueError('it needs a code cell with the line student_id = ""')
    configs = _label_questions(cells)

    settings = Settings(_OTTER_SETTINGS, require_valid_keys=True)
    settings.master, settings.lang = source, "python"
    tests = AssignmentTestsManager(settings)
    transformer = NotebookTransformer(settings, tests)
    solved = transformer.transform_notebook(v4.new_notebook(cells=cells)).transformed_nb
    unsolved = strip_solutions_and_output(settings, solved)

    questions = []
    for config in configs:
        if bool(config.manual) == tests.has_tests(config):
            raise ValueError(f"question {config.name} needs either tests or `manual: true`")
        question_cells = [
            cell for cell in solved.cells if cell.metadata.get(HOMEWORK_KEY) == config.name
        ]
        prose = [cell for cell in question_cells if cell.cell_type == "markdown"]
        guide = [cell for cell in prose if _has_tag(cell, SOLUTION_CELL_TAG)]
        prompt = [cell for cell in prose if cell not in guide]
        points = tests.determine_question_point_value(config)
        attachments = {
            n: url for cell in prose for n, url in Cell.from_json(cell).attachments.items()
        }
        if config.manual:
            guide = [cell for cell in question_cells if _has_tag(cell, SOLUTION_CELL_TAG)]
            _reject_unmarked_solution(config.name, guide, unsolved.cells)
        texts = _join_sources(prompt), _join_sources([_convert_to_markdown(cell) for cell in guide])
        questions.append(Question(config.name, points, config.manual, *texts, attachments))
    if all(question.written for question in questions):
        raise ValueError("it needs at least one question with tests")

    student = _create_clean_notebook(unsolved.cells, source.stem, "")
    # Otter's "Type your answer here" is the only prose that belongs to no question.
    solution_cells = [
        c for c in solved.cells if HOMEWORK_KEY in c.metadata or c.cell_type == "code"
    ]
    solutions = _create_clean_notebook(solution_cells, source.stem, "solutions")
    to_python = TransformerManager().transform_cell  # type: ignore[no-untyped-call]
    handout = Notebook.from_json(student)
    code = [cell for cell in Notebook.from_json(solutions).cells if cell.kind == "code"]
    edition = student.metadata[EDITION_KEY] = solutions.metadata[EDITION_KEY] = compute_edition(
        handout.cells
    )
    assignment = Assignment(
        name=source.stem,
        questions=questions,
        template=handout.cells,
        stubs=[stub for stub in handout.code if stub not in [cell.source for cell in code]],
        solutions=[to_python(STUDENT_ID_LINE.sub("", cell.source)) for cell in code],
        solved_after={cell.question: n for n, cell in enumerate(code) if cell.question},
        tests=_extract_hidden_tests(tests),
        edition=edition,
    )
    return SourceParts(assignment, student, solutions, settings)


def _extract_hidden_tests(tests: AssignmentTestsManager) -> list[HiddenTest]:
    # Into memory, because otter would write files in the system's encoding.
    tests.assignment.tests.files = False
    tests.write_tests(metadata := NBMetadataConfig(), "")
    return [test for source in metadata.tests.values() for test in read_tests(source)]


def _reject_unmarked_solution(
    name: str, solution: list[NotebookNode], handout: list[NotebookNode]
) -> None:
    """Reject solution code that reaches the handout. Validation covers questions with tests."""
    handout_sources = [cell.source for cell in handout if cell.metadata.get(HOMEWORK_KEY) == name]
    for cell in solution:
        code = [line for line in cell.source.splitlines() if line.strip(" .")[:1] not in ("", "#")]
        if (
            cell.cell_type == "code"
            and cell.source in handout_sources
            and code
            and "..." not in cell.source
        ):
            raise ValueError(
                f"the solution of {name} has a code cell with no # SOLUTION mark, so students "
                f"would see it: {code[0]!r}. Mark its lines, or move it out of the solution"
            )


def _convert_to_markdown(cell: NotebookNode) -> Any:
    code = cell.cell_type == "code"
    return v4.new_markdown_cell(f"```python\n{cell.source}\n```") if code else cell


def _label_questions(cells: list[NotebookNode]) -> list[QuestionConfig]:
    """Set each cell's question in its metadata, and return the questions' configurations."""
    configs: list[QuestionConfig] = []
    current = ""
    for cell in cells:
        if blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION):
            configs.append(QuestionConfig(blocks.get_cell_config(cell)))
            current = configs[-1].name
            reserved_names = [*FIXED_COLUMNS, *(config.name for config in configs[:-1])]
            if current in reserved_names or not re.fullmatch(
                r"[A-Za-z]\w*", str(current), re.ASCII
            ):
                raise ValueError(f"give question {current!r} a name of its own, such as q1 or q2_b")
            cell.source += "\ncheck_cell: false"
        elif blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION, end=True):
            current = ""
        cell.metadata[HOMEWORK_KEY] = current
    if current:
        raise ValueError(f"question {current} has no END QUESTION")
    return configs


def _has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _join_sources(cells: list[NotebookNode]) -> str:
    return "\n\n".join(_EXPORT_MARKER.sub("", cell.source).strip() for cell in cells)


def _create_clean_notebook(cells: list[NotebookNode], name: str, student_id: str) -> Any:
    """Return a reproducible notebook of `cells`, without otter's markers or metadata."""
    clean_cells: list[NotebookNode] = []
    for cell in cells:
        if not (text := _join_sources([cell])):
            continue
        previous_question = clean_cells[-1].metadata[HOMEWORK_KEY] if clean_cells else ""
        metadata = {HOMEWORK_KEY: cell.metadata.get(HOMEWORK_KEY, previous_question)}
        if text.startswith("# Feedback") and cell.cell_type == "code":
            metadata["jupyter"] = {"source_hidden": True}
        fields = {"id": f"cell-{len(clean_cells)}", "metadata": metadata}
        if cell.cell_type == "code":
            line = f'student_id = "{student_id}"'
            clean_cells.append(v4.new_code_cell(STUDENT_ID_LINE.sub(line, text), **fields))
        else:
            attachments = {"attachments": cell.attachments} if cell.get("attachments") else {}
            text = text if HOMEWORK_KEY in cell.metadata else ANSWER_PLACEHOLDER
            clean_cells.append(v4.new_markdown_cell(text, **fields, **attachments))
    return v4.new_notebook(
        cells=clean_cells, metadata={"kernelspec": KERNELSPEC, HOMEWORK_KEY: name}
    )
