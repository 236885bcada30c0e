"""Key events in an explorable or <details> element do not propagate; Tab and Esc move focus."""

import shutil

from playwright.sync_api import expect

from linreg_lesson.paths import NOTEBOOKS
from tools.lab import NOTEBOOK_PANEL

DRAG_POINTS_CELL = "import linreg_lesson as ll\nw = ll.explore.drag_points()\nw"


def press_keys(explorable, *keys):
    for key in keys:
        explorable.page.keyboard.press(key)
    explorable.wait_until_idle()


def test_keys_in_an_explorable_do_not_modify_cells(lab):
    notebook = lab.run(DRAG_POINTS_CELL, "1")
    page, [explorable] = notebook.page, notebook.get_explorables()
    notebook.execute_command("notebook:insert-cell-below")
    notebook.execute_command("notebook:enter-edit-mode")
    expect(page.locator(".jp-mod-active .cm-content")).to_be_focused()
    page.keyboard.type("mine = 1")
    sources, initial_y = notebook.get_cell_sources(), notebook.evaluate_python("w.y")
    assert sources[-1] == "mine = 1"

    for undo in ("z", "Control+z"):
        explorable.root.locator("canvas").first.click(position={"x": 90, "y": 30})
        explorable.wait_until_idle()
        assert notebook.evaluate_python("len(w.y)") == len(initial_y) + 1
        press_keys(explorable, undo)
        assert notebook.evaluate_python("w.y") == initial_y
    explorable.root.locator("canvas").first.click(position={"x": 90, "y": 30})
    explorable.wait_until_idle()
    press_keys(explorable, "Delete")
    assert notebook.evaluate_python("w.y") == initial_y

    for selector in (".linreg-title", ".linreg-readout", "canvas[role=img]", "button"):
        explorable.root.locator(selector).last.click()
        press_keys(explorable, "z", "x", "d", "d", "b", "m", "Control+z", "Control+Shift+z")
        assert notebook.get_cell_sources() == sources, selector

    menu = explorable.root.locator("select").first
    menu.focus()
    press_keys(explorable, "ArrowDown")
    assert menu.evaluate("e => e.selectedIndex") == 1
    press_keys(explorable, "a", "Control+z")
    expect(menu).to_be_focused()
    assert notebook.get_cell_sources() == sources
    assert notebook.errors == []


def test_keys_on_a_summary_link_or_control_do_not_modify_cells(lab):
    cells = (
        "import ipywidgets as W\nW.VBox([W.Button(), W.Text()])",
        'll.question("same_income_for_all")',
    )
    notebook = lab.run("import linreg_lesson as ll", *cells)
    page, markdown = notebook.page, "<details><summary>Why</summary>So</details>\n\n[On](#on)"
    model = f"{NOTEBOOK_PANEL}.model.sharedModel"
    insert_cell = f"(source) => {model}.insertCell(0, {{cell_type: 'markdown', source}})"
    page.evaluate(insert_cell + " && 0", markdown)
    notebook.execute_command("notebook:insert-cell-below")
    notebook.execute_command("notebook:enter-edit-mode")
    expect(page.locator(".jp-mod-active .cm-content")).to_be_focused()
    page.keyboard.type("mine = 1")
    sources = notebook.get_cell_sources()
    assert "mine = 1" in sources

    shortcuts = [
        "x",
        "d",
        "d",
        "z",
        "b",
        "m",
        "1",
        "Shift+M",
        "Control+Shift+M",
        "Control+Backspace",
    ]
    summary_selector = ".jp-MarkdownCell summary"
    for selector in (
        summary_selector,
        ".jp-MarkdownCell a",
        ".widget-button",
        ".widget-text input",
        "summary",
    ):
        element = page.locator(f".jp-Notebook {selector}").last
        element.wait_for()
        element.focus()
        undo_keys = [] if "input" in selector else ["Control+z", "Control+y"]
        for key in shortcuts + undo_keys:
            page.keyboard.press(key)
            assert notebook.get_cell_sources() == sources, (selector, key)
        expect(element).to_be_focused()

    page.locator(summary_selector).press("Enter")
    expect(page.locator("details[open]")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator(".jp-MarkdownCell")).to_be_focused()
    page.keyboard.press("b")
    expect(page.locator(".jp-Cell")).to_have_count(len(sources) + 1)


def test_keys_on_a_clicked_still_picture_do_not_modify_cells(lab):
    shutil.copy(NOTEBOOKS / "00_start_here.ipynb", lab.directory)
    notebook = lab.open("00_start_here.ipynb")
    page, sources = notebook.page, notebook.get_cell_sources()
    picture = page.locator(".jp-OutputArea-output img").first
    for click in (picture.click, picture.dblclick):
        click()
        for key in ("x", "d", "d", "z", "m"):
            page.keyboard.press(key)
            assert notebook.get_cell_sources() == sources, key
    for key in ("Escape", "b"):
        page.keyboard.press(key)
    assert len(notebook.get_cell_sources()) == len(sources) + 1


def test_consecutive_arrow_keys_are_one_undo_step(lab):
    notebook = lab.run(DRAG_POINTS_CELL)
    [explorable], initial_y = notebook.get_explorables(), notebook.evaluate_python("w.y")
    explorable.scroll_into_view()
    explorable.root.locator("canvas").first.focus()
    press_keys(explorable, "Delete")
    for _ in range(110):
        notebook.page.keyboard.down("ArrowUp")
    press_keys(explorable, "ArrowUp", "ArrowLeft", "ArrowLeft", "z")
    assert notebook.evaluate_python("w.y") == initial_y[1:]
    press_keys(explorable, "z")
    assert notebook.evaluate_python("w.y") == initial_y


def test_tab_focuses_the_plot_in_lesson_00_and_escape_focuses_its_cell(lab):
    [lesson] = NOTEBOOKS.glob("00*.ipynb")
    notebook = lab.open(shutil.copy(lesson, lab.directory / "tab.ipynb").name)
    page = notebook.page
    cell = page.locator(".jp-CodeCell").first
    cell.locator(".jp-RenderedImage img").click()
    page.keyboard.press("Shift+Enter")
    cell.locator("canvas").first.wait_for()
    [explorable] = notebook.get_explorables()
    explorable.wait_until_idle()
    page.locator(".jp-MarkdownCell.jp-mod-active:focus").wait_for()
    tab_stops = page.locator(".jp-mod-active summary").or_(
        explorable.root.locator("select, button")
    )
    press_keys(explorable, *["Tab"] * (tab_stops.count() + 1))
    expect(explorable.root.locator("canvas").first).to_be_focused()

    press_keys(explorable, "Escape")
    expect(cell).to_be_focused()
    cell_index = page.evaluate(f"{NOTEBOOK_PANEL}.content.activeCellIndex")
    press_keys(explorable, "ArrowDown")
    page.wait_for_function(f"{NOTEBOOK_PANEL}.content.activeCellIndex > {cell_index}")


def test_key_hint_lists_only_the_bindings_of_the_focused_panel(lab):
    notebook = lab.run(
        DRAG_POINTS_CELL, "ll.explore.best_guess()", "game = ll.explore.lineup()\ngame"
    )
    hints = []
    for explorable in notebook.get_explorables():
        explorable.scroll_into_view()
        explorable.root.locator("canvas[tabindex]").first.focus()
        explorable.wait_until_idle()
        hints.append(explorable.root.locator(".linreg-key-hint").text_content())
    points, guess, lineup = hints
    assert all(key in points for key in ("Arrow", "N and P", "A adds", "Delete", "Z undoes"))
    assert "Arrow" in guess and "A adds" not in guess and "Z undoes" not in guess
    assert "Enter" in lineup and "Arrow" not in lineup
    press_keys(explorable, "Tab", "Enter")
    assert notebook.evaluate_python("game.selection") == "B"


def test_run_lesson_restores_explorables_after_a_restart_and_a_failing_cell(lab):
    cells = "import linreg_lesson as ll", "w = ll.explore.drag_points()\nw"
    notebook = lab.run(cells[0], "ok = True", cells[1])
    notebook.page.evaluate(
        f"{NOTEBOOK_PANEL}.content.model.cells.get(1).sharedModel.setSource('1 / 0')"
    )
    notebook.restart()
    [explorable] = notebook.get_explorables()
    notebook.page.get_by_text("Run lesson", exact=True).click()
    notebook.page.get_by_text("ended with an error").wait_for()
    notebook.wait_for_explorables()
    before = notebook.evaluate_python("w.y")
    explorable.drag_handle(
        explorable.get_handles()[0], explorable.get_handles()[0].get_inward_position(40)
    )
    assert notebook.evaluate_python("w.y") != before
