"""Infer whether a column holds numbers, dates, times, booleans or labels, and convert it."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..regression.base import Floats
from .cells import DURATION, MISSING_TOKENS, NULL_TOKENS, NUMBER, is_number, match_date
from .dates import find_sentinel_dates, parse_dates, parse_durations
from .numbers import detect_decimal_separators, find_common_unit, parse_numbers
from .questions import ReadContext, format_lines


def sample_cells(column: pd.Series) -> list[object]:
    """Return up to 200 non-missing cells, evenly spaced over `column`."""
    cells = column.to_numpy(object)[:: len(column) // 200 + 1]
    sample = [cell for cell in cells if cell == cell and cell not in MISSING_TOKENS]
    is_sparse = len(sample) <= 10 < len(cells) < len(column)
    return list(column[~column.isin(MISSING_TOKENS)].dropna().head(200)) if is_sparse else sample


def to_floats(column: pd.Series) -> Floats:
    """Return `column` as floats, with NaN for non-numeric cells."""
    if column.dtype.kind != "O":
        return column.to_numpy(float)
    # Convert in chunks, so that a non-numeric cell puts only its chunk on the slow path.
    chunks = np.array_split(column.to_numpy(), len(column) // 5000 + 1)
    for index, chunk in enumerate(chunks):
        if infer_dtype(chunk, False) != "floating":
            chunks[index] = pd.to_numeric(chunk, "coerce")
    return np.concatenate(chunks, dtype=float, casting="unsafe")


def convert_column(
    name: str, column: pd.Series, rdb_type: str, context: ReadContext
) -> tuple[pd.Series, Floats | None]:
    """Return `column` converted, and as floats if it is numeric. Unparsed cells remain strings."""
    if column.dtype.kind in "iuf":
        return column, to_floats(column)
    declared = set(map(str, context.get_missing_values(name)))
    tokens = MISSING_TOKENS | declared
    sample = [text for cell in sample_cells(column) if (text := str(cell).strip()) not in tokens]
    unit, half = find_common_unit(sample), len(sample) / 2
    is_numeric = 3 * sum(map(is_number, sample)) >= len(sample)
    is_numeric |= bool(unit) and sum(map(bool, map(NUMBER.fullmatch, sample))) > half
    is_date = sum(map(bool, map(match_date, sample))) >= half > 0
    times = [cell for cell in sample if ":" in cell]
    is_time = len(times) > half and all(map(DURATION.fullmatch, times))
    # Fast path: if the decimal separator is known to be ".", pandas parses the plain numbers.
    is_plain = is_numeric and context.sep and not (unit or is_date or context.arguments["decimal"])
    is_plain = is_plain and detect_decimal_separators(sample) == context.decimal_separators == {"."}
    parsed = to_floats(column) if is_plain else None
    indices, distinct = pd.factorize(column if parsed is None else column.where(np.isnan(parsed)))
    texts = pd.Series([str(cell).strip() for cell in distinct.tolist()], dtype=object)
    cells: pd.Series = texts[~texts.isin(tokens)]  # Each distinct cell is converted once.
    # A workbook's numeric cells need no parsing.
    is_native = np.array([type(c) in (int, float) for c in distinct.tolist()], bool)[cells.index]
    strings = cells[~is_native].tolist()
    text = "\n".join(strings)
    # Identifiers look numeric: 007 (but not 07), very long integers, and RDB's *_no and *_cd.
    if is_numeric and re.search(r"(?m)^(0\d\d+|\d{16,})$", text):
        is_numeric = bool(re.search(r"(?m)^(-\d+|-?\d+[.,]\d+)$", text))
    is_numeric &= not (rdb_type == "s" and name.endswith(("_no", "_cd")))
    if is_date:
        dates = pd.Series(parse_dates(name, cells.tolist(), context), cells.index)
        for index in find_sentinel_dates(dates):
            context.flag_sentinel(name, cells[index], cells[index], column.index[indices == index])
        cells = dates.astype(object).where(dates.notna(), cells) if dates.hasnans else dates
    elif rdb_type == "n" or is_numeric and not _are_lists(name, strings, context):
        cells[is_native] = cells[is_native].map(float).to_numpy()
        cells[~is_native] = np.array(parse_numbers(name, strings, unit, context), object)
        _flag_parenthesized_integers(name, text, context)
        for index, code in zip(cells.index, cells, strict=True) if rdb_type == "n" else ():
            if isinstance(code, str) and not is_number(code) and not re.search(r"\d", code):
                cells, lines = cells.drop(index), column.index[indices == index]
                note = f"{name!r} has the code {code!r} {format_lines(lines)}, which in an "
                context.notes.append(note + "RDB file means not measured. It is read as missing.")
    elif all(cell.lower() in ("true", "false") for cell in strings) and not is_native.any():
        cells = cells.str.lower().eq("true")
    else:
        cells = cells if is_time else texts[~texts.isin(NULL_TOKENS | declared)]
        cells = pd.Series(pd.Categorical.from_codes(*pd.factorize(cells)), cells.index)
    cells = cells.infer_objects() if len(cells) else cells.astype(float)
    column = cells.reindex(indices).set_axis(column.index)
    column = column if parsed is None else column.where(np.isnan(parsed), parsed)
    if column.dtype == "category" or is_date:
        return parse_durations(name, column, context) if is_time else column, None
    if column.dtype.kind != "O":
        return column, to_floats(column)
    # A mixed column is slow to convert: reuse the fast path's result, and add the distinct cells.
    values = np.asarray(pd.Series(to_floats(cells), cells.index).reindex(indices), float)
    return column, values if parsed is None else np.where(np.isnan(parsed), values, parsed)


def _are_lists(name: str, cells: list[str], context: ReadContext) -> bool:
    """Ask whether "1,3" in a comma-separated file lists choices, if every list is ascending."""
    example = next((cell for cell in cells if "," in cell), "") if context.sep == "," else ""
    is_listing = example and all(re.fullmatch(r"[1-9]\d?(,[1-9]\d?)*", cell) for cell in cells)
    if not is_listing or any(c.split(",") != sorted({*c.split(",")}, key=int) for c in cells):
        return False
    cause = f"In {name!r}, {example} could be a list of choices or have a decimal comma."
    choices = {"a list": ".", "a number": ","}
    return bool(context.ask_question(example, cause, "decimal", choices, name) == ".")


def _flag_parenthesized_integers(name: str, lines: str, context: ReadContext) -> None:
    """Ask whether (2) is -2 or a footnote marker, unless a cell such as (2.50) implies -2."""
    if (tokens := re.findall(r"\(\d\d?\)", lines)) and len(tokens) == lines.count("("):
        cause = f"In {name!r}, {tokens[0]} could point to a footnote or be a negative number."
        choices = {"a footnote": dict.fromkeys(tokens, True)}
        choices["a negative number"] = dict.fromkeys(tokens, False)
        context.ask_question(f"{tokens[0]} in {name}", cause, "missing", choices, name)
