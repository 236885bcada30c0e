import numpy as np
import pytest
from pytest import approx
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.lessons.l09_inference.power import SD_X, SIGMA, compute_power


@pytest.mark.parametrize(("n", "slope", "alpha"), [(10, 0.7, 0.1), (25, -0.3, 0.05), (45, 0, 0.01)])
def test_power_matches_simulated_studies_of_the_plotted_design(n, slope, alpha):
    x = ll.explore.power(n=n).scene().panels[0].marks[0].x
    fits = ll.ols_many(x, slope * x + np.random.RandomState(0).normal(0, SIGMA, (20_000, n)))
    p_values = {
        "slope ≠ 0": fits.p[:, 1],
        "slope > 0": stats.t.sf(fits.t[:, 1], n - 2),
        "slope < 0": stats.t.cdf(fits.t[:, 1], n - 2),
    }
    for alternative, p in p_values.items():
        # The tolerance is four standard errors of a proportion from 20,000 studies.
        assert compute_power(slope, n, alpha, alternative) == approx(np.mean(p < alpha), abs=0.014)
        assert compute_power(0, n, alpha, alternative) == approx(alpha)


def test_two_sided_power_matches_scipy():
    distribution, t_star = stats.nct(8, 0.7 * 10**0.5 * SD_X / SIGMA), stats.t.isf(0.05, 8)
    expected = distribution.sf(t_star) + distribution.cdf(-t_star)
    assert compute_power(0.7, 10, 0.1, "slope ≠ 0") == approx(expected)


@pytest.mark.parametrize("alternative", ["slope ≠ 0", "slope > 0", "slope < 0"])
def test_shaded_area_equals_height_of_handle(alternative):
    explorable = ll.explore.power()
    explorable.alternative = alternative
    _, t_panel, power_panel = explorable.scene().panels
    area = sum(abs(np.trapezoid(mark.y, mark.x)) for mark in t_panel.marks if mark.kind == "area")
    _, curve, handle = power_panel.marks
    assert handle.y[0] == approx(area, abs=0.002)
    assert handle.y[0] == approx(np.interp(0.2, curve.x, curve.y))


def test_both_handles_set_the_slope_within_its_limits():
    explorable = ll.explore.power()
    explorable.move_line(0, 74, 71)
    assert explorable.slope == approx(0.4)
    explorable.move_slope(0, -5, 0)
    assert explorable.slope == -0.7


@pytest.mark.parametrize("arguments", [{"n": 2}, {"n": 7.5}, {"slope": 1}, {"slope": np.nan}])
def test_invalid_n_or_slope_raises_value_error(arguments):
    with pytest.raises(ValueError, match="must be"):
        ll.explore.power(**arguments)
