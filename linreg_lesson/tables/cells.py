"""Classify a cell's text as a number, a date, a time, a missing value or other text."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..regression.inputs.columns import NON_DETECT

# Blanks, and what only software writes: these are missing in any column.
NULL_TOKENS = {"", " ", "\t", "\xa0", "---", "\\N", "<NA>", "NaT", "NaN", "nan", "NAN"}
NULL_TOKENS |= {"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"}
# The other tokens are missing among numbers and dates, but may name a group among labels.
MISSING_TOKENS = NULL_TOKENS | {"?", ".", "..", "-", "--", "–", "—", "None", "NULL", "null"}
MISSING_TOKENS |= {"NA", "na", "N/A", "n/a", "N.A.", "n.a.", "missing", "Missing", "MISSING"}
_SYMBOL = r"(?:[$€£¥₹%]|R\$|US\$|CHF|USD|EUR|GBP)"
# The `digits` group retains points and commas, whose meaning depends on the rest of the file.
NUMBER = re.compile(
    rf"(?P<before>(?:[-+−–(]|{_SYMBOL})(?:[-+−–( ]|{_SYMBOL})*)?"
    r"(?P<digits>\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?:(?P<after>(?:[-)\s]|{_SYMBOL})*)|(?P<unit>\s?(?:[^\W\d]|°)[^\s\d]*))"
)
_TIME = r"(?P<time>(?:T|,? +(?:at )?)\d\d?:\d\d.*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
YEAR_LAST = re.compile(
    r"(?=.*[-/]|\d\d\.\d\d|.*\.\d{4})"  # Excludes version numbers such as 1.2.10.
    rf"(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2(?P<year>\d{{4}}|(?P<yy>\d\d)){_TIME}"
)
DATE = re.compile(
    rf"(?i)(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d-(?:0\d|1[0-2])|{_MONTH}[- ]\d{{4}}"
    r"|(?:\d\d?/|0\d\.)(?:19|20)\d\d"
    rf"|(?:[a-z]+,? )?(?:{_DAY}[- /]?{_MONTH}|{_MONTH} {_DAY}),?[- /]?"
    rf"(?:\d{{4}}|(?<!\d)(?P<yy>\d\d))){_TIME}"
)
DURATION = re.compile(
    r"(?i)^(?:(?P<days>-?\d{1,5}) days?,? )?(?P<hours>\d{1,4}):(?P<minutes>[0-5]\d(?:\.\d+)?)"
    r"(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?(?: ?(?P<meridiem>[ap])\.?m\.?)?$"
)


def match_date(cell: str) -> re.Match[str] | None:
    return DATE.fullmatch(cell) or YEAR_LAST.fullmatch(cell)


def is_number(cell: str) -> bool:
    """Accept non-detects (<0.5, ND). Reject numbers with a unit (100m), which may be headers."""
    match = NUMBER.fullmatch(cell.lstrip("<>≤≥= "))
    return bool(match and not match["unit"] or NON_DETECT.fullmatch(cell))


@lru_cache(maxsize=2**15)  # Header detection classifies each cell several times.
def is_value(cell: str) -> bool:
    return is_number(cell) or bool(match_date(cell) or DURATION.fullmatch(cell))


def is_text(cell: str) -> bool:
    return cell not in MISSING_TOKENS and not is_value(cell)


def count_nonempty(row: list[str]) -> int:
    return len(row) - row.count("")


def format_row(row: Iterable[object]) -> str:
    """Return the repr of the non-empty cells of `row`, joined and truncated to 60 characters."""
    text = ", ".join(str(c).removesuffix(".0") for c in row if str(c) not in NULL_TOKENS)
    return repr(text if len(text) <= 60 else text[:59] + "…")
