import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import linreg_lesson as ll
from linreg_lesson.scene import Panel, Scene, limits, line, number, points, squares, text
from linreg_lesson.scene.axes import compute_ticks
from linreg_lesson.scene.painting import render_still
from linreg_lesson.scene.serialization import encode_scene


@pytest.mark.parametrize(
    ("span", "labels"),
    [
        ((-0.25, 0.25), ["−0.2", "−0.1", "0.0", "0.1", "0.2"]),
        ((1870, 1975), ["1880", "1900", "1920", "1940", "1960"]),
        ((0, 25_000), ["0", "5,000", "10,000", "15,000", "20,000", "25,000"]),
        ((1e-9, 3.2e-9), ["1e−09", "1.5e−09", "2e−09", "2.5e−09", "3e−09"]),
    ],
)
def test_ticks_are_round_numbers(span, labels):
    assert [label for _, label in compute_ticks(*span, 6)] == labels


def test_axis_has_at_least_two_ticks():
    assert len(compute_ticks(-4.5, 4.5, 4)) >= 2


def test_number_formatting_and_limits():
    assert [number(v) for v in (-1.23456, 12345.6, 0, np.nan)] == [
        "−1.235",
        "12,346",
        "0",
        "undefined",
    ]
    assert number(-1e-12, 2) == "0.00"
    assert limits([0, np.nan, 10], pad=0.1) == (-1, 11)
    assert limits([5, 5]) == (4.5, 5.5)


def test_timestamps_keep_their_precision_when_encoded():
    x = 1.7e9 + np.array([1, 2, 3])
    _, buffer = encode_scene(Scene([[Panel([points(x, 1)], (1.7e9, 1.7e9 + 4), (0, 2))]]))
    assert list(np.frombuffer(buffer, np.float32)) == [0.25, 0.5, 0.75, 0.5, 0.5, 0.5]


def test_still_squares_are_square_and_each_row_is_a_separate_curve():
    marks = [squares(50, 0, 1, leftward=True), line([0, 1], [[0, 1], [1, 2], [2, 3]])]
    (ax,) = render_still(Scene([[Panel(marks, (0, 100), (0, 4))]])).axes
    corners = ax.collections[0].get_paths()[0].vertices
    width, height = np.ptp(ax.transData.transform(corners), axis=0)
    assert width == pytest.approx(height)
    assert corners[:, 0].max() == 50
    assert len(ax.collections[1].get_paths()) == 3


def test_still_does_not_parse_dollar_signs_as_math():
    name = r"<b>cost</b> in $ \oops per $1000"
    marks = [points(0, 0, label=name), text(0, 0, name)]
    panel = Panel(marks, (0, 1), (0, 1), title=name, xlabel=name, ylabel=name, xticks={0: name})
    figure = render_still(Scene([[panel]], {name: name}, name))
    assert figure._repr_mimebundle_()[0]["image/png"]
    assert figure.axes[0].get_xlabel() == name


def test_plot_draws_on_the_ax_argument():
    fit, ax = ll.ols([1, 2, 3, 4], [12, 13, 15, 16]), Figure().subplots()
    assert ll.plots.residuals(fit, ax=ax, title="Mine") is ax
    assert ax.lines[0].get_ydata() == pytest.approx([0.1, -0.3, 0.3, -0.1])
    assert len(ll.plots.diagnostics(fit).axes) == 4


@pytest.mark.filterwarnings("ignore:Left out")
def test_plots_handle_dates_row_labels_and_missing_values_like_the_fit():
    dates = pd.Series(pd.date_range("2024-01-01", periods=5), name="day")
    level = pd.Series([12, 13, None, 15, 16])[::-1]
    fit = ll.ols(dates, level)
    (ax,) = ll.plots.scatter(dates, level, fit).axes
    assert ax.lines[0].get_xydata().tolist() == [[0, 12], [1, 13], [3, 15], [4, 16]]
    assert ax.get_xlabel() == "day, in days since 2024-01-01"
    (ax,) = ll.plots.residuals(fit, dates).axes
    assert list(ax.lines[0].get_xdata()) == [0, 1, 3, 4]
