"""Validation of the x and y arguments of an explorable."""

from numpy.typing import ArrayLike

from ..regression import Fit, ols
from ..regression.inputs.limits import check_one_predictor

Pairs = tuple[ArrayLike, ArrayLike]


def validate_pairs(x: ArrayLike | None, y: ArrayLike | None) -> Pairs | None:
    """Return (x, y), or None if both are None. Raise ValueError if only one is."""
    if x is None and y is None:
        return None
    if x is None or y is None:
        raise ValueError("Give both x and y, or neither.")
    return x, y


def fit_line(x: ArrayLike, y: ArrayLike, max_points: int) -> Fit:
    """Fit `y` on one predictor `x`. Raise ValueError if there are more than `max_points` rows."""
    fit = ols(x, y)
    check_one_predictor(fit.names, "This picture", "Give one column.")
    if fit.n > max_points:
        raise ValueError(
            f"{fit.n:,} points are too many to drag: the limit is {max_points:,}. "
            "Drag a random sample of the rows; ll.ols can still fit them all."
        )
    return fit
