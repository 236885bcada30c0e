"""The formulas shared by `Fit` and `Fits`. Each is computed on first access and cached."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .base import FitError, Floats, freeze_array
from .inputs.limits import check_one_predictor
from .noise import NoiseCovariance
from .solver import Solution


class Estimates[Number: (float, Floats)](ABC):
    """`Number` is float for one fit, and an array with one value per sample for a batch."""

    def __init__(
        self, solution: Solution, noise: NoiseCovariance, names: Sequence[str], has_intercept: bool
    ) -> None:
        self._solution = solution
        self._noise = noise
        self.names = tuple(names)
        self.has_intercept = has_intercept
        self.n: int = solution.residuals.shape[-1]
        self.df = self.n - len(names) - has_intercept
        start = 0 if has_intercept else 1
        # β̂: the intercept, if there is one, then a slope for each predictor.
        self.coef: Floats = freeze_array(solution.coef[..., start:])
        self._cov_factor = solution.cov_factor[..., start:, :]

    @abstractmethod
    def _convert_statistic(self, values: Floats) -> Number: ...

    @cached_property
    def intercept(self) -> Number:
        """β̂₀ = ȳ − β̂₁x̄. It is 0 for a fit through the origin."""
        return self._convert_statistic(self._solution.coef[..., 0])

    @cached_property
    def slope(self) -> Number:
        """β̂₁, for a fit with one predictor."""
        check_one_predictor(self.names, "A single slope", "Use .coef.")
        return self._convert_statistic(self.coef[..., -1])

    @cached_property
    def residuals(self) -> Floats:
        """e = y − ŷ, in the units of y."""
        return freeze_array(self._noise.unwhiten_values(self._solution.residuals))

    @cached_property
    def sse(self) -> Number:
        """SSE = Σe². For GLS, eᵀΣ⁻¹e."""
        return self._convert_statistic(self._restore_squared_units(self._solution.sse))

    @cached_property
    def s2(self) -> Number:
        """s² = SSE / (n − p), the unbiased estimate of the noise's variance σ²."""
        return self.sse / (self.df or np.nan)

    @cached_property
    def r2(self) -> Number:
        """R² = 1 − SSE / SST."""
        sse, sst = self._solution.sse, self._solution.sst
        return self._convert_statistic(np.maximum(1 - sse / np.where(sst > 0, sst, np.nan), 0))

    @cached_property
    def adjusted_r2(self) -> Number:
        """1 − s² / (SST / (n − 1)), which rises only with a predictor that lowers s²."""
        return 1 - (1 - self.r2) * (self.n - self.has_intercept) / (self.df or np.nan)

    @cached_property
    def stderr(self) -> Floats:
        """The standard error of each coefficient: the square root of the diagonal of s²(XᵀX)⁻¹."""
        return freeze_array((self._s * self._compute_unit_stderr().T).T)

    @cached_property
    def t(self) -> Floats:
        """Each coefficient divided by its standard error."""
        return freeze_array(self.coef / np.where(self.stderr > 0, self.stderr, np.nan))

    @cached_property
    def p(self) -> Floats:
        """Two-sided p-values for "this coefficient is 0", from t on n − p degrees of freedom."""
        from scipy.special import stdtr

        p: Floats = 2 * stdtr(self.df, -abs(self.t))
        return freeze_array(p)

    def conf_int(self, level: float = 0.95) -> Floats:
        """β̂ ± t × SE for each coefficient. The last axis is low, high."""
        return self._compute_interval(self.coef, self.stderr, level)

    @property
    def _s(self) -> Floats:
        s: Floats = (self._solution.sse / (self.df or np.nan)) ** 0.5 * self._solution.y_scale
        return s

    def _restore_squared_units(self, sum_of_squares: Floats) -> Floats:
        y_scale = self._solution.y_scale
        if type(y_scale) is float:  # not rescaled
            return sum_of_squares
        return compute_square(sum_of_squares**0.5 * y_scale)

    def _compute_unit_stderr(self) -> Floats:
        """Return the standard errors for s = 1: the square root of the diagonal of (XᵀX)⁻¹."""
        return np.asarray(np.hypot.reduce(self._cov_factor, axis=-1))

    def _predict_points(self, points: Floats) -> Floats:
        """ŷ = ȳ + β̂₁(x − x̄), which stays accurate when x is far from 0."""
        solution = self._solution
        broadcast_index = (..., *[None] * (points.ndim - 1), slice(None))
        slopes = solution.coef[..., 1:]
        offset = np.vecdot(points - solution.x_bar[broadcast_index], slopes[broadcast_index])
        predicted: Floats = solution.y_bar[broadcast_index[:-1]] + offset
        return predicted

    def _compute_interval(self, centre: Floats, stderr: Floats, level: float) -> Floats:
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise FitError(f"level must be between 0 and 1, such as 0.95 for 95%. It is {level}.")
        half_width = -stdtrit(self.df, (1 - level) / 2) * stderr
        return np.stack([centre - half_width, centre + half_width], axis=-1)


def compute_square(values: Floats) -> Floats:
    """Return `values` squared, with NaN where the square would overflow or underflow."""
    is_in_range = (values == 0) | ((values > 1e-154) & (values < 1e154))
    return np.where(is_in_range, values, np.nan) ** 2
