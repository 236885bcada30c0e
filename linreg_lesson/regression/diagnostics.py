"""Statistics for the autocorrelation and normal Q-Q plots."""

from functools import lru_cache

import numpy as np

from .base import FitError, Floats, UserData
from .inputs.columns import as_floats
from .inputs.limits import MAX_CELLS, are_all_finite


def acf(values: UserData, lags: int) -> Floats:
    """The autocorrelation at lags 0 to `lags`: Σ e[t] e[t + lag] / Σ e[t]², with e centred.

    `values` are in time order, along the last axis. The result is NaN if they do not vary, and
    at a lag too long to have any pairs.
    """
    _check_count(lags, "lags")
    series = as_floats(values, "values")
    if series.ndim == 2 and series.shape[1] == 1:
        series = series[:, 0]
    if not series.ndim or not series.size:
        raise FitError("acf needs a series of values, in time order.")
    if not are_all_finite(series):
        raise FitError(
            f"The value at position {abs(series).argmax() % series.shape[-1]} (counting from 0) "
            "is missing or infinite. Leaving it out would shift the lags: use an unbroken stretch."
        )
    n = series.shape[-1]
    value_range = np.ptp(series, axis=-1, keepdims=True)
    e = (series - series.mean(axis=-1, keepdims=True)) / np.where(
        value_range > 0, value_range, np.nan
    )
    lag_sums: Floats = np.full((*series.shape[:-1], lags + 1), np.nan)
    for lag in range(min(lags + 1, n)):
        lag_sums[..., lag] = np.vecdot(e[..., : n - lag], e[..., lag:])
    return lag_sums / lag_sums[..., :1]


def qq_positions(n: int) -> Floats:
    """Return the standard normal quantiles at (i − ½) / n, for i from 1 to `n`."""
    _check_count(n, "n")
    return _compute_normal_quantiles(n).copy()


@lru_cache(maxsize=2)  # each move of a drag requests the same n
def _compute_normal_quantiles(n: int) -> Floats:
    from statistics import NormalDist

    quantile = NormalDist().inv_cdf
    return np.fromiter((quantile((i + 0.5) / n) for i in range(n)), float, n)


def _check_count(count: object, name: str) -> None:
    if not isinstance(count, int | np.integer) or not 0 <= int(count) <= MAX_CELLS:
        raise FitError(f"{name} must be one whole number, from 0 to {MAX_CELLS:,}.")
