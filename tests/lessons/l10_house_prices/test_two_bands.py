import numpy as np
import pytest
import statsmodels.api as sm

from linreg_lesson.lessons.l10_house_prices.two_bands import AREA_LIMITS, SAMPLE_SIZES, TwoBands


def compute_band_widths(explorable, area):
    return np.array(
        [
            np.ptp(explorable.fit.mean_interval(area)),
            np.ptp(explorable.fit.prediction_interval(area)),
        ]
    )


@pytest.mark.parametrize("n", SAMPLE_SIZES)
@pytest.mark.parametrize("area", [*AREA_LIMITS, 1234.5])
def test_readouts_match_statsmodels_intervals(n, area):
    explorable = TwoBands(n)
    explorable.move_house(0, area, 0)
    oracle = (
        sm.OLS(explorable.fit.y, sm.add_constant(explorable.fit.x)).fit().get_prediction([1, area])
    )
    _, mean, prediction = (
        value.replace("−", "-") for value in explorable.scene().readouts.values()
    )
    assert explorable.fit.n == n
    for readout, obs in ((mean, False), (prediction, True)):
        low, high = oracle.conf_int(obs=obs)[0]
        assert readout == f"{(low + high) / 2:z.0f} ± {(high - low) / 2:.0f}"


def test_only_mean_band_shrinks_towards_zero_with_n():
    small_n_widths, large_n_widths = (compute_band_widths(TwoBands(n), 2500) for n in (20, 2930))
    assert large_n_widths[0] < small_n_widths[0] / 10
    assert large_n_widths[1] > 0.85 * small_n_widths[1]
    assert round(large_n_widths[1] / 2, -1) == 110


def test_mean_band_widens_more_than_prediction_band_away_from_mean_x():
    explorable = TwoBands()
    mean_increase, prediction_increase = compute_band_widths(
        explorable, 5000
    ) - compute_band_widths(explorable, explorable.fit.x.mean())
    assert mean_increase > prediction_increase > 0
    assert explorable.fit.x.max() < 3000


@pytest.mark.parametrize("settings", [{"n": 21}, {"area": -1}, {"area": np.nan}])
def test_invalid_arguments_raise_value_error(settings):
    with pytest.raises(ValueError, match="must be"):
        TwoBands(**settings)
