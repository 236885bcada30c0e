"""The `answer_key` that hidden tests use: the teacher's solutions, run with a student's ID.

The solutions arrive from the autograder at grading time. This package holds none.
"""

import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linreg_lesson.answers import (
    is_blank,
    is_close,
    is_rounded_from,
    require_numbers,
    to_float_array,
)

from ..assignment import Assignment


class MissingAnswer(AssertionError):
    """The answer is undefined or blank, so a later attempt's message replaces this one."""


class WrongChoice(AssertionError):
    """A wrong choice is not retried, or a student could assign each choice in turn."""


@dataclass
class AnswerKey:
    solutions: dict[str, Any]
    answers: Any  # the student's variables, by name
    figures: dict[str, str] = field(default_factory=dict)  # expected values, for the marking page

    def __getitem__(self, name: str) -> Any:
        """A variable of the solutions, such as this student's untouched data."""
        return self.solutions[name]

    def check(self, *names: str, within: float = 1e-6) -> None:
        """Fail unless each of the student's variables matches the solutions' of the same name."""
        for name in names:
            if (numbers := _convert_to_numbers(self[name])) is None:
                self.figures[name] = repr(self[name])
            elif numbers.size <= 2:
                self.figures[name] = " and ".join(f"{value:.5g}" for value in numbers.ravel())
        for name in names:
            _compare_answer(name, self._get_answer(name), self[name], within)

    def check_function(self, name: str, *arguments: object, within: float = 1e-6) -> None:
        """Fail unless the student's function returns what the solutions' does."""
        expected = self[name](*copy.deepcopy(arguments))
        result = self._get_answer(name)(*copy.deepcopy(arguments))
        _compare_answer(f"The result of {name}", result, expected, within)

    def _get_answer(self, name: str) -> Any:
        try:
            return self.answers[name]
        except KeyError:
            raise MissingAnswer(
                f"{name} is not defined when the notebook runs from the top."
            ) from None


def _convert_to_numbers(expected: object) -> Any:
    return None if isinstance(expected, set | frozenset) else to_float_array(expected)


def _compare_answer(name: str, answer: object, expected: Any, within: float) -> None:
    if is_blank(answer):
        raise MissingAnswer(f"{name}: it has no value yet.")
    if (expected_values := _convert_to_numbers(expected)) is None:
        if not _is_same_choice(answer, expected):
            raise WrongChoice(f"{name} is not the right answer.")
        return
    try:
        values = require_numbers(answer, expected_values.shape)
    except ValueError as error:
        raise AssertionError(f"{name}: {error}.") from None
    # The absolute tolerance scales with the largest entry, with a floor for round-off.
    scale = np.abs(expected_values).max(initial=0)
    if is_close(values, expected_values, within, max(within * 1e-3 * scale, 1e-10)):
        return
    is_rounded = any(
        is_close(values, expected_values.round(decimals), 1e-9, 0) for decimals in range(2, 10)
    )
    is_integer = np.array_equal(
        expected_values, expected_values.round()
    )  # An inexact count is wrong, not rounded.
    if not is_integer and (
        is_rounded
        or is_rounded_from(values, expected_values)
        or is_close(values, expected_values, 0, 1e-4 * scale)
    ):
        raise AssertionError(
            f"{name} is close, but too rough. Compute it, and do not round or retype a number."
        )
    raise AssertionError(f"{name} is not right for these data.")


def _is_same_choice(answer: Any, expected: Any) -> bool:
    """Compare text or a collection: in order for a sequence, and in any order for a set."""
    if isinstance(expected, str):
        stripped = answer.strip(" ().") if isinstance(answer, str) else answer
        return is_close(answer, expected, 0) or is_close(stripped, expected, 0)
    if not isinstance(expected, list | tuple | set | frozenset | np.ndarray):
        if to_float_array(expected) is None:
            raise TypeError(f"the key compares numbers and text, not a {type(expected).__name__}")
        return is_close(answer, expected, 1e-6)
    is_collection = isinstance(answer, list | tuple | set | frozenset | np.ndarray)
    parts = list(answer) if is_collection else [answer]
    if len(parts) != len(expected):
        return False
    if isinstance(expected, set | frozenset):
        return all(any(_is_same_choice(part, item) for part in parts) for item in expected)
    return all(map(_is_same_choice, parts, expected, strict=True))


def run_solutions(assignment: Assignment, student_id: str) -> dict[str, dict[str, Any]]:
    """Run the solutions, and return their variables at the end of each question, by its name."""
    variables: dict[str, Any] = {"__name__": "solutions", "student_id": student_id}
    snapshots: dict[str, dict[str, Any]] = {}
    for index, cell in enumerate(assignment.solutions):
        exec(cell, variables)
        for question, last_index in assignment.solved_after.items():
            if last_index == index:
                snapshots[question] = {
                    name: _copy_if_mutable(value) for name, value in variables.items()
                }
    return {
        item.name: variables | snapshots.get(item.name, {}) for item in assignment.code_questions
    }


def _copy_if_mutable(value: object) -> object:
    return copy.copy(value) if isinstance(value, np.ndarray | list | set) else value
