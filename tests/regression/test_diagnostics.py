import numpy as np
import pytest
from numpy.testing import assert_allclose

import linreg_lesson as ll

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("scale", [1, 1e200, 1e-200])
def test_acf_of_alternating_series_is_scale_invariant(scale):
    assert_allclose(ll.acf(np.array([3, 1, 3, 1]) * scale, 4), [1, -0.75, 0.5, -0.25, np.nan])


def test_acf_is_per_row_and_nan_for_constant_row():
    assert_allclose(ll.acf([[0.1, 0.1, 0.1], [0, 3, 0]], 1), [[np.nan, np.nan], [1, -2 / 3]])


@pytest.mark.parametrize(
    ("values", "lags", "message"),
    [
        ([1, None, 3], 1, "position 1.*shift the lags"),
        ([], 1, "needs a series"),
        ([1, 2, 3], -1, "whole number"),
        ([1, 2, 3], 1.5, "whole number"),
    ],
)
def test_acf_rejects_invalid_input(values, lags, message):
    with pytest.raises(ll.FitError, match=message):
        ll.acf(values, lags)


def test_qq_positions_returns_a_copy():
    ll.qq_positions(2)[:] = 0
    assert_allclose(ll.qq_positions(2), [-0.67448975, 0.67448975])
    assert ll.qq_positions(0).size == 0
