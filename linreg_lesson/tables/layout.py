"""Locate a table's header among titles and comments."""

import re
from collections import Counter
from itertools import takewhile, zip_longest
from typing import NamedTuple
from unicodedata import normalize

from .cells import count_nonempty, format_row, is_text, is_value
from .questions import ReadContext, TableError

type RowsByLine = dict[int, list[str]]  # Stripped cells, keyed by the line on which the row ends.

SAMPLE_ROWS = 100
MAX_COLUMNS = 2000
WIDTH_MESSAGE = f"The file is too wide: the limit is {MAX_COLUMNS:,} columns, and 1 MB on a line."
COMMENT = r"(?:[#%!*]+|//+|/\*+|--(?= |$)|;+(?![-\d]|.*;))"


class Header(NamedTuple):
    names: list[str]
    last_line: int  # The data start at last_line + 1.
    rdb_formats: list[str] = []


def find_header(rows: RowsByLine, context: ReadContext) -> Header:
    """Return the header: the first full row of text above columns of numbers or dates."""
    rows = {n: row for n, row in rows.items() if any(row) and n not in context.skipped_lines}
    if not 0 < max(map(len, rows.values()), default=0) <= MAX_COLUMNS:
        raise TableError(WIDTH_MESSAGE if rows else "The file holds no table: it is empty.")
    comments = list(takewhile(lambda line: re.match(COMMENT, rows[line][0]), rows))
    # If every row looks like a comment, the rows are labelled #1, #2, …
    comments = comments[:1] if len(comments) == len(rows) > 1 else comments
    body = {line: row for line, row in rows.items() if line not in comments} or rows
    width = Counter(map(len, body.values())).most_common(1)[0][0]
    lines = [context.arguments["header"]]
    comment_rows = [rows[line] for line in comments if line <= (lines[0] or line)]
    comment_names = _parse_comment_header(comment_rows, width, context.sep)
    if lines == [None]:
        lines = _find_header_lines(body, comments[-1:] if comment_names else [], context)
    first, last = lines[0], lines[-1] or min(body) - 1
    context.metadata += [" ".join(row)[:300] for line, row in rows.items() if line <= last]
    if not first:
        context.notes.append("The file has no column names, so they are numbered.")
        return Header([""] * max(map(len, body.values())), last)
    if first not in rows:
        raise TableError(f"header={first!r}, but that line has no column names.")
    if first in comments:
        return Header(comment_names or rows[last], last)
    if above := [format_row(row) for line, row in body.items() if line < first]:
        context.notes.append(f"Skipped above the column names: {'; '.join(above)}.")
    below = [line for line in body if line > first]
    if below and all(re.fullmatch(r"\d*[sndSND]", cell) for cell in rows[below[0]]):
        return Header(rows[first], below[0], rows[below[0]])
    for line in below[:2]:  # A survey's export describes its columns in prose, and then in JSON.
        if all(cell.startswith('{"') for cell in rows[line]):
            context.notes.append(f"Skipped the descriptions of the columns, down to line {line}.")
            return Header(rows[first], line)
    reason = "holds no numbers, and is joined to the column names"
    texts = {line: format_row(rows[line]) for line in lines[1:]}
    lines[1:] = takewhile(lambda line: context.should_skip(line, texts[line], reason, True), texts)
    parts = zip_longest(*(rows[line] for line in lines), fillvalue="")
    return Header([" ".join(" ".join(part).split()) for part in parts], lines[-1])


def _parse_comment_header(comments: list[list[str]], width: int, sep: str | None) -> list[str]:
    """Return the last comment as `width` column names, or []. "% cover" may itself be a name."""
    text = "\0".join(comments[-1] if comments else [])
    unprefixed = text if len(comments) == 1 and text[:1] == "%" else re.sub(f"^{COMMENT}", "", text)
    for variant in [unprefixed] if sep == " " else [unprefixed, text]:
        for separator in [",", sep, None] if sep in (" ", "\t") else [sep or "\0", "\0"]:
            names = [name.strip(' "') for name in variant.split(separator)]
            if len(names) == width and names[0] and not any(map(is_value, names)):
                return names
    return []


def _find_header_lines(body: RowsByLine, comments: list[int], context: ReadContext) -> list[int]:
    """Return the header's line numbers, including any rows of units, or [0] if there is none."""
    lines, sizes = list(body), {line: count_nonempty(row) for line, row in body.items()}
    columns = list(zip_longest(*body.values(), fillvalue=""))
    counts = [(sum(map(is_value, c)), sum(map(is_text, c[len(c) // 2 :]))) for c in columns]
    value_columns = [index for index, (value, text) in enumerate(counts) if 0 < 3 * value >= text]
    if not value_columns:
        return [max(lines, key=sizes.__getitem__)]
    cells = {line: [row[i] for i in value_columns if i < len(row)] for line, row in body.items()}
    texts, values = ({n: sum(map(test, cells[n])) for n in lines} for test in (is_text, is_value))
    data_sizes = sorted(sizes[line] for line in lines if values[line])
    full_lines = [line for line in lines if 2 * sizes[line] > data_sizes[len(data_sizes) // 4]]
    data_lines = [line for line in full_lines if values[line] > texts[line]]
    # Rows such as "Site:, 12" and "Exported, 2021-03-04" above the header are metadata.
    text_lines = [n for n in full_lines if texts[n] > 4 * values[n] and body[n][0][-1:] != ":"]
    if text_lines and (start := next((line for line in data_lines if line > text_lines[0]), None)):
        block = [line for line in text_lines if line < start]
        while block[-1] - block[0] >= len(block):  # An empty line separates a title from it.
            block.pop(0)
        first = max(block, key=lambda line: (len(body[line]) == len(body[start]), sizes[line]))
        if all(any(map(is_text, body[line])) for line in data_lines if line < first):
            following = (n for n in range(first + 1, start) if texts.get(n) and not values[n])
            return [first, *takewhile(lambda n: _is_units_row(body[n], value_columns), following)]
    first = full_lines[0]
    origin = int(cells[first][0]) if len(cells[first]) > 1 and cells[first][0].isdecimal() else 0
    is_sequence = not body[first][0] or all(c == str(i) for i, c in enumerate(cells[first], origin))
    years = [int(cell) for cell in cells[first] if re.fullmatch(r"(1[89]|20)\d\d", cell)]
    if comments and first == lines[0] and not (is_sequence and len(years) > 1):
        return comments
    if first in text_lines or len(years) == len(cells[first]) > 2 and years == sorted(set(years)):
        return [first]
    if not any(map(is_text, body[first])):
        if first == lines[0] and not is_sequence:
            return [0]
        first = lines[max(lines.index(first) - 1, 0)]
    cause = f"Line {first}, {format_row(body[first])}, may or may not hold the column names."
    choices = {"the column names": first, "data: there are no names": 0}
    return [context.ask_question(f"Line {first}", cause, "header", choices)]


def _is_units_row(row: list[str], value_columns: list[int]) -> bool:
    """Return whether `row` holds units. A row with a label and no unit symbol is data."""
    has_label = any(is_text(cell) for index, cell in enumerate(row) if index not in value_columns)
    return not has_label or any(re.search(r"[(\[/°%²³]|^[Uu]nits?$", cell) for cell in row)


def deduplicate_names(names: list[str], context: ReadContext) -> list[str]:
    """Return `names` with empty names filled in and duplicates numbered."""
    names = [normalize("NFC", name) for name in names]  # macOS may store é in decomposed form.
    used_names, counts, unique_names = set(names), Counter[str](), []
    for position, name in enumerate(names, start=1):
        new_name, counts[name] = name or f"column {position}", counts[name] + 1
        while new_name in used_names and (counts[name] > 1 or not name):
            new_name = f"{name or 'column'} ({counts[name]})"
            counts[name] += new_name in used_names
        used_names.add(new_name)
        unique_names.append(new_name)
    if renamed := [new for old, new in zip(names, unique_names, strict=True) if old and new != old]:
        context.notes.append(f"Names that repeat are numbered: {format_row(renamed)}.")
    return unique_names
