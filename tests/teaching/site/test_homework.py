"""Homework completed on the site gets the same score as in JupyterLab."""

import csv

import nbformat
import pytest
from playwright.sync_api import expect

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.cli import main
from linreg_teaching.site.course import read_course

pytestmark = pytest.mark.slow
HOMEWORK = [chapter for chapter in read_course(NOTEBOOKS) if chapter.kind == "homework"]
HASH_DATA_SOURCE = """
import hashlib, numpy as np, linreg_lesson as ll
def hash_data(name):
    data = vars(ll.homework.data(name, "ab1234"))
    text = str({key: np.asarray(value).tolist() for key, value in data.items()})
    return hashlib.sha256(text.encode()).hexdigest()
"""


def test_student_data_match_between_pyodide_and_cpython(open_page):
    names = [chapter.name for chapter in HOMEWORK]
    exec(HASH_DATA_SOURCE, desktop := {})
    driver = open_page("00_start_here.html")
    printed = driver.run_cell(
        driver.get_cell("exercise:"), f"{HASH_DATA_SOURCE}print(*map(hash_data, {names}))"
    )
    assert printed.split() == [desktop["hash_data"](name) for name in names]


def test_downloaded_notebook_scores_the_same_as_a_jupyterlab_notebook(open_page, tmp_path):
    build_directory, submissions, grades = (
        tmp_path / "hw1",
        tmp_path / "in",
        tmp_path / "grades.csv",
    )
    assert (
        main(
            [
                "homework",
                "build",
                str(NOTEBOOKS / "instructor/hw1.md"),
                "--out",
                str(build_directory),
            ]
        )
        == 0
    )
    chapter = HOMEWORK[0]
    solutions = nbformat.read(build_directory / "solutions" / "hw1.ipynb", 4).cells
    solved = {}
    for cell in solutions:
        if cell.cell_type == "code" and "# Feedback" not in cell.source:
            solved.setdefault(cell.metadata.get("homework"), []).append(cell.source)

    driver, lab_notebook = open_page(chapter.url), nbformat.from_dict(chapter.notebook)
    first, count = driver.get_cell("answer:"), driver.page.locator(".checklist .count")
    expect(driver.get_cell("feedback:")).to_be_hidden()
    first.get_by_role("button", name="Add a cell").click()  # Inserted before the feedback cell.
    expect(driver.get_cell("added:").locator(".cm-content")).to_be_focused()
    driver.wait_until_ready()
    driver.run_cell(first, "mse_promise = avoidable = unavoidable = -1")
    expect(driver.get_cell("feedback:").locator(".unmet").first).to_be_visible()
    expect(count).to_have_text("0 of 10 done. Look again at number 1.")
    for cell, node in zip(chapter.cells, lab_notebook.cells, strict=True):
        if cell.role == "written":
            node.source = f"Since $x > 0$, my answer to {node.metadata.homework} follows."
            driver.get_cell(cell.key).locator("textarea").fill(node.source)
        elif cell.role == "identity":
            node.source = cell.source.replace('student_id = ""', 'student_id = "ab1234"')
            assert "ab1234" in driver.run_cell(driver.get_cell(cell.key), node.source)
        elif cell.role == "answer":
            node.source = "\n".join(solved[node.metadata.homework])
            driver.run_cell(driver.get_cell(cell.key), node.source)
    feedback = "".join(driver.page.locator('[data-role="feedback"] .output').all_inner_texts())
    assert "✓" in feedback and not {"✗", "○"} & set(feedback)
    expect(count).to_have_text("10 of 10 done.")

    submissions.mkdir()
    driver.download_notebook(submissions)
    nbformat.write(lab_notebook, submissions / "lab.ipynb")
    assert (
        main(["homework", "grade", str(build_directory), str(submissions), "--out", str(grades)])
        == 0
    )
    with grades.open(encoding="utf-8-sig") as file:
        ignored_columns = dict.fromkeys(["file", "notes", "record"])
        site, lab = (row | ignored_columns for row in csv.DictReader(file))
    assert site == lab and float(site["total"]) == 18
    assert driver.errors == []
