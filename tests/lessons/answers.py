"""The expected answer to a value exercise, for comparing with the prose."""

from linreg_lesson.checks import get_registry


def get_expected_answer(name):
    exercise = get_registry()[name]
    return exercise.solution(*exercise.cases()[0])
