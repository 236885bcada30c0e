"""Detection of untransformed values passed to a fit of transformed values.

pandas keeps a column's name through `np.log`, so a matching name does not prove a matching scale.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..base import FitError, Floats, UserData
from .columns import is_pandas
from .sample import Sample

TRANSFORMATIONS = (np.log, np.log10, np.log2, np.log1p, np.sqrt, np.square, np.reciprocal)
FAR_RANGE_MULTIPLE = 10  # a value is far if it is this many ranges from the midrange


@np.errstate(all="ignore")
def detect_transformation(
    raw: Floats, target: Floats, matches_target: Callable[[Floats], bool], min_far_fraction: float
) -> str | None:
    """Return the name of a function in `TRANSFORMATIONS` that maps `raw` to `target`, or None.

    A function qualifies if its result satisfies `matches_target`. It also qualifies if at least
    `min_far_fraction` of `raw` is far from `target`, and the result's median is in its range.
    """
    if matches_target(raw):
        return None
    low, high = target.min(), target.max()
    is_far = abs(raw - (low + high) / 2) > FAR_RANGE_MULTIPLE * (high - low)
    is_out_of_range = np.mean(is_far) >= min_far_fraction
    for transform in TRANSFORMATIONS:
        result = transform(raw)
        if matches_target(result) or (is_out_of_range and low <= np.median(result) <= high):
            return f"np.{transform.__name__}"
    return None


def check_same_scale(points: Floats, x_new: UserData, sample: Sample) -> None:
    if not points.size:
        return
    new_indices, sample_indices = _find_shared_rows(x_new, sample)
    columns = points.reshape(-1, len(sample.names)).T
    for name, fitted, new_values in zip(sample.names, sample.table, columns, strict=False):
        matches_fitted = partial(_matches_at_rows, new_indices, fitted[sample_indices])
        # The fraction is 1: if any new value is not far, the others count as extrapolation.
        if transformation := detect_transformation(new_values, fitted, matches_fitted, 1):
            raise FitError(
                f"The fit's {name} runs from {fitted.min():.4g} to {fitted.max():.4g}, and the new "
                f"values come into that range after {transformation}. Was the fit's {name} "
                "transformed? Then transform these too, or fit with a formula, such as "
                '"y ~ log(x)", which does it for you. If not, pass them as a plain array.'
            )


def _matches_at_rows(rows: UserData, fitted: Floats, values: Floats) -> bool:
    return len(rows) > 2 and np.allclose(values[rows], fitted, atol=0)


def _find_shared_rows(x_new: UserData, sample: Sample) -> tuple[UserData, UserData]:
    """Return the indices, in `x_new` and in `sample`, of the rows whose labels are in both."""
    if not (is_pandas(x_new, "DataFrame") and is_pandas(sample.labels, "Index")):
        return [], []
    labels = sample.labels[sample.row_indices]
    if labels.equals(x_new.index):
        return (np.arange(len(labels)),) * 2
    sample_indices = labels.get_indexer(x_new.index) if labels.is_unique else np.empty(0, int)
    return np.flatnonzero(sample_indices >= 0), sample_indices[sample_indices >= 0]
