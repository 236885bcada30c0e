import numpy as np
import pytest

import linreg_lesson as ll


@pytest.mark.parametrize("x", [0.0, 2.5, 10.0, 20.0])
@pytest.mark.parametrize("side", [1, -1])
def test_cooks_distance_is_1_at_critical_distance(x, side):
    widget = ll.explore.influence()
    widget.move_point(
        0, x, widget.base_fit.predict(x) + side * widget.compute_critical_distance(np.array(x))
    )
    assert widget.scene().readouts["Cook's distance"] == "1.00"


def test_point_at_mean_x_leaves_slope_unchanged():
    widget = ll.explore.influence(measures=False)
    widget.move_point(0, 6, 20)
    assert widget.scene().readouts["Slope"] == "0.60 → 0.60"
    assert "Leverage" not in widget.scene().readouts


def test_high_leverage_point_reverses_slope_with_small_residual():
    widget = ll.explore.influence()
    widget.move_point(0, 20, 0)
    readouts = widget.scene().readouts
    assert readouts["Slope"].startswith("0.60 → −")
    assert float(readouts["Residual"].lstrip("−")) < widget.base_fit.predict(20) / 2
