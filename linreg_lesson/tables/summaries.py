"""Find summary rows: those that equal a statistic of the rows above them, or below them."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from ..regression.base import Floats
from .numbers import count_decimals

type Summaries = dict[int, tuple[str, bool]]  # (reason, is_certain) by row index.

_MAX_RUN = 8  # Maximum number of consecutive summary rows.
_MAX_SCAN_ROWS = 5000  # A longer block is compared only with marked last rows and largest rows.
_CENTRAL = ("sum", "mean", "median")  # Any other statistic is certain only in a run.
_WORDS = "(sub-?)?tota+l[es]?|sum(a|me)?|mean|average|avg|median|gesamt|mittelwert|durchschnitt"
_WORDS += "|somme|moyenne|promedio|gemiddelde"
_LABEL = re.compile(rf"(?i)((grand|class|overall|group|sample) )?({_WORDS})( ?\(.*\))?[.:]?")
_HINT = re.compile(rf"(?i)\b({_WORDS}|deviation)\b|^(s\.?[de]|st\.? ?d.*|variance|count|min|max)$")


def find_summaries(table: pd.DataFrame, values: Floats) -> Summaries:
    """Return the summaries in `table`, certain if marked. `values` has its numeric columns."""
    marks, row_count = _find_marks(table), len(table)
    summaries = _search_summaries(values, marks)
    if 0 < len(rest := range(max(summaries, default=0) + 1, row_count)) < min(3, rest.start - 1):
        summaries |= dict.fromkeys(rest, ("may hold another statistic", False))
    # In a pivot table, a total precedes its rows.
    is_scanned = row_count < _MAX_SCAN_ROWS or (values[:, 0] == np.fmax.reduce(values, 1)).any()
    others = [row for row in range(row_count if is_scanned else 1)[::-1] if row not in summaries]
    labels = {i: marks[row] for i, row in enumerate(others) if _HINT.search(marks.get(row, ""))}
    for index, summary in _search_summaries(values[:, others], labels).items():
        if index in labels or re.search("sum|mean", summary[0]):
            summaries[others[index]] = summary
    counts, match_counts = Counter(marks.values()), Counter(map(marks.get, summaries))
    for index, mark in marks.items():
        if counts[mark] > max(2 * match_counts[mark], 1):
            if _HINT.search(mark):  # A category, such as the grade "Average", matched by chance.
                summaries.pop(index, None)
            elif index in summaries:
                summaries[index] = summaries[index][0], False
        elif _LABEL.fullmatch(mark) and (index > row_count - 3 or "total" in mark.lower()):
            summaries.setdefault(index, ("is labelled as a summary, but does not add up", False))
    return summaries


def _find_marks(table: pd.DataFrame) -> dict[int, str]:
    """Return what sets each row apart, by row index: a summary's label, or a kind of layout."""
    first, rows_by_mark, marks = table.iloc[:, 0], {}, dict[int, str]()
    texts = [column for _, column in table.items() if column.dtype == "category"][:3]
    rows_by_mark["gap"] = np.diff(table.index, prepend=table.index[0]) > 1
    rows_by_mark["empty"] = first.isna().to_numpy()
    rows_by_mark["word"] = np.array(first.dtype == object and [type(c) is str for c in first])
    for codes in (column.cat.codes.to_numpy() + 1 for column in texts[:1]):
        rows_by_mark["rare"] = (codes == 0) | (np.bincount(codes) == 1)[codes]
    for mark, is_marked in rows_by_mark.items():
        if 2 * len(rows := np.flatnonzero(is_marked)) < len(table):
            marks |= dict.fromkeys(rows[-100:].tolist(), mark)
    for column in texts[::-1] + [first] * (first.dtype == object):
        hints = [c for c in column.unique()[:20_000] if isinstance(c, str) and _HINT.search(c)]
        labels = {int(i): column.iloc[i] for i in np.flatnonzero(hints and column.isin(hints))}
        # A label repeated on adjacent rows is a group, such as SD for South Dakota.
        groups = {label for index, label in labels.items() if labels.get(index + 1) == label}
        marks |= {index: label for index, label in labels.items() if label not in groups}
    # A summary leaves most label columns empty, unlike the row of a firm called Total.
    return {i: mark for i, mark in marks.items() if sum(pd.notna(c.iat[i]) for c in texts) < 3}


def _search_summaries(values: Floats, marks: dict[int, str]) -> Summaries:
    """Compare the marked rows, last rows, largest rows and subtotals with the blocks above them."""
    summaries: Summaries = {}
    last_rows, failures = range(values.shape[1])[-_MAX_RUN:], Counter[str]()
    largest = {int(np.argmax(column == np.fmax.reduce(column))) for column in values[:3]}
    subtotals, limits = set(_find_subtotals(values[:4])), 5 * np.fmax.reduce(values[:, :999], 1)
    for index in sorted({*marks, *largest, *last_rows, *subtotals}):
        if index in summaries or failures[mark := marks.get(index, "")] > 20 and mark:
            continue
        is_label, failures[mark] = bool(_HINT.search(mark)), failures[mark] + 1
        starts = {0, int(0 in marks), *(row + 1 for row in list(summaries)[-4:])}
        starts |= {row for row in marks if row < index and marks[row] == "gap" and mark}
        for start in sorted(starts, reverse=True)[-6:]:
            excluded = [row - start for row in summaries if row >= start]
            is_short = index - start - len(excluded) < (2 if mark or index in subtotals else 3)
            is_long = index - start > _MAX_SCAN_ROWS and not (values[:, index] > limits).any()
            if is_short or is_long and not (is_label and index in last_rows):
                continue
            block = np.delete(values[:, start:index], excluded, axis=1)
            names = _match_statistics(values[:, index : index + _MAX_RUN], block, mark)
            ends_block, is_run = index in last_rows or index in subtotals, index + 1 in marks
            if not (is_label or ends_block or mark and {"sum", "mean"} & set(names[:1])):
                names = [name for name in names[:1] if "sum" in name and block.shape[1] > 3]
            for row, name in enumerate(names, start=index):
                is_certain = row in marks and (name in _CENTRAL or len(names) > 1 and is_run)
                summaries[row] = f"holds the {name} of {block.shape[1]:,} other rows", is_certain
            if names:
                failures[mark] = 0
                break
    return summaries


def _find_subtotals(values: Floats) -> list[int]:
    """Return rows that divide the whole table into blocks, each holding its block's sum or mean."""
    row_count = values.shape[1]
    for first, is_mean in [(0, False), (1, False), (0, True)][: 2 + (row_count < _MAX_SCAN_ROWS)]:
        ends = [first - 1]
        while (rows := np.nan_to_num(values[:, ends[-1] + 1 :][:, :_MAX_SCAN_ROWS])).shape[1] > 2:
            sums = rows.cumsum(axis=1)[:, 1:-1]
            expected = sums / np.arange(2, rows.shape[1]) if is_mean else sums
            is_match = abs(rows[:, 2:] - expected) <= rows.std(axis=1, keepdims=True) / 500
            if not (matches := np.flatnonzero(is_match.all(axis=0))).size:
                break
            ends.append(ends[-1] + 3 + int(matches[0]))
        if len(ends) > 2 and ends[-1] >= row_count - 2:
            return ends[1:]
    return []


def _match_statistics(rows: Floats, block: Floats, mark: str) -> list[str]:
    """Return the distinct statistics of `block` that consecutive `rows` hold, to their rounding."""
    is_label, n = bool(_HINT.search(mark)), np.isfinite(block).sum(axis=1)
    low, high, total = np.fmin.reduce(block, 1), np.fmax.reduce(block, 1), np.nansum(block, 1)
    sd = np.sqrt(np.nansum((block - (total / n)[:, None]) ** 2, axis=1) / (n - 1))
    statistics = {"sum": total, "mean": total / n, "SD": sd, "standard error": sd / np.sqrt(n)}
    statistics |= {"variance": sd**2, "count": n, "minimum": low, "maximum": high}
    if is_label:
        statistics["population SD"] = sd * np.sqrt(1 - 1 / n)
        statistics["median"] = np.ma.median(np.ma.masked_invalid(block), axis=1).filled(np.nan)
    names: list[str] = []
    for row, rounding in zip(rows.T, 0.5 * 10.0 ** -count_decimals(rows).T, strict=True):
        # Without a label, coarse rounding would let ordinary rows match by chance.
        tolerance = (rounding if is_label else np.fmin(rounding, sd / 100)) + abs(row) * 1e-9
        is_used = np.isfinite(row) & (n > 0)
        is_beyond = abs(row) > 2 * np.fmax(high, -low)
        matches = {name: abs(row - value) <= tolerance for name, value in statistics.items()}
        if 2 * (matches["sum"] & is_beyond).sum() >= max(is_used.sum(), 1):
            matches["sum"] |= (low <= row) & (row <= high)  # A total may average its rates.
        matches["approximate sum"] = is_beyond & (abs(row - total) <= abs(row) / 10)
        found = [name for name in matches if name not in names and matches[name][is_used].all()]
        is_marked = is_label and (names or {*found} & {*_CENTRAL}) or mark and "sum" in found
        if not found or np.sum(is_used & (is_label | (sd > 0))) < (1 if is_marked else 2):
            break
        names.append(found[0])
    # Ordinary rows often repeat a row of the block, or tie with its most common extremes.
    ties = [(row == block.T) | np.isnan(row) for row in rows.T[: len(names)]]
    is_weak = {*names} <= {"count", "minimum", "maximum"}
    is_new = [not tie.all(1).any() and not (is_weak and tie.sum() != len(n)) for tie in ties]
    return names if is_label or any(is_new) else []
