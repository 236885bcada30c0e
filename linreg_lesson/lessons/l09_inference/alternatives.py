"""The alternative hypotheses of a test of zero slope, and the rejection region of each."""

import numpy as np

from linreg_lesson.scene import Array, Limits

from .student_t import compute_critical_value

TWO_SIDED, POSITIVE, NEGATIVE = "slope ≠ 0", "slope > 0", "slope < 0"
TAIL_SIGNS = {TWO_SIDED: (-1, 1), POSITIVE: (1,), NEGATIVE: (-1,)}


def compute_critical_values(alternative: str, alpha: float, df: int) -> Array:
    """Return one signed critical value for each tail. Their tail areas sum to `alpha`."""
    signs = TAIL_SIGNS[alternative]
    return np.array([sign * compute_critical_value(alpha / len(signs), df) for sign in signs])


def make_tail_grids(critical_values: Array, xlim: Limits) -> list[Array]:
    """Return a grid from each of `critical_values` outward to the limit of `xlim` on its side."""
    return [
        np.linspace(value, max(value, xlim[1]) if value > 0 else min(value, xlim[0]), 60)
        for value in critical_values
    ]
