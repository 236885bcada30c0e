"""Data generators, one module per assignment. Changing one changes every student's answers.

A generator returns None to reject a draw that lacks the intended pattern, and is called again.
Students can read these files, so the acceptance tests use partial correlations and do not
reproduce the steps of a solution.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...regression import ols

type Fields = dict[str, object] | None


def draw_ar1_noise(rng: np.random.RandomState, rho: float, *shape: int) -> NDArray[np.float64]:
    """Return AR(1) noise along the last axis, with autocorrelation `rho` and variance 1."""
    noise = rng.normal(size=shape)
    for t in range(1, shape[-1]):
        noise[..., t] = rho * noise[..., t - 1] + np.sqrt(1 - rho**2) * noise[..., t]
    return noise


def draw_orthogonal_noise(
    rng: np.random.RandomState, sd: float, *columns: ArrayLike
) -> NDArray[np.float64]:
    """Return noise with a sample SD of exactly `sd` and no sample correlation with `columns`."""
    predictors = np.column_stack(columns)
    noise = ols(predictors, rng.normal(size=len(predictors))).residuals
    return noise * (sd / float(noise.std()))


def compute_partial_r(
    *columns: ArrayLike, precision: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """Return the partial correlation of the first of `columns` with each of the others.

    `precision` is the inverse covariance of the rows, up to scale. None means the identity.
    """
    table = np.column_stack([*columns, np.ones(np.shape(columns[0]))])
    inverse = np.linalg.inv(table.T @ (table if precision is None else precision @ table))
    return np.asarray(-inverse[0] / np.sqrt(inverse[0, 0] * np.diag(inverse)))[1:-1]


def to_partial_r(t: float, df: int) -> float:
    """Convert a t statistic with `df` degrees of freedom to a partial correlation."""
    return float(t / np.sqrt(t**2 + df))
