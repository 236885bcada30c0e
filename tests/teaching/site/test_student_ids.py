"""Each student ID has its own saved work on a homework page."""

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from linreg_lesson.homework.identity import normalize_student_id
from tools.website import PageDriver

pytestmark = pytest.mark.slow


@pytest.fixture
def driver(open_page, server):
    """Homework 1 without Python, with a written answer by the student ab1."""
    server.blocked_paths.add(".pack")
    page_driver = open_page("hw1.html")
    get_answer(page_driver).fill("By ab1")  # The first ID takes over the work that has no ID.
    page_driver.enter_student_id("ab1")
    return page_driver


def get_answer(driver):
    return driver.get_cell("written:").locator("textarea")


def test_new_id_neither_submits_nor_overwrites_the_previous_work(driver, tmp_path):
    Image.new("RGB", (20, 10), "white").save(photo := tmp_path / "working.png")
    driver.add_photo(driver.get_cell("written:"), photo)
    expect(driver.get_cell("written:").locator("img")).to_have_count(1)
    code_cell = driver.get_cell("answer:")
    driver.type_source(code_cell, "by_ab1 = 1")
    code_cell.get_by_role("button", name="Add text").click()
    driver.page.keyboard.insert_text("A note by ab1")
    expected = nbformat.read(driver.download_notebook(tmp_path), 4)
    assert "By ab1" in str(expected)

    driver.type_source(driver.get_cell("identity:"), 'student_id = "cd2"')  # It is not run.
    code_cell.locator(".cm-content").click()
    driver.page.keyboard.press("ControlOrMeta+z")
    submission = driver.download_notebook(tmp_path).read_text("utf-8")
    assert "cd2" in submission and "attachments" not in submission
    assert not any(text in submission for text in ("By ab1", "by_ab1", "note by ab1"))
    assert driver.page.locator("#contents [aria-current] .task-count").text_content() == ""
    get_answer(driver).fill("By cd2")

    driver.page.reload()
    assert get_answer(driver).input_value() == "By cd2"
    driver.enter_student_id("ab1")
    assert nbformat.read(driver.download_notebook(tmp_path), 4) == expected


def test_new_id_takes_effect_on_reload_and_in_other_tabs(driver, open_page):
    other_tab = open_page("hw1.html")
    driver.type_source(driver.get_cell("identity:"), 'student_id = "cd2"')
    driver.page.reload()
    assert get_answer(driver).input_value() == ""
    expect(get_answer(other_tab)).to_have_value("")


def test_ids_that_select_the_same_data_share_their_work(driver):
    for first, second in (("ab1", " \uff21B\u200b1"), ("0042", "42")):
        assert normalize_student_id(first) == normalize_student_id(second)
        driver.enter_student_id(first)
        get_answer(driver).fill(first)
        driver.enter_student_id(second)
        assert get_answer(driver).input_value() == first


def test_answers_can_be_copied_to_a_corrected_id(driver):
    driver.enter_student_id("ab11")
    assert get_answer(driver).input_value() == ""
    driver.page.get_by_role("button", name="They are mine").click()
    assert get_answer(driver).input_value() == "By ab1"
    get_answer(driver).fill("By ab11")
    driver.enter_student_id("ab1")
    assert get_answer(driver).input_value() == "By ab1"


def test_loaded_notebook_replaces_only_the_work_of_its_id(driver, tmp_path):
    file = driver.download_notebook(tmp_path)
    text = file.read_text("utf-8").replace("By ab1", "By cd2").replace('"ab1', '"cd2')
    file.write_text(text, "utf-8")
    driver.page.on("dialog", lambda dialog: dialog.accept())
    driver.upload_file("Load a notebook", file)
    expect(get_answer(driver)).to_have_value("By cd2")
    driver.page.locator("#notices").get_by_text("Undo").click()
    assert get_answer(driver).input_value() == "By ab1"
    driver.load_notebook(file)
    driver.enter_student_id("ab1")
    assert get_answer(driver).input_value() == "By ab1"


def test_new_id_gets_a_new_python_session(browser, server):
    # The shared context has cached the other tests' 503 responses, which are console errors.
    with browser.new_context() as context:
        driver = PageDriver(context, server, "hw1.html")
        identity, answer = driver.get_cell("identity:"), driver.get_cell("answer:")
        driver.run_cell(identity, 'student_id = "ab1"')
        driver.run_cell(answer, "by_ab1 = 1")
        driver.run_cell(identity, 'student_id = "cd2"')
        assert driver.run_cell(answer, "print(student_id, 'by_ab1' in globals())") == "cd2 False"
        assert driver.errors == []
