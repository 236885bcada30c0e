"""One fitted model, by ordinary or generalised least squares."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from . import display
from .base import Booleans, FitError, Floats, UserData, freeze_array
from .estimates import Estimates, compute_square
from .inputs.columns import as_floats, is_pandas
from .inputs.naming import align_by_label, get_column
from .inputs.points import read_points
from .inputs.sample import Sample, read_sample
from .inputs.scale import check_same_scale
from .noise import NoiseCovariance, read_covariance
from .solver import solve


def ols(x: UserData, y: UserData = None, intercept: bool = True, *, data: UserData = None) -> "Fit":
    """Fit y to x by ordinary least squares.

    x is n values, or n rows of k predictors. With `data`, x and y may be column names, and x a
    list of names; or x alone is a formula, such as "log(price) ~ log(area) + sale_condition".
    Rows with a missing value are left out, and the fit says so.
    """
    sample = _read_input(x, y, data, intercept)
    return Fit(sample, NoiseCovariance(sample.table.shape[1]))


def gls(
    x: UserData,
    y: UserData = None,
    cov: UserData = None,
    intercept: bool = True,
    *,
    data: UserData = None,
) -> "Fit":
    """Fit y to x by generalised least squares, for noise of covariance σ² × `cov`.

    `cov` is n variances (not weights, nor standard deviations) or an n × n matrix. Its scale
    does not matter, since σ² is estimated. The other arguments are those of `ols`.
    """
    if cov is None:
        raise FitError("gls needs cov=: a variance for each row, or a covariance matrix.")
    sample = _read_input(x, y, data, intercept)
    if isinstance(cov, str) and data is not None:
        cov = get_column(data, cov)
    if is_pandas(cov, "DataFrame") and cov.shape[1] > 1:
        cov = align_by_label(cov.T, cov.index, "the columns of cov").T
        cov = align_by_label(cov.T, sample.labels, "cov").T
    cov = align_by_label(cov, sample.labels, "cov")
    noise = read_covariance(cov, sample.input_row_count, sample.row_indices, sample.labels)
    return Fit(sample, noise)


def _read_input(x: UserData, y: UserData, data: UserData, intercept: bool) -> Sample:
    if not (isinstance(x, str) and "~" in x) or (isinstance(y, str) and data is not None):
        return read_sample(x, y, data, intercept)
    if y is not None or data is None:
        raise FitError('Give a formula its table by name: ll.ols("y ~ x", data=table).')
    if intercept is not True:
        raise FitError('A formula says for itself that it has no intercept: "y ~ x - 1".')
    from .inputs.formula import read_formula  # deferred: it loads pandas

    return read_formula(x, data)


class Fit(Estimates[float]):
    """A fitted linear model. A quantity that the data do not define is NaN: see `summary()`."""

    def __init__(self, sample: Sample, noise: NoiseCovariance) -> None:
        solution = solve(sample.table, noise, sample.intercept, sample.names)
        super().__init__(solution, noise, sample.names, sample.intercept)
        self._sample = sample
        self.x: Floats = sample.table[0] if len(self.names) == 1 else sample.table[:-1].T
        self.y: Floats = sample.table[-1]
        self.y_name = sample.y_name
        self.origins = sample.origins
        self.notes = sample.notes
        self.method = "OLS" if noise.is_white else "GLS"

    def _convert_statistic(self, values: Floats) -> float:
        return float(values)

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """The index in the input of each row used."""
        return freeze_array(np.arange(self._sample.input_row_count)[self._sample.row_indices])

    @cached_property
    def fitted(self) -> Floats:
        """ŷ at each row used."""
        return freeze_array(self.y - self.residuals)

    @cached_property
    def sst(self) -> float:
        """SST = Σ(y − ȳ)², or Σy² without an intercept."""
        return float(self._restore_squared_units(self._solution.sst))

    @cached_property
    def ssr(self) -> float:
        """SSR = SST − SSE, the sum of squares that the regression accounts for."""
        return max(self.sst - self.sse, 0.0)

    @cached_property
    def sigma2_mle(self) -> float:
        """σ̂² = SSE / n, the maximum-likelihood estimate of σ². It is biased low."""
        return self.sse / self.n

    @cached_property
    def loglik(self) -> float:
        """The normal log-likelihood at its maximum: −n/2 (log 2πσ̂² + 1) − ½ log |Σ|."""
        solution = self._solution
        log_sse = math.log(float(solution.sse) or math.nan) + 2 * math.log(solution.y_scale)
        whitened_loglik = -self.n / 2 * (math.log(2 * math.pi / self.n) + log_sse + 1)
        return whitened_loglik - self._noise.compute_log_determinant() / 2

    @cached_property
    def cov(self) -> Floats:
        """The estimated covariance of the coefficients, s²(XᵀX)⁻¹."""
        with np.errstate(over="ignore", invalid="ignore"):
            cov_factor = self._s * self._cov_factor
            cov: Floats = cov_factor @ cov_factor.T
        is_out_of_range = np.isnan(compute_square(self.stderr))
        cov[is_out_of_range, :] = cov[:, is_out_of_range] = np.nan
        return freeze_array(cov)

    @cached_property
    def leverage(self) -> Floats:
        """h, the weight of each y in its ŷ. For a line, h = 1/n + (x − x̄)² / Σ(x − x̄)²."""
        h: Floats = np.sum(self._compute_orthonormal_basis() ** 2, axis=0)
        h[h > 1 - 1e-13] = 1
        return freeze_array(h)

    @cached_property
    def standardized_residuals(self) -> Floats:
        """r = e / (s √(1 − h)): each residual in units of its own standard deviation."""
        sd = self._s * np.sqrt(1 - self.leverage)
        return freeze_array(self._solution.residuals / np.where(sd > 0, sd, np.nan))

    @cached_property
    def cooks_distance(self) -> Floats:
        """D = r² h / (p (1 − h)): how far the fit moves when each row is left out."""
        h = self.leverage
        return freeze_array(self.standardized_residuals**2 * h / (len(self.coef) * (1 - h)))

    @cached_property
    def robust_stderr(self) -> Floats:
        """HC3 standard errors, which allow each row its own variance: e² / (1 − h)²."""
        h = self.leverage
        noise_sd = self._solution.residuals / np.where(h < 1, 1 - h, np.nan)
        weights = self._cov_factor @ self._compute_orthonormal_basis()  # β̂ = weights @ y
        stderr: Floats = np.hypot.reduce(weights * noise_sd, axis=-1)
        return freeze_array(stderr)

    def predict(self, x_new: UserData) -> Floats:
        """ŷ at new values of x. A table's columns are matched by name.

        A formula's fit takes the raw columns, and transforms them itself.
        """
        return self._predict_points(self._read_points(x_new))

    def mean_interval(self, x_new: UserData, level: float = 0.95) -> Floats:
        """A confidence interval for the mean of y at each x. The last axis is low, high."""
        return self._compute_band(x_new, level, 0.0)

    def prediction_interval(
        self, x_new: UserData, level: float = 0.95, *, variance: UserData = None
    ) -> Floats:
        """An interval for one new observation at each x. The last axis is low, high.

        A GLS fit needs the new observations' `variance`, on the scale of its `cov`. Their noise
        is taken to be uncorrelated with the sample's.
        """
        if variance is None and self.method == "GLS":
            raise FitError(
                "A GLS fit cannot know how noisy a new observation is. "
                "Pass its variance=, on the same scale as cov."
            )
        variances = as_floats(1.0 if variance is None else variance, "variance")
        if not ((variances > 0) & np.isfinite(variances)).all():
            raise FitError("variance must be a positive, finite number for each new point.")
        return self._compute_band(x_new, level, np.sqrt(variances))

    def equation(self, digits: int = 4) -> str:
        """The fitted equation as text, such as "ŷ = 10.5 + 1.4 x"."""
        coef = np.where(self._find_negligible_coef(), 0.0, self.coef)
        return display.format_equation(coef, self.names, self.origins, self.has_intercept, digits)

    def summary(self, level: float = 0.95) -> display.Report:
        """The table of coefficients, with the reason for any value that is NaN."""
        intervals = self.conf_int(level)
        is_nonzero = ~self._find_negligible_coef()
        names = ["intercept", *self.names] if self.has_intercept else self.names
        table = display.format_coefficient_table(
            names,
            self.coef * is_nonzero,
            self.stderr,
            self.t * is_nonzero,
            self.p,
            intervals,
            level,
        )
        statistics = display.format_statistics(
            self.n, self.df, float(self._s), self.r2, self.loglik, self.has_intercept, self.method
        )
        title = f"{self.method} fit of {self.y_name}: {self.equation()}"
        return display.Report(title, table, [statistics, *self.notes, *self._iter_caveats()])

    def __repr__(self) -> str:
        return repr(self._build_short_report())

    def _repr_html_(self) -> str:
        return self._build_short_report()._repr_html_()

    def _build_short_report(self) -> display.Report:
        method = ", by GLS" if self.method == "GLS" else ""
        return display.Report(f"{self.equation()}  (n = {self.n:,}{method})", [], self.notes)

    def _find_negligible_coef(self) -> Booleans:
        """Return a mask of the coefficients that are within rounding error of 0."""
        y_norm = self._solution.sst**0.5 * self._solution.y_scale
        return abs(self.coef) <= 1e-14 * y_norm * self._compute_unit_stderr()

    def _iter_caveats(self) -> Iterator[str]:
        """Yield a message for each condition that makes a statistic NaN or alters its meaning."""
        if not self.has_intercept:
            yield display.NO_INTERCEPT_CAVEAT
        if self.method == "GLS":
            yield display.GLS_CAVEAT
        if math.isnan(self.r2):
            yield display.CONSTANT_RESPONSE_CAVEAT.format(y_name=self.y_name)
        if self.df == 0:
            yield display.ZERO_DF_CAVEAT
        elif self.sse == 0:
            yield display.PERFECT_FIT_CAVEAT
        elif (self.leverage == 1).any():
            yield display.UNIT_LEVERAGE_CAVEAT
        if self.df and np.isnan([self.sse, self.sst, self.s2, float(self.cov.trace())]).any():
            yield display.FLOAT_RANGE_CAVEAT

    def _compute_orthonormal_basis(self) -> Floats:
        """Return orthonormal rows that span the design: the intercept's, then one per predictor."""
        dx = self._solution.orthogonal_x
        constant = self._noise.constant * self._solution.cov_factor[0, 0]
        return np.vstack([constant, dx / np.sqrt(np.vecdot(dx, dx))[:, None]])

    def _read_points(self, x_new: UserData) -> Floats:
        if self._sample.design:
            return self._sample.design(x_new)
        points = read_points(x_new, self.names, self.origins, self._sample.has_column_names)
        if self._sample.has_column_names and hasattr(x_new, "keys"):
            check_same_scale(points, x_new, self._sample)
        return points

    def _compute_band(self, x_new: UserData, level: float, noise_sd: float | Floats) -> Floats:
        """ŷ ± t s √(noise + 1/n + (x − x̄)² / Σ(x − x̄)²), where noise is 0 for the mean."""
        points, solution = self._read_points(x_new), self._solution
        if np.shape(noise_sd) not in ((), points.shape[:-1]):
            raise FitError("variance must be one number, or one for each new point.")
        slope_terms = (points - solution.x_bar) @ solution.cov_factor[1:, 1:]
        unit_stderr = np.hypot.reduce(slope_terms, axis=-1, initial=solution.cov_factor[0, 0])
        return self._compute_interval(
            self._predict_points(points), self._s * np.hypot(unit_stderr, noise_sd), level
        )
