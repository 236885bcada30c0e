"""Grade, mark and export a class of 150, from the LMS zip to its gradebook import."""

import re
import shutil
from dataclasses import dataclass, field

import pytest
from nbformat import v4

from tests.teaching.grading.factories import (
    build_springs,
    compute_solutions,
    find_cell_index,
    insert_code_cell,
    make_submission,
    read_rows,
    replace_source,
    run_homework,
    set_answer,
)
from tests.teaching.grading.lms_exports import Canvas, Moodle, Person, write_zip
from tests.teaching.grading.marking_page import MarkingPage, serve_marking_page

PEOPLE = [Person(n, late=n % 25 == 24) for n in range(150)]
UNFINISHED, LATECOMER, ABSENT = PEOPLE[147:]


def compute_expected_score(person, question):
    """Return the score that an answer states, so that a score on the wrong row is detected."""
    return (person.number * (3 if question == "q4" else 7) // 2 % 5) / 2


@dataclass
class Case:
    person: Person
    code: float | None = 4
    issue: str = ""
    files: dict = field(default_factory=dict)


def make_case(person):
    notebook = make_submission("springs", person.id)
    fourth, fifth = (
        f"Worth {compute_expected_score(person, q):g}: $\\pm$2.5 and $\\cancel{{n}}$"
        for q in ("q4", "q5")
    )
    first, second = set_answer(notebook, "q4", fourth), set_answer(notebook, "q5", fifth)
    case = Case(person, files={"springs.ipynb": notebook})
    match person.number:
        case 0:
            insert_code_cell(notebook, "while True: pass")
        case 1:
            insert_code_cell(notebook, "np.ones(75 * 10**9, 'b')")
        case 2:
            insert_code_cell(notebook, "for stretch in (1, 2): pass", "### 2.")
        case 3:  # The feedback cell must not let this spoil the data for the cell below.
            replace_source(
                notebook,
                "return (observed - intercept) / slope",
                "observed -= intercept\n    return observed / slope",
            )
            insert_code_cell(
                notebook, "kept = +length\nexpect(weigh, '', lambda f: f(1, 2, length))", "### 3."
            )
            replace_source(
                notebook, 'choice = "b"', 'choice = "b" if (length == kept).all() else "a"'
            )
        case 4:
            replace_source(notebook, "fit = ll.ols", "import no_such_package\nfit = ll.ols")
            case.issue = "missing package"  # The teacher gives q1 its 2 points.
        case 5:
            replace_source(
                notebook, 'choice = "b"', 'choice = "a"'
            ).metadata.homework_edition = "earlier"
            case.code, case.issue = 3, "other edition"
        case 6:
            replace_source(
                notebook, "fit.slope", f"{compute_solutions('springs', person.id)['stretch']:.4f}"
            )
            case.code = 3
        case 7:
            replace_source(notebook, person.id, PEOPLE[8].id)
            case.issue = "ID disagrees"
        case 9:
            replace_source(notebook, person.id, "")
            case.issue = "no ID"
        case 10:
            notebook.cells.remove(second)
            notebook.cells.append(v4.new_markdown_cell(fifth))
        case 11:
            second.metadata.homework, second.id = "q4", "pasted"
        case 12:
            copy = v4.new_code_cell(
                notebook.cells[find_cell_index(notebook, "# Feedback")].source,
                metadata={"homework": "q1"},
            )
            notebook.cells.insert(notebook.cells.index(first), copy)
        case 13:
            case.files["scan.pdf"] = b"%PDF"
        case 14:
            case.files, case.code, case.issue = (
                {"springs.ipynb": b'{"cells": ['},
                None,
                "unreadable",
            )
        case 15:
            case.files["zdraft.ipynb"], case.issue = (
                make_submission("springs", person.id, ["q1"]),
                "duplicate",
            )
        case number if number % 10 == 0:
            replace_source(notebook, "/ slope", "* slope")
            case.code = 3
    return case


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return tmp_path_factory.mktemp("class")


def resolve_issues(marking_page, system, cases):
    page = marking_page.page
    page.get_by_role("button", name="To decide").click()
    seen = set()
    while "✓" not in page.get_by_role("button", name="To decide").inner_text():
        marking_page.wait_for_answer()
        file, key = page.inner_text("#guide h2"), page.input_value("#student")
        (case,) = [
            w for w in cases if any(system.format_file_name(w.person, n) == file for n in w.files)
        ]
        assert case.issue and case.issue in page.inner_text("#guide")
        seen.add(case.person)
        if case.issue == "missing package":
            page.locator("#review input").first.fill("2")
        if case.issue == "duplicate" and "zdraft" not in file:
            marking_page.press_keys("ArrowDown")
            key = page.input_value("#student")
        should_set_aside = case.issue in ("unreadable", "duplicate")
        page.get_by_role("button", name="Set aside" if should_set_aside else "Accept these").click()
        has_advanced = "(key) => student.value !== key || /✓/.test(tabs.lastChild.innerText)"
        page.wait_for_function(has_advanced, arg=key)
    assert seen == {case.person for case in cases if case.issue}


def enter_scores(marking_page, count):
    for _ in range(count):
        marking_page.type_text(
            re.search(r"Worth ([\d.]+):", marking_page.wait_for_answer())[1] + "\n"
        )


@pytest.mark.parametrize("system", [Canvas, Moodle])
def test_from_zip_to_gradebook(system, course, server, tmp_path_factory):
    build = build_springs(tmp_path_factory.getbasetemp())
    directory, cases = course / system.__name__, [make_case(person) for person in PEOPLE[:-1]]
    directory.mkdir()
    table, export = directory / "grades.csv", system.write_export(directory / "export.csv", PEOPLE)
    (directory / "grades_records").mkdir()
    for record in list(
        course.glob("*/grades_records/r[0-9a-f]*")
    ):  # A notebook need not run twice.
        shutil.copy(record, directory / "grades_records")

    def grade_cases(submitted):
        files = {
            system.format_file_name(w.person, n): notebook
            for w in submitted
            for n, notebook in w.files.items()
        }
        options = ["--out", table, "--roster", export, "--timeout", 20]
        assert run_homework("grade", build, write_zip(directory / "s.zip", files), *options) == 0

    grade_cases(cases[:-1])
    with serve_marking_page(table) as url:
        marking_page = MarkingPage(server.browser, url)
        resolve_issues(marking_page, system, cases)
        marking_page.page.get_by_role("button", name="q4").click()
        enter_scores(marking_page, 60)
        marking_page.wait_until_saved()
        marking_page.close()
        grade_cases(cases)
        marking_page = MarkingPage(server.browser, url)
        enter_scores(marking_page, 148 - 60)
        marking_page.press_keys("Enter")
        for _ in range(148):
            if marking_page.page.inner_text("#about").startswith(UNFINISHED.id):
                marking_page.press_keys("Enter")
            else:
                enter_scores(marking_page, 1)
        marking_page.wait_until_saved()
        marking_page.close()
    assert not marking_page.errors

    assert run_homework("return", table, "--out", directory / "out", "--gradebook", export) == 0
    expected = {person.account: "" for person in PEOPLE}
    for case in cases:
        if case.code is not None and case.person != UNFINISHED:
            total = (
                case.code
                + compute_expected_score(case.person, "q4")
                + compute_expected_score(case.person, "q5")
            )
            expected[case.person.account] = f"{total:g}"
    assert system.extract_scores(read_rows(directory / "out" / "gradebook.csv")) == expected
    totals = read_rows(directory / "out" / "totals.csv")
    assert {row["student_id"] for row in totals if row["late"]} >= {
        p.id for p in PEOPLE[:-1] if p.late
    }
    assert sum(bool(row["late"]) for row in totals if row["file"]) == 5
    accounts = {person.id: person.account for person in PEOPLE}
    returned = [row for row in totals if row["feedback"]]
    assert len(returned) == len(list((directory / "out" / "feedback").iterdir())) == 147
    for row in returned:
        account = accounts[row["student_id"]]
        assert f"_{account}_" in row["feedback"]
        page = (directory / "out" / "feedback" / row["feedback"]).read_text("utf-8")
        assert row["feedback"].endswith(".ipynb" if system is Canvas else ".html")
        assert f"{'**' if system is Canvas else '<strong>'}{expected[account]} of 8" in page
