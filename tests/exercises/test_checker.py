import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.datasets.river import load_available_river


def leave_placeholder(y):
    deviations = ...
    return np.mean(deviations**2)


def omit_return(y):
    np.var(y)


def raise_attribute_error(y):
    return y.varience()


def mutate_input(y):
    y -= y.mean()
    return np.mean(y**2)


@pytest.mark.parametrize(
    ("answer", "status", "expected_text"),
    [
        (leave_placeholder, "blank", "Replace"),
        (lambda y: ..., "blank", "Replace"),
        (omit_return, "wrong", "returns nothing"),
        (raise_attribute_error, "wrong", "`return y.varience()` with AttributeError"),
        (lambda y: np.mean((y - y.mean()) ^ 2), "wrong", "written `**`"),
        (lambda y: y[1:] - y, "wrong", "entry by entry"),
        (lambda: 0, "wrong", "TypeError"),
        (lambda y: exit(), "wrong", "stopped"),
        (9.0, "wrong", "function itself"),
        (lambda y: y, "wrong", "returns 5 numbers, but the answer is one number"),
        (lambda y: 9.0, "wrong", "same result"),
        (lambda y: -np.var(y), "wrong", "sign"),
        (lambda y: np.log(-np.var(y)), "wrong", "NaN"),
        (lambda y: np.sum((y - y.mean()) ** 2) / 5, "wrong", "some inputs"),
        (mutate_input, "right", ""),
    ],
)
def test_function_answer_gets_the_expected_status_and_message(answer, status, expected_text):
    note = ll.check("variance_by_hand", answer)
    assert note.status == status
    assert expected_text in note.message


@pytest.mark.parametrize("answer", [5, 5.0, np.float32(5), np.array([5.0]), pd.Series([5])])
def test_scalar_is_accepted_in_any_numeric_type(answer):
    assert ll.check("first_prediction", answer)


def test_exception_text_is_html_escaped():
    def raise_markup(y):
        raise ValueError("<img src=x> $a$")

    html = ll.check("variance_by_hand", raise_markup)._repr_html_()
    assert "<img" not in html
    assert "&lt;img src=x&gt; $a$" in html


def test_mistyped_name_suggests_the_closest_match():
    with pytest.raises(ValueError, match="variance_by_hand"):
        ll.hint("varience_by_hand")


def test_solution_source_is_formatted_as_cell_code():
    assert repr(ll.solution("first_prediction")).endswith("\nfirst_prediction = 2 + 0.6 * 5")
    assert "def variance_by_hand(y):\n    deviations" in repr(ll.solution("variance_by_hand"))


def make_fitter(compute_slope, compute_intercept=lambda x, y, slope: y.mean() - slope * x.mean()):
    return lambda x, y: (compute_intercept(x, y, compute_slope(x, y)), compute_slope(x, y))


def compute_ols_slope(x, y):
    return ll.ols(x, y).slope


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (
            make_fitter(lambda x, y: x @ y),
            ["The slope is not", "intercept is right for your slope"],
        ),
        (
            make_fitter(np.dot, lambda x, y, b: y[0]),
            ["The slope is not", "intercept needs another"],
        ),
        (make_fitter(compute_ols_slope, lambda x, y, b: y[0] - b), ["The intercept is not right"]),
        (lambda x, y: (y - compute_ols_slope(x, y) * x, 1.0), ["Your intercept is 5 numbers"]),
    ],
)
def test_first_wrong_part_is_named(answer, expected_text):
    message = ll.check("least_squares_line", answer).message
    assert all(phrase in message for phrase in expected_text), message


def use_chained_comparison(low, high, truth):
    return np.mean(low <= truth <= high)


def compute_normal_interval(slope, se, n):
    return stats.norm.interval(0.95, slope, se)


def compute_river_s2(df):
    river = load_available_river()
    return ll.ols(np.log(river.discharge_cms), river.tds_mgL).sse / df


@pytest.mark.parametrize(
    ("name", "answer", "expected_text"),
    [
        ("share_caught", use_chained_comparison, "`&`"),
        ("share_caught", lambda a, b, t: 100 * np.mean((a <= t) & (t <= b)), "percentage"),
        ("slope_interval", compute_normal_interval, "use t"),
        ("mse_of_guess", lambda y, m: np.sum((y - m) ** 2) / (len(y) - 1), "degrees of freedom"),
        (
            "slope_standard_error",
            lambda x, y: ll.ols(x, y).stderr[1] * (1 - 1 / (len(x) - 2)) ** -0.5,
            "n − 2",
        ),
        ("die_variance", 2.9, "rounded"),
        ("f_statistic", lambda a, b, n, p, q: (a - b) / (p - q) / (b / (n - p)), "not p − q"),
    ],
)
def test_common_error_gets_a_specific_message(name, answer, expected_text):
    note = ll.check(name, answer)
    assert note.status == "wrong" and expected_text in note.message, note


@pytest.mark.parametrize("df", [67, 69, 70])
def test_wrong_degrees_of_freedom_are_not_reported_as_rounding(df):
    note = ll.check("river_s2", compute_river_s2(df))
    assert not note and "round" not in note.message and re.search("n − |by n", note.message), note


@pytest.mark.parametrize("first_statement", ["pass", "ll.check"])
def test_user_exercise_overrides_a_packaged_one_of_the_same_name(first_statement):
    code = f"""
import linreg_lesson as ll
from linreg_lesson.exercises import value_exercise
{first_statement}
@value_exercise(hints=["Think."], mistakes={{}})
def die_variance():
    return 42, 1
assert ll.check("die_variance", (42, 1)) and ll.check("first_prediction", 5)
assert "second value is not" in ll.check("die_variance", (42, 7)).message
"""
    subprocess.run([sys.executable, "-c", code], check=True)
