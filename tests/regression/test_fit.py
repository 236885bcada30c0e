"""Extreme and degenerate data give accurate values, or NaN with an explanation."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linreg_lesson as ll
from tests.regression.known_fit import X, Y, assert_known_fit

pytestmark = pytest.mark.filterwarnings("error")
x, y = np.array(X, float), np.array(Y, float)
ARRAY_ATTRIBUTES = "x y rows coef stderr t p cov fitted residuals leverage cooks_distance".split()  # noqa: SIM905


@pytest.mark.parametrize("offset", [1.7e9, -1.7e12, 1.7e15])
def test_large_x_offset_preserves_accuracy(offset):
    fit, baseline = ll.ols(x + offset, y), ll.ols(x, y)
    assert_allclose([fit.slope, fit.sse, fit.stderr[1]], [1.4, 0.2, baseline.stderr[1]], rtol=1e-12)
    assert_allclose(fit.mean_interval(x + offset), baseline.mean_interval(x), rtol=1e-12)
    assert_allclose(fit.leverage, baseline.leverage, rtol=1e-12)
    assert ll.gls(x + offset, y, x).slope == pytest.approx(ll.gls(x, y, x).slope, rel=1e-12)


@pytest.mark.parametrize("offset", [1.7e9, -1.7e12, 1.7e15])
def test_large_y_offset_preserves_slope_and_sse(offset):
    fit = ll.ols(x, y + offset)
    assert_allclose([fit.slope, fit.sse], [1.4, 0.2], rtol=1e-12)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.float32])
def test_32_bit_dtypes_do_not_overflow(dtype):
    assert ll.ols(np.array([50000, 60000, 70000], dtype), [1, 2, 3]).slope == pytest.approx(1e-4)


@pytest.mark.parametrize(
    ("x_scale", "y_scale"),
    [(1e200, 1), (1e-200, 1), (1, 1e200), (1, 1e-200), (1e290, 1e290), (1e-290, 1e-290)],
)
def test_results_are_equivariant_under_extreme_scales(x_scale, y_scale):
    fit, baseline = ll.ols(x * x_scale, y * y_scale), ll.ols(x, y)
    scales = [y_scale, y_scale / x_scale]
    assert_allclose(fit.coef / scales, baseline.coef)
    assert_allclose(fit.stderr / scales, baseline.stderr)
    assert_allclose(fit.prediction_interval(x_scale) / y_scale, baseline.prediction_interval(1))
    assert_allclose([fit.r2, *fit.cooks_distance], [0.98, *baseline.cooks_distance])
    assert fit.loglik == pytest.approx(baseline.loglik - 4 * np.log(y_scale))
    assert np.isnan(fit.sse) == (y_scale != 1)
    assert "too large or too small" in repr(fit.summary())


def test_slope_outside_float_range_raises():
    for scale in (1e200, 1e-200):
        with pytest.raises(ll.FitError, match="Change the units"):
            ll.ols(x * scale, y / scale)


@pytest.mark.parametrize("constant", [[0.1] * 3, [0] * 5, [1e9 / 7] * 999, [0.3, 0.1 + 0.2, 0.3]])
def test_constant_x_raises_and_constant_y_gives_nan_r2(constant):
    varying = np.arange(len(constant)) ** 2
    with pytest.raises(ll.FitError, match="x does not vary"):
        ll.ols(constant, varying)
    with pytest.raises(ll.FitError, match="x does not vary"):
        ll.gls(constant, varying, varying + 1)
    for fit in (ll.ols(varying, constant), ll.gls(varying, constant, varying + 1)):
        assert (fit.slope, fit.sse, fit.intercept) == (0, 0, pytest.approx(constant[0]))
        assert np.isnan([fit.r2, *fit.p]).all()
        assert "y does not vary" in repr(fit.summary())


@pytest.mark.parametrize("offset", [0, 1e6, 1e12])
@pytest.mark.parametrize("n", [6, 5000])
def test_collinearity_error_names_the_columns(n, offset):
    a, b, c, response = np.random.default_rng(n).normal(size=(4, n))
    a, b = a + offset, b + offset
    for total in (a + b, 0.1 * a - 0.1 * b + 7):
        with pytest.raises(ll.FitError, match="total can be worked out exactly from a and b,"):
            ll.ols({"a": a, "c": c, "b": b, "total": total}, response)


def test_ones_and_full_dummies_are_collinear_with_intercept():
    dummies = pd.get_dummies(pd.Series(list("aabb")))
    for design, message in [(dummies, "b can be worked out"), (np.c_[x**0, x], "intercept")]:
        with pytest.raises(ll.FitError, match=message):
            ll.ols(design, y)
    assert_allclose(ll.ols(dummies, y, intercept=False).coef, [12.5, 15.5])


@pytest.mark.parametrize("design", [[0.1, 0.7], [[0.1, 3], [0.7, 1], [0.3, 1e-3]]])
def test_zero_df_gives_nan_inference(design):
    response = [0.3, 1.9, 0.2][: len(design)]
    fit = ll.ols(design, response)
    assert_allclose(fit.predict(design), response)
    assert np.isnan([fit.s2, fit.loglik, *fit.stderr, *fit.p, *fit.conf_int().flat]).all()
    assert np.isnan([*fit.cooks_distance, *fit.prediction_interval(design).flat]).all()
    assert "as many coefficients as points" in repr(fit.summary())


@pytest.mark.parametrize("n", [3, 1000])
def test_perfect_fit_has_exactly_zero_residuals(n):
    predictor = np.linspace(1990.1, 2020.7, n)
    fit = ll.ols(predictor, 0.3 * predictor - 600.1)
    assert (fit.r2, fit.sse, fit.stderr.max(), fit.residuals.any()) == (1, 0, 0, False)
    assert np.isnan([fit.loglik, *fit.t, *fit.p, *fit.cooks_distance]).all()
    assert "The fit is perfect" in repr(fit.summary())


def test_small_residuals_are_not_rounded_to_zero():
    assert ll.ols(x, x + 1e-10 * y).sse == pytest.approx(0.2e-20, rel=1e-4, abs=0)


def test_unit_leverage_gives_nan_influence():
    set_iv = ll.datasets.anscombe().query("set == 'IV'")
    fit, is_isolated = ll.ols(set_iv.x, set_iv.y), set_iv.x.to_numpy() == 19
    assert fit.leverage[is_isolated] == 1
    assert np.array_equal(np.isnan(fit.cooks_distance), is_isolated)
    assert np.array_equal(np.isnan(fit.standardized_residuals), is_isolated)
    assert "leverage 1" in repr(fit.summary())


def test_without_an_intercept_r2_is_uncentred_and_labelled():
    fit = ll.ols(x, y, intercept=False)
    assert (fit.intercept, fit.coef.tolist()) == (0, [pytest.approx(x @ y / (x @ x))])
    assert fit.r2 == pytest.approx(1 - fit.sse / (y @ y))
    assert "uncentred R²" in repr(fit.summary())


def test_intercept_only_model_fits_the_mean():
    fit = ll.ols([], "y", data={"y": Y})
    assert (fit.equation(), fit.r2, fit.s2) == ("ŷ = 14", 0, pytest.approx(np.var(Y, ddof=1)))
    with pytest.raises(ll.FitError, match="single slope needs one x"):
        _ = fit.slope


@pytest.mark.parametrize("fit_model", [lambda x, y, _: ll.ols(x, y), ll.gls])
def test_fit_copies_inputs_and_has_read_only_arrays(fit_model):
    inputs = [x.copy(), y.copy(), np.ones(4)]
    fit = fit_model(*inputs)
    for array in inputs:
        array[0] = 99
    assert_known_fit(fit)
    assert (fit.x.tolist(), fit.y.tolist()) == (X, Y)
    for name in ARRAY_ATTRIBUTES:
        with pytest.raises(ValueError, match="read-only"):
            getattr(fit, name)[0] = 0
    assert_known_fit(pickle.loads(pickle.dumps(fit)))


def test_repr_contains_equation_and_n():
    assert repr(ll.ols(x, y)) == "ŷ = 10.5 + 1.4 x  (n = 4)"
    assert ll.ols(x, -1e4 * y).equation() == "ŷ = −105000 − 14000 x"
    assert ll.ols(x, y / 3).equation(digits=2) == "ŷ = 3.5 + 0.47 x"


def test_negligible_coefficient_is_formatted_as_zero():
    assert ll.ols(x / 10, 0.07 * x).equation() == "ŷ = 0 + 0.7 x"
    assert ll.ols([0.1, 0.2, 0.3], [0.7, 0.1, 0.7]).equation() == "ŷ = 0.5 + 0 x"
    assert ll.ols(x, 1e-20 * y).equation() == "ŷ = 1.05e-19 + 1.4e-20 x"


def test_names_are_escaped_in_html():
    name = "<b>cost</b> in $ per $1000"
    fit = ll.ols(pd.Series(X, name=name), pd.Series(Y, name=name))
    for displayed in (fit, fit.summary()):
        html = displayed._repr_html_()
        assert name in repr(displayed)
        assert "&lt;b&gt;cost&lt;/b&gt; in $ per $1000" in html
        assert "<b>" not in html
        assert html.startswith('<div class="tex2jax_ignore mathjax_ignore">')


@pytest.mark.parametrize("level", [0, 1, 95, np.nan])
def test_level_outside_unit_interval_raises(level):
    with pytest.raises(ll.FitError, match="0.95 for 95%"):
        ll.ols(x, y).conf_int(level)


def test_peak_memory_is_linear_in_row_count():
    n = 100_000
    predictor, response, sd = np.random.default_rng(0).normal(size=(3, n))
    tracemalloc.start()
    fit = ll.gls(predictor, response, sd**2)
    results = fit.leverage.sum(), fit.cooks_distance.size, ll.acf(fit.residuals, 5)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_allclose(results, [2, n, 1])
    assert peak < 20 * 8 * n


@pytest.mark.parametrize("shape", [(30_000_000, 1), (1_000_000, 60), (1000, 201)])
def test_input_over_size_limits_raises(shape):
    with pytest.raises(ll.FitError, match="the limit is"):
        ll.ols(np.broadcast_to(1.0, shape), np.broadcast_to(1.0, shape[0]))
