"""Determine each row's owner, and what blocks returning its score."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from linreg_lesson.homework.identity import normalize_student_id

from ..assignment import Assignment
from ..execution.result import FINAL_STATUSES
from ..lms.roster import Student
from ..scores import parse_score
from .model import ACCEPTED, Entry, Gradebook

_DUPLICATE = "duplicate ID"


@dataclass(eq=False)
class SubmissionStatus:
    entry: Entry
    students: list[Student]  # on the roster; several for a group's file
    owner: object  # equal for the rows of one student or group
    is_counted: bool = False  # False for an extra or superseded file
    flags: list[str] = field(default_factory=list)

    @property
    def is_group(self) -> bool:
        return len(self.students) > 1

    @property
    def name(self) -> str:
        names = [student.group if self.is_group else student.name for student in self.students]
        sender_name = self.entry.sender.name if self.entry.sender else ""
        return next(filter(None, [*names, self.entry.row["name"]]), sender_name)

    @property
    def late(self) -> str:
        """Lateness from the roster, which reflects extensions, else the file name or the row."""
        if values := [student.late for student in self.students if student.late is not None]:
            return max(values)
        sender = self.entry.sender
        return sender.late if sender and sender.late is not None else self.entry.row["late"]

    def find_member(self, typed_id: str) -> Student | None:
        return next((student for student in self.students if student.has_id(typed_id)), None)

    @property
    def open_issues(self) -> list[str]:
        """The statuses and flags that await the teacher's decision."""
        if not self.is_counted:
            return []
        if self.entry.decision == ACCEPTED:  # Two files cannot both count.
            return [flag for flag in self.flags if flag == _DUPLICATE]
        row = self.entry.row
        is_final = row["status"] in (*FINAL_STATUSES, "missing") or row["total"].strip()
        return [*([] if is_final else [row["status"]]), *self.flags]

    def list_blockers(self, assignment: Assignment) -> list[str]:
        """Return the reasons why the score cannot be returned yet."""
        entry, reasons = self.entry, self.open_issues
        unscored = [
            question for question in assignment.questions if entry.get_score(question) is None
        ]
        if empty := [
            question.name for question in unscored if not entry.row[question.name].strip()
        ]:
            reasons.append(f"no mark for {', '.join(empty)}")
        reasons += [
            f"{question.name} is {entry.row[question.name]!r}, "
            f"not a mark from 0 to {question.points:g}"
            for question in unscored
            if question.name not in empty
        ]
        subtotals = (
            entry.sum_scores(assignment.code_questions),
            entry.sum_scores(assignment.questions),
        )
        sums = [value for value in (*subtotals, entry.record.result.total) if value is not None]
        total = parse_score(entry.row["total"])
        if not unscored and total is not None and all(abs(total - value) > 0.01 for value in sums):
            reasons.append(f"total is {total:g}, which is not the sum of the marks")
        return reasons


def compute_statuses(gradebook: Gradebook) -> list[SubmissionStatus]:
    statuses = _identify_owners(gradebook)
    by_owner = defaultdict(list)
    for status in statuses:
        if status.entry.is_active:
            by_owner[status.owner].append(status)
    for rows in by_owner.values():
        notebooks = [status for status in rows if status.entry.is_notebook]
        attempted = [status for status in notebooks if status.entry.row["status"] != "blank"]
        scored = [status for status in rows if _has_scores(gradebook, status.entry)]
        files = [status for status in rows if status.entry.row["status"] != "missing"]
        chosen = attempted or notebooks[:1] or scored[:1] or files[:1]
        for status in chosen:
            status.is_counted = True
            status.flags += [_DUPLICATE] * (len(chosen) > 1)
    _compare_typed_ids(gradebook, [status for status in statuses if status.is_counted])
    return statuses


def _has_scores(gradebook: Gradebook, entry: Entry) -> bool:
    return any(entry.row[question.name].strip() for question in gradebook.assignment.questions)


def _identify_owners(gradebook: Gradebook) -> list[SubmissionStatus]:
    """Find each entry's owner. The LMS account takes precedence over the typed ID."""
    matches = {entry: _find_students(gradebook, entry) for entry in gradebook.entries}
    # A photo has no typed ID, so it belongs to the students of its account's notebook.
    by_account = {e.sender.account: found for e, found in matches.items() if e.sender and found}
    groups = {
        student: tuple(students)
        for entry, students in matches.items()
        if len(students) > 1 and entry.is_active
        for student in students
    }
    statuses = []
    for entry, students in matches.items():
        sender, typed_id = entry.sender, normalize_student_id(entry.row["student_id"])
        if sender and not (students or typed_id):
            students = by_account.get(sender.account, [])
        members = students and groups.get(students[0], tuple(students))
        owner = members or (sender and ("account", sender.account)) or typed_id or entry
        is_unknown = gradebook.roster and not students and (sender or typed_id)
        flags = ["unknown ID"] if is_unknown else []
        statuses.append(SubmissionStatus(entry, students, owner, flags=flags))
    return statuses


def _find_students(gradebook: Gradebook, entry: Entry) -> list[Student]:
    if not (roster := gradebook.roster):
        return []
    student = roster.find_student(entry.sender, normalize_student_id(entry.row["student_id"]))
    return roster.find_group(entry.sender) or ([student] if student else [])


def _compare_typed_ids(gradebook: Gradebook, counted: list[SubmissionStatus]) -> None:
    typed_ids = {status: normalize_student_id(status.entry.record.typed_id) for status in counted}
    typed_ids = {
        status: id_key for status, id_key in typed_ids.items() if id_key and status.entry.sender
    }
    matching = {status for status, id_key in typed_ids.items() if status.find_member(id_key)}
    owner_counts = Counter(
        id_key for id_key, _ in {(id_key, status.owner) for status, id_key in typed_ids.items()}
    )
    for status, id_key in typed_ids.items():
        if status in matching:
            continue
        typed_id = status.entry.record.typed_id
        if gradebook.roster and (other := gradebook.roster.find_student(None, id_key)):
            status.flags.append(
                f"ID disagrees: typed {typed_id}, which is {other.name or 'another'}'s"
            )
        elif owner_counts[id_key] > 1:
            status.flags.append(f"ID disagrees: typed {typed_id}, as did a classmate")
        elif status.students and matching:  # If no ID matches, the export lacks that kind.
            status.flags.append(f"ID disagrees: typed {typed_id}, which is not theirs")
