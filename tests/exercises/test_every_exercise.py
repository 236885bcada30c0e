"""Each solution and each known mistake, in every lesson, goes through the real checker."""

import ast
import inspect
from string import ascii_lowercase

import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.answers import is_close
from linreg_lesson.checks import get_registry
from linreg_lesson.exercises import Exercise, Planted, Question
from linreg_lesson.exercises.registry import run_case
from tests.exercises.mutants import generate_mutants, perturb_case

# Mutations that are equivalent on the exercise's valid inputs, though not on perturbed ones.
EQUIVALENT_MUTANTS = {
    "three_sums": {"y → fitted"},  # the fitted values have the same mean as y
}


def parametrize_registry(kind):
    items = {name: item for name, item in get_registry().items() if isinstance(item, kind)}
    return pytest.mark.parametrize(("name", "item"), items.items(), ids=items)


def make_answer(function, exercise):
    return function if exercise.is_function else function(*next(iter(exercise.cases())))


@parametrize_registry(Exercise)
def test_solution_and_alternatives_pass(name, item):
    for function in (item.solution, *item.alternatives):
        assert ll.check(name, make_answer(function, item)).status == "right"


def test_every_argument_varies_between_cases():
    """A constant argument would let a function pass that reads a global variable in its place."""
    constant_arguments = [
        (name, index)
        for name, item in get_registry().items()
        if isinstance(item, Exercise) and item.is_function
        for index, values in enumerate(zip(*item.cases(), strict=True))
        if all(np.array_equal(value, values[0]) for value in values)
    ]
    assert constant_arguments == []


@parametrize_registry(Exercise)
def test_each_mistake_gets_its_own_message(name, item):
    assert len(item.mistakes) >= 2
    for message, mistake in item.mistakes.items():
        note = ll.check(name, make_answer(mistake, item))
        if isinstance(message, Planted):
            assert note.status == "blank" and message not in note.message
            assert message in repr(ll.hint(name))
        else:
            assert note.status == "wrong" and note.message.endswith(message)


def try_case(function, case):
    try:
        return run_case(function, case)
    except Exception:
        return None


@pytest.mark.filterwarnings("ignore")
@parametrize_registry(Exercise)
def test_surviving_mutants_are_equivalent_to_the_solution(name, item):
    if item.judge:
        return  # many answers are right
    cases, rng = list(item.cases()), np.random.RandomState(0)
    perturbed_cases = [perturb_case(case, rng) for case in cases * 3]
    expected = [try_case(item.solution, case) for case in perturbed_cases]
    survivors = []
    for definition, mutation in generate_mutants(item):
        mutant = item.compile_definition(definition)
        answer = mutant if item.is_function else try_case(mutant, cases[0])
        # `is_close` rejects most mutants faster than `ll.check` does.
        if is_close(
            try_case(mutant, cases[0]), run_case(item.solution, cases[0]), 0.1
        ) and ll.check(name, answer):
            pairs = zip(perturbed_cases, expected, strict=True)
            if not all(
                target is None or is_close(try_case(mutant, c), target, 1e-7) for c, target in pairs
            ):
                survivors.append(mutation)
    assert set(survivors) == EQUIVALENT_MUTANTS.get(name, set())


@parametrize_registry(Exercise)
def test_blank_or_invalid_answer_never_raises_or_passes(name, item):
    assert ll.check(name, ...).status == "blank"
    for invalid_answer in (
        "text",
        {},
        [],
        [[1], [1, 2]],
        float("nan"),
        object(),
        lambda: 1 / 0,
        int,
    ):
        assert ll.check(name, invalid_answer).status == "wrong"


@parametrize_registry(Exercise)
def test_hints_and_solution_are_displayed(name, item):
    assert item.hints[0] in repr(ll.hint(name))
    assert item.get_solution_source() in repr(ll.solution(name))
    assert isinstance(ast.parse(item.get_solution_source()).body[-1], ast.FunctionDef | ast.Assign)
    assert inspect.getdoc(item.solution) is None


@parametrize_registry(Question)
def test_question_has_exactly_one_correct_choice(name, item):
    letters = ascii_lowercase[: len(item.choices)]
    assert [letter for letter in letters if ll.check(name, letter)] == [item.answer]
    assert ll.question(name)._repr_html_().count("<details") == len(letters) >= 3
