"""Identify the edition that a course file was copied from, regardless of later edits."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

EDITION_KEY = "linreg_lesson_edition"
_MARKDOWN_STAMP = re.compile(rb"<!-- linreg_lesson_edition: (\w+) -->")


def hash_cells(cells: Iterable[Mapping[str, Any]]) -> str:
    """Return a hash of the sources of `cells`. Outputs and metadata do not affect it."""
    sources = json.dumps(["".join(cell["source"]) for cell in cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:12]


def read_edition(path: Path) -> str:
    """Return the edition stamped in the file at `path`, or else a hash of its content."""
    content = path.read_bytes()
    try:
        notebook = json.loads(content)
        return str(notebook["metadata"].get(EDITION_KEY) or hash_cells(notebook["cells"]))
    except ValueError, LookupError, TypeError, AttributeError:
        stamp = _MARKDOWN_STAMP.search(content)
        return stamp[1].decode() if stamp else hashlib.sha256(content).hexdigest()[:12]


def read_with_edition(path: Path) -> bytes:
    """Return the content of `path`. A Markdown file gains a comment that states its edition."""
    stamp = f"\n<!-- {EDITION_KEY}: {read_edition(path)} -->\n" if path.suffix == ".md" else ""
    return path.read_bytes() + stamp.encode()
