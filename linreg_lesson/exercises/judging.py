"""Classifies an answer: not attempted, malformed, correct, or one of the declared mistakes."""

import dis
import inspect
import traceback
import warnings
from collections.abc import Sequence

from ..answers import is_blank, is_close, is_rounded_from
from .differences import ROUNDING_MESSAGE, describe_difference, validate_shape
from .parts import squeeze_answer
from .registry import Case, Exercise, Function, Planted, Wrong, run_case

POWER_OPERATOR_HINT = "In Python a power is written `**`, not `^`."
CALLED_VALUE_HINT = (
    "Parentheses after a value call it as a function. A product needs `*`: write `0.6 * 5`, not "
    "`0.6(5)`. An attribute such as `fit.slope` takes no parentheses."
)
# (substring of the failing line or of the exception message, advice for the student)
ADVICE_BY_PATTERN = (
    ("^", POWER_OPERATOR_HINT),
    ("object is not callable", CALLED_VALUE_HINT),
    (
        "truth value of",
        "`a <= b <= c`, `and`, `or` and `if` work on single values only. For arrays, put each "
        "comparison in parentheses and join them with `&` (and) or `|` (or).",
    ),
    (
        "could not be broadcast",
        "Two arrays of different shapes met. `+`, `-` and `*` work entry by entry, and a matrix "
        "product is `@`.",
    ),
)


class NotAttempted(Exception):
    """The answer still contains the `...` placeholder."""


class PlantedErrorRemains(Exception):
    """The answer still contains the error that the student was asked to find."""


def judge_answer(exercise: Exercise, answer: object) -> None:
    """Raise `NotAttempted`, `PlantedErrorRemains` or `Wrong` unless `answer` is correct."""
    if is_blank(answer):
        raise NotAttempted
    cases = list(exercise.cases())

    def run_cases(function: Function) -> list[object]:
        return [squeeze_answer(run_case(function, case)) for case in cases]

    with warnings.catch_warnings(action="ignore"):
        accepted = [run_cases(f) for f in (exercise.solution, *exercise.alternatives)]
        results = _run_answer(answer, exercise, cases) if exercise.is_function else [answer]
        results = [squeeze_answer(result) for result in results]
        # A mistake can lie within `exercise.tolerance`, so the strictest match decides.
        mistakes: dict[str, list[object]] = {}
        for tolerance in (1e-9, None, exercise.tolerance):
            if not exercise.judge and any(_are_matching(results, e, tolerance) for e in accepted):
                if any(_are_matching(results, e, exercise.tolerance) for e in accepted):
                    return
                raise Wrong(ROUNDING_MESSAGE)
            mistakes = mistakes or {m: run_cases(f) for m, f in exercise.mistakes.items()}
            for message, mistaken in mistakes.items():
                if _are_matching(results, mistaken, tolerance):
                    raise PlantedErrorRemains if isinstance(message, Planted) else Wrong(message)
        for result, expected_result in zip(results, accepted[0], strict=True):
            validate_shape(result, expected_result, exercise)
        if not exercise.judge:
            raise Wrong(describe_difference(results, accepted[0], cases, exercise))
        exercise.judge(results[0], *cases[0])


def has_blank(function: object) -> bool:
    return inspect.isfunction(function) and any(c is ... for c in function.__code__.co_consts)


def _are_matching(results: list[object], expected: list[object], tolerance: float | None) -> bool:
    """Compare with a relative `tolerance`. If it is None, `results` must be `expected`, rounded."""
    return all(
        is_rounded_from(*pair) if tolerance is None else is_close(*pair, tolerance)
        for pair in zip(results, expected, strict=True)
    )


def _run_answer(answer: object, exercise: Exercise, cases: Sequence[Case]) -> list[object]:
    if not callable(answer):
        name = exercise.solution.__name__
        raise Wrong(f"Give the function itself, `{name}` with no parentheses, not its result.")
    try:
        results = [run_case(answer, case) for case in cases]
    except (Exception, SystemExit) as error:
        if has_blank(answer):
            raise NotAttempted from error
        raise Wrong(_describe_exception(answer, error)) from error
    if results[0] is None and not has_blank(answer):
        raise Wrong("Your function returns nothing. End it with a `return` line.")
    if is_blank(results[0]):
        raise NotAttempted
    return results


def describe_globals(function: object) -> str:
    """Return a sentence that names the first global variable that `function` reads, or ""."""
    if inspect.isfunction(function):
        for name in (i.argval for i in dis.get_instructions(function) if i.opname == "LOAD_GLOBAL"):
            value = function.__globals__.get(name, function)  # a builtin is absent
            if not (callable(value) or inspect.ismodule(value)):
                return f"Your function reads `{name}` from the notebook. Use only its parameters. "
    return ""


def _describe_exception(function: object, error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f.line for f in frames if f.name == getattr(function, "__name__", None) and f.line]
    location = f" at `{lines[-1]}`" if lines else ""
    summary = f"Your function stopped{location} with {type(error).__name__}: {error}".rstrip(".")
    return " ".join(
        [f"{summary}.", *(advice for pattern, advice in ADVICE_BY_PATTERN if pattern in summary)]
    )
