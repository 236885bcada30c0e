"""Run every lesson, with its solutions, in Chromium."""

import re

import nbformat
import pytest

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.course.solving import solve_notebook
from linreg_teaching.site.course import read_course
from linreg_teaching.site.page import get_visible_cells
from linreg_teaching.site.prerender import execute_in_subprocess
from linreg_teaching.site.prose import strip_html

pytestmark = pytest.mark.slow
CHAPTERS = [chapter for chapter in read_course(NOTEBOOKS) if chapter.kind != "homework"]
READ_OUTPUTS_SCRIPT = """() => Object.fromEntries(
  [...document.querySelectorAll(".code")].map((cell) => {
    const output = cell.querySelector(".output").cloneNode(true);
    for (const picture of output.querySelectorAll(".picture")) picture.remove();
    return [cell.dataset.key, [cell.dataset.state, output.innerHTML]];
}))"""


def normalize_output(html):
    """Split `html` into tokens, with platform-dependent rounding error near 0 replaced by 0."""
    text = strip_html(re.sub(r"<style.*?</style>", "", html, flags=re.DOTALL).replace("<", " <"))
    text = re.sub(r"[-−]?\d(\.\d*)?e[-−]1\d", "0", text)
    return re.findall(r"[^\s\[\]]+", re.sub(r"[-−](?=0(\.0*)?(?![\d.]))", "", text))


def assert_responds_to_input(explorable):
    """Assert that a drag, or the first control if there is no handle, repaints `explorable`."""
    handles, before = explorable.get_handles(limit=3), explorable.read_pixels()
    if handles:
        explorable.drag_handle(handles[-1], handles[-1].get_inward_position(40))
        assert explorable.read_pixels() != before
        return
    control = explorable.root.locator("input, select, button").first
    kind, is_at_maximum = control.evaluate("e => [e.type, e.value === e.max]")
    keys = {"range": "Home" if is_at_maximum else "ArrowRight", "select-one": "ArrowDown"}
    control.press(keys.get(kind, "Space"))
    has_changed_script = (
        "([e, before]) => e.view.panels.map(p => p.canvas.toDataURL()).join() !== before"
    )
    explorable.page.wait_for_function(
        has_changed_script, arg=[explorable.scene.element_handle(), before]
    )


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_solved_lesson_output_matches_cpython(chapter, open_page, tmp_path):
    solved = solve_notebook(chapter.notebook)
    nbformat.write(solved, file := tmp_path / "solved.ipynb")
    sources = {
        cell.key: node.source for cell, node in zip(chapter.cells, solved.cells, strict=True)
    }
    cells = [
        cell for cell in get_visible_cells(chapter) if cell.is_code and not cell.required_library
    ]
    desktop = execute_in_subprocess(chapter.name, [sources[cell.key] for cell in cells])

    driver = open_page(chapter.url)
    on_demand_urls = []  # Only an on-demand pack download uses XHR.
    driver.page.on("request", lambda r: r.resource_type == "xhr" and on_demand_urls.append(r.url))
    driver.load_notebook(file)
    driver.page.keyboard.press("End")
    driver.wait_until_ready()

    outputs = driver.page.evaluate(READ_OUTPUTS_SCRIPT)
    assert [result["error"] for result in desktop.results if result["error"]] == []
    for cell, result in zip(cells, desktop.results, strict=True):
        state, html = outputs[cell.key]
        assert (state, normalize_output(html)) == ("done", normalize_output(result["html"])), (
            cell.source
        )
    assert driver.page.locator(".code.passed").count() == len(chapter.task_keys)
    if chapter.task_keys:
        task_count = driver.page.locator("#contents [aria-current] .task-count").text_content()
        assert task_count == f"✓ {len(chapter.task_keys)}/{len(chapter.task_keys)}"

    explorables = driver.get_explorables()
    assert len(explorables) == sum(
        result["html"].count("data-widget") for result in desktop.results
    )
    for explorable in explorables:
        assert_responds_to_input(explorable)
        assert "Error" not in explorable.get_message()
    assert driver.page.get_by_text("This website cannot show").count() == 0
    assert driver.page.locator(".tex.unparsed").count() == 0
    assert driver.errors == []
    assert [url for url in on_demand_urls if "extras" in url] == []


def test_lazy_module_is_downloaded_on_import(open_page):
    driver = open_page(CHAPTERS[0].url)
    cell = driver.get_cell("exercise:")
    assert (
        driver.run_cell(cell, "import numpy as np\nprint(np.fft.fft([1, 2]).real)") == "[ 3. -1.]"
    )
    assert "Compute the arithmetic mean" in driver.run_cell(cell, "help(np.mean)")
    # These packs hold compiled code of their own, and import from each other.
    code = """from sklearn.tree import DecisionTreeRegressor
from scipy import signal
print(DecisionTreeRegressor().fit([[0], [1]], signal.convolve([1, 2], [3])).predict([[1]]))"""
    assert driver.run_cell(cell, code) == "[6.]"
    assert "Axes" in driver.run_cell(cell, "import pandas as pd\nprint(pd.Series([1, 2]).plot())")
    assert driver.errors == []
