"""Describes how an answer differs from the solution, when it matches no declared mistake."""

from collections.abc import Callable, Sequence, Sized
from itertools import permutations

import numpy as np

from ..answers import is_close, is_rounded_from, to_float_array
from .parts import get_parts, run_solution_with_part, split_answer
from .registry import Case, Exercise, Wrong

Pairs = Sequence[tuple[object, object]]  # the student's result and the solution's, for each case
ROUNDING_MESSAGE = "That is the answer, rounded too far. Keep more digits, or do not retype it."
# message: the function that maps the solution's result to the student's
COMMON_ERRORS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "The size is right, but the sign is not.": np.negative,
    "It is 100 times too large. If it is a percentage, give a share, 0 to 1.": lambda x: 100 * x,
    "It is 100 times too small. If it is a share, give a percentage.": lambda x: x / 100,
    "It is 1,000 times too large. Check the units.": lambda x: 1000 * x,
    "It is 1,000 times too small. Check the units.": lambda x: x / 1000,
    "That is the square of the answer. Is a square root missing?": np.square,
    "That is the square root of the answer. Is a square missing, or a root extra?": np.sqrt,
    "That is 1 divided by the answer. Is a ratio upside down?": np.reciprocal,
}


def validate_shape(result: object, expected: object, exercise: Exercise) -> None:
    """Raise `Wrong` if `result` differs from `expected` in type or shape, or is not finite."""
    parts, result_parts = get_parts(exercise, expected), split_answer(result)
    subjects = [("Your function returns" if exercise.is_function else "That is", result, expected)]
    if parts and len(parts) == len(result_parts):
        subjects = [
            (f"Your {p.name} is", result_parts[p.index], split_answer(expected)[p.index])
            for p in parts
        ]
    for subject, actual, target in subjects:
        if _describe_shape(actual) != _describe_shape(target):
            raise Wrong(
                f"{subject} {_describe_shape(actual)}, but the answer is {_describe_shape(target)}."
            )
        if (numbers := to_float_array(actual)) is not None and not np.isfinite(numbers).all():
            raise Wrong(
                "There is a NaN or an infinity in your answer. Look for a division by zero, "
                "the log or square root of a negative number, or `exp` of a large one."
            )


def _describe_shape(value: object) -> str:
    numbers = to_float_array(value)
    if numbers is None:
        if isinstance(value, tuple | list):
            return f"{len(value)} values that are not all alike"
        return "text" if isinstance(value, str) else f"something of type `{type(value).__name__}`"
    if numbers.size == 1:
        return "one number"
    return f"{numbers.size} numbers" if numbers.ndim == 1 else f"an array of shape {numbers.shape}"


def describe_difference(
    results: list[object], expected: list[object], cases: list[Case], exercise: Exercise
) -> str:
    pairs, tolerance = list(zip(results, expected, strict=True)), exercise.tolerance
    if len(pairs) > 1 and all(is_close(result, results[0], 1e-12) for result in results):
        return "Your function gives the same result for all inputs. Are they unused, or cancelling?"
    if any(is_close(*pair, tolerance) for pair in pairs):
        return "It is right for some inputs but not for others. What does it take for granted?"
    if len(split_answer(expected[0])) == 2 and is_close(
        split_answer(results[0])[::-1], expected[0], tolerance
    ):
        return "The two values are in the wrong order."
    return (
        _describe_common_error(pairs, cases, tolerance)
        or _describe_interval_width(pairs, exercise)
        or _describe_wrong_part(pairs, cases, exercise)
        or "That is not the answer, nor a mistake that we know. Print each step by itself, and "
        "check the parentheses."
    )


def _describe_interval_width(pairs: Pairs, exercise: Exercise) -> str:
    if tuple(exercise.parts) != ("lower end", "upper end"):
        return ""
    actual, target = np.array(pairs, float).swapaxes(0, 1)  # each has a row for each case
    width = "narrow" if np.ptp(actual[0]) < np.ptp(target[0]) else "wide"
    message = f"The centre is right, but it is too {width}. Check the spread, the level and t or z."
    return message if is_close(actual.sum(axis=1), target.sum(axis=1), 1e-6) else ""


def _describe_wrong_part(pairs: Pairs, cases: list[Case], exercise: Exercise) -> str:
    """Name the first wrong part, and check later parts against the student's value of it."""
    parts, tolerance = get_parts(exercise, pairs[0][1]), exercise.tolerance
    pairs_by_part = {
        p: [
            (split_answer(actual)[p.index], split_answer(target)[p.index])
            for actual, target in pairs
        ]
        for p in parts
    }
    wrong_parts = [
        part
        for part in parts
        if not all(is_close(*pair, tolerance) for pair in pairs_by_part[part])
    ]
    if not wrong_parts:
        return ""
    first, *later = wrong_parts
    reason = (
        _describe_common_error(pairs_by_part[first], cases, tolerance)
        or "Go through its formula term by term."
    )
    sentences = [f"The {first.name} is not right.", reason]
    for part in later:
        is_consistent = first.statement_index is not None and all(
            is_close(
                [actual],
                run_solution_with_part(exercise, first, first_value, case)[part.index :][:1],
                tolerance,
            )
            for (actual, _), (first_value, _), case in zip(
                pairs_by_part[part], pairs_by_part[first], cases, strict=True
            )
        )
        verdict = f"is right for your {first.name}" if is_consistent else "needs another look too"
        sentences.append(f"Your {part.name} {verdict}.")
    return " ".join(sentences)


def _describe_common_error(pairs: Pairs, cases: list[Case], tolerance: float) -> str:
    numbers = [(to_float_array(actual), to_float_array(target)) for actual, target in pairs]
    arrays = [
        (actual, target) for actual, target in numbers if actual is not None and target is not None
    ]
    if len(arrays) < len(pairs):
        return ""
    if all(is_rounded_from(*pair) for pair in arrays):
        return ROUNDING_MESSAGE
    for a, b in permutations(range(4), 2):
        for power in (1, 0.5):
            if all(
                any(
                    is_close(actual, ((n - a) / (n - b)) ** power * target, 1e-6)
                    for n in _infer_sample_sizes(case)
                )
                for (actual, target), case in zip(arrays, cases, strict=True)
            ):
                return "Count the degrees of freedom again: should that be n, n − 1 or n − 2?"
    for message, transform in COMMON_ERRORS.items():
        if all(is_close(actual, transform(target), tolerance) for actual, target in arrays):
            return message
    # Arithmetic on retyped numbers leaves few decimals, where the solution has many.
    is_short = [np.allclose(values, values.round(4), 1e-13, 0) for values in arrays[0]]
    if is_short == [True, False] and is_close(*arrays[0], 0.01):
        return "That is close, but has few digits. If you retyped numbers, use their variables."
    return ""


def _infer_sample_sizes(case: Case) -> set[int]:
    """Return the lengths and integers in `case` that could be its sample size n."""
    sizes = (
        len(argument) if isinstance(argument, Sized) else getattr(argument, "n", argument)
        for argument in case
    )
    return {n for n in sizes if isinstance(n, int) and n > 3}
