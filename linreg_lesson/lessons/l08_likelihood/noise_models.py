"""Noise distributions: each one's log density and maximum-likelihood estimators."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_lesson.regression import ols
from linreg_lesson.scene import Array


def fit_least_absolute_line(x: Array, y: Array) -> Array:
    """Return (intercept, slope). An optimal line passes through two points, so try all pairs."""
    i, j = np.nonzero(x[:, None] < x)
    slopes = (y[j] - y[i]) / (x[j] - x[i])
    lines = np.column_stack([y[i] - slopes * x[i], slopes])
    coef: Array = lines[abs(y - lines[:, :1] - lines[:, 1:] * x).sum(axis=1).argmin()]
    return coef


@dataclass(frozen=True)
class NoiseModel:
    symbol: str
    standard_log_density: Callable[[Array], Array]  # at scale 1
    estimate_scale: Callable[[Array], float]  # from the residuals
    fit_line: Callable[[Array, Array], Array]

    def compute_log_density(self, e: Array | float, scale: Array | float) -> Array:
        return self.standard_log_density(np.asarray(e) / scale) - np.log(scale)


NOISE_MODELS = {
    "normal": NoiseModel(
        "σ",
        lambda z: -(z**2 + np.log(2 * np.pi)) / 2,
        lambda e: np.sqrt(np.mean(e**2)),
        lambda x, y: ols(x, y).coef,
    ),
    "Laplace": NoiseModel(
        "a", lambda z: -abs(z) - np.log(2), lambda e: abs(e).mean(), fit_least_absolute_line
    ),
}
