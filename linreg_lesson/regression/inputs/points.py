"""Conversion of `x_new`, the points at which to predict, by the same rules as the fit's x."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..base import FitError, Floats, UserData
from .columns import as_array, is_pandas, to_days, to_numbers_or_times
from .naming import get_column


def read_points(
    x_new: UserData,
    names: Sequence[str],
    origins: Sequence[np.datetime64 | None],
    has_column_names: bool = False,
) -> Floats:
    """Return `x_new` as an array with the predictors on its last axis. Missing values are NaN."""
    k = len(names)
    is_table = is_pandas(x_new, "DataFrame")
    is_single_row = is_pandas(x_new, "Series") and (k > 1 or any(name in x_new for name in names))
    if isinstance(x_new, Mapping) or (has_column_names and (is_single_row or is_table)):
        keys_by_name = {str(key): key for key in x_new.keys()}  # noqa: SIM118 (a Series yields values)
        columns = [get_column(x_new, keys_by_name.get(name, name)) for name in names]
    else:
        array = as_array(x_new, "x_new")
        if k == 1 and not (array.ndim == 2 and array.shape[1] == 1):
            if is_table or is_single_row:
                raise FitError(
                    "x_new has several columns, and the fit has one predictor. Pass that "
                    "column's values alone, transformed in the same way as x."
                )
            array = array[..., None]
        if array.shape[-1:] != (k,):
            raise FitError(
                f"x_new needs {k} values for each point ({', '.join(names)}), "
                f"and it has shape {array.shape}."
            )
        columns = [array[..., j] for j in range(k)]
    if not columns:
        return np.empty((len(x_new), 0))
    float_columns = [
        read_column(*arguments) for arguments in zip(columns, names, origins, strict=True)
    ]
    return (
        float_columns[0][..., None]
        if k == 1
        else np.stack(broadcast_columns(float_columns), axis=-1)
    )


def broadcast_columns(columns: Sequence[UserData]) -> Sequence[UserData]:
    """Broadcast `columns` to one shape, or raise FitError."""
    try:
        return np.broadcast_arrays(*columns)
    except ValueError:
        raise FitError("The columns of x_new differ in length. Make them the same.") from None


def read_column(values: UserData, name: str, origin: np.datetime64 | None) -> Floats:
    array = as_array(values, name)
    if origin is not None and array.size and all(isinstance(cell, str) for cell in array.flat):
        try:
            array = array.astype(str).astype("datetime64")
        except ValueError:
            raise FitError(f"Write a new {name} as year-month-day, like '{origin}'.") from None
        if np.datetime_data(array.dtype)[0] == "Y":  # "20240131" would be read as a year
            raise FitError(f"Write a new {name} in full, like '{origin}'.")
    array = to_numbers_or_times(array, name, values.index if is_pandas(values, "Series") else None)
    if array.dtype.kind == "M" and origin is None:
        raise FitError(f"{name} was fitted as numbers, so give numbers to predict at, not dates.")
    if origin is not None and array.dtype.kind == "f":
        _check_not_dates(array[~np.isnan(array)], name, origin)
    days = np.asarray(to_days(array, origin))
    if np.isinf(days).any():
        raise FitError(f"A new value of {name} is infinite. Predict at finite values.")
    return days


def _check_not_dates(days: Floats, name: str, origin: np.datetime64) -> None:
    """Raise FitError if all `days` could also be dates: 2030, 20300101 or a Unix timestamp."""
    if days.size and (((days >= 1500) & (days <= 2500)) | (days >= 100_000)).all():
        raise FitError(
            f"{name} holds dates, and {days[0]:.12g} could be a date or a count of days since "
            f"{origin}. Write a date in full, like '{origin}', or days as np.timedelta64(30, 'D')."
        )
