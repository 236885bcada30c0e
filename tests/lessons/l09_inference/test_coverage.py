import numpy as np
import pytest
from scipy import stats

import linreg_lesson as ll


def test_newest_interval_matches_plotted_sample():
    explorable = ll.explore.coverage()
    sample, intervals, t_panel = explorable.scene().panels
    fit = ll.ols(sample.marks[0].x, sample.marks[0].y)
    hits, _, misses, *_ = intervals.marks
    bounds = np.concatenate([mark.x[mark.y == 24] for mark in (hits, misses)])
    assert bounds == pytest.approx(fit.conf_int()[1])
    assert explorable.scene().readouts["Contain the true slope"] == "24 of 25 (96.0%)"
    assert not misses.x.min() <= 0.6 <= misses.x.max()
    assert t_panel.marks[1].y == pytest.approx(stats.t.pdf(t_panel.marks[1].x, 28))


@pytest.mark.parametrize("n", [5, 30, 98])
@pytest.mark.parametrize("cutoff", [0, -0.7, 2, 6])
def test_coverage_matches_dragged_confidence_level(n, cutoff):
    explorable = ll.explore.coverage(n=n, count=10_000)
    explorable.move_cutoff(0, cutoff, 0)
    assert explorable.level == pytest.approx(
        np.clip(1 - 2 * stats.t.sf(abs(cutoff), n - 2), 0.1, 0.999)
    )
    assert explorable.covered_count / explorable.count == pytest.approx(explorable.level, abs=0.015)


def test_show_truth_false_hides_marks_that_depend_on_true_slope():
    explorable = ll.explore.coverage()
    explorable.show_truth = False
    sample, intervals, t_panel = explorable.scene().panels
    assert {mark.role for mark in sample.marks + intervals.marks} == {"data", "fit"}
    assert "bars" not in [mark.kind for mark in t_panel.marks]
    assert explorable.scene().readouts["Contain the true slope"] == "no way to tell"


def test_unknown_fault_raises_value_error():
    with pytest.raises(ValueError, match="A fan"):
        ll.explore.coverage(fault="fan")
