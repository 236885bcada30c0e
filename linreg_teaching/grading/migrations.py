"""Open the files that earlier versions stored: builds, grade tables and records."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy from bs4 import BeautifulSoup

from .assignment import Assignment, Question
from .build.hidden_tests import read_tests
from .execution.result import Result
from .gradebook.table import GradeTable, Row
from .scores import parse_score

type RecordFields = dict[str, Any]

_RENAMED_RECORD_FIELDS = {
    "build": "build_digest",
    "entered": "applied_result",
    "shown": "legacy_html",
}
# One question in a version 0.1 report: its name, score, points and indented comments.
_QUESTION_REPORT = re.compile(r"^(\w+): ([\d.]+) of ([\d.]+)\n((?:    .*\n)*)", re.MULTILINE)


def migrate_record(fields: RecordFields) -> RecordFields:
    """Return the `fields` of a file in grades_records/ under their current names."""
    return {_RENAMED_RECORD_FIELDS.get(name, name): value for name, value in fields.items()}


def migrate_build(
    assignment: Assignment, members: Mapping[str, bytes], file_names: list[str], handout: Path
) -> Assignment:
    """Add the tests and private files that a version 0.1 `assignment` lacks.

    Its tests are otter's files among the zip's `members`. A name in `file_names` is private if
    the `handout` directory does not contain it.
    """
    if assignment.tests:
        return assignment
    sources = [
        members[f"tests/{question.name}.py"].decode() for question in assignment.code_questions
    ]
    return replace(
        assignment,
        tests=[test for source in sources for test in read_tests(source)],
        private_files=[n for n in file_names if handout.is_dir() and not (handout / n).exists()],
    )


def is_legacy_assignment(assignment: Assignment | None) -> bool:
    """Return whether `assignment` is absent or came from `migrate_gradebook`, with no handout."""
    return not (assignment and assignment.template)


def migrate_gradebook(
    path: Path, table: GradeTable, backup_directory: Path
) -> tuple[Assignment | None, dict[str, RecordFields]]:
    """Add the `record` column to the version 0.1 `table`, after backing up its file at `path`.

    Return the assignment and each row's record by key, recovered from the reports and the HTML
    page beside `path`. The assignment is None if those files are missing.
    """
    shutil.copyfile(path, backup_directory / "original.csv")
    reports = _read_reports(path.with_name(f"{path.stem}_feedback"))
    page = path.with_name(f"{path.stem}_written.html")
    soup = BeautifulSoup(page.read_text("utf-8") if page.exists() else "", "html.parser")
    written_questions, html_by_file = _parse_written_answers(soup)
    table.columns.append("record")
    records: dict[str, RecordFields] = {}
    for number, row in enumerate(table.rows, start=1):
        row["record"] = f"earlier{number}" if row["file"] else ""
        if row["file"]:
            result = _parse_result(row, reports.get(row["file"], ""))
            records[row["record"]] = {
                "file": row["file"],
                "typed_id": row["student_id"],
                "result": result,
                "applied_result": result,
                "legacy_html": html_by_file.get(row["file"], {}),
            }

    matches = [match for text in reports.values() for match in _QUESTION_REPORT.finditer(text)]
    points = {match[1]: float(match[3]) for match in matches}
    if not (points and soup.h1):
        return None, records
    questions = [Question(name, value, False) for name, value in points.items()] + written_questions
    questions.sort(key=lambda q: [int(digits) for digits in re.findall(r"\d+", q.name)])
    return Assignment(soup.h1.text.removesuffix(": written answers"), questions), records


def _read_reports(directory: Path) -> dict[str, str]:
    texts = [file.read_text("utf-8") for file in directory.glob("*.txt")]
    return {match[1]: text for text in texts if (match := re.search(r"^File: (.*)", text, re.M))}


def _parse_result(row: Row, report: str) -> Result:
    questions = _QUESTION_REPORT.findall(report)
    errors = re.split(r"Errors when your notebook ran from the top:|Not graded: .*", report)[1:]
    return Result(
        status=row["status"],
        scores={name: float(score) for name, score, _, _ in questions},
        comments={
            name: [line.strip() for line in text.splitlines()] for name, _, _, text in questions
        },
        errors=[line.strip() for line in "".join(errors).splitlines() if line.strip()],
    )


def _parse_written_answers(soup: BeautifulSoup) -> tuple[list[Question], dict[str, dict[str, str]]]:
    """Return the written questions, and each answer's HTML by file and question name."""
    questions: list[Question] = []
    html_by_file: dict[str, dict[str, str]] = {}
    for heading, section in zip(soup.select("h2[id]"), soup.select("div.columns"), strict=True):
        name, points = str(heading["id"]), parse_score(heading.text.rpartition("out of")[2]) or 0
        guide = section.select("aside")[0].decode_contents()
        questions.append(Question(name, points, True, guide=guide))
        for article in section.select("article"):
            label = article.select("h3")[0].extract().select("small")[0].text
            file = re.sub(r"( · (duplicate|unknown) ID)+$", "", label)
            html_by_file.setdefault(file, {})[name] = article.decode_contents()
    return questions, html_by_file
