"""Read and write CSV files as spreadsheets do, and escape text that would parse as a formula."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

_FORMULA = r"\s*[=+\-@]"
_MAX_CELL_LENGTH = 32_000  # Excel's limit is 32,767
# The encodings that spreadsheets write. Language detection is off, because it fails on names.
_DECODING_OPTIONS: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252"],
    "steps": 1,
    "chunk_size": 0,
    "preemptive_behaviour": False,
}


@dataclass
class Sheet:
    header: list[str]
    rows: list[list[str]]
    separator: str = ","


def read_sheet(path: Path) -> Sheet:
    text = str(from_bytes(path.read_bytes(), **_DECODING_OPTIONS).best())
    separator = max(",;\t", key=text.partition("\n")[0].count)
    try:
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise ValueError(f"{path} is not a CSV file ({error}).") from None
    width = max(map(len, lines), default=0)
    padded = [line + [""] * (width - len(line)) for line in lines if "".join(line).strip()]
    header, *rows = padded or [[]]
    return Sheet([name.strip() for name in header], rows, separator)


def write_sheet(path: Path, lines: Iterable[Sequence[object]], separator: str = ",") -> None:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(lines)
    # The byte-order mark tells Excel that this is UTF-8.
    write_atomically(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def write_atomically(path: Path, content: bytes) -> None:
    """Write `content` to a temporary file, then rename it to `path`."""
    temporary_path = path.with_name(f".{path.name}.part")
    with temporary_path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    try:
        temporary_path.replace(path)
    except PermissionError:
        temporary_path.unlink()
        raise ValueError(f"Cannot write {path}. Is it open in a spreadsheet?") from None


def escape_formula(value: str) -> str:
    value = re.sub(r"[\x00-\x09\x0b-\x1f]", " ", value[:_MAX_CELL_LENGTH])
    # A spreadsheet that expects semicolons would start a new cell at one.
    value = re.sub(rf";(?=\"*{_FORMULA})", ";'", value)
    return f"'{value}" if re.match(_FORMULA, value) else value


def unescape_formula(value: str) -> str:
    return re.sub(rf"(^|;)'(?=\"*{_FORMULA})", r"\1", value)
