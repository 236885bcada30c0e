"""The quantities in an answer that has several, such as an intercept and a slope."""

import ast
from dataclasses import dataclass

import numpy as np

from ..answers import to_float_array
from .registry import Case, Exercise, run_case

ORDINALS = ("first", "second", "third", "fourth")


@dataclass(frozen=True)
class Part:
    index: int
    name: str
    statement_index: int | None  # of its assignment in the solution's body, if there is one


def get_parts(exercise: Exercise, expected: object) -> list[Part]:
    """Return the parts in the order that the solution computes them, or [] for one quantity."""
    count = len(exercise.parts) or (len(expected) if isinstance(expected, tuple) else 0)
    if not exercise.parts and count > len(ORDINALS):
        return []
    names = exercise.parts or [f"{ordinal} value" for ordinal in ORDINALS]
    body, returned = _parse_solution_body(exercise)
    assignments = {
        ast.unparse(s.targets[0]): i for i, s in enumerate(body) if type(s) is ast.Assign
    }
    statement_indices = (
        [assignments.get(name) for name in returned] if len(returned) == count else [None] * count
    )
    parts = [Part(i, names[i], statement_indices[i]) for i in range(count)]
    return sorted(
        parts, key=lambda part: len(body) if part.statement_index is None else part.statement_index
    )


def split_answer(answer: object) -> list[object]:
    if isinstance(answer, tuple | list):
        return list(answer)
    numbers = to_float_array(answer)
    return list(numbers) if numbers is not None and numbers.ndim else [answer]


def squeeze_answer(answer: object) -> object:
    """Drop the axes of length 1 from `answer`, or from each of its parts if it is a sequence."""
    if isinstance(answer, tuple | list) and len(answer) > 1:
        return (tuple if isinstance(answer, tuple) else list)(map(squeeze_answer, answer))
    return answer if (numbers := to_float_array(answer)) is None else numbers.squeeze()


def run_solution_with_part(
    exercise: Exercise, part: Part, value: object, case: Case
) -> list[object]:
    """Run the solution on `case` with `value` substituted for `part`. Return [] if it raises."""
    assert part.statement_index is not None
    _, definition = exercise.parse_solution()
    statement = definition.body[part.statement_index]
    assert isinstance(statement, ast.Assign)
    statement.value = ast.Name("_students_value")
    definition.args.args.insert(0, ast.arg("_students_value"))
    try:
        return split_answer(
            run_case(exercise.compile_definition(definition), (np.asarray(value, float), *case))
        )
    except Exception:  # `value` may be invalid input for the later statements
        return []


def _parse_solution_body(exercise: Exercise) -> tuple[list[ast.stmt], list[str]]:
    """Return the solution's statements, and the source of each element that it returns."""
    try:
        body = exercise.parse_solution()[1].body
    except OSError:  # the source is unavailable, as for a function defined in `python -c`
        return [], []
    last = getattr(body[-1], "value", None)
    return body, [ast.unparse(value) for value in getattr(last, "elts", [])]
