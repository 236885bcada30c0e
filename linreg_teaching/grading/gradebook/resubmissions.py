"""Replace a student's earlier notebook, keeping the scores of the answers that are unchanged."""

from linreg_lesson.homework.identity import normalize_student_id

from ..submissions.cell_mapping import collect_written_answers
from .model import REPLACED, Entry, Gradebook
from .table import get_comment_column


def replace_earlier_files(
    gradebook: Gradebook, present: list[Entry], added: list[Entry], absent: list[Entry]
) -> None:
    """Mark each `absent` entry as REPLACED if its sender has a newer notebook among `present`.

    A notebook is newer if it is in `added`, or if it was replaced and has been submitted again.
    """
    resubmitted = [
        entry
        for entry in present
        if entry.decision == REPLACED and not _list_successors(entry, present)
    ]
    for entry in resubmitted:
        entry.row["decision"] = ""
        gradebook.update_total(entry)
    for old in [entry for entry in absent if entry.is_active]:
        for new in _list_successors(old, [*added, *resubmitted])[:1]:
            old.row["decision"] = REPLACED
            print(f"Replaced an earlier notebook with {new.row['file']!r}.")
            new.add_notes(f"replaces {old.row['file']}")
            for column in _list_transferable_columns(gradebook, old, new):
                new.row[column] = old.row[column] or new.row[column]


def find_edit_target(gradebook: Gradebook, replaced: Entry, column: str) -> Entry | None:
    """Return the entry that superseded `replaced`, if its answer for `column` is the same."""
    for new in _list_successors(replaced, gradebook.entries):
        if column in _list_transferable_columns(gradebook, replaced, new):
            return new
    return None


def _list_successors(old: Entry, candidates: list[Entry]) -> list[Entry]:
    return [
        new
        for new in candidates
        if new.is_active
        and new.is_notebook
        and new.row["status"] != "blank"
        and _is_resubmission(new, old)
    ]


def _is_resubmission(new: Entry, old: Entry) -> bool:
    if new.sender and old.sender:  # A photo that came with the first notebook still counts.
        return new.sender.account == old.sender.account and old.is_notebook
    ids = normalize_student_id(new.record.typed_id), normalize_student_id(old.record.typed_id)
    return new.record.file == old.record.file and ids[1] in (ids[0], "")


def _list_transferable_columns(gradebook: Gradebook, old: Entry, new: Entry) -> list[str]:
    """Return the score and comment columns of the written answers that `old` and `new` share."""
    if normalize_student_id(old.record.typed_id) != normalize_student_id(new.record.typed_id):
        return []  # The data differ.
    old_answers, new_answers = _extract_answers(gradebook, old), _extract_answers(gradebook, new)
    return [
        column
        for name, answer in old_answers.items()
        if answer == new_answers[name]
        for column in (name, get_comment_column(name))
    ]


def _extract_answers(gradebook: Gradebook, entry: Entry) -> dict[str, list[object]]:
    """Return what each written question is scored on: its cells, else any misplaced writing."""
    notebook = gradebook.store.load_submission(entry.key).notebook
    answers = collect_written_answers(gradebook.assignment, notebook)
    names = [question.name for question in gradebook.assignment.written_questions]
    misplaced = [cell for name, cells in answers.items() if name not in names for cell in cells]
    return {
        name: [(c.source, c.attachments, c.pictures) for c in answers.get(name, misplaced)]
        for name in names
    }
