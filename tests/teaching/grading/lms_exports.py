"""Synthetic Canvas and Moodle file names and exports."""

import csv
import json
import zipfile
from dataclasses import dataclass

FIRST_NAMES = [
    "Ana",
    "Zoë",
    "Wei",
    "José",
    "Priya",
    "Sam",
    "Noor",
    "Ivan",
    "Mei",
    "Tomás",
    "Ada",
    "Kofi",
]
LAST_NAMES = [
    "Lee",
    "O'Neil",
    "García",
    "Okafor",
    "Nguyen",
    "Van Dam",
    "Müller",
    "Khan",
    "Rossi",
    "Kim",
]


@dataclass(frozen=True)
class Person:
    """A synthetic student. Names repeat after 120, as they do in a large class."""

    number: int
    late: bool = False

    @property
    def names(self):
        return FIRST_NAMES[self.number % 12], LAST_NAMES[self.number // 12 % 10]

    @property
    def id(self):
        return f"00{71000 + self.number}"

    @property
    def account(self):
        return str(4200 + self.number)


class Canvas:
    @staticmethod
    def format_file_name(person, original="springs.ipynb"):
        name = "".join(filter(str.isalpha, "".join(reversed(person.names)))).lower()
        return f"{name}_{'LATE_' * person.late}{person.account}_{880000 + person.number}_{original}"

    @staticmethod
    def write_export(path, people, points=8, title="Springs"):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        header += ["Quiz 1 (70)", f"{title} (71)", "Current Score"]
        rows = [
            ["", "", "", "", "", "Manual Posting", "", ""],
            ["    Points Possible", "", "", "", "", "10.00", f"{points:.2f}", "(read only)"],
            *(
                [
                    ", ".join(reversed(p.names)),
                    p.account,
                    p.id,
                    f"u{p.number}",
                    "A",
                    "7.00",
                    "",
                    "70",
                ]
                for p in people
            ),
            ["Student, Test", "9999", "", "5f3a9c", "A", "", "", ""],
        ]
        return write_csv(path, [header, *rows])

    @staticmethod
    def extract_scores(rows):
        return {row["ID"]: row["Springs (71)"] for row in rows if row["SIS User ID"]}


class Moodle:
    @staticmethod
    def format_file_name(person, original="springs.ipynb"):
        return f"{' '.join(person.names)}_{person.account}_assignsubmission_file/{original}"

    @staticmethod
    def write_export(path, people, points=8):
        header = ["Identifier", "Full name", "ID number", "Email address", "Status", "Grade"]
        header += ["Maximum grade", "Grade can be changed", "Last modified (submission)"]
        header += ["Last modified (grade)", "Feedback comments"]
        rows = [
            [f"Participant {p.account}", " ".join(p.names), p.id, f"u{p.number}@example.edu"]
            + ["Submitted for grading" + " - 2 hours 5 mins late" * p.late, "", f"{points:.2f}"]
            + ["Yes", "Monday, 4 January 2027, 9:15 AM", "-", ""]
            for p in people
        ]
        return write_csv(path, [header, *rows])

    @staticmethod
    def extract_scores(rows):
        return {row["Identifier"].removeprefix("Participant "): row["Grade"] for row in rows}


def write_csv(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path
