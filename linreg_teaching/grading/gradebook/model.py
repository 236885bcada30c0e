"""A class's gradebook: the table's rows, each joined to its record."""

import contextlib
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from ..assignment import Assignment, Question
from ..lms.filenames import Sender, parse_sender
from ..lms.roster import Roster, read_roster
from ..migrations import is_legacy_assignment, migrate_gradebook
from ..scores import parse_score
from .journal import Journal
from .store import Record, RecordStore
from .table import GradeTable, Row

ACCEPTED, SET_ASIDE, REPLACED = "accepted", "set aside", "replaced"


@dataclass(eq=False)
class Entry:
    row: Row
    store: RecordStore

    @property
    def key(self) -> str:
        return self.row["record"]

    @cached_property
    def record(self) -> Record:
        return self.store.load_record(self.key) or Record()

    @property
    def sender(self) -> Sender | None:
        return parse_sender(self.record.file or self.row["file"])

    @property
    def decision(self) -> str:
        return self.row["decision"].strip().lower()

    @property
    def is_active(self) -> bool:
        return self.decision not in (SET_ASIDE, REPLACED)

    @property
    def is_notebook(self) -> bool:
        """Whether the file is a readable notebook of this assignment."""
        return self.row["status"] not in ("unreadable", "wrong assignment", "missing")

    def add_notes(self, *messages: str) -> None:
        notes = self.row["notes"]
        new_messages = [message for message in messages if message not in notes]
        self.row["notes"] = "; ".join(filter(None, [*new_messages, notes]))

    def get_score(self, question: Question) -> float | None:
        return parse_score(self.row[question.name], question.points)

    def sum_scores(self, questions: list[Question]) -> float | None:
        """Return the sum of the scores for `questions`, or None if any is missing or invalid."""
        scores = [
            score for question in questions if (score := self.get_score(question)) is not None
        ]
        return round(sum(scores), 5) if len(scores) == len(questions) else None


@dataclass
class Gradebook:
    assignment: Assignment
    table: GradeTable
    store: RecordStore
    after_save_callbacks: list[Callable[[], None]] = field(default_factory=list)

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(row, self.store) for row in self.table.rows]

    @cached_property
    def roster(self) -> Roster | None:
        return read_roster(self.store.roster_path) if self.store.roster_path.exists() else None

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.store.directory / "journal.json")

    def add_entry(self) -> Entry:
        entries = self.entries
        entries.append(Entry(self.table.add_row(), self.store))
        return entries[-1]

    def remove_entry(self, entry: Entry) -> None:
        self.entries.remove(entry)
        self.table.rows = [other.row for other in self.entries]

    def update_total(self, entry: Entry) -> None:
        """Set the row's `total`, which is empty until the result is final or accepted."""
        is_final = entry.record.result.total is not None or entry.decision == ACCEPTED
        total = entry.sum_scores(self.assignment.code_questions) if is_final else None
        self.table.set_score(entry.row, "total", total)


@contextlib.contextmanager
def open_gradebook(path: Path, assignment: Assignment | None = None) -> Iterator[Gradebook]:
    """Lock and yield the gradebook at `path`, and save any changes on exit.

    A new gradebook is created only if `assignment` is given.
    """
    if not (assignment or path.exists()):
        raise ValueError(f"There is no {path}. `linreg-lesson homework grade` writes it.")
    if path.exists():
        GradeTable.read_csv(path)  # Reject an unrelated file before creating a directory beside it.
    store = RecordStore(path)
    store.directory.mkdir(parents=True, exist_ok=True)
    with FileLock(store.directory / "lock"):
        table = GradeTable.read_csv(path) if path.exists() else GradeTable([], [])
        original_table, stored_assignment = copy.deepcopy(table), store.load_assignment()
        if table.rows and "record" not in table.columns:
            if not is_legacy_assignment(stored_assignment):  # The teacher deleted the column.
                for row in table.rows:
                    row["record"] = store.find_key(row["file"])
                table.columns.append("record")
            else:
                stored_assignment, records = migrate_gradebook(path, table, store.directory)
                for key, fields in records.items():
                    store.save_record(key, Record(**fields), b"")
        elif table.rows and not stored_assignment:
            raise ValueError(
                f"{path} needs the folder written beside it, as {store.directory.name}."
            )
        if (
            assignment
            and table.rows
            and not _is_same_assignment(assignment, stored_assignment, table)
        ):
            raise ValueError(f"{path} holds another assignment's marks. Give --out a new name.")
        if not (current := assignment or stored_assignment):
            raise ValueError(
                f"The page and the feedback that were written with {path} are not beside it. "
                f"Run `linreg-lesson homework grade` with --out {path}, which keeps your marks."
            )
        if current != store.load_assignment():
            store.save_assignment(current)
        table.add_missing_columns(current)
        gradebook = Gradebook(current, table, store)
        for entry in gradebook.entries:
            if gradebook.journal.restore_edits(entry.row):
                gradebook.update_total(entry)
        yield gradebook
        if table != original_table:
            table.write_csv(path)
        for callback in gradebook.after_save_callbacks:
            callback()


def _is_same_assignment(
    assignment: Assignment, stored_assignment: Assignment | None, table: GradeTable
) -> bool:
    if stored_assignment:
        return stored_assignment.name == assignment.name
    return all(question.name in table.columns for question in assignment.questions)
