import pytest
from playwright.sync_api import expect

MARKUP_NAME = "<b>cost</b> in $ per $1000"


def test_selecting_a_file_and_resolving_its_question_gives_a_draggable_fit(lab):
    (lab.directory / "shown.csv").write_text(
        f"size,{MARKUP_NAME}\n1,2\n2,3\n3,5\n", encoding="utf-8"
    )
    notebook = lab.run(
        "import linreg_lesson as ll\nw = ll.explore.own_data()\nw",
        "table = ll.read_table('shown.csv')\ntable",
        "ll.ols(table['size'], table.iloc[:, 1]).summary()",
    )
    page, (explorable,) = notebook.page, notebook.get_explorables()
    rows = "".join(f"0;{x};{y},000\n" for x, y in [(1, 12), (2, 13), (3, 15), (4, 16)])
    (lab.directory / "costs.csv").write_text(f"batch;size;{MARKUP_NAME}\n{rows}", encoding="utf-8")

    def select_option(menu, option):
        # ipywidgets writes the spaces in an option as non-breaking ones.
        dropdown = explorable.root.get_by_label(menu, exact=True)
        dropdown.select_option(label=option.replace(" ", "\xa0"))
        explorable.wait_until_idle()

    explorable.root.get_by_role("button", name="Refresh").click()
    explorable.wait_until_idle()
    select_option("File", "costs.csv")
    select_option("x", "size")
    select_option("y", MARKUP_NAME)
    select_option("12,000", "12.000")
    expect(explorable.root.locator(".linreg-readouts")).to_contain_text("1.400", timeout=60_000)
    assert notebook.evaluate_python("w.scene().panels[0].ylabel") == MARKUP_NAME

    before, handle = explorable.read_pixels(), explorable.get_handles()[-1]
    explorable.drag_handle(handle, (handle.x, handle.y + 80))
    assert explorable.read_pixels() != before
    assert notebook.evaluate_python("w.y[:3]") == [12, 13, 15]
    assert notebook.evaluate_python("w.fit.slope") < 1.2

    reproduced_slope = notebook.evaluate_python(
        "(exec(w.code, namespace := {}), namespace['my_fit'].slope)[1]"
    )
    assert reproduced_slope == pytest.approx(1.4)
    outputs = page.locator(".jp-OutputArea-output")
    assert MARKUP_NAME in outputs.locator("table.dataframe").inner_text()
    assert MARKUP_NAME in outputs.last.inner_text()
    assert outputs.locator("mjx-container, b").count() == 0
    assert notebook.errors == notebook.requests_outside == []
