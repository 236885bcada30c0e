"""Explorables in JupyterLab: latency, clamped points, layout and accessibility."""

from contextlib import closing
from dataclasses import replace

from playwright.sync_api import expect

import linreg_lesson as ll
from tools.benchmarks.delay import start_latency_proxy

IMPORT = "import linreg_lesson as ll"
GET_ARROWHEADS_SCRIPT = """e => e.view.panels.map(({panel}) => panel.marks
    .map(({shape}) => shape).filter((shape) => ["up", "down", "left", "right"].includes(shape)))"""

# Dispatched synchronously, so both moves are sent before the first reply arrives.
DISPATCH_MOVES_SCRIPT = """(canvas, path) => path.forEach(([clientX, clientY]) =>
    canvas.dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, clientX, clientY})))"""


def locate_readout(explorable, label):
    readouts = explorable.root.locator(".linreg-readout")
    return readouts.filter(has=explorable.page.get_by_text(label, exact=True)).locator(
        ".linreg-value"
    )


def click_button(explorable, label):
    explorable.wait_until_idle()
    explorable.root.get_by_role("button", name=label).click()
    explorable.wait_until_idle()


def test_slider_does_not_revert_a_fast_drag_under_high_latency(lab):
    cells = "a = ll.explore.added_variable()\na", "c = ll.explore.collinearity()\nc"
    with (
        start_latency_proxy(lab.port, 0.15) as port,
        closing(replace(lab, port=port).run(IMPORT, *cells)) as notebook,
    ):
        cases = [("a.removed", 1.0, (400, 0)), ("c.r", 0.99, (0, -170))]
        for explorable, (expression, expected, (dx, dy)) in zip(
            notebook.get_explorables(), cases, strict=True
        ):
            (handle,) = explorable.get_handles()
            notebook.page.mouse.move(handle.x, handle.y)
            notebook.page.mouse.down()
            path = [(handle.x + fraction * dx, handle.y + fraction * dy) for fraction in (0.31, 1)]
            explorable.root.locator("canvas[tabindex]").evaluate(DISPATCH_MOVES_SCRIPT, path)
            notebook.page.mouse.up()
            explorable.wait_until_idle()
            # Each evaluation takes a round trip, during which any echo would arrive.
            assert [notebook.evaluate_python(expression) for _ in range(4)] == [expected] * 4
            expect(explorable.root.locator(".widget-readout")).to_have_text(f"{expected:.2f}")


def test_out_of_range_points_stay_draggable_and_added_points_keep_time_order(lab):
    fourth = "t = ll.datasets.anscombe().query('set == \"IV\"')"
    notebook = lab.run(
        f"{IMPORT}\n{fourth}",
        "ll.explore.diagnose(t.x, t.y, panels=['residuals'], xlim=(2, 20), ylim=(2, 14))",
        "w = ll.explore.drag_points([1, 2, 3, 4], [1, 3, 2, 50], xlim=(0, 5), ylim=(0, 5))\nw",
        "d = ll.explore.diagnose(panels=['acf'])\nd",
    )
    anscombe, cropped, series = notebook.get_explorables()
    rightmost, mouse = max(anscombe.get_handles(), key=lambda handle: handle.x), notebook.page.mouse
    mouse.move(rightmost.x, rightmost.y)
    mouse.down()
    mouse.move(rightmost.x, rightmost.y + 220, steps=4)
    anscombe.wait_until_idle()
    assert "left" in anscombe.scene.evaluate(GET_ARROWHEADS_SCRIPT)[1]
    mouse.up()

    clamped = cropped.get_handles()[3]
    assert "up" in cropped.scene.evaluate(GET_ARROWHEADS_SCRIPT)[0]
    cropped.drag_handle(clamped, (clamped.x, clamped.panel_center[1]))
    assert 2.4 < notebook.evaluate_python("w.y[3]") < 2.6
    assert cropped.scene.evaluate(GET_ARROWHEADS_SCRIPT)[0] == []

    for handle in series.get_handles()[4::10]:
        mouse.click(handle.x + 2, handle.panel_center[1] - 115)
        series.wait_until_idle()
    assert notebook.evaluate_python("d.fit.n") == 55
    lag_1 = series.scene.evaluate("e => 2 * e.view.panels[1].panel.marks[1].y[15] - 1")
    assert abs(lag_1) < 0.2 < notebook.evaluate_python("ll.acf(d.fit.residuals, 1)[1]")


def test_readouts_and_reset_work_in_the_dark_theme(lab):
    cells = (
        "ll.explore.beat_ols(ratio=10)",
        "w = ll.explore.lineup()\nw",
        "ll.explore.drag_points()",
    )
    notebook = lab.run(IMPORT, *cells, dark=True)
    beat_ols, lineup, points = notebook.get_explorables()

    last = beat_ols.get_handles()[-1]
    beat_ols.drag_handle(last, (last.x, last.panel_center[1]))
    expect(locate_readout(beat_ols, "Winner")).to_have_text("you!")
    beat_ols.root.get_by_label("Show GLS").check()
    expect(locate_readout(beat_ols, "Winner")).to_have_text("GLS")
    click_button(beat_ols, "Reset")
    expect(beat_ols.root.get_by_label("Show GLS")).not_to_be_checked()

    lineup.scroll_into_view()
    menu = lineup.root.locator("select")
    menu.select_option("B" if notebook.evaluate_python("w.real") == "A" else "A")
    expect(locate_readout(lineup, "Found")).to_have_text("0 of 1")
    lineup.root.locator(".noUi-handle").press("ArrowRight")
    expect(menu).to_have_value("–")
    menu.select_option(notebook.evaluate_python("w.real"))
    expect(locate_readout(lineup, "Found")).to_have_text("1 of 2")

    points.scroll_into_view()
    data, residuals = points.root.locator("select").all()
    data.select_option("A curve")
    residuals.select_option("squares")
    click_button(points, "Reset")
    expect(data).to_have_value("A trend")
    expect(residuals).to_have_value("segments")
    style = data.evaluate(
        "e => (({color, backgroundImage}) => [color, backgroundImage])(getComputedStyle(e))"
    )
    assert style[0] in style[1]


def test_every_explorable_fits_a_tablet_viewport(lab):
    cells = [f"ll.explore.{name}()" for name in ll.explore.NAMES]
    notebook = lab.run(IMPORT, *cells, size=(768, 1024))
    explorables = dict(zip(ll.explore.NAMES, notebook.get_explorables(), strict=True))
    available_height = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    for side_bar in ("collapseLeft", "expandLeft"):
        notebook.page.evaluate(f"jupyterapp.shell.{side_bar}()")
        heights = {}
        for name, explorable in explorables.items():
            explorable.scroll_into_view()
            heights[name] = explorable.root.bounding_box()["height"]
        assert {name: height for name, height in heights.items() if height > available_height} == {}

    notebook.page.evaluate("jupyterapp.shell.collapseLeft()")
    notebook.page.set_viewport_size({"width": 400, "height": 1024})
    explorables["collinearity"].scroll_into_view()
    bottom_margins = "e => e.view.panels.map(({size, box}) => size.height - box.top - box.height)"
    assert (
        max(explorables["collinearity"].scene.evaluate(bottom_margins)) < 55
    )  # the axis and its label


def test_slider_exposes_its_accessible_name_and_value(lab):
    with closing(lab.run(IMPORT, "ll.explore.tradeoff()")) as notebook:
        (explorable,) = notebook.get_explorables()
        explorable.scroll_into_view()
        explorable.root.get_by_role("slider").first.focus()
        thumb = explorable.root.get_by_role("slider", name="Points, n")
        expect(thumb).to_have_attribute("aria-valuetext", "15")
        notebook.page.keyboard.press("End")
        explorable.root.locator(".linreg-live-region", has_text="Best degree 8").wait_for(
            state="attached"
        )
        expect(thumb).to_have_attribute("aria-valuetext", "300")
