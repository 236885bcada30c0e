import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.course.building import KERNELSPEC
from linreg_teaching.course.slide_style import METADATA
from tools.lab import wait_until
from tools.slides import (
    SLIDESHOW_PATHS,
    find_slide_defects,
    press_key,
    start_slideshow,
    wait_until_idle,
)

FORWARD = ["Space", "ArrowRight", "ArrowDown", "PageDown"]
BACK = ["Shift+Space", "ArrowLeft", "ArrowUp", "PageUp"]


def make_markdown_cell(source, kind="slide", *tags):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}, "tags": [*tags]})


def make_hidden_cell(source):
    return new_code_cell(
        source, metadata={"tags": ["hide-input"], "jupyter": {"source_hidden": True}}
    )


def write_deck(directory, *cells):
    notebook = new_notebook(cells=list(cells), metadata={"kernelspec": KERNELSPEC, **METADATA})
    nbformat.write(notebook, directory / "show.ipynb")
    return directory / "show.ipynb"


def get_visible_cells(notebook):
    return notebook.page.locator(".jp-Deck .jp-Cell:visible")


def expect_screen(notebook, *cells):
    expect(get_visible_cells(notebook)).to_have_text(list(cells), use_inner_text=True)


def test_the_page_hides_what_only_slides_need_and_folds_code_that_still_runs(lab):
    cells = [
        make_markdown_cell("## Title\nProse", "slide", "slide-title"),
        make_markdown_cell("Summary", "fragment", "slide-only"),
        make_hidden_cell("answer = 6 * 7\nprint(answer)"),
    ]
    notebook = lab.open(write_deck(lab.directory, *cells).name)
    page = notebook.page
    page.get_by_text("Prose").last.click()
    shown = page.locator(".jp-Notebook").inner_text()
    assert [words for words in ("Title", "Summary", "print(answer)") if words in shown] == []
    for _ in cells:
        press_key(notebook, "Shift+Enter")
    page.locator(".jp-OutputArea", has_text="42").wait_for()
    page.locator(".jp-InputPlaceholder .jp-Placeholder-content").click()
    page.get_by_text("print(answer)").wait_for()

    page.get_by_text("Present", exact=True).click()
    page.locator(".linreg-show-bar").wait_for()
    assert [press_key(notebook, "Space") for _ in range(2)] == [1, 2]
    expect_screen(notebook, "Title Prose", "Summary", "42")
    page.get_by_role("button", name="Exit show").click()
    expect(page.locator(".jp-RenderedMarkdown", has_text="Summary")).to_be_hidden()


def test_keys_step_through_slides_and_fragments(lab, tmp_path):
    path = write_deck(
        tmp_path,
        make_markdown_cell("One"),
        make_markdown_cell("Prose", "skip"),
        make_markdown_cell("Step", "fragment"),
        make_markdown_cell("Aside", "notes"),
        make_hidden_cell("print(6 * 7)"),
        make_markdown_cell("Two"),
        make_markdown_cell("Three"),
        make_markdown_cell("Links", "skip"),
    )
    screens = [["One"], ["One", "Step"], ["One", "Step", "42"], ["Two"], ["Three"]]
    with start_slideshow(lab, path) as notebook:
        expect(notebook.page.locator(".jp-Cell.jp-mod-selected")).to_have_count(1)
        expect_screen(notebook, *screens[0])
        for key, screen in zip(FORWARD + BACK, screens[1:] + screens[-2::-1], strict=True):
            press_key(notebook, key)
            expect_screen(notebook, *screen)

        assert [press_key(notebook, key) for key in ("Space", "Shift+Enter", "b")] == [2, 2, 2]
        number = notebook.page.locator(".linreg-show-number")
        assert (press_key(notebook, "End"), number.inner_text()) == (6, "3 / 3")
        assert [press_key(notebook, key) for key in ("2", "Enter", "Home")] == [6, 5, 0]
        assert number.inner_text() == "1 / 3"

        # Run All leaves the last cell current, and that one is on no slide.
        notebook.execute_command("deck:stop")
        notebook.run_all()
        expect(notebook.page.locator(".jp-Notebook")).to_contain_text(
            "print(6 * 7)", use_inner_text=True
        )
        notebook.execute_command("deck:start")
        expect_screen(notebook, *screens[0])
        assert wait_until_idle(notebook) == 0
        assert notebook.errors == notebook.requests_outside == []


@pytest.mark.parametrize("screen", [(1280, 720), (1920, 1080)], ids=str)
def test_a_point_follows_the_mouse_and_the_keys_still_work(lab, tmp_path, screen):
    explorable = (
        "import linreg_lesson as ll\n"
        "w = ll.explore.drag_points([1, 5, 9], [2, 8, 4], xlim=(0, 10), ylim=(0, 10))\nw"
    )
    path = write_deck(
        tmp_path,
        make_markdown_cell("Title"),
        make_markdown_cell("## Drag\nA line."),
        make_hidden_cell(explorable),
        make_markdown_cell("End"),
    )
    with start_slideshow(lab, path, screen) as notebook:
        assert [press_key(notebook, "Space") for _ in range(2)] == [1, 2]
        [picture] = notebook.get_explorables()
        box = picture.root.bounding_box()
        assert 0.75 * screen[1] < box["y"] + box["height"] < screen[1]
        first, second, third = picture.get_handles()
        before = picture.read_pixels()

        picture.drag_handle(second, ((first.x + second.x) / 2, third.y))
        assert notebook.evaluate_python("[w.x[1], w.y[1]]") == pytest.approx([3, 4], abs=0.05)
        assert picture.read_pixels() != before

        for forward, back in zip(FORWARD, BACK, strict=True):
            handle = picture.get_handles()[0]
            picture.drag_handle(handle, handle.get_inward_position(10))
            assert [press_key(notebook, forward), press_key(notebook, back)] == [3, 2]
        assert notebook.errors == []


def test_keys_turn_the_slide_and_leave_a_used_control_alone(lab, tmp_path):
    controls = (
        "import ipywidgets as W\n"
        "slider, toggle, menu = W.IntSlider(), W.ToggleButton(), W.Dropdown(options='abc')\n"
        "W.VBox([slider, toggle, menu])"
    )
    path = write_deck(
        tmp_path,
        make_markdown_cell("Controls"),
        make_hidden_cell(controls),
        make_markdown_cell("End"),
    )
    with start_slideshow(lab, path) as notebook:
        page = notebook.page
        press_key(notebook, "Space")

        def drag_slider():
            page.locator(".noUi-touch-area").drag_to(page.locator(".noUi-base"), force=True)

        for use in (
            drag_slider,
            page.locator(".widget-toggle-button").click,
            page.locator(".widget-dropdown select").focus,
        ):
            for key in FORWARD:
                use()
                state = notebook.evaluate_python("[slider.value, toggle.value, menu.value]")
                assert [press_key(notebook, key), press_key(notebook, "PageUp")] == [2, 1], key
                assert notebook.evaluate_python("[slider.value, toggle.value, menu.value]") == state
        assert 40 < state[0] < 60


def test_no_stray_key_in_a_show_changes_the_notebook(lab, tmp_path):
    explorable = "import linreg_lesson as ll\nw = ll.explore.drag_points()\nw"
    cells = (
        make_markdown_cell("*Drag*"),
        make_hidden_cell(explorable),
        make_markdown_cell("*Seen*", "fragment"),
    )
    path = write_deck(
        tmp_path,
        *cells,
        make_markdown_cell("*Code*"),
        new_code_cell("1"),
        make_markdown_cell("*End*", "fragment"),
    )
    with start_slideshow(lab, path) as notebook:
        page, sources = notebook.page, notebook.get_cell_sources()
        stray_keys = [
            "x",
            "d",
            "d",
            "a",
            "b",
            "m",
            "z",
            "Shift+m",
            "Control+z",
            "0",
            "0",
            "F5",
            "Enter",
        ]
        assert {press_key(notebook, key) for key in stray_keys} == {0}
        page.locator("em", has_text="Drag").dblclick()
        expect_screen(notebook, "Drag")

        assert [press_key(notebook, "Space") for _ in range(2)] == [1, 2]
        [picture], start = notebook.get_explorables(), notebook.evaluate_python("w.y")
        picture.drag_handle(
            picture.get_handles()[0], picture.get_handles()[0].get_inward_position(40)
        )
        assert press_key(notebook, "x") == 2
        expect(get_visible_cells(notebook).last).to_have_text("Seen", use_inner_text=True)
        assert notebook.evaluate_python("w.y") != start
        press_key(notebook, "z")
        assert notebook.evaluate_python("w.y") == start

        assert [press_key(notebook, key) for key in ("Space", "Space", "Enter")] == [3, 4, 4]
        expect(page.locator(".jp-mod-active .cm-content")).to_be_focused()
        assert {press_key(notebook, key) for key in ("ArrowDown", "ArrowUp", "Escape")} == {4}
        assert press_key(notebook, "Space") == 5
        expect_screen(notebook, "Code", re.compile("1"), "End")
        assert notebook.get_cell_sources() == sources
        assert notebook.errors == []


def test_shift_enter_runs_the_slides_code_however_it_was_reached(lab, tmp_path):
    count = "runs = globals().get('runs', 0) + 1\nprint('run', runs)"
    path = write_deck(
        tmp_path,
        make_markdown_cell("One"),
        make_markdown_cell("Two"),
        make_hidden_cell(count),
        make_markdown_cell("After", "fragment"),
    )
    with start_slideshow(lab, path) as notebook:
        press_key(notebook, "Space")
        for step in (2, 3):
            assert [press_key(notebook, "Space"), press_key(notebook, "Shift+Enter")] == [
                step,
                step,
            ]
            notebook.page.get_by_text(f"run {step}").wait_for()


def test_a_failing_cell_is_named_and_spoils_no_later_slide(lab, tmp_path):
    cells = (
        make_markdown_cell("One"),
        make_markdown_cell("Two"),
        make_hidden_cell("1 / 0"),
        make_markdown_cell("Three"),
        make_hidden_cell("print(6 * 7)"),
    )
    with start_slideshow(lab, write_deck(tmp_path, *cells)) as notebook:
        expect(notebook.page.locator(".linreg-show-bar")).to_contain_text("on slide 2 failed")
        press_key(notebook, "End")
        press_key(notebook, "Space")
        expect_screen(notebook, "Three", "42")


def test_a_traceback_shows_no_colour_codes_in_a_show_or_on_the_page(lab, tmp_path):
    line = 'print(f"s = {fit.s2**0.5:.1f}")'
    cell = new_code_cell(f"def report(fit):\n    {line}\nreport(None)")
    with start_slideshow(lab, write_deck(tmp_path, make_markdown_cell("One"), cell)) as notebook:
        traceback = notebook.page.locator(".jp-OutputArea-output")
        press_key(notebook, "Space")
        expect(traceback).to_contain_text("no attribute 's2'")
        in_show = traceback.inner_text()
        notebook.page.get_by_role("button", name="Exit show").click()
        for text in (in_show, traceback.inner_text()):
            assert f"----> 2     {line}" in text
            assert not re.search(r"\[[\d;]+m", text)


def test_opening_an_answer_closes_the_last(lab, tmp_path):
    answers = "".join(f"<details><summary>{n}</summary>Because</details>" for n in ("A", "B"))
    with start_slideshow(lab, write_deck(tmp_path, make_markdown_cell(answers))) as notebook:
        for name in ("A", "B"):
            notebook.page.locator(".jp-Deck summary", has_text=name).click()
            wait_until_idle(notebook)
            expect(notebook.page.locator(".jp-Deck details[open] summary")).to_have_text([name])


def test_a_show_left_open_does_not_come_back(lab):
    saved = lab.settings / "@deathbeds/jupyterlab-deck/plugin.jupyterlab-settings"
    saved.parent.mkdir(parents=True, exist_ok=True)
    saved.write_text('{"active": true}')
    page = lab.open(
        write_deck(lab.directory, make_markdown_cell("One"), make_markdown_cell("Two")).name
    ).page
    wait_until(lambda: "true" not in saved.read_text())
    expect(page.locator(".jp-Deck")).to_have_count(0)
    expect(page.get_by_role("menuitem", name="File")).to_be_visible()
    expect(page.locator(".jp-Cell:visible")).to_have_count(2)


def test_homework_can_be_run_but_not_presented(lab):
    shutil.copy(NOTEBOOKS / "homework" / "hw1.ipynb", lab.directory)
    page = lab.open("hw1.ipynb").page
    expect(page.get_by_text("Run lesson", exact=True)).to_be_visible()
    expect(page.get_by_text("Present", exact=True)).to_be_hidden()
    expect(page.locator("[data-command='deck:toggle']")).to_be_hidden()


def test_review_finds_what_does_not_fit(lab, tmp_path):
    path = write_deck(
        tmp_path,
        make_markdown_cell("Fits"),
        make_markdown_cell("Line\n\n" * 30),
        make_markdown_cell("$$" + "x+" * 80 + "x$$"),
        make_hidden_cell("silent = 1"),
    )
    tall, wide, empty = find_slide_defects(lab, path)
    assert "slide 2" in tall and "too tall" in tall
    assert "slide 3" in wide and "too wide" in wide
    assert "shows nothing for 'silent = 1'" in empty


@pytest.mark.parametrize("path", SLIDESHOW_PATHS, ids=lambda path: path.stem)
def test_every_slide_fits(lab, path):
    assert find_slide_defects(lab, path) == []
