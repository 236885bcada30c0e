"""A journal of the edits made on the marking page.

A spreadsheet that is opened before marking and saved after it restores a stale table. Each row has
a revision number, so that newer edits can be replayed.
"""

import json
from pathlib import Path

from ..scores import parse_score
from ..sheets import write_atomically
from .table import Row


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._rows: dict[str, dict[str, tuple[int, str]]] = (
            json.loads(path.read_bytes()) if path.exists() else {}
        )

    def record_edit(self, row: Row, column: str) -> None:
        row["revision"] = str(revision := _get_revision(row) + 1)
        self._rows.setdefault(row["record"], {})[column] = revision, row[column]

    def restore_edits(self, row: Row) -> bool:
        """Replay the edits that are newer than `row`, and return whether there were any."""
        row_revision, changes = _get_revision(row), self._rows.get(row["record"], {})
        newer_edits = {
            name: edit for name, edit in changes.items() if edit[0] > row_revision and name in row
        }
        if newer_edits:
            row.update({name: value for name, (_, value) in newer_edits.items()})
            row["revision"] = str(max(revision for revision, _ in newer_edits.values()))
        return bool(newer_edits)

    def save_edits(self) -> None:
        write_atomically(self._path, json.dumps(self._rows).encode())


def _get_revision(row: Row) -> int:
    return int(parse_score(row["revision"]) or 0)
