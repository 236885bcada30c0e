"""Plan which cells to run, and after which cell to test each question."""

import ast
from dataclasses import dataclass, field

from ..assignment import Assignment
from ..submissions.cell_mapping import map_cells
from ..submissions.notebook import Notebook, replace_student_id


@dataclass
class Step:
    label: str
    source: str
    defined_names: list[str]
    questions_to_test: list[str] = field(default_factory=list)


def build_steps(assignment: Assignment, notebook: Notebook, student_id: str) -> list[Step]:
    steps: list[Step] = []
    defined: set[str] = set()
    last_handout_step: dict[str, Step] = {}
    last_step: dict[str, Step] = {}
    for number, mapped in enumerate(map_cells(assignment, notebook), start=1):
        cell = mapped.cell
        if cell.kind != "code" or not cell.source:
            continue
        names = _find_defined_names(cell.source)
        # An unanswered duplicate of a cell would overwrite the answer above it.
        if cell.source in assignment.stubs and names and names <= defined:
            continue
        defined |= names
        first_line = cell.source.strip().partition("\n")[0]
        first_line = first_line if len(first_line) <= 40 else f"{first_line[:39]}…"
        step = Step(
            f"Cell {number} ({first_line})",
            replace_student_id(cell.source, student_id),
            sorted(names),
        )
        steps.append(step)
        last_step[mapped.question_name] = step
        # Some editors drop tags and IDs, but a feedback cell is identified by its source.
        is_from_handout = mapped.student_content is None or (
            cell.question == mapped.question_name and cell.has_handout_id
        )
        if is_from_handout or mapped.question_name not in last_handout_step:
            last_handout_step[mapped.question_name] = step
    # Scratch work below the feedback may reuse a name, or may be where the answer is.
    for question in assignment.code_questions:
        for final_step in (last_handout_step.get(question.name), last_step.get(question.name)):
            if final_step and question.name not in final_step.questions_to_test:
                final_step.questions_to_test.append(question.name)
    return steps


def _find_defined_names(source: str) -> set[str]:
    try:
        statements = ast.parse(source).body
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return set()
    names = {node.name for node in statements if isinstance(node, ast.FunctionDef)}
    targets = [part for node in statements if isinstance(node, ast.Assign) for part in node.targets]
    return names | {n.id for part in targets for n in ast.walk(part) if isinstance(n, ast.Name)}
