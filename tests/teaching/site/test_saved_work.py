"""Editing, saving, exporting and importing a student's work."""

import json
import shutil

import nbformat
import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.site.cells import read_cells
from tools.website import PageDriver, serve_site

pytestmark = pytest.mark.slow

LESSON = "00_start_here.html"
EXERCISE = "exercise:first_prediction"
CHECK = '\nll.check("first_prediction", first_prediction)'
CORRECT_SOURCE = f"first_prediction = 2 + 0.6 * 5{CHECK}"
LOCAL_STORAGE_QUOTA_CHARACTERS = 5 * 2**20
SPY_ON_PERSIST = """() => {
    window.persistCallCount = 0;
    navigator.storage.persist = async () => ++window.persistCallCount > 0;
}"""
COUNT_STORED_PHOTOS = """async () => {
    const getResult = (request) =>
        new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
    const name = `linreg-lesson ${new URL(".", location.href).pathname} attachments`;
    const database = await getResult(indexedDB.open(name));
    return getResult(database.transaction("attachments").objectStore("attachments").count());
}"""


def get_editor(cell):
    cell.scroll_into_view_if_needed()
    return cell.locator(".cm-content")


def test_exercise_check_help_persistence_and_reset(open_page):
    driver = open_page(LESSON)
    cell, task_count = (
        driver.get_cell(EXERCISE),
        driver.page.locator("#contents [aria-current] .task-count"),
    )
    checklist_link = driver.page.locator(f'.checklist [data-task^="{EXERCISE}"]')
    expect(cell.locator(".output .linreg-note")).to_be_hidden()
    cell.get_by_role("button", name="Run").click()
    expect(cell.get_by_text("Your turn")).to_be_visible()
    wrong = driver.run_cell(cell, f"first_prediction = 0.6 * 5{CHECK}")
    assert "Not yet" in wrong and "ll.hint" not in wrong
    expect(checklist_link).to_have_accessible_name("1: needs another look")
    for kind in ("Hint", "Solution"):
        expect(cell.locator(".help", has_text=f"{kind}.")).to_be_hidden()
        cell.get_by_role("button", name=kind).click()
        expect(cell.locator(".help", has_text=f"{kind}.")).to_be_visible()
    error = driver.run_cell(cell, "x = 1\nprint('<b>so far</b>')\nx / 0")
    assert error.startswith("<b>so far</b>") and "line 3" in error and "session.py" not in error
    assert "Right" in driver.run_cell(cell, CORRECT_SOURCE)
    expect(task_count).to_contain_text("1/")
    expect(checklist_link).to_have_accessible_name("1: done")

    driver.page.reload()
    expect(cell.locator(".output")).to_contain_text("Right")
    cell.get_by_role("button", name="Start over").click()
    expect(get_editor(cell)).to_contain_text("first_prediction = ...")
    expect(task_count).to_be_empty()
    driver.page.locator("#notices").get_by_text("Undo").click()
    expect(get_editor(cell)).to_contain_text("2 + 0.6 * 5")
    assert driver.errors == []


def test_undo_is_dismissed_after_a_newer_edit(open_page, server):
    server.blocked_paths.add(".pack")
    driver = open_page(LESSON)
    cell, undo = driver.get_cell(EXERCISE), driver.page.locator('[data-action-label="Undo"]')
    driver.type_source(cell, "old = 1")
    driver.page.evaluate("() => { window.setTimeout = () => 0; }")  # Disables auto-dismissal.
    cell.get_by_role("button", name="Start over").click()
    assert undo.count() == 1
    driver.type_source(cell, "new = 2")
    assert undo.count() == 0


def test_text_can_be_added_under_a_cell_and_removed(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    driver = open_page(LESSON)
    driver.get_cell(EXERCISE).get_by_role("button", name="Add text").click()
    added = driver.get_cell("added:")
    expect(added.locator("textarea")).to_be_focused()
    driver.page.keyboard.insert_text("My own report - in six words.")
    driver.page.reload()
    expect(added.locator(".words")).to_have_text("6 words")
    cells = nbformat.read(driver.download_notebook(tmp_path), 4).cells
    (index,) = (i for i, cell in enumerate(cells) if cell.source.startswith("My own report"))
    assert cells[index].cell_type == "markdown" and CHECK in cells[index - 1].source
    added.get_by_role("button", name="Remove").click()
    expect(added).to_have_count(0)


def test_two_tabs_do_not_overwrite_each_other(open_page, server):
    server.blocked_paths.add(".pack")  # Saving does not wait for Python.
    first, second = open_page(LESSON), open_page(LESSON)
    first.type_source(first.get_cell(EXERCISE), "first_prediction = 1")
    second.type_source(second.get_cell("exercise:variance_by_hand"), "# from the second tab")
    expect(get_editor(second.get_cell(EXERCISE))).to_have_text("first_prediction = 1")
    first.page.reload()
    expect(get_editor(first.get_cell(EXERCISE))).to_have_text("first_prediction = 1")
    expect(get_editor(first.get_cell("exercise:variance_by_hand"))).to_have_text(
        "# from the second tab"
    )


def test_saved_work_survives_a_changed_cell_key(site_directory, browser, tmp_path):
    directory = shutil.copytree(
        site_directory, tmp_path / "site", ignore=shutil.ignore_patterns("*.pack")
    )
    with serve_site(directory) as server, browser.new_context() as context:
        driver = PageDriver(context, server, LESSON)
        code_cell = driver.page.locator('[data-role="code"]:not(.folded)').first
        key = code_cell.get_attribute("data-key")
        driver.type_source(code_cell, "mine = 1")
        driver.type_source(driver.get_cell(EXERCISE), CORRECT_SOURCE)
        for path in (directory / LESSON, directory / "notebooks" / "00_start_here.ipynb"):
            path.write_text(path.read_text("utf-8").replace(key, "code:rewritten:1"), "utf-8")
        driver.page.goto(f"{server.url}{LESSON}?again")
        expect(get_editor(driver.get_cell(EXERCISE))).to_contain_text("2 + 0.6 * 5")
        expect(get_editor(driver.page.locator('[data-role="earlier"]'))).to_have_text("mine = 1")
        last = nbformat.read(driver.download_notebook(tmp_path), 4).cells[-1]
        assert (last.cell_type, last.source) == ("raw", "mine = 1")


def test_storage_quota_error_is_reported_and_download_still_works(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    driver = open_page(LESSON)
    driver.page.evaluate("""() => {
        for (let size = 1 << 22, i = 0; size; i++) {
            try { localStorage.setItem(i, "x".repeat(size)); } catch { size >>= 1; }
        }
    }""")
    driver.type_source(driver.get_cell(EXERCISE), CORRECT_SOURCE)
    expect(driver.page.locator("#notices")).to_contain_text("could not be saved")
    assert CORRECT_SOURCE in [
        cell.source for cell in nbformat.read(driver.download_notebook(tmp_path), 4).cells
    ]


def test_jupyterlab_notebook_round_trips(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    notebook = nbformat.read(NOTEBOOKS / "homework" / "hw1.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('student_id = ""', 'student_id = "ab1"')
        cell.source = cell.source.replace("= ...", "= 1")
        if cell.source.startswith("> **Type your answer"):
            cell.source = f"My answer to {cell.metadata.homework}: $x^2$"
    notebook.cells.insert(6, nbformat.v4.new_code_cell("scratch = 2"))
    notebook.cells.insert(7, nbformat.v4.new_markdown_cell("A note"))
    nbformat.write(notebook, file := tmp_path / "mine.ipynb")

    driver = open_page("hw1.html")
    driver.load_notebook(file)
    downloaded = nbformat.read(driver.download_notebook(tmp_path), 4)
    nbformat.validate(downloaded)
    assert [cell.source for cell in downloaded.cells] == [cell.source for cell in notebook.cells]
    assert downloaded.metadata == notebook.metadata

    (tmp_path / "broken.ipynb").write_text(json.dumps([1]))
    expected_errors = {
        NOTEBOOKS / "homework" / "hw2.ipynb": "does not belong",
        tmp_path / "broken.ipynb": "not a Jupyter notebook",
    }
    for path, message in expected_errors.items():
        driver.upload_file("Load a notebook", path)
        expect(driver.page.locator("#notices")).to_contain_text(message)
    del notebook.cells[6]
    nbformat.write(notebook, file)
    driver.page.once("dialog", lambda dialog: dialog.dismiss())
    with driver.page.expect_event("dialog"):
        driver.upload_file("Load a notebook", file)
    assert nbformat.read(driver.download_notebook(tmp_path), 4) == downloaded


def test_student_id_and_check_lines_identify_cells_without_ids(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    driver = open_page("hw1.html")
    driver.download_notebook(tmp_path)
    expect(driver.page.locator("#notices")).to_contain_text("no student ID")
    for name, title, key, source in (
        ("hw1.html", "# Homework 1", "identity:", 'student_id = "ab1"'),
        (LESSON, "# 00", EXERCISE, CORRECT_SOURCE),
    ):
        cells = [nbformat.v4.new_markdown_cell(title), nbformat.v4.new_code_cell(source)]
        # A prose id at another index marks the notebook as a different version.
        cells[1].id = nbformat.read(NOTEBOOKS / "00_start_here.ipynb", 4).cells[0].id
        nbformat.write(nbformat.v4.new_notebook(cells=cells), file := tmp_path / "cells.ipynb")
        driver = open_page(name)
        driver.load_notebook(file)
        expect(get_editor(driver.get_cell(key))).to_contain_text(source.splitlines()[0])


def test_prose_from_an_earlier_version_is_not_imported_as_work(
    open_page, server, site_directory, tmp_path
):
    server.blocked_paths.add(".pack")
    notebook = nbformat.read(site_directory / "notebooks" / "hw1.ipynb", 4)
    opening, *_, closing = notebook.cells
    opening.source += " An older sentence."
    opening.metadata.site_key = read_cells(notebook)[0].key
    closing.source += " My remark."
    nbformat.write(notebook, file := tmp_path / "older.ipynb")
    driver = open_page("hw1.html")
    driver.load_notebook(file)
    expect(driver.page.locator('[data-role="added"] textarea')).to_have_value(closing.source)


@pytest.mark.parametrize("name", ["homework/hw1", "00_start_here"])
@pytest.mark.parametrize("origin", ["site", "jupyterlab"])
def test_same_length_prose_edit_is_imported(name, origin, open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    driver = open_page(f"{name.rpartition('/')[2]}.html")
    path = driver.download_notebook(tmp_path) if origin == "site" else NOTEBOOKS / f"{name}.ipynb"
    notebook = nbformat.read(path, 4)
    edited = [cell.node for cell in read_cells(notebook) if cell.role == "prose"][1]
    edited.source = "My note" + edited.source[len("My note") :]
    nbformat.write(notebook, file := tmp_path / "edited.ipynb")
    driver.load_notebook(file)
    assert driver.get_added_sources() == [edited.source]


@pytest.mark.parametrize(
    ("name", "key", "source"),
    [
        (LESSON, EXERCISE, CORRECT_SOURCE),
        (
            "hw1.html",
            "answer:q1",
            "mse_promise = np.mean((minutes - promise) ** 2)\n"
            "unavoidable = np.var(minutes)\n"
            "avoidable = mse_promise - unavoidable",
        ),
    ],
    ids=["lesson", "homework"],
)
def test_edited_answer_is_not_passed_until_it_is_run_again(name, key, source, open_page):
    driver = open_page(name)
    cell, link = driver.get_cell(key), driver.page.locator(f'.checklist [data-task^="{key}"]')
    driver.run_cell(cell, source)
    expect(link).to_have_attribute("data-state", "done")
    driver.type_source(cell, f"# Edited.\n{source}")
    assert link.get_attribute("data-state") == "failing"
    assert driver.page.locator(".passed").count() == 0
    driver.page.keyboard.press("Shift+Enter")
    expect(link).to_have_attribute("data-state", "done")


def test_added_cell_is_inserted_directly_below(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    driver = open_page(LESSON)
    added = driver.page.locator('[data-role="added"]')
    exercise = driver.get_cell(EXERCISE)
    for parent, source in (
        (exercise, "b"),
        (added.first, "d"),
        (added.first, "c"),
        (exercise, "a"),
    ):
        parent.get_by_role("button", name="Add a cell").click()
        expect(added.locator(".cm-content:focus")).to_have_text("")
        driver.page.keyboard.insert_text(source)
    expected = list("abcd")
    assert driver.get_added_sources() == expected
    driver.page.reload()
    assert driver.get_added_sources() == expected
    sources = [cell.source for cell in nbformat.read(driver.download_notebook(tmp_path), 4).cells]
    assert [source for source in sources if source in expected] == expected


def test_written_answer_preview_renders_markdown_and_math(open_page, server):
    server.blocked_paths.add(".pack")
    cell = open_page("hw1.html").get_cell("written:")
    cell.locator("textarea").fill("It costs $5 or $6. <img src=x> So $e_i * e_j$ is **small**.")
    preview = cell.locator(".preview")
    expect(preview.locator(".katex")).to_have_count(1)
    expect(preview).to_contain_text("It costs $5 or $6. <img src=x>")
    expect(preview.locator("strong")).to_have_text("small")


def test_photos_beyond_the_local_storage_quota_are_kept(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    driver = open_page("hw1.html")
    driver.page.evaluate(SPY_ON_PERSIST)
    cell, photo_count = driver.get_cell("written:"), 6
    for index in range(photo_count):
        Image.effect_noise((1400, 1400), 100).save(path := tmp_path / "noise.bmp")
        driver.add_photo(cell, path)
        expect(cell.locator("img")).to_have_count(index + 1)
    assert driver.page.locator('[data-topic="unsaved"]').count() == 0
    assert driver.page.evaluate("window.persistCallCount") == 1
    driver.page.reload()
    file = driver.download_notebook(tmp_path)
    assert file.stat().st_size > LOCAL_STORAGE_QUOTA_CHARACTERS

    about = open_page("about.html").page
    about.once("dialog", lambda dialog: dialog.accept())
    about.get_by_role("button", name="Remove all work").click()
    about.get_by_text("has been removed").wait_for()
    assert about.evaluate(COUNT_STORED_PHOTOS) == 0
    driver.page.reload()
    driver.load_notebook(file)
    driver.page.reload()
    expect(cell.locator("img")).to_have_count(photo_count)


def test_photo_is_kept_when_indexeddb_is_blocked(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    Image.new("RGB", (20, 10), "white").save(path := tmp_path / "working.png")
    driver = open_page("hw1.html")
    cell = driver.get_cell("written:")
    driver.add_photo(cell, path)
    expect(cell.locator("img")).to_have_count(1)
    driver.page.add_init_script("indexedDB.open = () => { throw new Error('Blocked'); }")
    driver.page.reload()
    driver.add_photo(cell, path)
    expect(cell.locator("img")).to_have_count(1)
    driver.page.reload()
    cells = nbformat.read(driver.download_notebook(tmp_path), 4).cells
    assert sum(len(each.get("attachments", {})) for each in cells) == 1
    expect(driver.page.locator("#notices")).to_contain_text("could not read 1 of your photos")


def test_photo_is_exported_as_an_attachment(open_page, server, tmp_path):
    server.blocked_paths.add(".pack")
    Image.new("RGB", (2800, 1400), "white").save(tmp_path / "working.png")
    driver = open_page("hw1.html")
    driver.add_photo(driver.get_cell("written:"), tmp_path / "working.png")
    expect(driver.get_cell("written:").locator("img")).to_have_js_property("naturalWidth", 1400)
    cells = nbformat.read(driver.download_notebook(tmp_path), 4).cells
    (answer,) = (cell for cell in cells if cell.get("attachments"))
    assert f"(attachment:{next(iter(answer.attachments))})" in answer.source


def test_infinite_loop_can_be_stopped_and_is_skipped_on_reload(open_page):
    driver = open_page(LESSON)
    cell = driver.get_cell(EXERCISE)
    for interrupt in (
        lambda: driver.page.get_by_role("button", name="Stop").click(),
        driver.page.reload,
    ):
        driver.type_source(cell, "while True:\n    print('forever')")
        driver.page.keyboard.press("Shift+Enter")
        expect(cell.locator(".output")).to_contain_text("forever")
        interrupt()
        driver.wait_until_ready()
        expect(cell.locator(".remark")).to_contain_text("did not finish")
        expect(get_editor(cell)).to_contain_text("while True")
    assert "Right" in driver.run_cell(cell, CORRECT_SOURCE)
    assert len(driver.get_explorables()) > 0


def test_failed_download_is_reported_and_retried(browser, site_directory):
    with serve_site(site_directory) as server, browser.new_context() as context:
        server.blocked_paths |= {"numpy-", "pyodide.asm.js", "openpyxl-"}
        driver = PageDriver(context, server, LESSON)
        notices = driver.page.locator("#notices")
        expect(notices).to_contain_text("could not be downloaded")
        expect(notices).to_contain_text("will be started again")
        server.blocked_paths -= {"numpy-", "pyodide.asm.js"}
        driver.wait_until_ready()
        expect(notices).to_be_empty()
        code = "import openpyxl\nopenpyxl.__name__"
        assert "could not be downloaded" in driver.run_cell(driver.get_cell(EXERCISE), code)
        server.blocked_paths.clear()
        assert driver.run_cell(driver.get_cell(EXERCISE), code) == "'openpyxl'"


def test_uploaded_files_load_and_persist_without_network_writes(open_page, tmp_path):
    rows = [("dose", "growth"), (1, 3), (2, 5), (3, 7.5), (4, 8.5), (5, 11)]
    (tmp_path / "my plants.csv").write_text("\n".join(f"{x},{y}" for x, y in rows))
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row[::-1])
    workbook.save(tmp_path / "book.xlsx")

    driver = open_page("14_your_own_data.html")
    methods = set()
    driver.page.on("request", lambda request: methods.add(request.method))
    cell = driver.page.locator(".code:has(.upload)").first
    prose = driver.page.locator(".prose")
    for target, name, slope in (
        (cell, "my plants.csv", "1.950"),
        (prose, "book.xlsx", "0.5065"),
    ):
        with driver.page.expect_file_chooser() as chooser:
            target.get_by_role("button", name="Add a data file").first.click()
        chooser.value.set_files(tmp_path / name)
        expect(cell.locator("option:checked").first).to_have_text(name)
        expect(cell.locator(".linreg-readouts")).to_contain_text(slope)
    driver.page.reload()
    expect(cell.locator(".live option", has_text="book.xlsx")).to_be_attached()
    assert methods == {"GET"} and driver.errors == []
