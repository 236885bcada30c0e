import numpy as np
import pytest
from numpy.testing import assert_allclose

import linreg_lesson as ll

pytestmark = pytest.mark.filterwarnings("error")
LAGS = abs(np.arange(8) - np.arange(8)[:, None])


@pytest.mark.parametrize("cov", [None, np.arange(1, 9), 0.7**LAGS])
@pytest.mark.parametrize("m", [1, 3, 8])
@pytest.mark.parametrize("shared_x", [True, False])
@pytest.mark.parametrize("k", [1, 3])
def test_batch_results_match_single_fits(k, shared_x, m, cov):
    rng = np.random.default_rng(0)
    x, ys = rng.normal(size=(1 if shared_x else m, 8, k)), rng.normal(size=(m, 8))
    x_new = rng.normal(size=(5, k))
    fits = ll.ols_many(x.squeeze() if k == 1 else x, ys, cov)
    assert len(fits) == m
    for i, (sample_x, y) in enumerate(zip(np.broadcast_to(x, (m, 8, k)), ys, strict=True)):
        fit = ll.ols(sample_x, y) if cov is None else ll.gls(sample_x, y, cov)
        for name in ("coef", "stderr", "intercept", "sse", "s2", "r2", "p", "residuals"):
            assert_allclose(getattr(fits, name)[i], getattr(fit, name), strict=True)
        assert_allclose(fits.conf_int(0.9)[i], fit.conf_int(0.9), strict=True)
        assert_allclose(fits.predict(x_new)[i], fit.predict(x_new), strict=True)


def test_intervals_have_nominal_coverage():
    x = np.linspace(0, 1, 30)
    fits = ll.ols_many(x, 1 + 2 * x + np.random.default_rng(1).normal(0, 3, size=(10_000, 30)))
    low, high = fits.conf_int()[:, 1].T
    assert np.mean((low < 2) & (high > 2)) == pytest.approx(0.95, abs=0.007)
    assert fits.s2.mean() == pytest.approx(9, rel=0.01)
    assert fits.predict(0.5).shape == fits.slope.shape == (10_000,)


def test_degenerate_sample_does_not_affect_other_samples():
    ys = [[0.1] * 4, [12, 13, 15, 16], [0.1, 0.2, 0.3, 0.4], [12e200, 13e200, 15e200, 16e200]]
    fits = ll.ols_many([1, 2, 3, 4], ys)
    assert_allclose(fits.slope, [0, 1.4, 0.1, 1.4e200])
    assert_allclose(fits.r2, [np.nan, 0.98, 1, 0.98])


@pytest.mark.parametrize(
    ("x", "ys", "message"),
    [
        ([1, 2, 3], [1, 2, 4], "For one sample, use ols"),
        ([1, 2, 3], np.ones((3, 5)), r"x must have shape \(5,\)"),
        (np.ones((3, 2)), np.ones((5, 3)), r"\(1, 3, k\)"),
        ([1], [[1], [2]], "at least 2 points"),
        ([1, 2, 3], [[1, 2, 3], [1, 2, None]], r"ys\[1, 2\] is nan"),
        ([1, np.inf, 3], np.ones((2, 3)), r"x\[1\] is inf"),
        ([[1, 2, 3], [2, 2, 2]], np.eye(2, 3), "In sample 1.*x does not vary"),
        (range(100), np.broadcast_to(1.0, (10**6, 100)), "the limit is"),
    ],
)
def test_invalid_batch_raises(x, ys, message):
    with pytest.raises(ll.FitError, match=message):
        ll.ols_many(x, ys)


@pytest.mark.parametrize("cov", [None, [1, 2, 3, 4], np.eye(4) + 0.5])
def test_results_are_independent_of_block_size(cov, monkeypatch):
    rng = np.random.RandomState(0)
    x, ys = rng.normal(size=(11, 4, 2)), rng.normal(size=(11, 4))
    ys[9] *= 1e100  # Only its block is rescaled.
    unblocked = ll.ols_many(x, ys, cov)
    monkeypatch.setattr("linreg_lesson.regression.many.BLOCK_SIZE", 12)
    blocked = ll.ols_many(x, ys, cov)
    for name in ("coef", "stderr", "residuals", "sse", "r2"):
        assert getattr(blocked, name) == pytest.approx(getattr(unblocked, name), rel=1e-9)
    assert blocked.predict([[1, 2]]) == pytest.approx(unblocked.predict([[1, 2]]), rel=1e-9)
    x[7] = 1
    with pytest.raises(ValueError, match="In sample 7 "):
        ll.ols_many(x, ys, cov)
