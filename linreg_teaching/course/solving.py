"""Fill a lesson's exercise cells with their solutions."""

from copy import deepcopy

from nbformat import NotebookNode

from linreg_lesson.checks import get_registry
from linreg_lesson.exercises import Exercise

from .cell_roles import classify_cell, get_last_line


def solve_notebook(notebook: NotebookNode) -> NotebookNode:
    """Return a copy of `notebook` in which each exercise cell holds its solution."""
    solved = deepcopy(notebook)
    for cell in solved.cells:
        role, name = classify_cell(cell)
        if role == "exercise" and isinstance(exercise := get_registry().get(name), Exercise):
            separator = "\n\n\n" if exercise.is_function else "\n\n"
            source = exercise.get_solution_source() + separator + get_last_line(cell.source)
            cell.update(source=source, outputs=[], execution_count=None)
    return solved
