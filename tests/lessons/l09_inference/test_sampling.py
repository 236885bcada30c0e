import pytest

import linreg_lesson as ll


def test_newest_line_fits_plotted_points():
    explorable = ll.explore.sampling()
    explorable.move_sigma(0, 5, 8)
    explorable.move_spread(1, 7, 0)
    _, sample, newest, *_ = explorable.scene().panels[0].marks
    assert (explorable.sigma, sample.x.min(), sample.x.max()) == (3, 3, 7)
    assert newest.y == pytest.approx(ll.ols(sample.x, sample.y).predict(newest.x))


def test_add_samples_preserves_earlier_samples_and_stops_at_limit():
    explorable = ll.explore.sampling(count=1)
    first_slope = explorable.slopes[0]
    assert explorable.scene().readouts["SD of slopes"] == "–"
    explorable.add_samples(20_000)
    assert (len(explorable.slopes), explorable.slopes[0]) == (10_000, pytest.approx(first_slope))
    with pytest.raises(ValueError, match="Reset"):
        explorable.add_samples(1)


@pytest.mark.parametrize(("n", "y", "x"), [(5, 100, 5), (20, 7, 9), (160, -100, 100)])
def test_slope_mean_and_sd_match_theory(n, y, x):
    explorable = ll.explore.sampling(n=n, count=5000)
    explorable.move_sigma(0, 5, y)
    explorable.move_spread(0, x, 0)
    theoretical_sd = float(explorable.scene().readouts["σ/√Sxx"])
    assert explorable.slopes.std() == pytest.approx(theoretical_sd, rel=0.04, abs=5e-4)
    assert explorable.slopes.mean() == pytest.approx(0.6, abs=0.05 * theoretical_sd)


@pytest.mark.parametrize("arguments", [{"n": 2}, {"n": 7.5}, {"count": 0}, {"count": 10**6}])
def test_invalid_n_or_count_raises_value_error(arguments):
    with pytest.raises(ValueError, match="whole number"):
        ll.explore.sampling(**arguments)
