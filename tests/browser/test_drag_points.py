"""`drag_points` in JupyterLab."""

import io
import time

import numpy as np
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from linreg_teaching.jupyter.low_latency import BUSY_STATUS_DELAY
from tools.lab import KERNEL

IMPORTS = "import linreg_lesson as ll\nimport numpy as np\n"
FOUR_POINTS = "[1, 2, 3, 4], [12, 13, 15, 16], xlim=(0, 5), ylim=(10, 20)"


def open_drag_points(lab, arguments=FOUR_POINTS, setup="", extra_cells=(), **options):
    cell = f"{IMPORTS}{setup}\nw = ll.explore.drag_points({arguments})\nw"
    notebook = lab.run(cell, *extra_cells, **options)
    explorable = notebook.get_explorables()[0]
    explorable.scroll_into_view()
    return notebook, explorable


def to_viewport(explorable, x, y):
    """Convert data coordinates to viewport pixels, by interpolating between two unmoved points."""
    _, second, _, fourth = explorable.get_handles()
    x_fraction, y_fraction = (x - 2) / (4 - 2), (y - 13) / (16 - 13)
    return second.x + x_fraction * (fourth.x - second.x), second.y + y_fraction * (
        fourth.y - second.y
    )


def read_first_point(notebook):
    return notebook.evaluate_python("[w.x[0], w.y[0]]")


def test_mouse_drags_adds_removes_undoes_and_resets(lab):
    notebook, explorable = open_drag_points(lab)
    before, empty_position = explorable.read_pixels(), to_viewport(explorable, 4, 11)
    explorable.drag_handle(explorable.get_handles()[0], to_viewport(explorable, 1.5, 18))
    assert explorable.read_pixels() != before
    assert read_first_point(notebook) == pytest.approx([1.5, 18], abs=0.05)
    assert notebook.evaluate_python("w.fit.slope") == pytest.approx(
        np.polyfit(*notebook.evaluate_python("[w.x, w.y]"), 1)[0]
    )
    assert f"{notebook.evaluate_python('w.fit.r2'):.3f}" in explorable.root.text_content()
    count_linked_marks = "e => e.view.panels[1].findLinkedMarks(e.view.highlighted).length"
    assert explorable.scene.evaluate(count_linked_marks) == 1

    notebook.page.mouse.click(*empty_position)
    explorable.wait_until_idle()
    assert notebook.evaluate_python("[len(w.x), w.x[-1], w.y[-1]]") == pytest.approx(
        [5, 4, 11], abs=0.05
    )
    second = explorable.get_handles()[1]
    notebook.page.mouse.dblclick(second.x, second.y)
    explorable.wait_until_idle()
    assert 2 not in notebook.evaluate_python("w.x")
    explorable.root.get_by_role("button", name="Undo").click()
    assert notebook.evaluate_python("len(w.x)") == 5
    explorable.root.get_by_role("button", name="Reset").click()
    assert notebook.evaluate_python("w.y") == [12, 13, 15, 16]
    assert notebook.errors == notebook.requests_outside == []


def test_touch_drags_on_a_narrow_high_dpi_screen(lab):
    notebook, explorable = open_drag_points(
        lab, size=(400, 900), has_touch=True, device_scale_factor=2
    )
    handle, (x, y), before = (
        explorable.get_handles()[0],
        to_viewport(explorable, 1, 18),
        explorable.read_pixels(),
    )
    cdp_session = notebook.page.context.new_cdp_session(notebook.page)
    path = [("Start", handle.x, handle.y), ("Move", x, (y + handle.y) / 2), ("Move", x, y)]
    for kind, touch_x, touch_y in path:
        touch = {"type": f"touch{kind}", "touchPoints": [{"x": touch_x, "y": touch_y}]}
        cdp_session.send("Input.dispatchTouchEvent", touch)
    cdp_session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    explorable.wait_until_idle()
    assert explorable.read_pixels() != before
    assert read_first_point(notebook) == pytest.approx([1, 18], abs=0.1)
    assert explorable.root.evaluate("e => e.scrollWidth <= e.clientWidth")
    pixel_ratio = explorable.root.locator("canvas").first.evaluate("e => e.width / e.clientWidth")
    assert pixel_ratio == pytest.approx(2, abs=0.02)
    assert notebook.errors == []


def test_keyboard_edits_points_without_triggering_notebook_shortcuts(lab):
    notebook, explorable = open_drag_points(lab, extra_cells=["1 + 1"])
    page, before = notebook.page, explorable.read_pixels()
    cells = page.locator(".jp-Cell").count()
    explorable.root.get_by_role("button", name="Reset").focus()
    for key in ("Tab", "n", "ArrowUp", "ArrowUp", "Shift+ArrowRight", "b", "x", "d", "d", "m"):
        page.keyboard.press(key)
    explorable.wait_until_idle()
    assert explorable.read_pixels() != before
    assert notebook.evaluate_python("[w.x[1], w.y[1]]") == pytest.approx([2.3, 13.3])
    page.locator(".linreg-live-region", has_text="SSE").wait_for(state="attached")
    for key, count in (("Delete", 3), ("a", 4), ("z", 3), ("Control+z", 4)):
        page.keyboard.press(key)
        explorable.wait_until_idle()
        assert notebook.evaluate_python("len(w.x)") == count
    assert page.locator(".jp-Cell").count() == page.locator(".jp-CodeCell").count() == cells
    assert notebook.errors == []


def test_rasterized_point_is_painted_at_its_hit_test_position(lab):
    setup = "x = np.append(9, np.linspace(1, 5, 20_000))\ny = np.append(9, 3 + np.sin(99 * x[1:]))"
    notebook, explorable = open_drag_points(
        lab, "x, y, xlim=(0, 10), ylim=(0, 10), residuals='hidden'", setup
    )
    handle = explorable.get_handles(1)[0]
    clip = {"x": handle.x - 1, "y": handle.y - 1, "width": 2, "height": 2}
    red, _, blue = np.asarray(Image.open(io.BytesIO(notebook.page.screenshot(clip=clip))))[0, 0, :3]
    assert blue > red + 20
    explorable.drag_handle(handle, (handle.x, handle.panel_center[1]))
    assert read_first_point(notebook) == pytest.approx([9, 5], abs=0.05)


def test_readouts_do_not_shift_when_the_equation_shortens(lab):
    notebook, explorable = open_drag_points(lab, "[1, 2, 3, 4], [12.01, 13.37, 15.2, 16.61]")
    last = explorable.root.locator(".linreg-readout").last
    before = last.bounding_box()["x"]
    notebook.evaluate_python("w.set_points([1, 2, 3, 4], [12, 13, 15, 16])")
    explorable.root.get_by_text("10.5 + 1.4 x").wait_for()
    assert last.bounding_box()["x"] >= before


def test_drag_is_accurate_under_css_scaling(lab):
    notebook, explorable = open_drag_points(lab)
    explorable.root.evaluate("e => { e.style.transform = 'scale(0.7)'; }")
    explorable.drag_handle(explorable.get_handles()[0], to_viewport(explorable, 0.5, 19))
    assert read_first_point(notebook) == pytest.approx([0.5, 19], abs=0.06)


def test_constant_x_or_single_point_shows_a_message_and_recovers(lab):
    notebook, explorable = open_drag_points(lab, "[1, 3], [12, 15], xlim=(0, 5), ylim=(10, 20)")
    left, right = explorable.get_handles()
    explorable.drag_handle(left, (right.x + 1, left.y))
    assert "same x" in explorable.get_message()
    explorable.drag_handle(explorable.get_handles()[0], (left.x, left.y))
    assert explorable.get_message() == ""
    notebook.page.keyboard.press("Delete")
    explorable.wait_until_idle()
    assert "One point" in explorable.get_message()
    notebook.page.mouse.click(left.x, left.y)
    explorable.wait_until_idle()
    assert explorable.get_message() == ""
    assert notebook.evaluate_python("w.fit.n") == 2


def test_fitter_exception_is_shown_as_text_and_dragging_continues(lab):
    fitter = "def mine(x, y):\n    assert y[0] < 15, '<b>$too$ high</b>'\n    return 10, 1"
    notebook, explorable = open_drag_points(lab, f"{FOUR_POINTS}, fitter=mine", fitter)
    assert "Yours" in explorable.root.text_content()
    explorable.drag_handle(explorable.get_handles()[0], to_viewport(explorable, 1, 18))
    assert "AssertionError: <b>$too$ high</b>" in explorable.get_message()
    explorable.drag_handle(explorable.get_handles()[0], to_viewport(explorable, 1, 11))
    assert explorable.get_message() == ""
    assert read_first_point(notebook) == pytest.approx([1, 11], abs=0.05)


def test_two_views_stay_synchronized_with_the_kernel(lab):
    notebook, explorable = open_drag_points(
        lab, extra_cells=["w.y = [12, 13, 15, 19]\nw"], size=(1100, 1400)
    )
    other = notebook.get_explorables()[1]
    expect(explorable.root).to_contain_text("2.3 x")
    other.drag_handle(other.get_handles()[0], other.get_handles()[0].get_inward_position(60))
    explorable.wait_until_idle()
    readouts = notebook.page.locator(".linreg-readouts").all_text_contents()
    assert readouts[0] == readouts[1]
    assert "2.3 x" not in readouts[0]


def test_kernel_restart_shows_a_message_until_the_cell_is_rerun(lab):
    notebook, explorable = open_drag_points(lab)
    notebook.restart()
    has_message = "e => getComputedStyle(e, '::after').content.includes('lost its kernel')"
    notebook.page.wait_for_function(has_message, arg=explorable.root.element_handle())
    notebook.run_all()
    explorable.drag_handle(explorable.get_handles()[0], to_viewport(explorable, 1, 18))
    assert read_first_point(notebook) == pytest.approx([1, 18], abs=0.05)


def test_kernel_status_is_busy_only_for_a_slow_reply(lab):
    fitter = "import os\ndef mine(x, y):\n    while os.path.exists('hold'): pass\n    return 10, 1"
    notebook, explorable = open_drag_points(lab, f"{FOUR_POINTS}, fitter=mine", fitter)
    handle, page = explorable.get_handles()[0], notebook.page
    count = f"""() => {{
        window.busy = 0;
        {KERNEL}.statusChanged.connect((_, status) => {{ window.busy += status === "busy"; }});
    }}"""
    page.evaluate(count)
    start_time = time.monotonic()
    explorable.drag_handle(handle, handle.get_inward_position(40))
    assert page.evaluate("busy") * BUSY_STATUS_DELAY <= time.monotonic() - start_time

    (lab.directory / "hold").touch()
    page.keyboard.press("z")
    page.wait_for_function(f"{KERNEL}.status === 'busy'")
    (lab.directory / "hold").unlink()
    page.wait_for_function(f"{KERNEL}.status === 'idle'")


def test_unresponsive_kernel_is_reported_and_receives_the_last_move(lab):
    notebook, explorable = open_drag_points(lab)
    handle, target, mouse = (
        explorable.get_handles()[0],
        to_viewport(explorable, 1, 18),
        notebook.page.mouse,
    )
    kernel = psutil.Process(notebook.evaluate_python("__import__('os').getpid()"))
    kernel.suspend()
    try:
        mouse.move(handle.x, handle.y)
        mouse.down()
        mouse.move(*target, steps=30)
        mouse.up()
        notebook.page.get_by_text("Python is not answering").wait_for()
    finally:
        kernel.resume()
    explorable.wait_until_idle()
    assert explorable.get_message() == ""
    assert read_first_point(notebook) == pytest.approx([1, 18], abs=0.05)


def test_reloaded_page_shows_the_still_image_until_the_cell_is_rerun(lab):
    notebook, explorable = open_drag_points(lab)
    notebook.execute_command("docmanager:save")
    notebook.page.reload()
    notebook.errors.clear()  # errors from requests that the reload aborted
    notebook.wait_for_kernel()
    notebook.page.locator(".jp-RenderedImage img").wait_for()
    notebook.run_all()
    explorable.drag_handle(explorable.get_handles()[0], to_viewport(explorable, 1, 11))
    assert read_first_point(notebook) == pytest.approx([1, 11], abs=0.05)
    assert notebook.errors == []


def test_canvas_repaints_on_theme_change(lab):
    notebook, explorable = open_drag_points(lab)
    read_corner = "e => e.getContext('2d').getImageData(1, 1, 1, 1).data[0]"
    canvas = explorable.root.locator("canvas").first
    assert canvas.evaluate(read_corner) == 255
    notebook.page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    notebook.page.wait_for_function(f"{read_corner} < 50", arg=canvas.element_handle())


def test_explorable_responds_after_missing_anywidgets_load_deadline(lab):
    code = "import linreg_lesson as ll\nw = ll.explore.drag_points()\nw"
    notebook = lab.open(lab.write_notebook(code))
    # Throttling alone misses the deadline only on some machines, so shorten the deadline too.
    notebook.page.evaluate(
        "() => { AbortSignal.timeout = AbortSignal.timeout.bind(AbortSignal, 0); }"
    )
    devtools = notebook.page.context.new_cdp_session(notebook.page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    notebook.run_all()
    [explorable], initial_y = notebook.get_explorables(), notebook.evaluate_python("w.y")
    handle = explorable.get_handles()[0]
    explorable.drag_handle(handle, handle.get_inward_position(40))
    assert notebook.evaluate_python("w.y") != initial_y
    assert explorable.get_message() == ""
    assert any("Failed to initialize model" in error for error in notebook.errors)
