"""Write the totals, the feedback and the LMS gradebook. Unfinished rows get no score."""

import zipfile
from pathlib import Path

from ..gradebook.model import REPLACED, Gradebook, open_gradebook
from ..gradebook.status import SubmissionStatus, compute_statuses
from ..gradebook.updates import update_identities
from ..lms.grade_import import fill_export
from ..lms.roster import read_roster
from ..scores import format_score
from ..sheets import escape_formula, read_sheet, write_atomically, write_sheet
from . import feedback

_TOTALS_COLUMNS = [
    "student_id",
    "name",
    "file",
    "code",
    "written",
    "total",
    "late",
    "feedback",
    "waits_for",
]
_OUTPUT_NAMES = ("totals.csv", "gradebook.csv", "feedback.zip", "feedback")


def export_results(
    grades_path: Path,
    output_directory: Path,
    export_path: Path | None = None,
    column: str | None = None,
    scale: bool = False,
    maximum: float | None = None,
) -> None:
    roster = read_roster(export_path) if export_path else None
    stale_names = _list_previous_feedback(
        output_directory, [grades_path, *([export_path] if export_path else [])]
    )
    with open_gradebook(grades_path) as gradebook:
        if roster:
            gradebook.roster = roster
            update_identities(gradebook)
        statuses = compute_statuses(gradebook)
        finished = [
            status
            for status in statuses
            if status.is_counted and not status.list_blockers(gradebook.assignment)
        ]
        totals = {
            status: status.entry.sum_scores(gradebook.assignment.questions) or 0
            for status in finished
        }
        if roster and export_path:
            scores = {
                student: total for status, total in totals.items() for student in status.students
            }
            import_rows = fill_export(roster, gradebook.assignment, scores, column, scale, maximum)
            # The marking page must show the issues that this roster raises.
            write_atomically(gradebook.store.roster_path, export_path.read_bytes())
        else:
            import_rows = [["student_id", "name", column or gradebook.assignment.name]]
            for status, total in totals.items():
                owner = status.entry.row["student_id"], status.name
                import_rows.append([*map(escape_formula, owner), format_score(total)])

    names = _write_feedback(gradebook, finished, output_directory, stale_names)
    reported = _select_reported(statuses)
    rows = [row for status in reported for row in _build_totals_rows(gradebook, status, names)]
    write_sheet(output_directory / "totals.csv", [_TOTALS_COLUMNS, *rows])
    write_sheet(
        output_directory / "gradebook.csv", import_rows, roster.sheet.separator if roster else ","
    )
    _print_summary(gradebook, reported, finished, output_directory)


def _select_reported(statuses: list[SubmissionStatus]) -> list[SubmissionStatus]:
    """Return the counted rows, and one row for each owner who has none, in table order."""
    counted_owners = {status.owner for status in statuses if status.is_counted}
    uncounted = {
        status.owner: status
        for status in statuses
        if status.owner not in counted_owners and status.entry.decision != REPLACED
    }
    return [s for s in statuses if s.is_counted or uncounted.get(s.owner) is s]


def _list_previous_feedback(output_directory: Path, inputs: list[Path]) -> list[str]:
    """Return the previous export's feedback file names. Raise if other files would be lost."""
    totals = output_directory / "totals.csv"
    is_previous_export = totals.is_file() and read_sheet(totals).header == _TOTALS_COLUMNS
    for path in (output_directory / name for name in _OUTPUT_NAMES):
        is_input = path.exists() and any(file.exists() and path.samefile(file) for file in inputs)
        if is_input or (path.exists() and not is_previous_export):
            raise ValueError(f"Returning would overwrite your {path}. Change --out.")
    rows = read_sheet(totals).rows if is_previous_export else []
    return [row[_TOTALS_COLUMNS.index("feedback")].lstrip("'") for row in rows]


def _write_feedback(
    gradebook: Gradebook,
    finished: list[SubmissionStatus],
    output_directory: Path,
    stale_names: list[str],
) -> dict[SubmissionStatus, str]:
    directory = output_directory / "feedback"
    directory.mkdir(parents=True, exist_ok=True)
    for path in directory.iterdir():
        if path.name in stale_names:
            path.unlink()
    names: dict[SubmissionStatus, str] = {}
    with zipfile.ZipFile(output_directory / "feedback.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for status in finished:
            name = feedback.build_file_name(status)
            if name.casefold() in map(str.casefold, names.values()):
                name = name.replace("feedback.", f"{len(names)}_feedback.")
            names[status] = name
            content = feedback.render_file(gradebook.assignment, status, Path(name).suffix)
            (directory / name).write_bytes(content)
            if feedback.is_uploadable(status):
                archive.writestr(name, content)
    return names


def _describe_blockers(gradebook: Gradebook, status: SubmissionStatus) -> str:
    if status.is_counted:
        return "; ".join(status.list_blockers(gradebook.assignment))
    return "nothing handed in" if status.entry.row["status"] == "missing" else status.entry.decision


def _build_totals_rows(
    gradebook: Gradebook, status: SubmissionStatus, names: dict[SubmissionStatus, str]
) -> list[list[str]]:
    """Return one row, or one for each member of a group."""
    assignment, row = gradebook.assignment, status.entry.row
    groups = (assignment.code_questions, assignment.written_questions, assignment.questions)
    scores = [
        format_score(status.entry.sum_scores(questions) if status in names else None)
        for questions in groups
    ]
    blockers = _describe_blockers(gradebook, status)
    cells = [row["file"], *scores, status.late, names.get(status, ""), blockers]
    members = [(student.ids[0], student.name) for student in status.students]
    identities = members if status.is_group else [(row["student_id"], status.name)]
    return [[escape_formula(cell) for cell in (*identity, *cells)] for identity in identities]


def _print_summary(
    gradebook: Gradebook,
    reported: list[SubmissionStatus],
    finished: list[SubmissionStatus],
    output_directory: Path,
) -> None:
    def format_label(status: SubmissionStatus) -> str:
        text = status.name or status.entry.row["student_id"] or status.entry.row["file"]
        return "".join(filter(str.isprintable, text))

    print(
        f"Returned {len(finished)}, of which {sum(bool(status.late) for status in finished)} late."
    )
    if waiting := [status for status in reported if status.is_counted and status not in finished]:
        print(f"No mark yet for {len(waiting)}, whose marking is unfinished:")
        for status in waiting[:10]:
            blockers = "".join(filter(str.isprintable, _describe_blockers(gradebook, status)))
            print(f"  {format_label(status)}: {blockers}")
        if len(waiting) > 10:
            print(f"  and {len(waiting) - 10} more, listed in totals.csv")
    uncounted = [status for status in reported if not status.is_counted]
    if missing := sum(status.entry.row["status"] == "missing" for status in uncounted):
        print(f"No mark for {missing} who handed in nothing.")
    if set_aside := [format_label(s) for s in uncounted if s.entry.row["status"] != "missing"]:
        print(f"No mark, because every file is set aside: {', '.join(set_aside)}")
    if omitted := [format_label(s) for s in finished if not feedback.is_uploadable(s)]:
        print(f"Not in feedback.zip, so attach their pages by hand: {', '.join(omitted)}")
    unlisted = [format_label(status) for status in finished if not status.students]
    if gradebook.roster and unlisted:
        print(f"Marked, but not on the roster: {', '.join(unlisted)}")
    print(f"Totals: {output_directory / 'totals.csv'}")
    print(f"To import: {output_directory / 'gradebook.csv'}")
    print(f"Feedback: {output_directory / 'feedback'}, and the same as feedback.zip")
