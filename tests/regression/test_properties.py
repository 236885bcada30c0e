"""Property-based tests of the least-squares invariants."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg_lesson as ll

deterministic = settings(derandomize=True, deadline=None, database=None, max_examples=40)
factors = st.floats(1e-30, 1e30) | st.floats(-1e30, -1e-30)
shifts = st.floats(-1e5, 1e5)


@st.composite
def generate_samples(draw):
    k = draw(st.integers(1, 4))
    n = draw(st.integers(k + 4, 40))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    x = rng.standard_t(3, size=(n, k)) + draw(st.floats(0, 20)) * rng.normal(size=(n, 1))
    return x, x @ rng.normal(size=k) + rng.standard_t(3, size=n)


@deterministic
@given(generate_samples())
def test_estimating_equations_and_sum_of_squares_identities_hold(sample):
    x, y = sample
    fit = ll.ols(x, y)
    assert_allclose([fit.residuals.sum(), *(fit.residuals @ x)], 0, atol=1e-9)
    assert_allclose(fit.fitted, fit.intercept + x @ fit.coef[1:], atol=1e-9)
    assert_allclose(fit.ssr, np.sum((fit.fitted - y.mean()) ** 2), atol=1e-9)
    assert_allclose(fit.sigma2_mle, np.mean(fit.residuals**2))
    assert_allclose(fit.leverage.sum(), len(fit.coef))


@deterministic
@given(generate_samples(), shifts, factors, shifts, factors)
def test_fit_is_equivariant_under_shift_and_scale(sample, x_shift, x_factor, y_shift, y_factor):
    x, y = sample
    fit, transformed = ll.ols(x, y), ll.ols((x + x_shift) * x_factor, (y + y_shift) * y_factor)
    assert_allclose(transformed.coef[1:] * x_factor / y_factor, fit.coef[1:], atol=1e-7)
    assert_allclose(transformed.residuals / y_factor, fit.residuals, atol=1e-7)
    assert_allclose([transformed.r2, *transformed.p[1:]], [fit.r2, *fit.p[1:]], atol=1e-7)


@deterministic
@given(generate_samples(), st.data())
def test_fit_is_invariant_to_row_and_column_order(sample, data):
    x, y = sample
    order = data.draw(st.permutations(range(len(y))))
    fit, shuffled = ll.ols(x, y), ll.ols(x[order, ::-1], y[order])
    assert_allclose(shuffled.coef[:0:-1], fit.coef[1:], atol=1e-10)
    assert_allclose(shuffled.cooks_distance, fit.cooks_distance[order], atol=1e-10)


@deterministic
@given(generate_samples())
def test_cooks_distance_matches_leave_one_out_refit(sample):
    x, y = sample
    fit = ll.ols(x, y)
    change = ll.ols(x[1:], y[1:]).predict(x) - fit.fitted
    assert_allclose(fit.cooks_distance[0], change @ change / (len(fit.coef) * fit.s2), atol=1e-10)


@deterministic
@given(generate_samples(), st.floats(1e-200, 1e200))
def test_gls_does_not_depend_on_the_scale_or_form_of_cov(sample, scale):
    x, y = sample
    variances = 1 + x[:, 0] ** 2
    for fit, equivalent in [
        (ll.ols(x, y), ll.gls(x, y, np.full(len(y), scale))),
        (ll.gls(x, y, variances), ll.gls(x, y, scale * np.diag(variances))),
    ]:
        assert_allclose([equivalent.coef, equivalent.stderr], [fit.coef, fit.stderr], atol=1e-10)
        assert_allclose([equivalent.r2, equivalent.loglik], [fit.r2, fit.loglik], atol=1e-8)


@deterministic
@given(generate_samples())
def test_f_for_one_extra_predictor_is_t_squared(sample):
    x, y = sample
    larger = ll.ols(x, y)
    result = ll.f_test(ll.ols(x[:, :-1], y), larger)
    assert_allclose([result.statistic, result.p], [larger.t[-1] ** 2, larger.p[-1]], atol=1e-8)
