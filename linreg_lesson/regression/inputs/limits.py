"""Limits on the size, row count and magnitude of the input to a fit."""

import math
from collections.abc import Sequence

import numpy as np

from ..base import FitError, Floats

MAX_CELLS = 50_000_000
MAX_PREDICTORS = 200
MAX_MAGNITUDE = 1e300
MAX_COVARIANCE_ROWS = 5_000


def check_size(cell_count: int, predictor_count: int) -> None:
    if cell_count > MAX_CELLS:
        raise FitError(
            f"These data have {cell_count:,} values, and the limit is {MAX_CELLS:,}. "
            "Fit a random sample of the rows, or fit in several batches."
        )
    if predictor_count > MAX_PREDICTORS:
        raise FitError(
            f"x has {predictor_count:,} columns, and the limit is {MAX_PREDICTORS}. "
            "Each row of x should be one observation, and each column one predictor."
        )


def check_formula_size(predictor_count: int) -> None:
    if predictor_count > MAX_PREDICTORS:
        raise FitError(
            f"The formula makes at least {predictor_count:,} predictors, and the limit is "
            f"{MAX_PREDICTORS}. Use fewer columns, interactions or levels."
        )


def check_enough_rows(n: int, p: int, explanation: str = "") -> None:
    if not p:
        raise FitError("There is nothing to fit: give a predictor, or keep the intercept.")
    if n < max(p, 2):
        raise FitError(
            f"This fit needs at least {max(p, 2)} points, and there {'is' if n == 1 else 'are'} "
            f"{n}. {explanation or 'Add more points.'}"
        )


def check_one_predictor(names: Sequence[str], subject: str, advice: str) -> None:
    if len(names) != 1:
        raise FitError(
            f"{subject} needs one x, and here there are {len(names)} predictors. {advice}"
        )


def are_all_finite(values: Floats) -> bool:
    """Return whether every value is finite and at most `MAX_MAGNITUDE` in absolute value.

    A finite sum of squares implies both, and is faster to compute.
    """
    return math.isfinite(np.vdot(values, values)) or bool(abs(values).max() <= MAX_MAGNITUDE)
