import numpy as np
import pytest

import linreg_lesson as ll

a, b, c, y = np.random.default_rng(0).normal(size=(4, 20))
a_and_b = np.c_[a, b]


@pytest.mark.parametrize(
    ("smaller", "larger", "message"),
    [
        (ll.ols(c, y), ll.ols(a_and_b, y), "not nested.*lacks x"),
        (ll.ols({"a": a**2}, y), ll.ols({"a": a, "b": b}, y), "not nested.*lacks a"),
        (ll.ols(a, y), ll.ols(np.c_[a, b, c], y, intercept=False), "lacks the intercept"),
        (ll.ols(a_and_b, y), ll.ols(a, y), "smaller model first"),
        (ll.ols(a, y), ll.ols(a, y), "smaller model first"),
        (ll.ols(a[1:], y[1:]), ll.ols(a_and_b, y), "different rows"),
        (ll.ols(a[1:], y[1:]), ll.ols(a_and_b[:-1], y[:-1]), "same rows"),
        (ll.ols(a, np.exp(y)), ll.ols(a_and_b, y), "same response"),
        (ll.ols(a, y), ll.gls(a_and_b, y, c**2), "different noise"),
        (ll.gls(a, y, b**2), ll.gls(a_and_b, y, c**2), "different noise"),
        (1.0, ll.ols(a_and_b, y), "two fits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_incomparable_fits_raise(smaller, larger, message):
    with pytest.raises(ll.FitError, match=message):
        ll.f_test(smaller, larger)


def test_nesting_depends_on_values_not_names():
    result = ll.f_test(ll.ols(3 * (a + b) + 100, y), ll.ols(a_and_b, y))
    assert result.statistic == pytest.approx(ll.ols(np.c_[a + b, b], y).t[2] ** 2)


def test_f_test_of_gls_intercept_matches_t_test():
    larger = ll.gls(a, y, c**2)
    result = ll.f_test(ll.gls(a, y, c**2, intercept=False), larger)
    assert (result.p, result.df) == (pytest.approx(larger.p[0]), (1, 18))


def test_f_is_nan_when_larger_fit_is_perfect():
    result = ll.f_test(ll.ols(a, a + b), ll.ols(a_and_b, a + b))
    assert np.isnan([result.statistic, result.p]).all()
    assert "fits perfectly" in repr(result)
