"""Fill in an LMS's gradebook export with scores, for importing again."""

import re

from ..assignment import Assignment
from ..scores import format_score, parse_score
from ..sheets import escape_formula
from .roster import CANVAS, MOODLE_GRADES, PLAIN, WORKSHEET, Roster, Student

_MOODLE_GENERATED_COLUMN = re.compile(r"\((Real|Percentage|Letter|Feedback)\)$|^Last downloaded")


def fill_export(
    roster: Roster,
    assignment: Assignment,
    scores: dict[Student, float],
    column: str | None = None,
    scale: bool = False,
    maximum: float | None = None,
) -> list[list[str]]:
    """Return the rows to import, without other assignments' columns.

    A student who is not in `scores` keeps the exported value. Scores are scaled to `maximum` if it
    is given, or to the export's maximum if `scale` is true.
    """
    header, rows = list(roster.sheet.header), [list(row) for row in roster.sheet.rows]
    identity_columns, candidates = _classify_columns(roster)
    column_index = (
        header.index("Grade")
        if roster.kind == WORKSHEET
        else _choose_column(header, candidates, assignment, column)
    )
    is_new_column = column_index is None
    if column_index is None:
        column_index = len(header)
        header.append(column or assignment.name)
        rows = [[*row, ""] for row in rows]
    # An LMS reads a decimal point in any language, but a spreadsheet goes by the separator.
    separator = roster.sheet.separator if roster.kind == PLAIN else ","
    points_row = next((row for row in rows if row[0].strip() == "Points Possible"), None)
    if is_new_column and points_row:
        points_row[column_index] = format_score(maximum or assignment.points)
    if roster.kind == PLAIN and not scale:  # No LMS imports it, so it has no maximum of its own.
        maximum = maximum or assignment.points
    stated_maximum = parse_score(points_row[column_index] if points_row else _read_maximum(roster))
    factor = _compute_factor(header[column_index], assignment, stated_maximum, maximum, scale)
    for student, score in scores.items():
        row = rows[student.row_index]
        if row[column_index].strip().upper() != "EX":  # Canvas's word for excused
            row[column_index] = format_score(round(score * factor, 2), separator)
    output_columns = sorted({*identity_columns, column_index})
    return [[_escape_cell(line[i]) for i in output_columns] for line in (header, *rows)]


def _read_maximum(roster: Roster) -> str:
    """Return the text of a Moodle worksheet's maximum, or "" if it has none."""
    header = [name.casefold() for name in roster.sheet.header]
    if "maximum grade" not in header or not roster.sheet.rows:
        return ""
    return roster.sheet.rows[0][header.index("maximum grade")]


def _compute_factor(
    heading: str,
    assignment: Assignment,
    stated_maximum: float | None,
    maximum: float | None,
    scale: bool,
) -> float:
    """Return the scale factor, given the export's `stated_maximum` and the user's `maximum`."""
    if not stated_maximum:
        if not maximum:
            raise ValueError(
                f"The export states no maximum for {heading}. Look it up in the gradebook and add "
                f"it, as in --maximum 100. The {assignment.points:g} points are then scaled to it."
            )
        return maximum / assignment.points
    mismatch = f"In the export, {heading} is out of {stated_maximum:g}, but"
    if maximum and abs(stated_maximum - maximum) > 0.01:
        raise ValueError(f"{mismatch} --maximum is {maximum:g}.")
    if scale or maximum:
        return stated_maximum / assignment.points
    if abs(stated_maximum - assignment.points) > 0.01:
        raise ValueError(
            f"{mismatch} {assignment.name} has {assignment.points:g} points. "
            "Change that and export again, or add --scale."
        )
    return 1


def _escape_cell(cell: str) -> str:
    """Escape formulas, but not numbers or Moodle's "-", which must be imported unchanged."""
    return cell if re.fullmatch(r"[-\d.,]*", cell) else escape_formula(cell)


def _classify_columns(roster: Roster) -> tuple[list[int], list[int]]:
    """Return the indices of the identity columns and of the assignment columns."""
    header = list(enumerate(roster.sheet.header))
    if roster.kind == CANVAS:
        last = roster.sheet.header.index("Section")
        return list(range(last + 1)), [i for i, name in header if re.search(r" \(\d+\)$", name)]
    if roster.kind == MOODLE_GRADES:
        scores = [i for i, name in header if name.endswith("(Real)") and " total " not in name]
        return [i for i, name in header if not _MOODLE_GENERATED_COLUMN.search(name)], scores
    # Moodle keeps its existing comments if their column is omitted.
    return [i for i, name in header if name != "Feedback comments"], []


def _choose_column(
    header: list[str], candidates: list[int], assignment: Assignment, column: str | None
) -> int | None:
    """Return the index of the assignment's column, or None if it needs a new one."""
    if column:
        matches = [i for i, name in enumerate(header) if column in (name, _extract_title(name))]
    else:
        expected = _normalize_title(assignment.name)
        matches = [i for i in candidates if _normalize_title(_extract_title(header[i])) == expected]
        matches = matches or [
            i for i in candidates if expected in _normalize_title(_extract_title(header[i]))
        ]
    if len(matches) == 1:
        return matches[0]
    if not matches and (column or not candidates):
        return None
    options = "".join(f'\n  --column "{header[i]}"' for i in matches or candidates)
    raise ValueError(
        f"Which column is {assignment.name}? Add one of these, or a new name:{options}"
    )


def _extract_title(heading: str) -> str:
    return re.sub(r"^Assignment: | \((\d+|Real)\)$", "", heading)


def _normalize_title(title: str) -> str:
    """Pad and normalize `title`, so that hw1 matches "Homework 01: parcels" but not "HW 10"."""
    tokens = re.findall(r"[^\W\d_]+|\d+", title.casefold().replace("homework", "hw"))
    return f" {' '.join(word.lstrip('0') for word in tokens)} "
