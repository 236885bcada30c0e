"""Lookup and naming of input columns, and alignment of their rows by label."""

import difflib
from collections.abc import Iterable, Mapping
from functools import cache

from ..base import FitError, UserData
from .columns import as_array, is_pandas
from .limits import check_size


def describe_unknown_column(name: object, columns: Iterable[object]) -> str:
    """Return the error message for a `name` that is not in `columns`, with the closest match."""
    names = [str(column) for column in columns]
    names_by_key = {column.strip().casefold(): column for column in names}
    key = str(name).strip().casefold()
    matches = difflib.get_close_matches(key, names_by_key, n=1)
    matches = matches or [column for column in names_by_key if key and key in column]
    suggestion = f" Did you mean '{names_by_key[matches[0]]}'?" if matches else ""
    name_list = ", ".join(f"'{column}'" for column in names[:20]) + (", …" if names[20:] else "")
    return f"There is no column called '{name}'.{suggestion} The columns are {name_list}."


def get_column(data: UserData, name: object) -> UserData:
    columns = list(data.keys())
    if name not in columns:
        raise FitError(describe_unknown_column(name, columns))
    if columns.count(name) > 1:
        raise FitError(f"More than one column is called '{name}'. Give each its own name.")
    return data[name]


def align_by_label(values: UserData, labels: UserData, name: str) -> UserData:
    """Reindex a Series or DataFrame `values` to `labels`. Return other types unchanged."""
    if labels is None or not is_pandas(values, "Series", "DataFrame"):
        return values
    index = values.index
    if index.equals(labels):
        return values
    is_unique = index.is_unique and labels.is_unique
    if is_unique and len(index) == len(labels) and index.isin(labels).all():
        return values.reindex(labels)
    problem = "are not the same as" if is_unique else "repeat, and are not in the same order as"
    raise FitError(
        f"The row labels of {name} ({len(index):,} rows) {problem} those of the other columns "
        f"({len(labels):,} rows), so the rows cannot be paired by label. Take the columns from "
        "one table, or pair them by position with .to_numpy()."
    )


@cache
def make_default_names(argument: str, k: int) -> tuple[str, ...]:
    return (argument,) if k == 1 else tuple(f"{argument}{j + 1}" for j in range(k))


def extract_columns(
    values: UserData, argument: str, data: UserData
) -> tuple[list[tuple[str, UserData]], bool]:
    """Return the (name, column) pairs in `values`, and whether the names come from a table."""
    if data is not None:
        if not hasattr(data, "keys"):
            raise FitError("data must be a table: a DataFrame, or a dict of columns.")
        keys = list(values) if is_pandas(values, "Index") else values
        keys = [keys] if isinstance(keys, str | int) else keys
        if isinstance(keys, list | tuple) and all(
            isinstance(key, str) or (isinstance(key, int) and key in data) for key in keys
        ):
            return [_validate_column(str(key), get_column(data, key)) for key in keys], True
    if isinstance(values, str):
        raise FitError(
            f"{argument} is the text '{values}'. If that names a column, pass data=table."
        )
    if is_pandas(values, "DataFrame") or isinstance(values, Mapping):
        return [_validate_column(str(key), column) for key, column in values.items()], True
    if is_pandas(values, "Series", "Index"):
        # np.log(table.flow) keeps the name "flow", so `predict` must not match on this name.
        return [(argument if values.name is None else str(values.name), values)], False
    if isinstance(values, list | tuple) and values and is_pandas(values[0], "Series"):
        raise FitError(
            f"{argument} is a list of Series. Join them with pd.concat({argument}, axis=1)."
        )
    array = as_array(values, argument)
    if array.ndim not in (1, 2):
        problem = f"has shape {array.shape}" if array.ndim else f"is one {type(values).__name__}"
        raise FitError(
            f"{argument} {problem}. Pass a list, array or table with a row for each point."
        )
    columns = [array] if array.ndim == 1 else array.T
    check_size(array.size, len(columns) if argument == "x" else 0)
    return list(zip(make_default_names(argument, len(columns)), columns, strict=True)), False


def _validate_column(name: str, values: UserData) -> tuple[str, UserData]:
    column = values if is_pandas(values, "Series") else as_array(values, name)
    if column.ndim != 1:
        raise FitError(f"{name} must be one column of values, and it has shape {column.shape}.")
    return name, column
