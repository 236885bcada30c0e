"""A wrong answer that is written as a student would write it gets its true reason."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.checks import get_registry
from tests.lessons.answers import get_expected_answer


def get_arguments(name):
    return get_registry()[name].cases()[0]


@pytest.mark.parametrize("critical_value", [stats.norm.ppf(0.995), 2.576, 2.58])
def test_normal_critical_value_is_identified(critical_value):
    [fit] = get_arguments("mother_interval")
    interval = fit.slope + np.array([-1, 1]) * critical_value * fit.stderr[1]
    assert "use t" in ll.check("mother_interval", interval).message


@pytest.mark.parametrize(("multiplier", "expected_text"), [(1, "too narrow"), (4, "too wide")])
def test_interval_with_the_right_centre_is_told_its_width_is_wrong(multiplier, expected_text):
    note = ll.check("slope_interval", lambda b, se, n: (b - multiplier * se, b + multiplier * se))
    assert expected_text in note.message


@pytest.mark.parametrize(
    ("name", "transform", "expected_text"),
    [
        ("price_of_1995_house", lambda x: 1000 * x, "units"),
        ("ames_whitened_ratio", np.square, "square root missing"),
        ("ames_whitened_ratio", np.reciprocal, "upside down"),
        ("lake_forecast_errors", np.sqrt, "square root of the answer"),
    ],
)
def test_transformed_solution_is_identified(name, transform, expected_text):
    assert expected_text in ll.check(name, transform(get_expected_answer(name))).message


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (71, "rounded too far"),
        (38.4 + 0.45 * 72, "retyped"),
        (72.5, "no regression to the mean"),
        (72.1, "all of his father's extra height"),
        (73, "nor a mistake that we know"),
        (70.9 + np.pi / 100, "nor a mistake that we know"),
    ],
)
def test_rounding_is_blamed_only_for_rounded_numbers(answer, expected_text):
    assert expected_text in ll.check("son_of_six_footer", answer).message


@pytest.mark.parametrize(
    ("body", "variable"),
    [
        ("np.var(heights)", "heights"),  # the same result for all cases
        ("np.mean((y - heights) ** 2)", "heights"),  # raises
        ("np.sum((y - y.mean()) ** 2) / n", "n"),
        ("(heights - y.mean()) ** 2", "heights"),  # the wrong shape
    ],
)
def test_global_variable_in_a_wrong_function_is_named(body, variable):
    notebook = {"np": np, "heights": np.arange(7.0), "n": 7, "mean": 3.0}
    note = ll.check("variance_by_hand", eval(f"lambda y: {body}", notebook))
    assert note.message.startswith(f"Your function reads `{variable}` from the notebook")


def test_correct_function_may_read_a_global_constant():
    notebook = {"np": np, "power": 2}
    assert ll.check("variance_by_hand", eval("lambda y: np.std(y) ** power", notebook))


def test_call_of_a_number_inside_a_function_is_explained():
    note = ll.check("expected_retest", lambda mark, mean, r: mean + r(mark - mean))
    assert "A product needs `*`" in note.message


def test_cell_with_an_implicit_product_is_explained_in_ipython():
    code = """
from IPython import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
shell.run_cell("import linreg_lesson.checks")
for source, expected_text in {
    "y = 2 + 0.6x": "Write `0.6 * x`",
    "y = 2 + 0.6(5)": "write `0.6 * 5`",
    "y = 2 +* 3": "SyntaxError",
    "if True:\\ny = 2": "IndentationError",
    "'text'(5)": "TypeError",
}.items():
    with capture_output() as captured:
        assert not shell.run_cell(source).success
    text = captured.stdout + "".join(output.data["text/plain"] for output in captured.outputs)
    assert expected_text in text and shell.custom_exceptions, (source, text)
"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
