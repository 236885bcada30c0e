"""Answer comparison, and the serialization of a student's values."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from linreg_teaching.grading.assignment import Assignment, Question
from linreg_teaching.grading.execution.answer_key import AnswerKey, run_solutions
from linreg_teaching.grading.execution.serialization import deserialize_value, serialize_value


def copy_through_json(value):
    return deserialize_value(
        json.loads(json.dumps(serialize_value(value, id))), lambda *fields: fields[-1]
    )


def check_answer(answer, expected):
    try:
        AnswerKey({"x": expected}, {"x": copy_through_json(answer)}).check("x")
    except AssertionError as error:
        return str(error)
    return "right"


@pytest.mark.parametrize(
    ("answer", "expected", "message"),
    [
        (2 + 1e-9, 2.0, "right"),
        (Fraction(1, 3), 1 / 3, "right"),
        (pd.Series([1, 2]), (1.0, 2.0), "right"),
        (range(3), np.arange(3), "right"),
        (np.True_, True, "right"),
        (2.001, 2.0, "not right"),
        (0.35, 0.31416, "not right"),
        (949, 950, "not right"),
        (0.3142, 0.314159, "too rough"),
        ([0.0, 1.2346], [0.00002, 1.234567], "too rough"),
        (3 * 0.33333, 1.0000123, "too rough"),
        (..., 2.0, "no value yet"),
        ([2.0, 2.0], 2.0, "should be one number"),
        ("2", 2.0, "not a str"),
        (np.nan, 2.0, "NaN"),
        (" B ", "b", "right"),
        ("(b)", "b", "right"),
        (np.str_("Curved"), "curved", "right"),
        ("c", "b", "not the right answer"),
        (["a", "b"], "b", "not the right answer"),
        (2, "b", "not the right answer"),
        (["C", "a"], {"a", "c"}, "right"),
        (["a", "b", "c"], {"a", "c"}, "not the right answer"),
        (["c", "a"], ["a", "c"], "not the right answer"),
        ([3, 1], {1, 3}, "right"),
        (("up", 2.5), ("up", 2.5), "right"),
    ],
)
def test_comparison_messages(answer, expected, message):
    assert message in check_answer(answer, expected)


def test_a_function_that_changes_its_argument_cannot_change_the_key():
    def centre_in_place(x):
        x -= x.mean()
        return x

    solutions = {"x": np.array([1.0, 3.0]), "centre": lambda x: x - x.mean()}
    key = AnswerKey(solutions, {"centre": centre_in_place})
    key.check_function("centre", key["x"])
    assert key["x"].tolist() == [1, 3]


def test_solution_variables_are_copied_after_each_question():
    questions = [Question("q1", 1, False), Question("q2", 1, False)]
    cells = ["x = [1]", "x.append(2)"]
    solved = run_solutions(
        Assignment("a", questions, solutions=cells, solved_after={"q1": 0, "q2": 1}), ""
    )
    assert (solved["q1"]["x"], solved["q2"]["x"]) == ([1], [1, 2])


def test_tables_and_collections_survive_serialization():
    table = pd.DataFrame({"a": [1.5, 2], "b": ["x", "y"]}, index=[7, 9])
    pd.testing.assert_frame_equal(copy_through_json(table), table)
    assert copy_through_json({"a": (1, {2}), 3: [None, ...]}) == {"a": (1, {2}), 3: [None, ...]}


@pytest.mark.parametrize("packed", [["array", "AAAAAAAAAAA=", "|O", [1]], ["module", "this"], {}])
def test_deserialization_rejects_anything_but_data(packed):
    with pytest.raises(ValueError, match="cannot be read"):
        deserialize_value(packed, print)
