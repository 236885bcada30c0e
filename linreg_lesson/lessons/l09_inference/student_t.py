"""The central and noncentral t distributions in NumPy, so that a drag does not import SciPy.

T = (Z + noncentrality) / W, where Z is standard normal and W = s/σ is independent of Z. Given W,
T is normal, so each function averages a normal probability or density over the distribution of W.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.scene import Array

NODE_COUNT, MAX_NEWTON_STEPS = 128, 100
_erfc = np.vectorize(math.erfc, otypes=[float])


@lru_cache(maxsize=16)
def _compute_quadrature(df: int) -> tuple[Array, Array]:
    """Return the nodes and weights of the trapezoidal rule in log W, where df·W² is chi-squared."""
    # Outside this range, the density of log W is below exp(−25) of its maximum.
    log_w = np.linspace(-25 / df - 5 / df**0.5, 5 / df**0.5, NODE_COUNT)
    weights = np.exp(df * (log_w - np.expm1(2 * log_w) / 2))
    return np.exp(log_w), weights / weights.sum()


def compute_density(t: ArrayLike, df: int, noncentrality: float = 0) -> Array:
    """Return the density of T at each value of `t`."""
    w, weights = _compute_quadrature(df)
    z = np.asarray(t, dtype=float)[..., None] * w - noncentrality
    return np.asarray(np.exp(-(z**2) / 2) @ (w * weights) / math.sqrt(2 * math.pi))


def compute_upper_tail(t: float, df: int, noncentrality: ArrayLike = 0) -> Array:
    """Return P(T > `t`) for each value of `noncentrality`."""
    w, weights = _compute_quadrature(df)
    z = t * w - np.asarray(noncentrality, dtype=float)[..., None]
    return np.asarray(_erfc(z / math.sqrt(2)) @ weights / 2)


@lru_cache(maxsize=64)
def compute_critical_value(tail_area: float, df: int) -> float:
    """Return the t for which P(T > t) = `tail_area`, which must be in (0, 0.5]."""
    t = 0.0  # The upper tail is convex for t ≥ 0, so Newton's method converges monotonically.
    for _ in range(MAX_NEWTON_STEPS):
        step = float((compute_upper_tail(t, df) - tail_area) / compute_density(t, df))
        t += step
        if step < 1e-9:
            break
    return t
