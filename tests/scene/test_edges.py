"""Both painters indicate out-of-range marks at the panel's edge. Also proportion formatting."""

import numpy as np
import pytest
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.scene import (
    Panel,
    Scene,
    bars,
    handle,
    hline,
    line,
    percent,
    points,
    segments,
    share,
    vline,
)
from linreg_lesson.scene.edges import clamp_to_panel
from linreg_lesson.scene.painting import render_still
from linreg_lesson.scene.serialization import encode_scene


def make_panel(mark):
    return Panel([mark], (0, 10), (0, 10))


def get_arrowheads(mark):
    _, *added = clamp_to_panel(make_panel(mark)).marks
    return [(m.style["shape"], x, y) for m in added for x, y in zip(m.x, m.y, strict=True)]


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        (points([1, 2, 30], [50, 5, 4]), [("up", 1, 10), ("right", 10, 4)]),
        (points([-1, np.nan], [-1, 5]), [("down", 0, 0)]),
        (points([0, 10 + 1e-9], [10, 0]), []),
        (segments(-5, 3, 15, 3), [("right", 10, 3), ("left", 0, 3)]),
        (bars(1, 0, 3, 12), [("up", 2, 10)]),
        (hline(-3), [("down", 5, 0)]),
        (vline([4, 11]), [("right", 10, 5)]),
        (line([0, 10], [11, 19]), [("up", 5, 10)]),
        (line([0, 10], [-20, 20]), []),
    ],
)
def test_out_of_range_mark_gets_an_arrowhead(mark, expected):
    assert get_arrowheads(mark) == expected


def test_arrowhead_count_is_bounded():
    assert 90 < len(get_arrowheads(points(np.linspace(0, 10, 50_000), 20))) < 110


def test_both_painters_clamp_a_handle_to_the_edge():
    scene = Scene([[make_panel(handle(5, 30, print))]])
    description, positions = encode_scene(scene)
    handle_mark, arrowhead = description["rows"][0][0]["marks"]
    assert (handle_mark["handle"], arrowhead["shape"]) == ("print", "up")
    assert list(np.frombuffer(positions, np.float32)) == [0.5, 1, 0.5, 1]
    drawn = render_still(scene).axes[0].lines
    assert [(d.get_marker(), *d.get_ydata()) for d in drawn] == [("o", 10), ("o", 10), ("^", 10)]
    assert scene.panels[0].marks[0].y == 30


def test_histogram_counts_out_of_range_values():
    (ax,) = ll.plots.histogram([-9, 1, 2, 3, 20, 30], xlim=(0, 5)).axes
    assert [(t.get_text(), t.xy[0]) for t in ax.texts] == [("1 more", 0), ("2 more", 5)]
    w = ll.explore.sampling(n=5, count=1000)
    w.sigma = 5
    histogram = w.scene().panels[1]
    counted = sum(int(m.style["text"].split()[0]) for m in histogram.marks if m.kind == "text")
    assert counted == np.sum((w.slopes < histogram.xlim[0]) | (w.slopes > histogram.xlim[1])) > 100


def test_inexact_proportions_do_not_round_to_0_or_1():
    proportions = (2024 / 2025, 1 / 2025, 0.95, 1, 0)
    assert [percent(p, 1) for p in proportions] == ["99.95%", "0.05%", "95.0%", "100.0%", "0.0%"]
    proportions = (0.995, 0.99996, 0.004, 1 - 1e-15, -0.001, np.nan)
    assert [share(p) for p in proportions] == [
        "0.995",
        "0.99996",
        "0.004",
        "1.00",
        "−0.001",
        "undefined",
    ]


def test_explorable_readouts_do_not_round_proportions_to_1():
    nearly_straight = [1, 2, 3], [1, 2, 3.01]
    for name in ("drag_points", "sums_of_squares", "diagnose"):
        assert getattr(ll.explore, name)(*nearly_straight).scene().readouts["R²"] == "0.99999"
    w = ll.explore.coverage(count=2025)
    w.level = 2 * stats.t.cdf(np.sort(abs(w.studies.t))[-2:].mean(), w.n - 2) - 1
    assert w.scene().readouts["Contain the true slope"] == "2,024 of 2,025 (99.95%)"
