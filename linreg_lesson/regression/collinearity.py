"""Detection of predictors that are constant or linear combinations of other predictors."""

from collections.abc import Sequence

import numpy as np

from .base import FitError, Floats, are_all_true
from .noise import NoiseCovariance

# Relative error bounds: for storing a float64, and for accumulating a long sum.
STORAGE_ERROR = 4e-16
ARITHMETIC_ERROR = 1e-13


def estimate_rounding_error(means: Floats, norms: Floats, noise: NoiseCovariance) -> Floats:
    """Return a bound on the rounding error in `norms`, the norms of the centred variables."""
    return STORAGE_ERROR * noise.unit_error_norm * abs(means) + ARITHMETIC_ERROR * norms


def check_predictors(
    norms: Floats,
    orthogonal_norms: Floats,
    transform: Floats,
    rounding_errors: Floats,
    names: Sequence[str],
    has_intercept: bool,
) -> None:
    """Raise FitError for the first predictor that is linearly dependent on earlier ones.

    `norms` and `orthogonal_norms` are the centred predictors' norms before and after
    orthogonalisation. A predictor is independent if its orthogonal norm exceeds the
    `rounding_errors` that `transform` propagates into it.
    """
    error_terms = abs(transform) * rounding_errors
    is_independent = orthogonal_norms > np.add.reduce(error_terms, 1)
    if are_all_true(is_independent):
        return
    *sample_index, j = np.argwhere(~is_independent.T)[0].tolist()
    prefix = f"In sample {sample_index[0]} (counting from 0), " if sample_index else ""
    if norms[j, *sample_index] <= rounding_errors[j, *sample_index]:
        problem = "does not vary" if has_intercept else "is zero in every row"
        advice = (
            f"A line needs {'two different values' if has_intercept else 'another value'} of it."
        )
        if len(names) > 1:
            advice = "Leave it out. The fit adds its own intercept unless you turn that off."
        raise FitError(f"{prefix}{names[j]} {problem}, so it has no slope. {advice}")
    earlier_terms = error_terms.T[*sample_index][:j, j]
    indices = np.flatnonzero(earlier_terms > 1e-8 * earlier_terms.max()).tolist()
    sources = " and ".join(names[i] for i in indices)
    raise FitError(
        f"{prefix}{names[j]} can be worked out exactly from {sources}, so the data cannot tell "
        f"their effects apart. Leave out {names[j]}, or one of the columns that it repeats."
    )
