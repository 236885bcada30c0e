"""Split a text file into a header and a grid of cells, indexed by line."""

import csv
import io
import re
import warnings
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from .cells import MISSING_TOKENS, NULL_TOKENS, count_nonempty, format_row, is_value
from .columns import to_floats
from .layout import COMMENT, SAMPLE_ROWS, WIDTH_MESSAGE, Header, RowsByLine, find_header
from .numbers import detect_decimal_separators
from .questions import ReadContext, TableError, format_lines

_ENCODINGS = {"Western European": "cp1252", "Central European": "cp1250", "Cyrillic": "cp1251"}
_ENCODINGS |= {"Greek": "cp1253", "Turkish": "cp1254", "Japanese": "cp932", "Chinese": "gb18030"}
_LEADING_COMMENTS = re.compile(rf"(?:[ \t]*(?:{COMMENT}.*)?\n(?=[^\0]))*+(?=.*\n.)")
LONG_ROW_MESSAGE = (
    "Line {line} has more cells than there are column names. If a number or a phrase holds a "
    "comma, put it in double quotes. Or add the missing name, or give read_table skip=[{line}], "
    'sep=";" if another character parts the columns, or header= with the line of names.'
)


def split_text(path: Path, context: ReadContext) -> tuple[Header, pd.DataFrame]:
    text = _decode_file(path, context)
    comments = match[0] if (match := _LEADING_COMMENTS.match(text)) else ""
    text, offset = text[len(comments) :], comments.count("\n")
    head = "".join(line[0] for line in islice(re.finditer(".*\n", text), SAMPLE_ROWS))
    if len(head := head[: head.find("\n", 30_000) + 1 or None]) > 10**6:
        raise TableError(WIDTH_MESSAGE)
    sep = context.sep = context.sep or _find_separator(head)
    has_row_names = _has_row_names(head, sep)
    if sep == " " and _is_aligned(head) and not (has_row_names and head[0] == " "):
        head, text = (re.sub(" {2,}", "\t", re.sub("(?m)^ +| +$", "", t)) for t in (head, text))
        sep, has_row_names = "\t", False
    rows = {number: [line.strip()] for number, line in enumerate(comments.split("\n"), start=1)}
    rows |= {line + offset: row for line, row in _split_rows(head, sep).items()}
    header = find_header(rows, context)
    start = max(header.last_line, offset)
    body = text.split("\n", start - offset)[-1]
    if header.rdb_formats and "\n#" in body:
        raise TableError("This RDB file holds several tables. Download one site at a time.")
    if has_row_names:
        context.notes.append("The first column has no name, and is taken to be row names.")
        header.names.insert(0, "")
    if context.skipped_lines or "#" in body and "\n#" in f"\n{body}":
        body = _strip_comments(body, start, sep, len(header.names), context)
    grid = _parse_body(body, start, sep, len(header.names), context)
    grid.index = _number_lines(grid, body, start, sep, len(header.names))
    if short := _find_short_lines(grid, body, sep, len(header.names)) - context.skipped_lines:
        context.notes.append(f"There are fewer cells than names {format_lines(short)}.")
    if short and sep == " ":
        cause = f"Line {min(short)} has fewer cells than names, and spaces do not show which."
        raise TableError(f"{cause} Write NA in the gap, or give read_table header= or skip=.")
    return header, grid


def _strip_comments(body: str, start: int, sep: str, width: int, context: ReadContext) -> str:
    """Blank the comment lines in `body`, and skipped lines with too many cells for pandas."""
    lines = dict(enumerate(body.split("\n"), start=start + 1))
    rows = {number: line.split(sep) for number, line in lines.items() if line[:1] == "#"}
    for number, row in rows.items():
        is_full = len(row) == width and any(map(is_value, row))
        is_certain = lines[number][:2] == "# " and not is_full
        # If a third or more of the lines start with "#", the rows are labelled #1, #2, …
        if row[0] not in NULL_TOKENS and (is_certain or 3 * len(rows) < len(lines)):
            reason = "is a comment" if is_certain else "starts like a comment"
            if context.should_skip(number, format_row([lines[number]]), reason, is_certain):
                lines[number] = ""
    too_long = {n for n in context.skipped_lines if lines.get(n, "").count(sep) >= width}
    return "\n".join("" if number in too_long else line for number, line in lines.items())


def _decode_file(path: Path, context: ReadContext) -> str:
    encoding, data = context.arguments["encoding"], path.read_bytes()
    names = [re.sub(r"(?i).sig$", "", encoding)] if encoding else ["utf_8", "utf_16", "cp1252"]
    # Language detection fails on numeric text, so chunk_size=0 checks only that the bytes decode.
    matches = from_bytes(data, 1, chunk_size=0, cp_isolation=names, preemptive_behaviour=False)
    text = str(decoded := matches.best()).removesuffix("\x1a")
    if decoded is None or "\0" in text:
        cause = f"{path.name} is neither a workbook nor text in {encoding or 'a usual encoding'}."
        raise TableError(f'{cause} Save it as "CSV UTF-8", or give read_table its encoding="…".')
    if re.match(r"(?i)\s*(<(!doctype|\?xml|html|head|body|meta|table|div|style)|mime-v)", text):
        raise TableError(f"{path.name} is a web page. Open it in a spreadsheet, and save as xlsx.")
    if re.match(r'\s*(\{\s*"|\[\s*([\[{"]|[-\d.]+\s*,))', text):
        raise TableError(f"{path.name} is JSON. Read it with pandas.read_json, or get it as CSV.")
    if decoded.encoding == "cp1252" and not encoding:
        context.ask_question("Letters", "", "encoding", _ENCODINGS, has_default=True)
        advice = 'If its letters look wrong, name another: encoding="cp1251" is Cyrillic.'
        context.notes.append(f"The file is not Unicode, and was read as Western cp1252. {advice}")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return text if text.endswith("\n") else text + "\n"


def _split_rows(text: str, sep: str) -> RowsByLine:
    """Split `text` into ragged rows, for detecting the separator, header and column types."""
    text = re.sub(r"(?m)^ +| +$", "", text.replace("\t", " ")) if sep == " " else text
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True)
    try:
        return {reader.line_num: [cell.strip() for cell in row] for row in reader}  # noqa: B035
    except csv.Error as error:
        raise TableError(f"Line {reader.line_num} cannot be split. {WIDTH_MESSAGE}") from error


def _find_separator(head: str) -> str:
    """Return the first separator that splits values off over half as many lines as the best."""
    samples = {sep: _split_rows(head, sep).values() for sep in "\t;|, " if sep in head}
    split = {sep: [row for row in samples[sep] if count_nonempty(row) > 1] for sep in samples}
    scores = {sep: sum(any(map(is_value, row)) for row in split[sep]) for sep in samples}
    lines = [line.strip() for line in head.split("\n") if line.strip()]
    # With no other separator, 1 234 is two cells, but a date and its time are one.
    values = [row for row in lines if is_value(row) and not re.fullmatch(r"-?[\d.]+ [\d. ]+", row)]
    if len(values) > len(lines) / 2 and "," not in head or all("," in line for line in lines):
        scores.pop(" ", None)
    elif {" ", "\t"} <= set(scores):
        by_space, by_tab = ({len(row) for row in samples[sep] if any(row)} for sep in " \t")
        if len(by_space) == 1 < len(by_tab) and (max(by_space) > max(by_tab) or " \t" in head):
            return " "  # The columns are aligned with both tabs and spaces.
    return next((sep for sep, score in scores.items() if 2 * score > max(scores.values())), ",")


def _has_row_names(head: str, sep: str) -> bool:
    """Detect the unnamed first column that R and pandas write: row numbers, or R's quoted names."""
    names, *rows = list(filter(any, _split_rows(head, sep).values())) or [[]]
    labels = [row[0] for row in rows if len(row) == len(names) + 1 and row[-1]]
    is_unclear = sep == "," and not re.search('[."]', head)  # 1,5 may have a decimal comma.
    is_quoted = len(names) > 1 and all(line[:1] == '"' for line in head.splitlines())
    is_numbered = labels in ([str(n + first) for n in range(len(rows))] for first in (0, 1))
    return len(set(labels)) == len(rows) > 0 and (is_numbered or is_quoted) and not is_unclear


def _is_aligned(head: str) -> bool:
    """Return whether runs of spaces separate the columns, and single spaces are within cells."""
    lines = [line.strip() for line in head.split("\n") if line.strip() and line[0] != "#"]
    widths = [len(re.split(" {2,}", line)) for line in lines]
    is_regular = len(set(widths) - {1}) == 1 and 2 * widths.count(1) < len(lines)
    return is_regular and max(len(line.split()) for line in lines) > max(widths)


def _parse_body(body: str, start: int, sep: str, count: int, context: ReadContext) -> pd.DataFrame:
    """Parse `count` columns: those of plain numbers as numbers, which is fast, the rest as text."""
    head = list(_split_rows(body[: body.find("\n", 4000) + 1 or None], sep).values())
    tail = _split_rows(body[-2000:].partition("\n")[2], sep).values()
    # pandas 2 (in Pyodide) truncates a long row that starts a chunk. An extra column detects it.
    width = max([count + (pd.__version__ < "3"), *map(len, head), *map(len, tail)])
    decimals = context.decimal_separators = detect_decimal_separators(set().union(*head))
    decimal = context.arguments["decimal"] or ("," if decimals == {","} and sep != "," else ".")
    pattern = rf"-?(0|[1-9]\d{{0,14}})([{decimal}]\d+)?([eE][-+]?\d+)?"
    if not context.arguments["decimal"] and decimals != {decimal}:  # 1.234 is still ambiguous.
        pattern = r"-?(0|[1-9]\d{0,14})" if sep == "," else "(?!)"
    columns = zip(*(row for row in head if count_nonempty(row) > 1), strict=False)
    samples, plain = [{*cells} - MISSING_TOKENS for cells in columns], re.compile(pattern)
    numeric = {i for i, cells in enumerate(samples) if cells and all(map(plain.fullmatch, cells))}

    def parse_csv(numeric: set[int]) -> pd.DataFrame:
        na_values = [MISSING_TOKENS if i in numeric else NULL_TOKENS for i in range(width)]
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            chunks = pd.read_csv(
                io.BytesIO(body.encode()),
                sep=r"\s+" if sep == " " else sep,
                names=list(range(width)),
                index_col=False,
                dtype={index: object for index in range(width) if index not in numeric},
                decimal=decimal,
                na_values=dict(enumerate(na_values)),  # type: ignore[arg-type]
                keep_default_na=False,
                skipinitialspace=" " in body,
                skip_blank_lines=False,
                # A non-numeric cell then makes only its chunk of a column text.
                chunksize=max(len(body) * len(head) // 4000 // 8, 10_000),
            )
            return pd.concat(chunks)

    try:
        grid = parse_csv(numeric)
    except pd.errors.ParserError as error:
        if match := re.search(r"line (\d+), saw", str(error)):
            raise TableError(LONG_ROW_MESSAGE.format(line=start + int(match[1]))) from error
        raise TableError('A quotation mark (") opens a cell and is never closed.') from error
    # An integer column may hold a zero-padded ID, such as 007, beyond the sample.
    integers = {i for i in numeric if not np.any(to_floats(grid[i].iloc[:SAMPLE_ROWS]) % 1 > 0)}
    prefixes = {i: "\n" if i == 0 and sep != " " else re.escape(sep) for i in integers}
    suffix = rf"0\d\d+(?![^\s{re.escape(sep)}])"
    if padded := {prefix for prefix in set(prefixes.values()) if re.search(prefix + suffix, body)}:
        grid = parse_csv({index for index in numeric if prefixes.get(index) not in padded})
    return grid if width == count or grid[width - 1].notna().any() else grid.iloc[:, :-1]


def _number_lines(grid: pd.DataFrame, body: str, start: int, sep: str, width: int) -> pd.Index:
    """Return the line number of each row of `grid`. Reject rows enclosed by two stray quotes."""
    lines = pd.Index(range(start + 1, start + 1 + len(grid)))
    if '"' in body and len(grid) < body.count("\n"):
        for _, column in grid.select_dtypes(exclude=["number", "bool"]).fillna("").items():
            newlines = column.astype(str).str.count("\n")
            for line, cell in zip(lines[newlines > 0], column[newlines > 0], strict=True):
                parts = cell.replace("\n", sep).split(sep)
                if cell.count(sep) >= width - 1 and any(map(is_value, parts)):
                    raise TableError(f'A quotation mark (") on line {line} swallows later rows.')
            lines += np.cumsum(newlines) - newlines
    return lines


def _find_short_lines(grid: pd.DataFrame, body: str, sep: str, width: int) -> set[int]:
    """Return the lines with fewer than `width` cells, which pandas pads silently."""
    indices = np.flatnonzero(grid[width - 1].isna()).tolist()
    if not indices or sep != " " and '"' not in body and body.count(sep) == grid.size - len(grid):
        return set()
    texts = re.sub(rf'"(?<![^\s{re.escape(sep)}]")(?:[^"]|"")*+"', "q", body).split("\n")
    rows = {index: texts[index].split(sep.strip(" ") or None) for index in indices}
    return {grid.index[index] for index, row in rows.items() if len(row) < width and any(row)}
