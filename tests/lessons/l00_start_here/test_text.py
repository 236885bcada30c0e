import itertools
import re

import numpy as np
from pytest import approx
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.paths import NOTEBOOKS
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "00_start_here"
text = LessonText(LESSON)


def test_end_point_changes_slope_more_than_middle_point():
    widget = run_lesson(LESSON).w
    slope_changes = [
        abs(ll.ols(widget.x, widget.y + offset).slope - widget.fit.slope) for offset in np.eye(10)
    ]
    assert min(slope_changes[0], slope_changes[-1]) > 5 * max(slope_changes[4], slope_changes[5])
    text.assert_contains("Ten points", "A point at the end tilts the line")


def test_first_prediction_accepts_value_of_prose_formula():
    x = text.evaluate_formula("What does it predict at", {}, inline=True)
    assert ll.check(
        "first_prediction", text.evaluate_formula("has the equation", {"x": x}, inline=True)
    )


def test_contents_table_links_every_lesson_in_order():
    table = text.prose.split("| Part | Lessons |")[1].split("Most lessons")[0]
    lessons = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    assert re.findall(r"\((\w+\.ipynb)\)", table) == lessons[1:]


def test_definitions_and_expectation_rules_hold():
    widget = run_lesson(LESSON).w
    data = {
        "x": widget.x,
        "x_i": widget.x,
        "y": widget.y,
        "y_i": widget.y,
        "n": 10,
        "r": np.corrcoef(widget.x, widget.y)[0, 1],
    }
    for after in ("a bar marks their", "same units as $y$.", "opposite sides:", "$-1$ and $1$."):
        text.assert_formula_holds(after, data)
    text.assert_formula_holds("always add up to zero, because", data, inline=True)
    variables = {"X": widget.x, "Y": widget.y, "a": 2, "b": -3}
    for after in ("Its variance is", "**linear**:", "scale is squared:", "the covariance: "):
        text.assert_formula_holds(after, variables, inline=True)


def test_dice_expectations_match_prose():
    first, second = np.transpose(list(itertools.product(range(1, 7), repeat=2)))
    text.assert_formula_holds("For a fair die,", {"Y": first, r"\dots": 3 + 4 + 5}, inline=True)
    for x in range(1, 7):
        mean = (first + second)[first == x].mean()
        text.assert_formula_holds(
            "the first shows. So", {r"E[Y \mid x]": mean, "x": x}, inline=True
        )
    assert "shows 6: 9.5" in run_lesson(LESSON).printed


def test_numpy_examples_give_stated_results():
    y = eval(re.search(r"In each example, `y` is `(.+?)`", text.prose)[1])
    examples = re.findall(r"\| `([^`]+)` \| `([^`]+)` \|", text.prose)
    assert len(examples) == 12
    for code, result in examples:
        assert np.array_equal(eval(code, {"np": np, "y": y}), eval(result)), code


def test_lesson_defines_no_variable_x():
    assert not hasattr(run_lesson(LESSON), "x")


def test_normal_probabilities_match_prose():
    one_sd, two_sd = 2 * stats.norm.cdf([1, 2]) - 1
    text.assert_contains(
        f"About {one_sd:.0%} of its area lies within one SD", f"about {two_sd:.0%} within two"
    )


def test_gallery_correlations_match_caption():
    samples = [ax.lines[0].get_data() for ax in ll.plots.correlation_gallery().axes]
    assert [np.corrcoef(x, y)[0, 1] for x, y in samples] == approx([-0.7, 0, 0.95, 0], abs=0.05)
    text.assert_contains("falling, shapeless, tightly rising and U-shaped")
