"""Parse and format scores."""

import re

# Valid in JavaScript too: the marking page validates each keystroke with it.
NUMBER_PATTERN = r"^\s*(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)\s*$"


def parse_score(text: str, maximum: float | None = None) -> float | None:
    """Return the unsigned decimal number in `text`, or None if it is invalid or over `maximum`."""
    if not re.fullmatch(NUMBER_PATTERN, text):
        return None
    score = float(text.strip().replace(",", "."))
    return score if maximum is None or score <= maximum else None


def format_score(score: float | None, separator: str = ",") -> str:
    """Format `score` for a CSV file, with a decimal comma if `separator` is a semicolon."""
    text = "" if score is None else f"{round(score, 5):.10g}"
    return text.replace(".", ",") if separator == ";" else text
