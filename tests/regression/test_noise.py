import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linreg_lesson as ll
from linreg_lesson.regression import RowsLeftOutWarning
from tests.regression.known_fit import X, Y

VARIANCES = np.array([1.0, 9, 2, 5])
MATRIX = np.diag(VARIANCES) + 0.5


@pytest.mark.parametrize(
    ("cov", "message"),
    [
        (2.0, "4 variances"),
        (None, "needs cov="),
        ([1, 2, 3], r"shape \(3,\)"),
        (np.eye(3), "4 × 4"),
        ([1, 0, 1, 1], "variance of 0 in row 1"),
        ([1, 1, -2, 1], "variance of -2 in row 2"),
        ([1, 1, 1, None], "variance of nan in row 3"),
        ([1, np.inf, 1, 1], "variance of inf in row 1"),
        ([1e-30, 1, 1, 1], "too extreme"),
        ([1e-320] * 4, "too extreme"),
        ([1, "big", 1, 1], "'big' in row 1"),
        (np.where(np.eye(4), 1, np.nan), "missing or infinite"),
        (np.tril(MATRIX), "not symmetric"),
        (np.ones((4, 4)), "not positive definite"),
        (np.ones((4, 4)) + 1e-15 * np.eye(4), "not positive definite"),
        (np.where(np.eye(4), 1, -0.9), "not positive definite"),
    ],
)
def test_invalid_cov_error_names_the_cause(cov, message):
    with pytest.raises(ll.FitError, match=message):
        ll.gls(X, Y, cov)


def test_cov_matrix_over_row_limit_raises():
    with pytest.raises(ll.FitError, match="up to 5,000 rows"):
        ll.gls(range(6000), range(6000), np.broadcast_to(1.0, (6000, 6000)))


@pytest.mark.parametrize("cov", [VARIANCES, MATRIX])
def test_dropped_row_is_removed_from_cov(cov):
    with pytest.warns(RowsLeftOutWarning):
        fit = ll.gls([0, *X], [None, *Y], np.pad(cov, (1, 0), constant_values=np.nan))
    assert_allclose(fit.conf_int(), ll.gls(X, Y, cov).conf_int())


def test_cov_is_aligned_by_label_or_selected_by_name():
    table = pd.DataFrame({"x": X, "y": Y, "v": VARIANCES}, index=list("abcd"))
    matrix = pd.DataFrame(MATRIX, table.index, table.index)
    for labelled, unlabelled in [
        ("v", VARIANCES),
        (table.v[::-1], VARIANCES),
        (matrix.loc[list("badc"), list("dcab")], MATRIX),
    ]:
        assert_allclose(ll.gls("x", "y", labelled, data=table).coef, ll.gls(X, Y, unlabelled).coef)


def test_gls_fit_is_labelled_and_prediction_interval_requires_variance():
    fit = ll.gls(X, Y, VARIANCES)
    assert "by GLS" in repr(fit)
    assert "whitened R²" in repr(fit.summary())
    for variance in (None, -1, [1, 2, 3]):
        with pytest.raises(ll.FitError, match="variance"):
            fit.prediction_interval([5, 6], variance=variance)


def test_near_zero_variance_point_matches_constrained_fit():
    fit = ll.gls(np.add(X, 1.7e9), np.add(Y, 1e9), [1e-18, 1, 1, 1])
    constrained = ll.ols(np.subtract(X, 1)[1:], np.subtract(Y, 12)[1:], intercept=False)
    assert_allclose(
        [fit.slope, fit.stderr[1]], [constrained.slope, constrained.stderr[0]], rtol=1e-6
    )
