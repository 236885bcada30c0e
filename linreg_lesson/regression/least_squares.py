"""The estimator behind `ols`, `gls` and `ols_many`, in the names of lessons 03 and 11."""

import numpy as np

from .arithmetic import dot, subtract  # dot(a, b) is Σ a·b. subtract(y, b, x) does y -= b·x.
from .base import Floats


def centre_values(x: Floats) -> tuple[Floats, Floats]:
    """Return the mean x̄ and the deviations x − x̄, along the last axis of `x`."""
    n = float(x.shape[-1])
    x_bar = x.sum(axis=-1) / n
    return x_bar, x - x_bar[..., None]


def least_squares(
    x_bar: Floats,
    dx: Floats,
    y_bar: Floats,
    dy: Floats,
) -> tuple[Floats, ...]:
    """Fit y to k predictors, from means and deviations. Uses up dx and dy."""
    k = len(dx)
    slope, Sxx = np.empty(x_bar.shape), np.empty(x_bar.shape)
    overlap = np.zeros((k, *x_bar.shape))
    e = dy  # the residuals of a flat line at ȳ

    for j, x in enumerate(dx):
        # Lesson 03: the slope is Cov(x, y) / Var(x),
        # and the residuals are what it leaves of y.
        Sxx[j] = dot(x, x)
        Sxy = dot(x, e)
        slope[j] = Sxy / Sxx[j]
        subtract(e, slope[j], x)

        # Lesson 11: a predictor counts for what it adds.
        # So take x out of the later ones too.
        if j + 1 < k:
            later = dx[j + 1 :]
            overlap[j, j + 1 :] = dot(x, later) / Sxx[j]
            subtract(later, overlap[j, j + 1 :], x)

    # Each slope so far also holds the effect of later, related predictors.
    for j in reversed(range(1, k)):
        slope[:j] -= overlap[:j, j] * slope[j]

    intercept = y_bar - dot(slope.T, x_bar.T)  # through the centroid
    sse = dot(e, e)
    return intercept, slope, sse, Sxx, overlap
