"""Conversion of one input column to floats: missing values become NaN, and dates become days."""

import datetime
import numbers
import re
import sys

import numpy as np

from ..base import FitError, Floats, UserData

DAY = np.timedelta64(1, "D")
NUMERAL = re.compile(r"\s*[-+]?\d*\.?\d+([eE][-+]?\d+)?\s*")
NON_DETECT = re.compile(r"(?i)\s*([<>≤≥][^<>]*|n\.?d\.?|bdl|non-?detect|not detected)\s*$")


def is_pandas(values: object, *class_names: str) -> bool:
    """Return whether `values` is an instance of a named pandas class. Never imports pandas."""
    pandas = sys.modules.get("pandas")
    if pandas is None or type(values) is np.ndarray:
        return False
    return isinstance(values, tuple([getattr(pandas, class_name) for class_name in class_names]))


def describe_row(index: int | np.integer, labels: UserData = None) -> str:
    """Describe the row at `index` for an error message: by file line, or by index and label."""
    if (line_numbers := _get_line_numbers(labels)) is not None:
        return f"line {line_numbers[index]} of the file"
    if labels is None or str(labels[index]) == str(index):
        return f"row {index} (counting from 0)"
    label = labels[index]
    label_text = ", ".join(map(str, label)) if isinstance(label, tuple) else label
    return f"the row labelled {label_text} (position {index}, counting from 0)"


def _get_line_numbers(labels: UserData) -> UserData:
    """Return the file line numbers that `read_table` attaches to `labels`, or None."""
    return getattr(labels, "lines", None)


def as_array(values: UserData, name: str) -> UserData:
    """Return `values` as an array of numbers, times or objects. It may be a view of `values`."""
    if type(values) is np.ndarray:
        return values
    if is_pandas(values, "Series", "Index"):
        values = values.array
        if is_pandas(values.dtype, "PeriodDtype"):
            values = values.to_timestamp()
        elif is_pandas(values.dtype, "DatetimeTZDtype"):
            values = values.tz_convert(None)
    if is_pandas(values, "Categorical"):
        raise FitError(
            f"{name} holds categories, which have no slope. To compare them, use a formula, such "
            'as ll.ols("y ~ group", data=table). If they are amounts, use .astype(float).'
        )
    try:
        array = np.asarray(values)
    except ValueError:
        raise FitError(f"The rows of {name} differ in length. Give each as many values.") from None
    if array.dtype.kind in "US":  # NumPy turns [1, "a"] into ["1", "a"]
        array = np.asarray(values, dtype=object)
    if hasattr(values, "recordmask"):  # detects a masked array without importing np.ma
        fill_value = np.array("NaT", array.dtype) if array.dtype.kind in "mM" else np.nan
        array = np.where(np.ma.getmaskarray(values), fill_value, array)
    return array


def to_numbers_or_times(array: UserData, name: str, labels: UserData = None) -> UserData:
    """Convert `array` to float64, datetime64 or timedelta64, or raise FitError."""
    if array.dtype.kind in "iu" and array.size:
        low, high = int(array.min()), int(array.max())
        if max(-low, high) > 2**53 and 0 < high - low < 10**10:
            raise FitError(
                f"{name} holds whole numbers so long that rounding them to floats would blur "
                "their differences. Subtract the smallest from them all first."
            )
    if array.dtype.kind in "biuf":
        return array.astype(float, copy=False)
    if array.dtype.kind == "m" and np.datetime_data(array.dtype)[0] in "YM":
        raise FitError(f"{name} counts months or years. Make it a number with .astype(float).")
    if array.dtype.kind in "mM":
        return array
    cells = array.astype(object).ravel()
    pandas = sys.modules.get("pandas")
    is_missing = (
        pandas.isna(cells) if pandas else np.array([c is None or c != c for c in cells], bool)
    )
    present = cells[~is_missing]
    dtypes = {_infer_dtype(cell_type) for cell_type in set(map(type, present))}
    if len(dtypes) > 1 or None in dtypes:
        raise FitError(_describe_invalid_cell(cells, is_missing, array.shape, name, labels))
    dtype = dtypes.pop() if dtypes else "float64"
    if dtype != "float64":
        present = [_normalize_time(cell) for cell in present]
    result = np.full(cells.shape, "nan" if dtype == "float64" else "NaT", dtype)
    try:
        result[~is_missing] = present
    except OverflowError:
        raise FitError(f"{name} has a number too large to hold. Use larger units.") from None
    return result.reshape(array.shape)


def as_floats(values: UserData, name: str) -> Floats:
    """Return `values` as floats of the same shape, with NaN for missing values. Reject times."""
    labels = values.index if is_pandas(values, "Series", "DataFrame") else None
    array: Floats = to_numbers_or_times(as_array(values, name), name, labels)
    if array.dtype.kind != "f":
        raise FitError(f"{name} holds dates or times. Turn them into numbers, such as days.")
    return array


def find_date_origin(array: UserData) -> np.datetime64 | None:
    """Return the earliest day in `array`, or None if its dtype is not datetime64."""
    if array.dtype.kind != "M":
        return None
    dates = array[~np.isnat(array)]
    return np.datetime64(dates.min() if dates.size else "NaT", "D")


def to_days(array: UserData, origin: np.datetime64 | None) -> Floats:
    """Convert dates to days since `origin`, and durations to days. Numbers are unchanged."""
    if array.dtype.kind == "M":
        # Subtract whole days first: three centuries in nanoseconds would overflow int64.
        midnights = array.astype("datetime64[D]")
        return to_days(midnights - origin, None) + to_days(array - midnights, None)
    days: Floats = array / DAY if array.dtype.kind == "m" else array
    return days


def _infer_dtype(cell_type: type) -> str | None:
    """Return the dtype that stores `cell_type`, or None if it is not a real number or a time."""
    if issubclass(cell_type, datetime.date | np.datetime64):
        return "datetime64[us]"
    if issubclass(cell_type, datetime.time | datetime.timedelta | np.timedelta64):
        return "timedelta64[us]"
    is_number = issubclass(cell_type, numbers.Number | np.bool_)
    return (
        "float64" if is_number and not issubclass(cell_type, complex | np.complexfloating) else None
    )


def _normalize_time(cell: object) -> object:
    """Convert an aware datetime to naive UTC, and a time of day to the duration since midnight."""
    if isinstance(cell, datetime.time):
        midnight = datetime.datetime(2000, 1, 1, tzinfo=cell.tzinfo and datetime.UTC)
        return datetime.datetime.combine(midnight, cell) - midnight
    if isinstance(cell, datetime.datetime) and cell.tzinfo:
        return cell.astimezone(datetime.UTC).replace(tzinfo=None)
    return cell


def _describe_invalid_cell(
    cells: UserData, is_missing: UserData, shape: tuple[int, ...], name: str, labels: UserData
) -> str:
    dtypes = {i: _infer_dtype(type(cells[i])) for i in np.flatnonzero(~is_missing).tolist()}
    expected_dtype = next(filter(None, dtypes.values()), "float64")
    invalid_indices = [i for i, dtype in dtypes.items() if dtype != expected_dtype]
    # In an all-text column, report a cell that is not a numeral, if there is one.
    invalid_indices = [i for i in invalid_indices if not is_numeral(cells[i])] or invalid_indices
    cell = cells[invalid_indices[0]]
    cell_text = f"'{cell}'" if isinstance(cell, str) else repr(cell)
    row = describe_row(np.unravel_index(invalid_indices[0], shape or (1,))[0], labels)
    prefix = f"{name} has {cell_text[:80]} in {row}"
    invalid_count = len(invalid_indices)
    count_note = f" {invalid_count:,} of its values cannot be used." if invalid_count > 1 else ""
    if isinstance(cell, str) and NON_DETECT.match(cell):
        return (
            f"{prefix}: a measurement beyond a detection limit.{count_note} Dropping it or "
            "making it 0 would bias the fit, so the choice is yours: put in the limit, put in half "
            "the limit (try both, and see whether it matters), or use a method for censored data."
        )
    is_text_column = invalid_count == len(dtypes) and isinstance(cell, str)
    if is_text_column and _get_line_numbers(labels) is not None:
        return f"{prefix}: it is a column of labels. Choose numbers, or use it as groups."
    if is_numeral(cell) and expected_dtype == "float64":
        return f"{prefix}, which is text.{count_note} Convert the column with .astype(float)."
    if is_text_column:
        return (
            f"{prefix}: it is a column of text. Choose a column of numbers, compare groups with a "
            'formula such as "y ~ group", or convert dates with pd.to_datetime.'
        )
    expected = "a real number" if expected_dtype == "float64" else "a date or time like the rest"
    return f"{prefix}, which is not {expected}.{count_note} {describe_correction(cell, labels)}"


def describe_correction(cell: object, labels: UserData) -> str:
    from_file = _get_line_numbers(labels) is not None
    advice = f"give read_table missing=[{cell!r}]" if from_file else "make it NaN"
    return f"Correct it, or {advice} if it is missing."


def is_numeral(cell: object) -> bool:
    return isinstance(cell, str) and bool(NUMERAL.fullmatch(cell))
