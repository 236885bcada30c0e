"""grades.csv, which has every score and comment. The teacher may sort, edit and extend it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..assignment import Assignment
from ..scores import format_score
from ..sheets import escape_formula, read_sheet, unescape_formula, write_sheet

_LEADING_COLUMNS = ("file", "student_id", "status")
_TRAILING_COLUMNS = ("notes", "name", "late", "decision")
FIXED_COLUMNS = (*_LEADING_COLUMNS, "total", *_TRAILING_COLUMNS, "record", "revision")

type Row = dict[str, str]


def get_comment_column(question: str) -> str:
    return f"{question} comment"


@dataclass
class GradeTable:
    columns: list[str]
    rows: list[Row]
    separator: str = ","

    @classmethod
    def read_csv(cls, path: Path) -> Self:
        sheet = read_sheet(path)
        if not {*_LEADING_COLUMNS, "total"} <= set(sheet.header):
            raise ValueError(f"{path} is not a table that `linreg-lesson homework grade` wrote.")
        # The teacher's own columns may share a heading, or have none.
        columns = [
            name + "\0" * sheet.header[:i].count(name) for i, name in enumerate(sheet.header)
        ]
        rows = [
            {
                name: unescape_formula(value) if _is_text_column(name) else value
                for name, value in zip(columns, row, strict=True)
            }
            for row in sheet.rows
        ]
        return cls(columns, rows, sheet.separator)

    def add_missing_columns(self, assignment: Assignment) -> None:
        """Append any columns that `assignment` needs. `total` is the sum of the code questions."""
        coded, written = (
            [q.name for q in questions]
            for questions in (assignment.code_questions, assignment.written_questions)
        )
        required = [
            *_LEADING_COLUMNS,
            *coded,
            "total",
            *written,
            *_TRAILING_COLUMNS,
            *map(get_comment_column, written),
        ]
        required += ["record", "revision"]
        self.columns += [name for name in required if name not in self.columns]
        for row in self.rows:
            row.update({name: "" for name in self.columns if name not in row})

    def add_row(self) -> Row:
        self.rows.append(dict.fromkeys(self.columns, ""))
        return self.rows[-1]

    def set_score(self, row: Row, column: str, score: float | None) -> None:
        row[column] = format_score(score, self.separator)

    def write_csv(self, path: Path) -> None:
        header = [name.rstrip("\0") for name in self.columns]
        lines = [
            [
                escape_formula(row[name]) if _is_text_column(name) else row[name]
                for name in self.columns
            ]
            for row in self.rows
        ]
        write_sheet(path, [header, *lines], self.separator)


def _is_text_column(column: str) -> bool:
    """Return whether the grader writes text in `column`. Other columns may contain formulas."""
    return column in (*_LEADING_COLUMNS, *_TRAILING_COLUMNS) or column.endswith(
        get_comment_column("")
    )
