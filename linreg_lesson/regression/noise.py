"""The noise's covariance Σ = L Lᵀ, and whitening: multiplying by L⁻¹ turns GLS into OLS."""

import math
from functools import cached_property

import numpy as np

from .base import FitError, Floats, UserData
from .inputs.columns import as_floats, describe_row
from .inputs.limits import MAX_COVARIANCE_ROWS


class NoiseCovariance:
    """`factor` is L: None for OLS, n standard deviations, or a lower triangular matrix."""

    def __init__(self, n: int, factor: Floats | None = None) -> None:
        self.n = n
        self.factor = factor
        self.is_white = factor is None
        self.constant_norm = math.sqrt(n if factor is None else self.constant @ self.constant)
        # The norm, after whitening, of independent errors of size 1 in every row.
        self.unit_error_norm = math.sqrt(n) / (
            1 if factor is None else _get_diagonal(factor).mean()
        )

    @cached_property
    def constant(self) -> Floats:
        """The intercept's column of ones, whitened."""
        return self.whiten_values(np.ones(self.n))

    def whiten_values(self, values: Floats) -> Floats:
        if self.factor is None:
            return values
        if self.factor.ndim == 1:
            return values / self.factor
        whitened = np.linalg.solve(self.factor, values.reshape(-1, self.n).T).T
        return np.ascontiguousarray(whitened, dtype=float).reshape(values.shape)

    def unwhiten_values(self, values: Floats) -> Floats:
        if self.factor is None:
            return values
        return values * self.factor if self.factor.ndim == 1 else values @ self.factor.T

    def is_equal(self, other: "NoiseCovariance") -> bool:
        if self.factor is None or other.factor is None:
            return self.factor is other.factor
        return np.array_equal(self.factor, other.factor)

    def compute_log_determinant(self) -> float:
        """Return log |Σ|."""
        if self.factor is None:
            return 0.0
        return 2 * float(np.log(_get_diagonal(self.factor)).sum())


def read_covariance(
    cov: UserData, n: int, row_indices: UserData = slice(None), labels: UserData = None
) -> NoiseCovariance:
    """Validate `cov` for `n` input rows, and factor the part that `row_indices` selects."""
    values = as_floats(cov, "cov")
    if values.shape == (n, 1):
        values = values[:, 0]
    if values.shape not in ((n,), (n, n)):
        raise FitError(
            f"cov must be {n} variances, one for each row, or a matrix of {n} × {n}. "
            f"It has shape {values.shape}."
        )
    variances = _get_diagonal(values)[row_indices]
    is_invalid = ~((variances > 0) & np.isfinite(variances))
    if is_invalid.any():
        row = describe_row(np.arange(n)[row_indices][is_invalid.argmax()], labels)
        raise FitError(
            f"cov gives a variance of {variances[is_invalid][0]:g} in {row}. "
            "Every variance must be a positive, finite number: correct it or remove the row."
        )
    sd = np.sqrt(variances)
    if sd.min() < 1e-10 * sd.max() or sd.min() < 1e-140:
        raise FitError(
            f"The variances in cov run from {variances.min():g} to {variances.max():g}, which is "
            "too extreme to fit accurately. Keep them near 1, and within a factor of 1e20."
        )
    if values.ndim == 1:
        return NoiseCovariance(len(sd), sd)
    if n > MAX_COVARIANCE_ROWS:
        raise FitError(
            f"A full covariance matrix can have up to {MAX_COVARIANCE_ROWS:,} rows, and this has "
            f"{n:,}. If the noise is uncorrelated, pass the variances alone."
        )
    return NoiseCovariance(
        len(sd),
        sd[:, None] * _compute_cholesky(values[row_indices][:, row_indices] / sd / sd[:, None]),
    )


def _get_diagonal(values: Floats) -> Floats:
    return values if values.ndim == 1 else values.diagonal()


def _compute_cholesky(correlation: Floats) -> Floats:
    if not np.isfinite(correlation).all():
        raise FitError("cov has a missing or infinite entry. Give a number for every pair of rows.")
    if abs(correlation - correlation.T).max() > 1e-8:
        raise FitError("cov is not symmetric. Make cov[i, j] equal cov[j, i] for every pair.")
    not_positive_definite = FitError(
        "cov is not positive definite: it gives some combination of the rows a variance of zero "
        "or less. Check that every correlation is strictly between −1 and 1, and that they agree."
    )
    try:
        factor = np.linalg.cholesky(correlation)
    except np.linalg.LinAlgError:
        raise not_positive_definite from None
    if factor.diagonal().min() < 1e-6:  # numerically singular
        raise not_positive_definite
    return factor.astype(float, copy=False)
