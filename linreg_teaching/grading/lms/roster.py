"""The class list: an export from Canvas or Moodle, or any table with a student_id column."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from linreg_lesson.homework.identity import normalize_student_id

from ..sheets import Sheet, read_sheet
from .filenames import Sender

CANVAS, WORKSHEET, MOODLE_GRADES, PLAIN = "Canvas", "Moodle", "Moodle gradebook", "plain"
_ID_COLUMNS = ("studentid", "sisuserid", "idnumber", "sisloginid", "username", "emailaddress")
_NAME_COLUMNS = ("student", "fullname", "name", "firstname", "lastname", "surname")


@dataclass(frozen=True)
class Student:
    row_index: int  # in `Sheet.rows`
    name: str
    account: str  # the number in the names of their files
    ids: tuple[str, ...]  # any of which they may type
    late: str | None  # None if the export does not say
    group: str

    def has_id(self, typed_id: str) -> bool:
        return normalize_student_id(typed_id) in map(normalize_student_id, self.ids)

    def resolve_id(self, typed_id: str, is_flagged: bool) -> str:
        """Return the roster's form of `typed_id`, or the first ID if it is empty or flagged."""
        matches = (
            roster_id
            for roster_id in self.ids
            if normalize_student_id(roster_id) == normalize_student_id(typed_id)
        )
        return next(matches, self.ids[0] if is_flagged or not typed_id else typed_id)


@dataclass(frozen=True)
class Roster:
    kind: str
    sheet: Sheet
    students: list[Student]

    def find_group(self, sender: Sender | None) -> list[Student]:
        """Return the members of the group that `sender` names, or [] if there is not just one."""
        members = self._groups.get(_normalize_group_name(sender.name), []) if sender else []
        return members if len({member.group for member in members}) == 1 else []

    @cached_property
    def _groups(self) -> dict[str, list[Student]]:
        groups = defaultdict(list)
        for student in self.students:
            if name := _normalize_group_name(student.group):
                groups[name].append(student)
        return groups

    def find_student(self, sender: Sender | None, typed_id: str) -> Student | None:
        if sender and sender.name and sender.system == self.kind:
            student = self._find_unique("account", sender.account)
            # Moodle numbers its groups, and each assignment's participants, independently.
            if student and self.kind == WORKSHEET and not _is_same_name(student.name, sender.name):
                return None
            return student
        by_name = (
            self._find_unique("name", sender.name)
            if sender and self.kind == MOODLE_GRADES
            else None
        )
        return by_name or self._find_unique("id", typed_id)

    def _find_unique(self, kind: str, text: str) -> Student | None:
        matches = self._index.get((kind, normalize_student_id(text)), set()) if text else set()
        return next(iter(matches)) if len(matches) == 1 else None

    @cached_property
    def _index(self) -> dict[tuple[str, str], set[Student]]:
        index = defaultdict(set)
        for student in self.students:
            keys = [
                ("account", student.account),
                ("name", student.name),
                *(("id", i) for i in student.ids),
            ]
            for kind, text in keys:
                index[kind, normalize_student_id(text)].add(student)
        return index


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path)
    header = [re.sub(r"[\s_]", "", name).lower() for name in sheet.header]
    if {"id", "section"} <= set(header) and header[0] in ("student", "lastname"):
        kind = CANVAS
    elif {"identifier", "grade"} <= set(header):
        kind = WORKSHEET
    elif "lastdownloadedfromthiscourse" in header:
        kind = MOODLE_GRADES
    elif "studentid" in header:
        kind = PLAIN
    else:
        raise ValueError(
            f"{path} should be a CSV file: Canvas's gradebook export, Moodle's grading worksheet "
            "(downloaded in English), or a list with student_id in its first row."
        )
    rows = [dict(zip(header, map(str.strip, row), strict=True)) for row in sheet.rows]
    students = [_parse_student(kind, row_index, row) for row_index, row in enumerate(rows)]
    # A plain list may repeat an ID.
    return Roster(
        kind, sheet, list({student.ids: student for student in students if student}.values())
    )


def _parse_student(kind: str, row_index: int, row: dict[str, str]) -> Student | None:
    name = " ".join(row[column] for column in _NAME_COLUMNS if row.get(column))
    account = re.sub(
        r"\D", "", {CANVAS: row.get("id"), WORKSHEET: row.get("identifier")}.get(kind) or ""
    )
    ids = [row[column] for column in _ID_COLUMNS if row.get(column)]
    ids += [roster_id.partition("@")[0] for roster_id in ids if "@" in roster_id]
    ids += [account] if account and (kind == CANVAS or not ids) else []
    # Canvas's rows of points and of posting rules have no account, and its test student no ID.
    is_test_student = name in ("Student, Test", "Test Student") and not row.get("sisuserid")
    if not ids or is_test_student or (kind == CANVAS and not account):
        return None
    late = "".join(re.findall(r"\d[^-]* late\b", row.get("status", "")))
    group = row.get("group", "")
    return Student(row_index, name, account, tuple(ids), late if kind == WORKSHEET else None, group)


def _normalize_group_name(name: str) -> str:
    """Return the letters and digits of `name`: each LMS drops different punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))


def _is_same_name(first: str, second: str) -> bool:
    """Compare ASCII letters, which survive any zip encoding. Moodle may add a prefix to either."""
    shorter, longer = sorted(
        (re.sub("[^a-z]", "", unicodedata.normalize("NFC", n).lower()) for n in (first, second)),
        key=len,
    )
    return shorter in longer
