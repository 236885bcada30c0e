"""Construction of a Sample: a validated, read-only copy of the complete input rows."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..base import Booleans, FitError, Floats, RowsLeftOutWarning, UserData, freeze_array
from .columns import (
    as_array,
    describe_row,
    find_date_origin,
    is_pandas,
    to_days,
    to_numbers_or_times,
)
from .limits import MAX_MAGNITUDE, are_all_finite, check_enough_rows, check_size
from .naming import align_by_label, extract_columns, make_default_names


class Design(Protocol):
    """Computes a formula's predictors from new values of the raw columns `column_names`."""

    @property
    def column_names(self) -> Sequence[str]: ...

    def __call__(self, x_new: UserData) -> Floats: ...


@dataclass
class Sample:
    table: Floats  # one row per predictor, then y
    input_row_count: int
    row_indices: NDArray[np.intp] | slice  # the input rows that are in `table`
    labels: UserData  # the pandas index, if there was one
    names: tuple[str, ...]
    y_name: str
    has_column_names: bool  # whether `names` are column names of a table
    origins: tuple[np.datetime64 | None, ...]
    notes: tuple[str, ...]
    intercept: bool
    design: Design | None = None  # None unless the sample came from a formula


def read_sample(x: UserData, y: UserData, data: UserData, intercept: bool) -> Sample:
    if not isinstance(intercept, (bool, np.bool_)):
        raise FitError("intercept must be True or False. To name a table, write data=table.")
    if y is None:
        raise FitError('There is no y. Give x and then y, or a formula such as "y ~ x" with data=.')
    if sample := _read_float_arrays(x, y, data, bool(intercept)):
        return sample
    predictors, has_column_names = extract_columns(x, "x", data)
    responses, _ = extract_columns(y, "y", data)
    if len(responses) != 1:
        raise FitError(
            f"y must be one column, and it has {len(responses)}. "
            "To fit many samples at once, use ols_many."
        )
    columns = predictors + responses
    names = [name for name, _ in columns]
    n = len(responses[0][1])
    check_size(n * len(columns), len(predictors))
    indexes = [values.index for _, values in columns if is_pandas(values, "Series")]
    labels = indexes[0] if indexes else None

    arrays = [as_array(align_by_label(values, labels, name), name) for name, values in columns]
    for name, array in zip(names, arrays, strict=True):
        if array.shape != (n,):
            hint = " Put several predictors side by side with np.column_stack."
            raise FitError(
                f"{name} has {array.size:,} values and {names[-1]} has {n:,}. They must be the "
                f"same length, one pair for each point.{hint if len(predictors) == n > 1 else ''}"
            )

    table: Floats = np.empty((len(columns), n))
    origins: list[np.datetime64 | None] = [None] * len(columns)
    notes = []
    for j, name in enumerate(names):
        array = to_numbers_or_times(arrays[j], name, labels)
        if array.dtype.kind != "f":
            origins[j] = find_date_origin(array)
            notes.append(describe_time_unit(name, origins[j], is_response=j == len(predictors)))
            array = to_days(array, origins[j])
        table[j] = array

    row_indices: NDArray[np.intp] | slice = slice(None)
    dropped_message = ""
    if not are_all_finite(table):
        _check_magnitudes(table, names, labels)
        is_complete, dropped_message = find_complete_rows(np.isnan(table), names, labels)
        row_indices = np.flatnonzero(is_complete)
        table = np.compress(is_complete, table, axis=1)
    check_enough_rows(table.shape[1], len(predictors) + intercept, dropped_message)
    return Sample(
        table=freeze_array(table),
        input_row_count=n,
        row_indices=row_indices,
        labels=labels,
        names=tuple(names[:-1]),
        y_name=names[-1],
        has_column_names=has_column_names,
        origins=tuple(origins[:-1]),
        notes=(*warn_dropped_rows(dropped_message), *notes),
        intercept=bool(intercept),
    )


def _read_float_arrays(x: UserData, y: UserData, data: UserData, intercept: bool) -> Sample | None:
    """Fast path for finite float64 arrays. Return None for any other `x` and `y`."""
    if not (type(x) is type(y) is np.ndarray and x.dtype == y.dtype == float and data is None):
        return None
    n, k = y.size, x.shape[1] if x.ndim == 2 else 1
    if y.ndim != 1 or x.shape not in ((n,), (n, k)) or not n > k > 0:
        return None
    check_size(n * (k + 1), k)
    table = np.empty((k + 1, n))
    table[:k], table[k] = x.T, y
    if not are_all_finite(table):
        return None
    names = make_default_names("x", k)
    return Sample(
        freeze_array(table), n, slice(None), None, names, "y", False, (None,) * k, (), intercept
    )


def describe_time_unit(name: str, origin: np.datetime64 | None, is_response: bool) -> str:
    if origin is None:
        return f"{name} is a duration or a time of day, counted in days (an hour is 1/24)."
    if is_response:
        raise FitError(f"The response {name} holds dates. Use it as x, or turn it into numbers.")
    return (
        f"{name} is counted in days since {origin}, so its slope is per day "
        "(multiply by 365.25 for a year)."
    )


def warn_dropped_rows(dropped_message: str) -> list[str]:
    """Issue `dropped_message` as a warning, unless it is empty. Return it as the fit's notes."""
    if not dropped_message:
        return []
    # A plain warn() would print the path of the kernel's temporary file in a notebook.
    warnings.warn_explicit(dropped_message, RowsLeftOutWarning, "linreg_lesson", 0)
    return [dropped_message]


def _check_magnitudes(table: Floats, names: Sequence[str], labels: UserData) -> None:
    for column_index, index in np.argwhere(abs(table) > MAX_MAGNITUDE)[:1].tolist():
        value = table[column_index, index]
        advice = "Use larger units."
        if math.isinf(value):
            advice = "The log of 0 and division by 0 give infinity. Correct or remove that row."
        raise FitError(
            f"{names[column_index]} is {value:g} in {describe_row(index, labels)}. {advice}"
        )


def find_complete_rows(
    is_missing: Booleans, names: Sequence[str], labels: UserData
) -> tuple[Booleans, str]:
    """Return a mask of the rows with no missing value, and a message on the others, or ""."""
    is_incomplete: Booleans = np.logical_or.reduce(is_missing)
    if not is_incomplete.any():
        return ~is_incomplete, ""
    dropped_count, first_row = is_incomplete.sum(), describe_row(is_incomplete.argmax(), labels)
    column_list = " or ".join(
        name for name, column_mask in zip(names, is_missing, strict=True) if column_mask.any()
    )
    other_rows = f" and {dropped_count - 1:,} more" if dropped_count > 1 else ""
    return ~is_incomplete, (
        f"Left out {dropped_count:,} of {len(is_incomplete):,} rows for a missing value of "
        f"{column_list}: {first_row}{other_rows}."
    )
