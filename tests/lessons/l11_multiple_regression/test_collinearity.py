import numpy as np
import pytest

from linreg_lesson.lessons.l11_multiple_regression.collinearity import (
    HANDLE_X,
    NOISE_SD,
    Collinearity,
    N,
)
from linreg_lesson.regression import ols


@pytest.mark.parametrize("r", [-0.99, 0, 0.5, 0.9, 0.99])
def test_slope_distribution_matches_variance_formula(r):
    explorable = Collinearity()
    explorable.move_correlation(0, HANDLE_X, r * HANDLE_X)
    sd, readouts = NOISE_SD / np.sqrt(N * (1 - r**2)), explorable.scene().readouts
    assert np.corrcoef(explorable.predictors.T)[0, 1] == pytest.approx(r)
    assert explorable.slopes.mean(axis=0) == pytest.approx([1, 1], abs=0.2 * sd)
    assert np.corrcoef(explorable.slopes.T)[0, 1] == pytest.approx(-r, abs=0.15)
    assert float(readouts["SD of the first slope"]) == pytest.approx(sd, rel=0.1)
    assert float(readouts["SD of their sum"]) == pytest.approx(sd * np.sqrt(2 - 2 * r), rel=0.12)


def test_slopes_match_direct_fit():
    explorable, rng = Collinearity(0.9), np.random.RandomState(11)
    rng.uniform(size=(2, N))
    y = explorable.predictors.sum(axis=1) + rng.normal(0, NOISE_SD, N)
    assert explorable.slopes[0] == pytest.approx(ols(explorable.predictors, y).coef[1:])


def test_correlation_is_limited_to_0_99():
    explorable = Collinearity()
    explorable.move_correlation(0, HANDLE_X, 3)
    assert explorable.scene().readouts["r"] == "0.99"
    with pytest.raises(ValueError, match="r must be"):
        Collinearity(1)
