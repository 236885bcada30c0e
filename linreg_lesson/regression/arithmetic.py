"""The two vector operations of least squares. Observations run along the last axis."""

import numpy as np

from .base import Floats

# Values per block. Blocks fit in the CPU cache, which halves the time for a million rows.
BLOCK_SIZE = 8192


def dot(a: Floats, b: Floats) -> Floats:
    """Return Σ a·b. For a 1-D `a`, `ndarray.dot` has less overhead than `np.vecdot`."""
    total: Floats = b.dot(a) if a.ndim == 1 else np.vecdot(a, b)
    return total


def subtract(y: Floats, slope: Floats, x: Floats) -> None:
    """Compute y -= slope × x in place. `slope` is a scalar, or has one value per row of `y`."""
    if slope.ndim:  # a scalar is faster without broadcasting
        slope = slope[..., None]
    if x.shape[-1] <= BLOCK_SIZE:
        y -= slope * x
        return
    for start in range(0, x.shape[-1], BLOCK_SIZE):
        y[..., start : start + BLOCK_SIZE] -= slope * x[..., start : start + BLOCK_SIZE]
