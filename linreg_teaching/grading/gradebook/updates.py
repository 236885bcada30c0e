"""Write grading results to the gradebook, preserving the teacher's edits."""

import re
from dataclasses import replace
from functools import partial

from ..execution.result import Result
from ..scores import parse_score
from .model import ACCEPTED, Entry, Gradebook
from .resubmissions import replace_earlier_files
from .status import compute_statuses
from .store import Record

_FLAG_NOTE = re.compile(r"(duplicate ID|unknown ID|ID disagrees: [^;]*)(; |$)")


def apply_results(gradebook: Gradebook, graded: dict[str, str]) -> None:
    """Add or update a row for each file in `graded`, which maps record keys to file names."""
    entries = {entry.key: entry for entry in gradebook.entries}
    legacy = [entry for entry in gradebook.entries if entry.record.legacy_html is not None]
    legacy_entries = {entry.row["file"]: entry for entry in legacy}
    absent = [e for e in gradebook.entries if e.key and e.key not in graded and e not in legacy]
    present, added = [], []
    for key, file in graded.items():
        existing = entries.get(key) or legacy_entries.pop(file, None)
        entry = existing or gradebook.add_entry()
        _update_entry(
            gradebook, entry, key, file, entry.record.applied_result if existing else None
        )
        present.append(entry)
        if not existing:
            added.append(entry)
    replace_earlier_files(gradebook, present, added, absent)
    update_identities(gradebook)


def _update_entry(
    gradebook: Gradebook, entry: Entry, key: str, file: str, previous: Result | None
) -> None:
    stored = gradebook.store.load_record(key) or Record()
    row, result = entry.row, stored.result
    entry.record = replace(stored, file=file, applied_result=result)
    if entry.record != stored:
        gradebook.after_save_callbacks.append(
            partial(gradebook.store.save_record, key, entry.record)
        )
    row.update(record=key, file=file, student_id=row["student_id"] or stored.typed_id)
    if previous and (previous.status, previous.scores) == (result.status, result.scores):
        return
    for question in gradebook.assignment.code_questions:
        score = parse_score(row[question.name])
        previous_score = previous.scores.get(question.name) if previous else None
        if not row[question.name].strip() or score == previous_score:  # else the teacher edited it
            gradebook.table.set_score(row, question.name, result.scores.get(question.name))
    row["status"] = result.status
    if entry.decision == ACCEPTED and result.total is None:
        row["decision"] = ""
    for error in previous.errors[:1] if previous else ():
        row["notes"] = row["notes"].replace(error, "").strip("; ")
    entry.add_notes(*result.errors[:1])
    gradebook.update_total(entry)


def update_identities(gradebook: Gradebook) -> None:
    """Update names, lateness and flags, and add a row for each student with no submission."""
    statuses = compute_statuses(gradebook)
    present = {status.owner for status in statuses if status.entry.row["status"] != "missing"}
    for status in statuses:
        row = status.entry.row
        if status.students:
            student = status.find_member(row["student_id"]) or status.students[0]
            row["student_id"] = student.resolve_id(row["student_id"], bool(status.flags))
        row.update(name=status.name, late=status.late)
        row["notes"] = _FLAG_NOTE.sub("", row["notes"])
        status.entry.add_notes(*status.flags)
        is_edited = any(row[name] for name in row.keys() - {"student_id", "status", "name", "late"})
        if row["status"] == "missing" and status.owner in present and not is_edited:
            gradebook.remove_entry(status.entry)
    listed_students = {student for status in statuses for student in status.students}
    for student in gradebook.roster.students if gradebook.roster else ():
        if student not in listed_students:
            gradebook.add_entry().row.update(
                student_id=student.ids[0], name=student.name, status="missing"
            )
