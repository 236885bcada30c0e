"""The directory beside grades.csv: the assignment, the roster, and each file with its result."""

import json
import re
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from ..assignment import Assignment
from ..execution.result import Result
from ..migrations import migrate_record
from ..sheets import write_atomically
from ..submissions.loader import Submission, parse_submission


@dataclass(frozen=True)
class Record:
    file: str = ""
    typed_id: str = ""
    result: Result = field(default_factory=Result)
    build_digest: str = ""  # of the assignment and data files that produced `result`
    limits: str = ""
    applied_result: Result | None = None  # the source of the table's scores
    legacy_html: dict[str, str] | None = None  # answers by question, if the file was not stored


class RecordStore:
    def __init__(self, table: Path) -> None:
        self.directory = table.with_name(f"{table.stem}_records")
        self.roster_path = self.directory / "roster.csv"
        self._assignment_path = self.directory / "assignment.json"

    def load_assignment(self) -> Assignment | None:
        path = self._assignment_path
        return Assignment.from_json(json.loads(path.read_bytes())) if path.exists() else None

    def save_assignment(self, assignment: Assignment) -> None:
        write_atomically(self._assignment_path, json.dumps(asdict(assignment)).encode())

    def load_record(self, key: str) -> Record | None:
        if not (path := self._get_path(key, "json")).exists():
            return None
        fields = migrate_record(json.loads(path.read_bytes()))
        fields |= {
            name: Result(**fields[name]) for name in ("result", "applied_result") if fields[name]
        }
        return Record(**fields)

    def find_key(self, file: str) -> str:
        keys = self._keys_by_file.get(file, [])
        if len(keys) > 1:
            raise ValueError(f"The table needs its record column to tell apart two of {file}.")
        return keys[0] if keys else ""

    @cached_property
    def _keys_by_file(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for path in self.directory.glob("r*.file"):
            keys[(self.load_record(path.stem) or Record()).file].append(path.stem)
        return keys

    def save_record(self, key: str, record: Record, content: bytes | None = None) -> None:
        if content is not None:
            write_atomically(self._get_path(key, "file"), content)
        write_atomically(self._get_path(key, "json"), json.dumps(asdict(record)).encode())

    def load_submission(self, key: str) -> Submission:
        record = self.load_record(key)
        return (
            parse_submission(record.file, self._get_path(key, "file").read_bytes())
            if record
            else Submission("")
        )

    def _get_path(self, key: str, extension: str) -> Path:
        return self.directory / f"{re.sub(r'[^a-z0-9]', '_', key)}.{extension}"
