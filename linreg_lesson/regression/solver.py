"""The numerical steps around `least_squares`: whitening, rescaling and rounding-error checks.

A `table` has one row per predictor and then one for y, with the observations along its last
axis. For a batch of fits, the middle axis indexes the samples.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arithmetic import dot, subtract
from .base import FitError, Floats, are_all_true
from .collinearity import check_predictors, estimate_rounding_error
from .least_squares import centre_values, least_squares
from .noise import NoiseCovariance


@dataclass
class Solution:
    """The result of `solve`. In a batch, the samples run along the first axis."""

    x_bar: Floats
    y_bar: Floats
    coef: Floats  # the intercept (0 if there is none), then the slopes
    cov_factor: Floats  # A such that A Aᵀ = (XᵀX)⁻¹, computed without forming XᵀX
    orthogonal_x: Floats  # the centred, orthogonalised predictors; used for one fit only
    residuals: Floats  # whitened, if the noise has a covariance
    sse: Floats  # divided by y_scale², to prevent overflow
    sst: Floats  # divided by y_scale²
    y_scale: Floats | float = 1.0


@np.errstate(all="ignore")  # overflow and 0/0 are detected from the results
def solve(
    table: Floats, noise: NoiseCovariance, has_intercept: bool, names: Sequence[str]
) -> Solution:
    """Regress the last row of `table` on the others. `table` must be finite; it is not modified."""
    means, centred = _whiten_and_centre(table, noise, has_intercept)
    sums_of_squares = dot(centred, centred)
    flat_sums = sums_of_squares.ravel().tolist()
    if 1e-140 < min(flat_sums) <= max(flat_sums) < 1e140:
        return _solve_in_range(means, centred, sums_of_squares, noise, has_intercept, names)

    # Scaling by a power of two is exact, and keeps the squares within the range of a float.
    max_magnitudes = abs(centred).max(axis=-1)
    if not are_all_true(max_magnitudes < 1e305):
        raise FitError("Divided by the noise, these values overflow. Change the units.")
    scales = np.ldexp(1.0, np.frexp(max_magnitudes)[1])
    centred /= scales[..., None]
    scaled = _solve_in_range(
        means / scales, centred, dot(centred, centred), noise, has_intercept, names
    )
    return _restore_units(scaled, scales[:-1].T, scales[-1])


def _whiten_and_centre(
    table: Floats, noise: NoiseCovariance, has_intercept: bool
) -> tuple[Floats, Floats]:
    """Return the row means of `table`, and a centred, whitened copy of it."""
    if not has_intercept:
        return np.zeros(table.shape[:-1]), noise.whiten_values(table.copy())
    means, centred = centre_values(table)
    centred = noise.whiten_values(centred)
    # A second pass corrects the rounding error of the mean or, for GLS, yields the GLS mean.
    if noise.is_white:
        correction = np.add.reduce(centred, -1) / float(noise.n)
        centred -= correction[..., None]
    else:
        correction = dot(centred, noise.constant) / noise.constant_norm**2
        subtract(centred, correction, noise.constant)
    return means + correction, centred


def _solve_in_range(
    means: Floats,
    centred: Floats,
    sums_of_squares: Floats,
    noise: NoiseCovariance,
    has_intercept: bool,
    names: Sequence[str],
) -> Solution:
    x_bar, dx, y_bar, e = means[:-1], centred[:-1], means[-1], centred[-1]
    intercept, slope, sse, Sxx, overlap = least_squares(x_bar, dx, y_bar, e)
    norms, orthogonal_norms, sst = np.sqrt(sums_of_squares), np.sqrt(Sxx), sums_of_squares[-1]
    rounding_errors = estimate_rounding_error(means, norms, noise)
    transform = _compute_basis_transform(x_bar, overlap)
    check_predictors(
        norms[:-1], orthogonal_norms, transform[1:, 1:], rounding_errors[:-1], names, has_intercept
    )

    is_within_rounding = sse**0.5 <= rounding_errors[-1] + dot(abs(slope).T, rounding_errors[:-1].T)
    if np.count_nonzero(is_within_rounding):
        y_varies = norms[-1] > rounding_errors[-1]
        # With a large offset, real residuals can be within the bound, so also compare with SST.
        has_noise = y_varies & ~(is_within_rounding & (sse <= 1e-18 * sst))
        intercept, slope = np.where(y_varies, intercept, y_bar), np.where(y_varies, slope, 0)
        sst, sse, e = sst * y_varies, sse * has_noise, np.where(has_noise[..., None], e, 0)

    coef = np.empty(means.shape)
    coef[0], coef[1:] = intercept, slope
    transform[0, 0] = has_intercept / noise.constant_norm  # ȳ has variance σ²/n
    transform[1:] /= orthogonal_norms[:, None]
    return Solution(x_bar.T, y_bar, coef.T, transform.T, dx, e, sse, sst)


def _compute_basis_transform(x_bar: Floats, overlap: Floats) -> Floats:
    """Return a matrix whose row j expresses orthogonalised xⱼ in the basis 1, x₁, …, xₖ."""
    k = len(x_bar)
    transform = np.zeros((k + 1, k + 1, *x_bar.shape[1:]))
    np.negative(x_bar, out=transform[1:, 0])
    for j in range(1, k + 1):
        transform[j, j] = 1.0
        if j < k:
            later_rows = transform[j + 1 :]
            later_rows -= overlap[j - 1, j:, None] * transform[j]
    return transform


def _restore_units(solution: Solution, x_scales: Floats, y_scale: Floats) -> Solution:
    """Convert `solution` in place to the original units, given the divisors of x and y."""
    slope_scales = y_scale[..., None] / x_scales
    if not are_all_true((slope_scales > 1e-300) & (slope_scales < 1e300)):
        raise FitError("A slope is too large or too small for a float. Change the units.")
    solution.x_bar *= x_scales
    solution.y_bar *= y_scale
    solution.coef[..., 0] *= y_scale
    solution.coef[..., 1:] *= slope_scales
    solution.cov_factor[..., 1:, :] /= x_scales[..., None]
    solution.residuals *= y_scale[..., None]
    solution.y_scale = y_scale
    return solution
