import numpy as np
import pytest

import linreg_lesson as ll


@pytest.mark.parametrize(("gaps", "best_slope"), [("vertical", 0.6), ("perpendicular", 1.0)])
def test_each_gap_mode_is_minimized_at_expected_slope(gaps, best_slope):
    widget, totals = ll.explore.by_eye(gaps=gaps), {}
    for slope in (0.4, 0.6, 0.8, 1.0, 1.2):
        widget.line.drag_slope(0, 2, 2 * slope)
        scene = widget.scene()
        segments = scene.panels[0].marks[0]
        totals[slope] = sum(
            np.sum(np.diff(values.reshape(2, -1).T) ** 2) for values in (segments.x, segments.y)
        )
        assert scene.readouts[f"Sum of squared {gaps} gaps"] == f"{totals[slope]:.1f}"
    assert min(totals, key=totals.get) == best_slope


def test_bin_means_follow_least_squares_not_principal_axis():
    widget = ll.explore.by_eye(reveal=True)
    means = widget.scene().panels[1].marks[-1]
    assert means.y == pytest.approx(widget.fit.predict(means.x), abs=0.1)
    assert widget.axis_slope * means.x[-1] - means.y[-1] > 0.5


@pytest.mark.parametrize("reveal", [False, True])
def test_reveal_draws_both_reference_lines_in_both_panels(reveal):
    for panel in ll.explore.by_eye(reveal=reveal).scene().panels:
        lines = [mark for mark in panel.marks if mark.role in ("ink", "fit") and mark.x.size == 2]
        slopes = [np.ptp(mark.y) / np.ptp(mark.x) for mark in lines]
        assert slopes == pytest.approx([1, 0.6] if reveal else [], abs=0.02)
