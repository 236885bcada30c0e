import numpy as np
import pytest
from scipy import optimize, stats

import linreg_lesson as ll
from linreg_lesson.scene.edges import clamp_to_panel


@pytest.mark.parametrize(("noise", "family"), [("normal", stats.norm), ("Laplace", stats.laplace)])
def test_segment_lengths_are_proportional_to_densities(noise, family):
    widget = ll.explore.likelihood(side="heights", noise=noise)
    widget.line.drag_height(0, 0, 5.2)
    widget.drag_scale_x(0, 0.9, 0)
    densities = family.pdf(widget.y, widget.line.predict(widget.x), 0.9)
    data_panel, density_panel = widget.scene().panels
    lengths = data_panel.marks[1].x[8:] - widget.x
    assert lengths / lengths.sum() == pytest.approx(densities / densities.sum())
    assert density_panel.marks[1].y[8:] == pytest.approx(densities)
    assert widget.loglik == pytest.approx(np.log(densities).sum())


def test_normal_mle_is_least_squares():
    widget = ll.explore.likelihood()
    widget.maximize_likelihood()
    fit = ll.ols(widget.x, widget.y)
    assert (widget.line.intercept, widget.line.slope) == pytest.approx(fit.coef)
    assert (widget.scale**2, widget.loglik) == pytest.approx((fit.sigma2_mle, fit.loglik))
    assert widget.scene().panels[1].marks[1].y.max() <= fit.loglik


def test_laplace_mle_solves_linear_program():
    widget = ll.explore.likelihood(noise="Laplace")
    widget.maximize_likelihood()
    dual = optimize.linprog(-widget.y, A_eq=[np.ones(8), widget.x], b_eq=[0, 0], bounds=(-1, 1))
    assert abs(widget.residuals).sum() == pytest.approx(-dual.fun)
    assert np.sum(abs(widget.residuals) < 1e-9) == 2


def test_moving_outlier_changes_normal_mle_but_not_laplace_mle():
    coef_change = {}
    for noise in ("normal", "Laplace"):
        widget = ll.explore.likelihood(noise=noise)
        widget.maximize_likelihood()
        before, lowest = widget.compute_mle()[0], widget.residuals.argmin()
        widget.move_point(lowest, 0, widget.line.ylim[0])
        coef_change[noise] = abs(widget.compute_mle()[0] - before).max()
    assert coef_change["Laplace"] == 0
    assert coef_change["normal"] > 0.1


@pytest.mark.parametrize("y", [-100, 100])
def test_scale_stays_positive_and_handles_stay_in_panel(y):
    widget = ll.explore.likelihood()
    widget.drag_scale_y(0, 0, y)
    assert 0.2 < widget.scale < 4
    for panel in map(clamp_to_panel, widget.scene().panels):
        assert all(panel.ylim[0] <= m.y.min() <= panel.ylim[1] for m in panel.marks if m.drag)


@pytest.mark.parametrize("spread", [0.01, 1, 5])
def test_reference_line_is_maximum_loglik_for_any_spread(spread):
    widget = ll.explore.likelihood()
    widget.y = 5 + spread * (-1.0) ** np.arange(8)
    widget.maximize_likelihood()
    fit, panel = ll.ols(widget.x, widget.y), widget.scene().panels[1]
    assert (widget.scale**2, panel.marks[0].y[0]) == pytest.approx((fit.sigma2_mle, fit.loglik))
    widget.drag_scale_x(0, widget.scale, 0)
    assert widget.loglik == pytest.approx(fit.loglik)
    assert panel.xlim[0] < widget.scale < panel.xlim[1]


def test_collinear_points_show_no_maximum_message():
    widget = ll.explore.likelihood()
    widget.y[:] = 5
    assert "no maximum" in widget.scene().message


def test_tiny_likelihood_does_not_underflow():
    widget = ll.explore.likelihood(side="heights")
    widget.line.drag_height(0, 0, widget.line.ylim[0])
    widget.drag_scale_x(0, 0, 0)
    mantissa, exponent = widget.scene().readouts["Likelihood (product of densities)"].split("e−")
    assert int(exponent) > 324
    assert np.log10(float(mantissa)) - int(exponent) == pytest.approx(
        widget.loglik / np.log(10), abs=0.01
    )


@pytest.mark.parametrize(
    "arguments", [{"side": "left"}, {"noise": "t"}, {"x": [1, 2, 3], "y": [2, 4, 6]}, {"x": [1, 2]}]
)
def test_invalid_arguments_raise_value_error(arguments):
    with pytest.raises(ValueError, match="side is|Give"):
        ll.explore.likelihood(**arguments)
