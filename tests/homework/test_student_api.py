import hashlib
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from linreg_lesson.homework import data, expect, near, random_state, sign_in


def draw_integer(student_id, label="hw"):
    return random_state(student_id, label).randint(2**30)


@pytest.mark.parametrize(
    "spellings",
    [
        ["ab123", "AB123", " ab 123\n", "ab\u00a0123", "\u200bab123", "ａｂ１２３"],
        ["4217", 4217, "004217", " 4217 "],
        ["zoë", "ZOE\u0308"],
    ],
)
def test_equivalent_ids_give_equal_draws(spellings):
    assert len({draw_integer(spelling) for spelling in spellings}) == 1


def test_distinct_ids_and_labels_give_distinct_draws():
    draws = [
        draw_integer(""),
        draw_integer(0),
        draw_integer("ab123"),
        draw_integer("ab124"),
        draw_integer("ab123", "hw2"),
    ]
    assert len(set(draws)) == len(draws)


@pytest.mark.parametrize("student_id", [..., None, 12.5])
def test_id_of_wrong_type_raises(student_id):
    with pytest.raises(ValueError, match="between quotes"):
        sign_in(student_id)


def test_blank_id_prints_warning(capsys):
    sign_in("  ")
    assert "earn no marks" in capsys.readouterr().out


def test_unknown_assignment_error_lists_valid_names():
    with pytest.raises(ValueError, match="hw1, hw2, hw3, hw4"):
        data("hw9", "ab123")


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("hw1", "9ab850e4c56e"),
        ("hw2", "d51ac88d1f5e"),
        ("hw3", "210a7c777a2f"),
        ("hw4", "df837171a02d"),
        ("hw5", "3ee8c04a235e"),
    ],
)
def test_data_match_recorded_digest(name, digest):
    """A changed digest means that assignments already distributed can no longer be graded."""
    values = np.concatenate([np.ravel(field) for field in vars(data(name, "ab123")).values()])
    assert hashlib.sha256(values.astype("<f8").tobytes()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("answer", "shape", "expected_output"),
    [
        ([1, -1], (2,), "✓ Zero sum."),
        (pd.Series([1, -1]), (2,), "✓"),
        (np.array([0.0]), (), "✓"),
        ([1, 1], (2,), "✗ Not true yet"),
        (..., (2,), "○"),
        (np.zeros((2, 1)), (2,), "should have shape (2,), but yours has shape (2, 1)"),
        ([0, 0], (), "should be one number"),
        ("0", (), "not a str"),
        ({"a": 0}, (), "not a dict"),
        (np.nan, (), "NaN"),
    ],
)
def test_expect_prints_verdict_for_value(answer, shape, expected_output, capsys):
    expect(answer, "Zero sum", lambda e: near(e.sum(), 0), shape=shape)
    assert expected_output in capsys.readouterr().out


@pytest.mark.parametrize(
    ("function", "expected_output"),
    [
        (lambda x: 2 * x, "✓"),
        (lambda x: x, "✗ Not true yet"),
        (lambda x: None, "○"),
        (lambda x: x / 0, "division by zero"),
        (lambda x: x * ..., "an answer that it builds on is missing"),
    ],
)
def test_expect_prints_verdict_for_function(function, expected_output, capsys):
    expect(function, "Doubles", lambda f: f(2) == 4)
    assert expected_output in capsys.readouterr().out


def test_expect_does_not_mutate_arguments(capsys):
    def scale_in_place(x, weights):
        x *= weights
        weights[:] = 0
        return x

    x, weights = np.ones(2), np.full(2, 3.0)
    expect(scale_in_place, "Scales", lambda f: near(f(x, weights=weights), 3))
    expect(x, "Sorts", lambda values: values.fill(9) is None, shape=(2,))
    scale_line, warning_line, sort_line = capsys.readouterr().out.splitlines()
    assert (scale_line, sort_line) == ("✓ Scales.", "✓ Sorts.")
    assert "changes an array that it is given" in warning_line
    assert (x.tolist(), weights.tolist()) == ([1, 1], [3, 3])


def test_only_homework_command_requires_homework_extra():
    script = """
import sys
sys.modules.update(otter=None, jupytext=None, tqdm=None)
import linreg_lesson as ll
from linreg_teaching.cli import main
ll.homework.data("hw1", "ab123")
assert not {"pandas", "scipy", "matplotlib"} & set(sys.modules)
sys.exit(main(["homework", "build", "hw1.md", "--out", "built"]))
"""
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert process.returncode == 1
    assert 'pip install ".[homework]"' in process.stderr
    assert "python start.py homework" in process.stderr
