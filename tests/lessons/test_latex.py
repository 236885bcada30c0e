import numpy as np
import pytest

from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import LessonText

X = np.array([[1.0, 2], [1, 3], [1, 7]])
Y = np.array([2.0, -1, 5])
SYMBOLS = {"X": X, "y": Y, "y_i": Y, "n": 3, r"\hat\sigma": 2.0, "f": lambda a, b: a - b}


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{1}{n}\sum_{i=1}^{n} (y_i - \bar y)^2 - 1", 5),
        (r"\overline{y^2} - (\bar y)^2", 6),
        (r"\mathrm{E}\big[(y - 1)^2\big] - \operatorname{Var}(y)", 1),
        (r"-\tfrac12 \sum |y_i| + 2.5\,\hat\sigma^2 / 10", -3),
        (r"n\log\hat\sigma + f(n, 1)", 3 * np.log(2) + 2),
        (r"\underbrace{n + 1}_{\text{bias}^2} \cdot \sqrt{n + 1}", 8),
        (r"(X^\top X)^{-1} X^\top y", np.linalg.lstsq(X, Y)[0]),
        (r"\operatorname{f}(n, 1)", 2),
        (r"y^\top y", 30),
    ],
)
def test_evaluator_computes_course_notation(latex, expected):
    assert LatexEvaluator(latex, SYMBOLS).parse_equations() == [[pytest.approx(expected)]]


def test_wrong_formula_or_number_raises_assertion_error():
    text = LessonText("00_start_here")
    text.prose = r"Right: $$\boxed{\bar y = \frac{6}{n}} = 2, \qquad n = 3.$$ Wrong: $$n = 4$$ 12.5"
    text.assert_formula_holds("Right:", SYMBOLS)
    text.assert_contains("12.5")
    assert text.evaluate_formula("Wrong:", {}) == 4
    for failing_assertion in (
        lambda: text.assert_formula_holds("Wrong:", SYMBOLS),
        lambda: text.assert_formula_holds("Right:", {}),
        lambda: text.assert_contains("12"),
        lambda: text.assert_contains("2.5"),
    ):
        with pytest.raises(AssertionError):
            failing_assertion()
