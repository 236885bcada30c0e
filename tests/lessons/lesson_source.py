"""A lesson's variables, prose and formulas, read from its source, so that an edit fails a test."""

import re
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

from linreg_lesson.datasets import river
from linreg_teaching.course.building import read_source
from tests.lessons.latex import LatexEvaluator
from tools.build_notebooks import SOURCES

RECORDS = ("real", "simulated")


@contextmanager
def use_river_record(record):
    if record == "simulated":
        with mock.patch.object(river, "find_cuyahoga_path", side_effect=river.RecordNotFoundError):
            yield
        return
    try:
        river.find_cuyahoga_path()
    except river.RecordNotFoundError:
        pytest.skip("the Cuyahoga record is absent")
    yield


@cache
def run_lesson(lesson, record="simulated"):
    """Execute the code cells of `lesson` and return its globals, with its output in `printed`."""
    printed = []
    namespace = {"print": lambda *values: printed.append(" ".join(map(str, values)))}
    with use_river_record(record):
        for cell in read_source(SOURCES / f"{lesson}.md").cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
    return SimpleNamespace(**namespace, printed="\n".join(printed))


def collapse_whitespace(text):
    return " ".join(text.split())


class LessonText:
    """The Markdown of a lesson. A formula is located by `after`, a phrase that precedes it."""

    def __init__(self, lesson):
        cells = read_source(SOURCES / f"{lesson}.md").cells
        self.prose = collapse_whitespace(
            " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
        )

    def assert_contains(self, *phrases):
        """Assert that each phrase is in the prose, and not as part of a longer number."""
        for phrase in map(collapse_whitespace, phrases):
            pattern = rf"(?<![\d.]){re.escape(phrase)}(?![.,]?\d)"
            assert re.search(pattern, self.prose), f"phrase not found in the lesson: {phrase}"

    def find_formula(self, after, inline=False):
        """Return the first displayed (or `inline`) formula after `after`, which must be unique."""
        following = self.prose.split(collapse_whitespace(after))[1:]
        assert len(following) == 1, f"{after!r} occurs {len(following)} times"
        return re.search(r"\$([^$]+)\$" if inline else r"\$\$(.+?)\$\$", following[0])[1].strip()

    def evaluate_formula(self, after, symbols, inline=False):
        """Return the value of the expression after the formula's last equals sign."""
        right_side = re.split(r"=(?!1\})", self.find_formula(after, inline))[-1]
        unmatched_braces = right_side.count("}") - right_side.count("{")  # the end of a \boxed{...}
        return LatexEvaluator("{" * unmatched_braces + right_side, symbols).sum()

    def assert_formula_holds(self, after, symbols, inline=False, rel=1e-7):
        """Assert that the sides of each equation in the formula are equal, given `symbols`."""
        latex = self.find_formula(after, inline)
        unboxed = re.sub(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}", r"\1", latex)
        for first_side, *other_sides in LatexEvaluator(unboxed, symbols).parse_equations():
            assert other_sides, f"no equation in {latex}"
            for side in other_sides:
                a, b = np.broadcast_arrays(np.squeeze(first_side), np.squeeze(side))
                np.testing.assert_allclose(b, a, rtol=rel, atol=1e-7, err_msg=latex)


def estimate_derivative(f, x, step=1e-5):
    return (f(x + step) - f(x - step)) / (2 * step)
