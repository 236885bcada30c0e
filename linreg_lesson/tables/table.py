"""Assemble a file's columns into a Table, with placeholders for unresolved values."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..regression.base import Floats
from .blocks import find_calculated_lines, find_footnote_lines, find_second_table_lines
from .cells import MISSING_TOKENS, is_text
from .columns import convert_column, sample_cells
from .dates import convert_numeric_dates
from .frame import Rows, Table, UnresolvedValue
from .layout import Header, deduplicate_names
from .numbers import detect_decimal_separators
from .questions import ReadContext, TableError
from .sentinels import find_sentinels
from .text import LONG_ROW_MESSAGE, split_text
from .workbook import split_workbook

type _Converted = tuple[pd.DataFrame, dict[str, Floats]]  # All columns; numeric ones as floats.
MAX_TEXT_MB = 200
MAX_WORKBOOK_MB = 60


@np.errstate(all="ignore")  # NaN and infinity are reported by the fit.
def load_table(path: Path, context: ReadContext) -> Table:
    """Read `path` with the arguments in `context`, which collects the notes and questions."""
    header, grid = _read_grid(path, context)
    if len(grid) and (invalid := [n for n in context.skipped_lines if not 0 < n <= grid.index[-1]]):
        raise TableError(f"skip names line {invalid[0]}, but the lines are 1 to {grid.index[-1]}.")
    grid = grid.dropna(how="all") if grid[0].hasnans else grid
    excluded = {*find_second_table_lines(grid, header.names, context)}
    grid = grid[~grid.index.isin(excluded)] if excluded else grid
    grid = grid.drop(footnotes) if (footnotes := find_footnote_lines(grid, context)) else grid
    if context.skipped_lines.issuperset(grid.index):
        raise TableError(f"{path.name} has column names but no rows of data.")
    rows, floats = _convert_grid(header, grid, context)
    values = np.array(list(floats.values())[:30]).reshape(-1, len(rows))
    if skipped := find_calculated_lines(rows, values, context) | context.skipped_lines:
        is_data = ~rows.index.isin(skipped)
        rows, floats = rows[is_data], {name: values[is_data] for name, values in floats.items()}
    columns = {name: _finish_column(name, (rows, floats), context) for name in rows.columns}
    table, error = Table(columns, copy=False), context.build_error()
    # Raise now if a question concerns the whole table, or under two columns are unambiguous.
    ambiguous = {question.column for question in error.questions}
    if "" in ambiguous or ambiguous and len(columns) - len(ambiguous) < 2:
        raise error
    for question in error.questions:
        column = table[question.column].astype(object)
        is_ambiguous = column.isin(question.values) if question.values else column.notna()
        placeholders = {v: UnresolvedValue(v, error) for v in column[is_ambiguous].unique()}
        table[question.column] = column.mask(is_ambiguous, column.map(placeholders))
    index = Rows(len(rows))
    index.lines, table.index, table.attrs["notes"] = rows.index, index, context.notes
    return table


def _read_grid(path: Path, context: ReadContext) -> tuple[Header, pd.DataFrame]:
    if not path.is_file():
        cause = f"There is no file {path.name!r} in {path.resolve().parent}."
        raise FileNotFoundError(f"{cause} Check the name, or drag it into the file browser.")
    with path.open("rb") as file:
        is_workbook = file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
    size_mb, limit_mb = path.stat().st_size / 1e6, MAX_WORKBOOK_MB if is_workbook else MAX_TEXT_MB
    if size_mb > limit_mb:
        cause = f"{path.name} is {size_mb:,.0f} MB, and the limit for its kind is {limit_mb} MB."
        raise TableError(f"{cause} Save a copy with only the rows and columns that you need.")
    return split_workbook(path, context) if is_workbook else split_text(path, context)


def _convert_grid(header: Header, grid: pd.DataFrame, context: ReadContext) -> _Converted:
    for index in range(len(header.names), grid.shape[1]):
        if long_lines := set(grid[index].dropna().index) - context.skipped_lines:
            raise TableError(LONG_ROW_MESSAGE.format(line=min(long_lines)))
    for _, column in grid.select_dtypes(exclude="number").items():
        strings = (cell for cell in sample_cells(column) if isinstance(cell, str))
        context.decimal_separators |= detect_decimal_separators(strings)
    indices = [i for i, name in enumerate(header.names) if name or grid[i].notna().any()]
    names, columns, floats = deduplicate_names([header.names[i] for i in indices], context), {}, {}
    for name, index in zip(names, indices, strict=True):
        rdb_type = "".join(header.rdb_formats[index : index + 1])[-1:].lower()
        columns[name], floats[name] = convert_column(name, grid[index], rdb_type, context)
    return pd.DataFrame(columns, copy=False), {n: v for n, v in floats.items() if v is not None}


def _finish_column(name: str, converted: _Converted, context: ReadContext) -> pd.Series:
    """Return column `name` in its final dtype, and ask about its possible missing values."""
    rows, column, values = converted[0], converted[0][name], converted[1].get(name)
    if column.dtype == "category":
        for token in filter(MISSING_TOKENS.__contains__, column.unique().tolist()):
            cause = f"In {name!r}, {token!r} may name a group or mark a missing value."
            choices = {"a group": {(name, token): False}, "missing": {(name, token): True}}
            context.ask_question(f"{token} in {name}", cause, "missing", choices, name)
        return column.astype(column.cat.categories.infer_objects().dtype)
    if missing := [pd.to_numeric(value, "coerce") for value in context.get_missing_values(name)]:
        column = column.mask(is_missing := column.isin(missing))
        values = None if values is None else np.where(is_missing, np.nan, values)
    column = column.infer_objects()
    if column.dtype == object:
        cells = (column if values is None else column[np.isnan(values)]).unique()
        for text in [cell for cell in cells if isinstance(cell, str) and is_text(cell)][:5]:
            flags = {"as written": {text: False}, "missing": {text: True}}
            context.ask_question(f"{text} in {name}", "", "missing", flags, name, True)
    if values is None or column.dtype.kind not in "iufO":
        return column
    for value in find_sentinels(values, context.metadata):
        sentinel = int(value) if value.is_integer() and abs(value) < 1e15 else value
        key = sentinel if (rows == sentinel).any().sum() == 1 else (name, sentinel)
        context.flag_sentinel(name, sentinel, key, rows.index[values == value])
    if column.dtype.kind == "f" and all((v == v.round()).all() for v in (values[:99], values)):
        column = column.astype("int64") if (abs(values) < 2**53).all() else column
    return convert_numeric_dates(name, column, context) if column.dtype.kind in "if" else column
