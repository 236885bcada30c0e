"""Dragging and keyboard input in Firefox, and in Notebook 7 started by `jupyter notebook`."""

import sys

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tools.lab import (
    GET_HANDLES_SCRIPT,
    KERNEL,
    NOTEBOOK_PANEL,
    TIMEOUT_SECONDS,
    Handle,
    NotebookDriver,
    find_free_port,
    start_jupyter_server,
)

CELL = """import linreg_lesson as ll
w = ll.explore.drag_points([1, 2, 3, 4], [12, 13, 15, 16], xlim=(0, 5), ylim=(10, 20))
w"""
INITIAL_SLOPE, DRAGGED_SLOPE = 1.4, 1.1  # before and after the last point is lowered to 15


def parse_slope(readouts):
    return float(readouts.partition("+")[2].partition("x")[0])


def test_drag_and_undo_in_firefox(lab, firefox):
    def wait_for_script(condition):
        script = f"try {{ return {condition}; }} catch {{ return false; }}"
        return WebDriverWait(firefox, TIMEOUT_SECONDS, 0.1).until(
            lambda _: firefox.execute_script(script)
        )

    def read_idle_state():
        wait_for_script(
            f"{scene}.view.link.idle && !{scene}.view.frame && {scene}.view.panels[0].size.width"
        )
        readouts = wait_for_script("document.querySelector('.linreg-readouts').textContent")
        return parse_slope(readouts), wait_for_script(
            "document.querySelector('.linreg-canvas').toDataURL()"
        )

    scene, name = "document.querySelector('.linreg-scene')", lab.write_notebook(CELL, "mine = 1")
    firefox.get(f"http://127.0.0.1:{lab.port}/lab/workspaces/firefox/tree/{name}?token={lab.token}")
    wait_for_script(f"{KERNEL}.status === 'idle' && !document.querySelector('#jupyterlab-splash')")
    wait_for_script("document.querySelector('.linreg-run').offsetWidth")
    firefox.find_element("class name", "linreg-run").click()
    wait_for_script(f"{NOTEBOOK_PANEL}.model.cells.get(1).executionCount")
    _, before = read_idle_state()
    *_, third, last = (
        Handle(*fields) for fields in wait_for_script(f"({GET_HANDLES_SCRIPT})({scene}, 4)")
    )

    actions = ActionChains(firefox)
    mouse = actions.w3c_actions.pointer_action
    mouse.move_to_location(last.x, last.y).pointer_down()
    mouse.move_to_location(last.x, third.y).pointer_up()
    actions.perform()
    after, pixels = read_idle_state()
    assert after == pytest.approx(DRAGGED_SLOPE, abs=0.03)
    assert pixels != before

    ActionChains(firefox).send_keys("xdd", Keys.ARROW_UP, Keys.ARROW_UP, "zz").perform()
    assert read_idle_state()[0] == INITIAL_SLOPE
    assert len(firefox.find_elements("class name", "jp-CodeCell")) == 2
    firefox.execute_script("return jupyterapp.serviceManager.sessions.shutdownAll()")


def test_drag_and_undo_in_notebook_7(lab):
    port, name = find_free_port(), lab.write_notebook(CELL, "mine = 1")
    options = ["--ip=127.0.0.1", f"--port={port}", "--no-browser", "--allow-root"]
    with start_jupyter_server(
        [sys.executable, "-m", "notebook", lab.directory, *options], port
    ) as (
        token,
        _,
    ):
        page = lab.browser.new_page()
        notebook = NotebookDriver(page, f"http://127.0.0.1:{port}/notebooks/{name}?token={token}")
        page.get_by_text("Run lesson", exact=True).click()
        page.locator(".linreg-scene").wait_for()
        [explorable] = notebook.get_explorables()
        *_, third, last = explorable.get_handles()
        before = explorable.read_pixels()
        explorable.drag_handle(last, (last.x, third.y))
        assert notebook.evaluate_python("w.fit.slope") == pytest.approx(DRAGGED_SLOPE, abs=0.03)
        assert explorable.read_pixels() != before

        page.keyboard.type("xddz")
        explorable.wait_until_idle()
        assert notebook.evaluate_python("w.fit.slope") == pytest.approx(INITIAL_SLOPE)
        assert notebook.get_cell_sources() == [CELL, "mine = 1"]
        assert notebook.requests_outside == []
        page.keyboard.press("Shift+Enter")
        page.locator(".jp-CodeCell.jp-mod-active", has_text="mine").wait_for()
        notebook.close()
