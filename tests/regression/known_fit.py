"""Four points whose fit has exact decimal values, and an assertion of those values."""

import numpy as np
from numpy.testing import assert_allclose

X = [1, 2, 3, 4]
Y = [12, 13, 15, 16]


def assert_known_fit(fit):
    assert fit.n == 4
    assert_allclose([fit.intercept, fit.slope, fit.r2, fit.sse], [10.5, 1.4, 0.98, 0.2])
    assert_allclose(np.sort(fit.residuals), [-0.3, -0.1, 0.1, 0.3], strict=True)
