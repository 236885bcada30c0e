"""The JSON that the marking page receives, and the edits that it may make."""

from dataclasses import asdict
from typing import Any

from ..gradebook.model import ACCEPTED, REPLACED, SET_ASIDE, Entry, Gradebook
from ..gradebook.resubmissions import find_edit_target
from ..gradebook.status import SubmissionStatus, compute_statuses
from ..gradebook.table import get_comment_column
from ..migrations import is_legacy_assignment
from ..scores import NUMBER_PATTERN, parse_score
from ..submissions.cell_mapping import collect_written_answers


def serialize_assignment(gradebook: Gradebook) -> dict[str, Any]:
    assignment = gradebook.assignment
    question_data = [
        asdict(question) | {"score_pattern": NUMBER_PATTERN} for question in assignment.questions
    ]
    is_legacy = is_legacy_assignment(assignment)  # If so, the rubrics are HTML.
    return {"name": assignment.name, "questions": question_data, "is_legacy": is_legacy}


def serialize_students(gradebook: Gradebook) -> list[dict[str, Any]]:
    statuses = [status for status in compute_statuses(gradebook) if status.entry.key]
    return [_serialize_student(gradebook, status, statuses) for status in statuses]


def _serialize_student(
    gradebook: Gradebook, status: SubmissionStatus, statuses: list[SubmissionStatus]
) -> dict[str, Any]:
    entry, result = status.entry, status.entry.record.result
    return {
        "key": entry.key,
        "name": status.name,
        "file": entry.row["file"],
        "late": status.late,
        "is_counted": status.is_counted,
        "open_issues": status.open_issues,
        "flags": status.flags,
        "errors": result.errors,
        "comments": result.comments,
        "has_sender": bool(entry.sender and entry.sender.name),
        "cells": {name: entry.row[name] for name in _list_editable_columns(gradebook)},
        "other_files": [
            {"key": other.entry.key, "file": other.entry.row["file"]}
            for other in statuses
            if other.owner == status.owner and other.entry.row["status"] == "unreadable"
        ],
    }


def _list_editable_columns(gradebook: Gradebook) -> list[str]:
    scores = [question.name for question in gradebook.assignment.questions]
    comments = [
        get_comment_column(question.name) for question in gradebook.assignment.written_questions
    ]
    return [*scores, *comments, "student_id", "decision"]


def serialize_submission(gradebook: Gradebook, key: str) -> dict[str, Any]:
    record, notebook = (
        _find_entry(gradebook, key).record,
        gradebook.store.load_submission(key).notebook,
    )
    answers = (
        collect_written_answers(gradebook.assignment, notebook)
        if _find_entry(gradebook, key).is_notebook
        else {}
    )
    return {
        "answers": {name: [asdict(cell) for cell in cells] for name, cells in answers.items()},
        "cells": [asdict(cell) for cell in notebook.cells],
        "figures": record.result.figures,
        "legacy_html": record.legacy_html,
    }


def apply_edit(gradebook: Gradebook, key: str, column: str, value: str) -> bool:
    """Save `value`, and return False if it cannot count because the answer has been replaced."""
    entry = _find_entry(gradebook, key)
    _set_cell(gradebook, entry, column, value)
    if entry.decision != REPLACED:
        return True
    if target := find_edit_target(gradebook, entry, column):
        _set_cell(gradebook, target, column, value)
    return target is not None


def _set_cell(gradebook: Gradebook, entry: Entry, column: str, value: str) -> None:
    question = next((q for q in gradebook.assignment.questions if q.name == column), None)
    if column not in _list_editable_columns(gradebook):
        raise ValueError(f"The page cannot change {column}.")
    if column == "decision" and value not in ("", ACCEPTED, SET_ASIDE):
        raise ValueError(f"{value!r} is not a decision.")
    if question and value.strip():
        score = parse_score(value, question.points)
        if score is None:
            raise ValueError(f"{column} takes a mark from 0 to {question.points:g}.")
        gradebook.table.set_score(entry.row, column, score)
    else:
        entry.row[column] = value
    if column == "decision" or (question and not question.written):
        gradebook.update_total(entry)
    gradebook.journal.record_edit(entry.row, column)
    gradebook.after_save_callbacks.append(gradebook.journal.save_edits)


def _find_entry(gradebook: Gradebook, key: str) -> Entry:
    for entry in gradebook.entries:
        if entry.key == key:
            return entry
    raise ValueError("This student's row is no longer in the table. Reload the page.")
