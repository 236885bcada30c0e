"""Map each cell of a submission to the question that it is under.

A copied cell keeps its tag, so the handout's prose cells are the anchors. Tags are used only for a
question whose prose was deleted or reworded.
"""

from dataclasses import dataclass, replace

from linreg_teaching.course.cell_roles import ANSWER_PLACEHOLDER

from ..assignment import Assignment
from .notebook import Cell, Notebook, replace_student_id


@dataclass(frozen=True)
class MappedCell:
    cell: Cell
    question_name: str  # a question's name, or "" between questions
    student_content: Cell | None  # what the student wrote in it, if anything


def map_cells(assignment: Assignment, notebook: Notebook) -> list[MappedCell]:
    cells, template = notebook.cells, assignment.template
    prose = [
        cell for cell in template if cell.kind == "markdown" and cell.source != ANSWER_PLACEHOLDER
    ]
    anchors = _find_anchors(prose, cells)
    starts = {index: prose_cell.question or "" for index, prose_cell in anchors.items()}
    for question in assignment.questions:
        if question.name not in starts.values():
            tagged = [i for i, cell in enumerate(cells) if cell.question == question.name]
            tagged = [i for i in tagged if i not in starts]
            if tagged:
                starts[min(tagged, key=lambda i: not cells[i].has_handout_id)] = question.name

    handout_sources = {replace_student_id(cell.source, "") for cell in template} | {""}
    handout_urls = {url for cell in template for url in cell.attachments.values()}
    mapped_cells, question_name = [], ""
    for index, cell in enumerate(cells):
        question_name = starts.get(index, question_name)
        student_content: Cell | None = cell
        if replace_student_id(cell.source, "") in handout_sources:
            pasted = {
                name: url for name, url in cell.attachments.items() if url not in handout_urls
            }
            student_content = Cell(cell.kind, "", attachments=pasted) if pasted else None
        elif index in anchors and cell.source.startswith(anchors[index].source):
            student_content = replace(
                cell, source=cell.source.removeprefix(anchors[index].source).strip("\n")
            )
        mapped_cells.append(MappedCell(cell, question_name, student_content))
    return mapped_cells


def _find_anchors(prose: list[Cell], cells: list[Cell]) -> dict[int, Cell]:
    """Return the `prose` cells by their index in `cells`, even if the student has edited them."""
    anchors: dict[int, Cell] = {}
    for prose_cell in prose:
        heading = prose_cell.source.partition("\n")[0]
        is_unique = sum(other.source.startswith(heading) for other in prose) == 1
        candidates = [
            (not cell.has_handout_id, not cell.source.startswith(prose_cell.source), index)
            for index, cell in enumerate(cells)
            if index not in anchors
            and cell.kind != "code"
            and cell.question in (None, prose_cell.question)
            and (
                cell.source == prose_cell.source or (is_unique and cell.source.startswith(heading))
            )
        ]
        if candidates:
            anchors[min(candidates)[-1]] = prose_cell
    return anchors


def collect_written_answers(assignment: Assignment, notebook: Notebook) -> dict[str, list[Cell]]:
    """Return the student's content by question name, except the code of code questions."""
    code_question_names = {question.name for question in assignment.code_questions}
    answers: dict[str, list[Cell]] = {}
    for mapped in map_cells(assignment, notebook):
        if mapped.student_content and not (
            mapped.cell.kind == "code" and mapped.question_name in code_question_names
        ):
            answers.setdefault(mapped.question_name, []).append(mapped.student_content)
    return answers
