"""Parse the sender from the file name that Canvas or Moodle gives a submission."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

_CANVAS_WORD = r"\d*[^\s\d_.A-Z-][^\s_.A-Z-]*"  # lowercase, and not only digits
_CANVAS_UPLOAD_ID = r"(?:[1-9]\d*_|(?=(?:text|link)\.html$))"
_CANVAS_NAME = re.compile(
    rf"""
    (?!(?:hw|homework)[\d_]*_\d)  # A student's own name for a file, such as hw1_2027_3_final.
    (?P<name>
        (?:{_CANVAS_WORD}_)*\d\d?(?=_LATE_|_\d{{3,}}_\d{{3,}}_)  # a numbered group, such as team_2
        | {_CANVAS_WORD}(?:_{_CANVAS_WORD})*
    )
    _(?P<late>LATE_)?(?P<account>[1-9]\d*)_{_CANVAS_UPLOAD_ID}
    """,
    re.VERBOSE,
)
_CANVAS_ANONYMOUS_NAME = re.compile(
    rf"(?P<name>)(?P<late>LATE_)?(?P<account>anon_[0-9A-Za-z]+)_{_CANVAS_UPLOAD_ID}"
)
_MOODLE_NAME = re.compile(r"(?P<name>[^_]+)_(?P<account>\d+)_assignsubmission_[a-z]+")


@dataclass(frozen=True)
class Sender:
    system: str
    account: str  # For a group, Moodle gives the group's ID, and Canvas one member's.
    name: str  # a student's or a group's; empty if Canvas has anonymised the file
    late: str | None  # None if the file name does not say
    prefix: str  # A file that starts with this can be uploaded as that student's feedback.
    # Canvas renames feedback to the student's own file name, so its format must match.
    feedback_suffix: str = ".html"


def parse_sender(file: str) -> Sender | None:
    for part in re.split(r"[/\\]", file):
        if match := _MOODLE_NAME.match(part):
            return Sender("Moodle", match["account"], match["name"], None, f"{match[0]}_")
        if match := _CANVAS_ANONYMOUS_NAME.match(part) or _CANVAS_NAME.match(part):
            late, suffix = "late" if match["late"] else "", PurePosixPath(part).suffix.lower()
            return Sender("Canvas", match["account"], match["name"], late, match[0], suffix)
    return None
