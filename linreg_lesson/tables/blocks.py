"""Find rows that may not belong to the table: footnotes, a second table, and calculations."""

import re

import numpy as np
import pandas as pd

from ..regression.base import Floats
from .cells import count_nonempty, format_row, is_text, is_value
from .numbers import count_decimals
from .questions import ReadContext
from .summaries import find_summaries


def find_footnote_lines(grid: pd.DataFrame, context: ReadContext) -> list[int]:
    """Return the line numbers of the footnotes below the last data row of `grid`."""
    rows, lines, footnotes = _to_strings(grid.tail(30)), grid.index[-30:].tolist(), []
    last = max((i for i, row in enumerate(rows) if _is_data_row(row, rows[0])), default=len(rows))
    for index in range(len(rows) - 1, last, -1):
        row, reference = rows[index], rows[last]
        first, label = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
        is_alone, has_gap = count_nonempty(row) == 1, lines[index] - lines[last] > index - last
        is_detached = has_gap and (is_alone or _count_mismatches(row, reference) > 0)
        # In a column of labels, a label with no values is a data row whose values are missing.
        is_prose = label.count(" ") > reference[first].count(" ") + 2
        is_prose |= is_value(reference[0]) and not first and (len(row) > 1 or " " in label)
        if not (is_detached or is_alone and is_text(label) and is_prose or _is_note(row, rows[0])):
            break
        context.metadata.append(" ".join(row))
        reason = "is a footnote" if is_detached or is_alone else "may be a footnote"
        footnotes.append((lines[index], format_row(row), reason, is_detached or is_alone))
    return [footnote[0] for footnote in footnotes[::-1] if context.should_skip(*footnote)]


def _is_data_row(row: list[str], reference: list[str]) -> bool:
    values = [a for a, b in zip(row, reference, strict=True) if is_value(a) and (b or row[0])]
    return 2 * len(values) > _count_mismatches(row, reference) and not _is_note(row, reference)


def _count_mismatches(row: list[str], reference: list[str]) -> int:
    return sum(is_text(a) and not is_text(b) for a, b in zip(row, reference, strict=True))


def _is_note(row: list[str], reference: list[str]) -> bool:
    """Detect a prefix such as "Source:". A label above values may have any other colon or "*"."""
    is_labelled_data = not reference[0][:1].isdigit() and any(map(is_value, row))
    prefix = r"(?i)^(source|note)s?:" if is_labelled_data else r":( |$)|^[#*†`] ?\D"
    return bool(re.search(prefix, row[0])) and not re.search(prefix, reference[0])


def find_second_table_lines(grid: pd.DataFrame, names: list[str], context: ReadContext) -> range:
    """Return the lines to skip from a second header: `names` again, or text after a gap."""
    if any(grid[i].dtype.kind in "iuf" and not grid[i].hasnans for i in range(len(names))):
        return range(0)  # No row has text or a gap in that column.
    is_repeat = np.full(len(grid), count_nonempty(names) > 1)
    for index in (index for index, name in enumerate(names) if name):
        is_repeat[is_repeat] = grid[index][is_repeat].eq(names[index])
    starts = np.flatnonzero(is_repeat)[:1].tolist()
    for gap in (np.flatnonzero(np.diff(grid.index) > 1)[:100] + 1).tolist():
        above, *below = _to_strings(grid.iloc[gap - 1 : gap + 4])
        columns = [index for index, cell in enumerate(above) if is_value(cell)]
        has_values = [any(map(is_value, row)) for row in below]
        headers = below[: has_values.index(True)] if any(has_values) else []
        if any(2 * sum(is_text(row[i]) for i in columns) > len(columns) > 0 for row in headers):
            starts.append(gap)
    if not min(starts, default=0):
        return range(0)
    lines = range(grid.index[min(starts) - 1] + 1, grid.index[-1] + 1)
    block, reason = grid.iloc[min(starts) :], "may be a second table"
    is_listed = context.skipped_lines.issuperset(block.index)
    if context.should_skip(lines, f"from {format_row(block.iloc[0])}", reason, is_listed):
        return lines
    rows = zip(block.index, _to_strings(block), strict=True)
    context.skipped_lines |= {line for line, row in rows if not any(map(is_value, row))}
    return range(0)


def find_calculated_lines(table: pd.DataFrame, values: Floats, context: ReadContext) -> set[int]:
    """Return the lines of summaries, formulas and unlike rows. `values` has the numeric columns."""
    formulas = np.flatnonzero(table.index.isin(context.formula_lines))
    summaries = dict.fromkeys(formulas.tolist(), ("holds a formula over the rows above", False))
    summaries |= find_summaries(table, values) if len(table) > 2 and len(values) else {}
    rows = {table.index[i]: (format_row(table.iloc[i]), *summaries[i]) for i in sorted(summaries)}
    lines = {line for line, row in rows.items() if context.should_skip(int(line), *row)}
    # Compare the rows after each of the last gaps with those above, by precision and magnitude.
    last_rows = np.array(range(len(table))[-200:])
    kept = np.setdiff1d(last_rows, list(summaries))
    gaps = last_rows[1:][np.diff(table.index[-200:]) > 1]
    for gap in gaps[(gaps > kept[:3].max(initial=0)) & (gaps <= kept.max(initial=0))]:
        above, below = values[:, kept[kept < gap]], values[:, kept[kept >= gap]]
        low, high = (f.reduce(abs(above), axis=1, keepdims=True) for f in (np.fmin, np.fmax))
        is_unlike = (abs(below) > 10 * high) | (below != 0) & (abs(below) < low / 10)
        is_unlike |= count_decimals(below) > count_decimals(above).max(axis=1, keepdims=True) + 1
        if 3 * is_unlike.sum() > np.isfinite(below).sum() and is_unlike.any(axis=1).sum() > 1:
            block = range(table.index[gap], table.index[-1] + 1)
            text, reason = f"from {format_row(table.iloc[gap])}", "are unlike those above"
            return lines.union(block if context.should_skip(block, text, reason, False) else [])
    return lines


def _to_strings(grid: pd.DataFrame) -> list[list[str]]:
    return [[str(cell).strip() for cell in row] for row in grid.to_numpy(object, na_value="")]
