"""Write a text report of each submission's code scores and errors."""

import re
from pathlib import Path

from .assignment import Assignment
from .gradebook.model import Entry, Gradebook


def write_reports(gradebook: Gradebook, directory: Path) -> None:
    directory.mkdir(exist_ok=True)
    for stale_report in directory.glob("[0-9][0-9][0-9]*_*.txt"):
        stale_report.unlink()
    for number, entry in enumerate(gradebook.entries, start=1):
        if entry.key:
            # The row number distinguishes two files with the same ID.
            owner = re.sub(r"[^A-Za-z0-9-]+", "_", entry.row["student_id"] or entry.row["file"])
            path = directory / f"{number:03}_{owner[:60]}.txt"
            path.write_text(
                _format_report(gradebook.assignment, entry), encoding="utf-8", errors="replace"
            )


def _format_report(assignment: Assignment, entry: Entry) -> str:
    result = entry.record.result
    lines = [assignment.name, f"File: {entry.row['file']}", f"ID: {entry.row['student_id']}", ""]
    for question in assignment.code_questions:
        if question.name in result.scores:
            lines.append(
                f"{question.name}: {result.scores[question.name]:g} of {question.points:g}"
            )
            lines += [f"    {comment}" for comment in result.comments.get(question.name, [])]
    if result.total is None:
        lines += ["", f"Not graded: {result.status}. Any marks above are not final."]
    else:
        max_score = sum(question.points for question in assignment.code_questions)
        lines += ["", f"Code: {result.total:g} of {max_score:g}. Writing is marked separately."]
    return "\n".join([*lines, "", *result.errors, ""])
