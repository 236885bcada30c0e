"""Formatting of numbers and equations, shared by fit summaries and scenes."""

import math
import re
import sys
from collections.abc import Sequence

_ASCII_FALLBACKS = str.maketrans({"ŷ": "y-hat", "−": "-", "²": "^2", "…": "..."})


def number(value: float, decimals: int | None = None, *, digits: int = 4) -> str:
    """Format `value` to `digits` significant digits, or to `decimals` decimals if given."""
    if not math.isfinite(value):
        return "undefined"
    if decimals is None:
        if value and not 1e-4 <= abs(value) < 1e12:
            return re.sub("^-", "−", f"{value:.{digits}g}")
        exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])  # once rounded: 9.9999 is 10.00
        decimals = max(0, digits - 1 - exponent) if value else 0
    return f"{value:z,.{decimals}f}".replace("-", "−")


def format_compact(value: float, digits: int = 4) -> str:
    """Format `value` without trailing zeros or thousands separators: 1.4, 12345."""
    text = number(value, digits=digits).replace(",", "")
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def format_terms(terms: Sequence[tuple[float, str]], digits: int = 4) -> str:
    """Format (coefficient, name) pairs as in "10.5 − 1.4 x". The intercept's name is empty."""
    first, *rest = (f"{format_compact(value, digits)} {name}".rstrip() for value, name in terms)
    return " ".join([first, *(f"− {t[1:]}" if t.startswith("−") else f"+ {t}" for t in rest)])


def format_equation(intercept: float, slope: float, x: str = "x", y: str = "ŷ") -> str:
    return f"{y} = {format_terms([(intercept, ''), (slope, x)])}"


def format_predictor_label(name: str, origin: object) -> str:
    """Return the predictor's `name`, with its `origin` (day 0) if it holds dates."""
    return name if origin is None else f"{name}, in days since {origin}"


def to_printable(text: str) -> str:
    """Return `text`, with ASCII fallbacks if the encoding of stdout is not Unicode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if encoding.lower().startswith("utf"):
        return text
    return text.translate(_ASCII_FALLBACKS).encode(encoding, "replace").decode(encoding)
