"""Overlay of a fit on plotted data, with checks that the two are compatible."""

from functools import partial

import numpy as np

from .base import FitError, Floats, UserData
from .fit import Fit
from .inputs.columns import is_pandas
from .inputs.limits import check_one_predictor
from .inputs.naming import align_by_label
from .inputs.sample import Sample, read_sample
from .inputs.scale import detect_transformation


def read_pairs(x: UserData, y: UserData) -> Sample:
    """Read `x` and `y` as `ols` does (dates, labels, missing values). Require one predictor."""
    sample = read_sample(x, y, None, intercept=True)
    check_one_predictor(sample.names, "A plot", "Give one column.")
    return sample


def compute_fitted_curve(
    fit: Fit, plotted: Sample, xlim: tuple[float, float]
) -> tuple[Floats, Floats]:
    """Return the x and ŷ coordinates of `fit`'s curve, on the x axis of `plotted`."""
    if not isinstance(fit, Fit):
        raise FitError("fit must come from ll.ols or ll.gls. Pass any other line as curves=.")
    (x, y), origin, formula = plotted.table, plotted.origins[0], fit._sample.design
    columns = formula.column_names if formula else fit.names
    advice = "Plot y against fit.fitted, or pass a line of your own as curves=."
    check_one_predictor(columns or ["x"], "A line on a scatter plot", advice)
    if _is_near_subset(x, fit.y) and _is_near_subset(y, fit.x) and not _is_near_subset(y, fit.y):
        raise FitError("x and y are the other way around in the fit. Swap them.")
    _check_scale(y, fit.y, "y", fit.y_name)
    if formula and origin is None and _is_fitted_term(x, fit):
        return np.array(xlim), fit.intercept + fit.slope * np.array(xlim)

    def to_input_type(grid: Floats) -> UserData:
        return grid if origin is None else origin + (86_400e6 * grid).astype("timedelta64[us]")

    points = fit._read_points(to_input_type(x))
    if origin is None and fit.names:
        _check_scale(points[:, 0], np.reshape(fit.x, (fit.n, -1))[:, 0], "x", fit.names[0])
    if not formula:
        # `predict` rejects day counts that resemble years, so extrapolate from one point.
        first_y_hat = fit.predict(to_input_type(x))[0]
        return np.array(xlim), first_y_hat + fit.slope * (np.array(xlim) - x[0])
    # A term may be undefined outside the data, like log(x), or between values, like C(x).
    grid = np.unique(np.quantile(x, np.linspace(0, 1, 200), method="nearest"))
    if not any(name.startswith("C(") for name in fit.names):
        grid = np.union1d(grid, np.linspace(x.min(), x.max(), 200))
    return grid, fit.predict(to_input_type(grid))


def _is_fitted_term(x: Floats, fit: Fit) -> bool:
    """Return whether `x` holds the only term of `fit`, rather than that term's raw column."""
    if len(fit.names) != 1 or not _is_near_subset(x, fit.x):
        return False
    try:
        term_values = fit._read_points(x)[:, 0]
    except FitError:  # for example, log(x) where x is already a log and is negative
        return True
    return np.array_equal(term_values, x) or not _is_near_subset(term_values, fit.x)


def _is_near_subset(values: Floats, others: Floats) -> bool:
    """Return whether over 90% of the smaller set of distinct values is in the larger set."""
    smaller, larger = sorted((np.unique(v.astype(np.float32)) for v in (values, others)), key=len)
    return len(smaller) > 2 and bool(np.isin(smaller, larger).mean() > 0.9)


def _check_scale(plotted: Floats, fitted: Floats, axis: str, name: str) -> None:
    """Raise FitError if `plotted` appears to be a transformation of `fitted`, or vice versa."""
    for raw, transformed, owner in (
        (plotted, fitted, "the fit's"),
        (fitted, plotted, "the plot's"),
    ):
        if transformation := detect_transformation(
            raw, transformed, partial(_is_near_subset, transformed), min_far_fraction=0.5
        ):
            raise FitError(
                f"The plot's {axis} and the fit's {name} are on different scales: {owner} values "
                f"look like {transformation} of the other's. Plot the values that were fitted, "
                "or pass the curve that you want as curves=."
            )


def align_with_fit(fit: Fit, against: UserData) -> tuple[Floats, Sample]:
    """Return one value of `against` per residual of `fit`, and `against` read as a Sample."""
    labels = fit._sample.labels
    if labels is not None and is_pandas(against, "Series", "DataFrame"):
        index, fitted_labels = against.index, labels[fit.rows]
        if index.is_unique and fitted_labels.is_unique and fitted_labels.isin(index).all():
            against = against.loc[fitted_labels]
        elif not index.equals(fitted_labels):
            against = align_by_label(against, labels, "against")
    value_count = len(np.atleast_1d(against))
    if value_count not in (fit.n, fit._sample.input_row_count):
        raise FitError(f"against has {value_count:,} values, and the fit has {fit.n:,} rows.")
    sample, values = read_pairs(against, np.arange(value_count)), np.full(value_count, np.nan)
    values[sample.row_indices] = sample.table[0]
    return values if value_count == fit.n else values[fit.rows], sample
