"""Rosters, identities and gradebooks."""

import shutil
import zipfile

import pytest

from linreg_teaching.grading.assignment import Assignment, Question
from linreg_teaching.grading.lms.filenames import parse_sender
from linreg_teaching.grading.lms.grade_import import fill_export
from linreg_teaching.grading.lms.roster import read_roster
from tests.teaching.grading.factories import (
    edit_table,
    load_parts,
    make_submission,
    read_rows,
    run_homework,
)
from tests.teaching.grading.lms_exports import Canvas, Moodle, Person, write_csv, write_zip

PEOPLE = [Person(n) for n in range(4)]
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("file", "account", "late"),
    [
        ("leeann_4201_88_hw1-2.ipynb", "4201", ""),
        ("submissions/müllerzoë_LATE_17_5_hw_1_2_3.ipynb", "17", "late"),
        ("leeann_4201_88_work.zip/hw1.ipynb", "4201", ""),
        ("m├╝llerzoe\u0308_17_5_hw1.ipynb", "17", ""),
        ("leeann_4201_text.html", "4201", ""),
        ("Ann Lee_31_assignsubmission_file_/hw1.ipynb", "31", None),
        ("Ann Lee_31_assignsubmission_file_hw1.ipynb", "31", None),
        ("leeann_4201_880_71000_hw1.ipynb", "4201", ""),
        ("team_2_4201_880_hw1.ipynb", "4201", ""),
        ("team_2_LATE_4201_880_hw1.ipynb", "4201", "late"),
        ("homeworkgroup1_4201_880_hw1.ipynb", "4201", ""),
        ("1stteam_4201_880_hw1.ipynb", "4201", ""),
        ("3_4201_880_hw1.ipynb", "4201", ""),
        ("anon_12345_880_hw1.ipynb", "anon_12345", ""),
        ("LATE_anon_qB7xZ_880_hw1.ipynb", "anon_qB7xZ", "late"),
        ("14_10_2027_hw1.ipynb", None, None),
        ("hw1_2027_3_final.ipynb", None, None),
        ("ann_2027_01_04_final.ipynb", None, None),
        ("Ann_1/hw1.ipynb", None, None),
    ],
)
def test_the_sender_is_read_from_the_name(file, account, late):
    sender = parse_sender(file)
    assert (sender and sender.account, sender and sender.late) == (account, late)


@pytest.mark.parametrize(
    "content",
    [
        b"student_id\n007\nAB1\n007\n",
        b"\xef\xbb\xbfStudent ID,Name\r\n007,Zo\xc3\xab\r\n\r\n AB1 ,\r\n",
        b'Name;student_id\n"Zo\xeb, A";007\n;AB1\n;\n',
        "Name\tstudent_id\nZoë\t007\n\tAB1\n".encode("utf-16"),
    ],
)
def test_rosters_as_spreadsheets_save_them(content, tmp_path):
    (tmp_path / "roster.csv").write_bytes(content)
    assert [student.ids for student in read_roster(tmp_path / "roster.csv").students] == [
        ("007",),
        ("AB1",),
    ]


@pytest.mark.parametrize("content", [b"name\nAnn\n", b"", b"PK\3\4\0\x81\xff"])
def test_a_roster_without_ids_is_explained(content, tmp_path):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(ValueError, match="student_id in its first row"):
        read_roster(tmp_path / "roster.csv")


def fill_first_score(export, **options):
    roster = read_roster(export)
    return fill_export(roster, load_parts("hw1").assignment, {roster.students[0]: 22.5}, **options)


def test_a_canvas_import_keeps_its_rows_and_one_score_column(tmp_path):
    assert fill_first_score(
        Canvas.write_export(tmp_path / "e.csv", PEOPLE[:2], 30, "Homework 01: parcels")
    ) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 01: parcels (71)"],
        ["", "", "", "", "", ""],
        ["    Points Possible", "", "", "", "", "30.00"],
        ["Lee, Ana", "4200", "0071000", "u0", "A", "22.5"],
        ["Lee, Zoë", "4201", "0071001", "u1", "A", ""],
        ["Student, Test", "9999", "", "5f3a9c", "A", ""],
    ]


def test_the_column_and_the_scale_are_never_guessed(tmp_path):
    export = Canvas.write_export(tmp_path / "e.csv", PEOPLE, 100, "HW 10")
    with pytest.raises(ValueError, match=r'--column "HW 10 \(71\)"'):
        fill_first_score(export)
    with pytest.raises(ValueError, match="out of 100, but hw1 has 30"):
        fill_first_score(export, column="HW 10")
    assert fill_first_score(export, column="HW 10", scale=True)[3][-1] == "75"
    assert [row[-1] for row in fill_first_score(export, column="Parcels")[:4]] == [
        "Parcels",
        "",
        "30",
        "22.5",
    ]
    with pytest.raises(ValueError, match="out of 100"):
        fill_first_score(Moodle.write_export(export, PEOPLE, 100))


def test_a_moodle_gradebook_export_is_accepted(tmp_path):
    header = ["First name", "Last name", "ID number", "Email address", "Assignment: HW1 (Real)"]
    header += ["Course total (Real)", "Last downloaded from this course"]
    export = write_csv(
        tmp_path / "e.csv", [header, ["Ana", "Lee", "7", "a@example.edu", "-", "-", "1"]]
    )
    assert fill_first_score(export, maximum=30) == [
        header[:5],
        ["Ana", "Lee", "7", "a@example.edu", "22.5"],
    ]
    assert (
        read_roster(export)
        .find_student(parse_sender(Moodle.format_file_name(PEOPLE[0])), "")
        .ids[0]
        == "7"
    )


def fill_real_export(shared, name, **options):
    """Return the first student's imported cell, for a score of 2.5 out of 3."""
    roster = read_roster(shared / "inputs" / "moodle" / f"{name}.csv")
    assignment = Assignment("quiz", [Question("q1", 3, False)])
    column = "Assignment: quiz (Real)" if name.startswith("gradebook") else "Grade"
    header, first, *_ = fill_export(
        roster, assignment, {roster.students[0]: 2.5}, column, **options
    )
    return first[header.index(column)]


@pytest.mark.parametrize("name", ["individual_worksheet", "group_worksheet"])
def test_a_real_worksheet_states_its_maximum(name, shared):
    assert fill_real_export(shared, name, scale=True) == "83.33"
    with pytest.raises(ValueError, match="out of 100, but quiz has 3"):
        fill_real_export(shared, name)
    with pytest.raises(ValueError, match="out of 100, but --maximum is 10"):
        fill_real_export(shared, name, maximum=10)


@pytest.mark.parametrize("name", ["gradebook_comma", "gradebook_semicolon"])
def test_a_real_gradebook_export_requires_a_maximum(name, shared):
    for scale in (False, True):
        with pytest.raises(ValueError, match="--maximum"):
            fill_real_export(shared, name, scale=scale)
    assert fill_real_export(shared, name, maximum=100) == "83.33"
    assert fill_real_export(shared, name, maximum=3) == "2.5"


@pytest.mark.parametrize("points", ["", "0.00"])
def test_a_canvas_column_without_points_requires_a_maximum(points, tmp_path):
    export = Canvas.write_export(tmp_path / "e.csv", PEOPLE, 55, "hw1")
    export.write_bytes(export.read_bytes().replace(b"55.00", points.encode()))
    with pytest.raises(ValueError, match="--maximum"):
        fill_first_score(export, scale=True)


def test_a_moodle_number_is_trusted_only_with_the_right_name(shared):
    roster = read_roster(shared / "inputs" / "moodle" / "individual_worksheet.csv")
    expected = {"Team A": None, "Student One": None, "Élève Deux-Trois": "4", "Participant": None}
    expected["Élève Deux-Trois".encode().decode("cp437")] = "4"
    for name, account in expected.items():
        student = roster.find_student(parse_sender(f"{name}_4_assignsubmission_file/a.ipynb"), "")
        assert (student and student.account) == account


@pytest.fixture(scope="module")
def graded(springs, tmp_path_factory):
    """With no roster. The third student has mistyped their ID, and the fourth is absent."""
    directory = tmp_path_factory.mktemp("graded")
    typed = [PEOPLE[0].id, "u1", "0071020"]
    files = {
        Canvas.format_file_name(p): make_submission("springs", i)
        for p, i in zip(PEOPLE, typed, strict=False)
    }
    assert (
        run_homework(
            "grade", springs, write_zip(directory / "c.zip", files), "--out", directory / "g.csv"
        )
        == 0
    )
    edit_table(directory / "g.csv", lambda _: {"q4": "1.5", "q5": "2", "q5 comment": "<b>Good</b>"})
    return directory


@pytest.fixture
def table(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "copy") / "g.csv"


def export_scores(table):
    export, output_directory = (
        Canvas.write_export(table.parent / "e.csv", PEOPLE),
        table.parent / "out",
    )
    assert run_homework("return", table, "--out", output_directory, "--gradebook", export) == 0
    return list(Canvas.extract_scores(read_rows(output_directory / "gradebook.csv")).values())


@slow
def test_an_id_mismatch_blocks_the_score_until_accepted(table, capsys):
    assert export_scores(table) == ["7.5", "7.5", "", ""]
    assert "Lee, Wei: ID disagrees: typed 0071020" in capsys.readouterr().out
    edit_table(table, lambda _: {"decision": "Accepted"})
    assert export_scores(table) == ["7.5", "7.5", "7.5", ""]
    with zipfile.ZipFile(table.parent / "out" / "feedback.zip") as archive:
        page = archive.read(Canvas.format_file_name(PEOPLE[0], "feedback.ipynb")).decode()
    assert "7.5 of 8" in page


@slow
@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"q5": ""}, "no mark for q5"),
        ({"q5": "22"}, "q5 is '22', not a mark from 0 to 2"),
        ({"q1": "nan"}, "q1 is 'nan'"),
        ({"total": "3"}, "total is 3, which is not the sum"),
        ({"status": "missing package", "total": ""}, "missing package"),
    ],
)
def test_unfinished_marking_removes_an_exported_score_and_feedback(cells, reason, table):
    export_scores(table)
    edit_table(table, lambda row: cells if row["student_id"] == PEOPLE[0].id else None)
    assert export_scores(table)[0] == ""
    first = read_rows(table.parent / "out" / "totals.csv")[0]
    assert (first["total"], first["feedback"]) == ("", "")
    assert reason in first["waits_for"]
    assert len(list((table.parent / "out" / "feedback").iterdir())) == 1


@slow
def test_scores_for_a_missing_submission_are_exported(table):
    export_scores(table)
    scores = dict.fromkeys(["q1", "q2", "q3", "q4", "q5"], "1")
    edit_table(table, lambda row: scores if row["status"] == "missing" else None)
    assert export_scores(table)[3] == "5"


@slow
def test_returning_overwrites_none_of_the_teachers_files(table, capsys):
    export = Canvas.write_export(table.parent / "gradebook.csv", PEOPLE)
    before = export.read_bytes()
    assert run_homework("return", table, "--out", table.parent, "--gradebook", export) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert export.read_bytes() == before
