"""Detect whether a notebook was started from the build's edition of the handout."""

import hashlib
import json

from linreg_teaching.course.cell_roles import ANSWER_PLACEHOLDER, STUDENT_ID_LINE

from ..assignment import Assignment
from .notebook import Cell, Notebook, replace_student_id


def compute_edition(handout: list[Cell]) -> str:
    """Hash the code and the questions of `handout`, but not the prose between questions."""
    contents = [(c.question, c.source) for c in handout if c.kind == "code" or c.question]
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:12]


def is_other_edition(assignment: Assignment, notebook: Notebook) -> bool:
    if notebook.edition:
        return notebook.edition != compute_edition(assignment.template)
    # With no edition in the metadata, compare the cells that still have a handout's ID and tag.
    tagged_cells = {cell.id: cell for cell in notebook.cells if cell.question is not None}
    tags = {cell.question for cell in tagged_cells.values()}
    if (
        assignment.edition
        and tags
        and not tags >= {question.name for question in assignment.questions}
    ):
        return True
    for index, handout_cell in enumerate(assignment.template):
        if (cell := tagged_cells.get(f"cell-{index}")) is None:
            continue
        if cell.question != handout_cell.question:
            return True
        if handout_cell.kind == "code":
            # Students edit code, so compare it only if the handout had an edition to lose.
            is_stub = handout_cell.source in assignment.stubs and not STUDENT_ID_LINE.search(
                handout_cell.source
            )
            must_match = bool(assignment.edition) and not is_stub
        else:
            must_match = bool(handout_cell.question) and handout_cell.source != ANSWER_PLACEHOLDER
        if must_match and replace_student_id(handout_cell.source, "") not in replace_student_id(
            cell.source, ""
        ):
            return True
    return False


def is_untouched(assignment: Assignment, notebook: Notebook) -> bool:
    handout_sources = {replace_student_id(cell.source, "") for cell in assignment.template}
    return bool(notebook.code) and all(
        replace_student_id(source, "") in handout_sources for source in notebook.code
    )
