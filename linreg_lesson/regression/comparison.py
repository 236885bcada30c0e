"""The F-test for nested models."""

import math
from dataclasses import dataclass

import numpy as np

from .base import FitError, Floats
from .fit import Fit
from .solver import solve


@dataclass(frozen=True)
class FTest:
    statistic: float
    p: float
    df: tuple[int, int]  # the number of extra coefficients, and the larger model's n − p

    def __repr__(self) -> str:
        if math.isnan(self.statistic):
            return "F is not defined: the larger model fits perfectly, so no noise is left."
        return f"F = {self.statistic:.4g} on {self.df[0]} and {self.df[1]} df, p = {self.p:.3g}"


def f_test(smaller: Fit, larger: Fit) -> FTest:
    """F = ((SSE of smaller − SSE of larger) / extra coefficients) / s² of larger."""
    from scipy.special import fdtrc

    _check_nested(smaller, larger)
    extra_df = smaller.df - larger.df
    sse_larger = float(larger._solution.sse)
    # The ratio is 1 unless the solver rescaled extreme values.
    scale_ratio = float(smaller._solution.y_scale / larger._solution.y_scale)
    sse_smaller = float(smaller._solution.sse) * scale_ratio * scale_ratio
    sse_reduction = max(sse_smaller - sse_larger, 0.0)
    statistic = (sse_reduction / extra_df) / (sse_larger / larger.df) if sse_larger else math.nan
    return FTest(statistic, float(fdtrc(extra_df, larger.df, statistic)), (extra_df, larger.df))


def _check_nested(smaller: Fit, larger: Fit) -> None:
    if not (isinstance(smaller, Fit) and isinstance(larger, Fit)):
        raise FitError("f_test compares two fits. Make each with ols or gls.")
    if smaller.n != larger.n:
        raise FitError(
            f"The fits use different rows ({smaller.n:,} and {larger.n:,}). "
            "Drop the rows with a missing value first, then fit both models to what is left."
        )
    if not np.array_equal(smaller.y, larger.y):
        raise FitError("The fits must have the same response, on the same rows, in the same order.")
    if not smaller._noise.is_equal(larger._noise):
        raise FitError("The fits assume different noise. Use ols for both, or gls with one cov.")
    if smaller.df <= larger.df:
        raise FitError(
            f"The first fit has {len(smaller.coef)} coefficients and the second has "
            f"{len(larger.coef)}. Pass the smaller model first, then one that adds to it."
        )
    terms = list(zip(smaller.names, smaller._sample.table[:-1], strict=True))
    if smaller.has_intercept and not larger.has_intercept:
        terms.append(("the intercept", np.ones(smaller.n)))
    for name, column in terms:
        if not _is_in_span(larger, column):
            raise FitError(
                f"The models are not nested: the larger one lacks {name}. "
                "Give it every term of the smaller one, on the same rows."
            )


def _is_in_span(fit: Fit, column: Floats) -> bool:
    """Return whether `column` is a linear combination of the terms of `fit`."""
    predictors = fit._sample.table[:-1]
    if any(np.array_equal(x, column) for x in predictors):
        return True
    solution = solve(np.vstack([predictors, column]), fit._noise, fit.has_intercept, fit.names)
    return bool(solution.sse <= 1e-16 * solution.sst)
