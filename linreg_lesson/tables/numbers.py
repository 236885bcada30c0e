"""Parse numbers with any decimal separator, thousands separator, sign and unit."""

import re
from collections.abc import Iterable

import numpy as np

from ..regression.base import Floats
from .cells import NUMBER, match_date
from .questions import ReadContext

_OTHER_SEPARATOR = {".": ",", ",": "."}
_DIGIT_PATTERN = str.maketrans("23456789", "11111111")  # A column has few distinct patterns.
# T is the thousands separator, D the decimal one. Indian notation also has groups of two.
_GROUPED = r"(\d*|[1-9]\d{0,2}(([T\s'’]\d{3})+|([T]\d\d)+[T]\d{3}))([D]\d*)?"
_REGEXES = {d: re.compile(_GROUPED.replace("T", t).replace("D", d)) for d, t in (".,", ",.")}


def detect_decimal_separators(cells: Iterable[str]) -> set[str]:
    """Return the decimal separators that `cells` imply: both 2,5 and 1.234.567 imply ","."""
    patterns = set("\0".join(cells).translate(_DIGIT_PATTERN).split("\0"))
    matches = filter(None, (NUMBER.fullmatch(pattern.strip()) for pattern in patterns))
    candidates = (_list_decimals(match["digits"]) for match in matches if not match_date(match[0]))
    return {decimals[0] for decimals in candidates if len(decimals) == 1}


def find_common_unit(cells: list[str]) -> str:
    """Return the unit (cm, %, €) common to all numbers in `cells`, or "" if they differ."""
    units = {_extract_unit(match) for match in map(NUMBER.fullmatch, cells) if match}
    return units.pop() if len(units) == 1 else ""


def count_decimals(values: Floats) -> Floats:
    """Return the number of decimal places, up to 12, of each element of the matrix `values`."""
    scales = 10.0 ** np.arange(12)[:, None, None]
    return np.asarray((abs(np.rint(values * scales) / scales - values) > 0).sum(axis=0), float)


def parse_numbers(name: str, cells: list[str], unit: str, context: ReadContext) -> list[object]:
    """Return each cell as a float, or unchanged if it is not a number in `unit`."""
    patterns = "\0".join(cells).translate(_DIGIT_PATTERN).split("\0")
    examples = dict(zip(patterns[::-1], cells[::-1], strict=False))
    digits = [match["digits"] for match in map(NUMBER.fullmatch, examples.values()) if match]
    decimal = context.arguments["decimal"] or _infer_decimal(name, digits, context)
    context.notes += [f"The numbers in {name!r} are in {unit}."] * bool(unit)
    plain = {p for p in examples if decimal != "," and not unit and re.fullmatch(r"-?\d+\.?\d*", p)}
    pairs = zip(patterns, cells, strict=False)
    return [float(cell) if p in plain else _to_float(cell, decimal, unit) for p, cell in pairs]


def _list_decimals(digits: str) -> list[str]:
    """Return the decimal separators with which `digits` is a valid number."""
    return [decimal for decimal, pattern in _REGEXES.items() if pattern.fullmatch(digits)]


def _infer_decimal(name: str, numbers: list[str], context: ReadContext) -> str | None:
    """Return the decimal separator of 1,234: from the column, the file, or a question."""
    ambiguous = [n for n in numbers if n[-4:-3] in _OTHER_SEPARATOR and len(_list_decimals(n)) == 2]
    in_column, in_file = detect_decimal_separators(numbers), context.decimal_separators
    if not ambiguous or len(in_column) == 1:
        return min(in_column) if ambiguous else None
    example = min(ambiguous)
    separator, other = example[-4], _OTHER_SEPARATOR[example[-4]]
    is_expected = separator in in_file or (context.sep, separator) not in ((",", "."), (";", ","))
    if not in_column and len(in_file) == 1 and is_expected:
        return min(in_file)
    # A column with three decimal places throughout is common, but beside 987, 1.234 may be 1234.
    has_hundreds = any(len(number) == 3 for number in numbers)
    if context.sep not in (None, ";") and not (in_file or has_hundreds or "," in "".join(numbers)):
        return "."
    cause = f"In {name!r}, {example} could have a decimal mark or a thousands mark."
    choices = {example.replace(separator, "."): separator, example.replace(separator, ""): other}
    return str(context.ask_question(example, cause, "decimal", choices, name))


def _extract_unit(match: re.Match[str]) -> str:
    affixes = f"{match['before'] or ''}{match['after'] or ''}".strip("-+−–() \xa0\u202f")
    return affixes + (match["unit"] or "").strip()


def _to_float(cell: str, preferred_decimal: str | None, unit: str) -> float | str:
    if not (match := NUMBER.fullmatch(cell)) or _extract_unit(match) != unit:
        return cell
    decimals = _list_decimals(match["digits"])
    signs = re.sub(r"[^-−–()]", "", f"{match['before'] or ''}{match['after'] or ''}")
    if not decimals or signs not in ("", "-", "−", "–", "()"):
        return cell
    decimal = preferred_decimal if preferred_decimal in decimals else decimals[0]
    plain = re.sub(rf"[^\d{decimal}]", "", match["digits"]).replace(",", ".")
    return float(f"{'-' if signs else ''}{plain}{match['exponent'] or ''}")
