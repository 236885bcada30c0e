"""Work saved or downloaded with release 2a68576 opens unchanged. Its own code produces the work."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PRINT_TEMPLATES = """
import json, types
from linreg_lesson.paths import NOTEBOOKS
from linreg_lesson.teaching.site.course import read_course
from linreg_lesson.teaching.site.page import Page
pages = [types.SimpleNamespace(chapter=chapter) for chapter in read_course(NOTEBOOKS)]
print(json.dumps({page.chapter.name: json.loads(Page.blank_notebook(page)) for page in pages}))
"""
SAVE_AND_EXPORT = """async ([name, template, work]) => {
    const {Store} = await import("./release/store.js");
    const {withWork} = await import("./release/ipynb.js");
    const store = new Store(name);
    for (const [key, state] of Object.entries(work)) store.set(key, state);
    return JSON.stringify(withWork(template, new Map(store.keys().map((k) => [k, store.get(k)]))));
}"""
SAVE_DATA_FILE = """async () => {
    const {saveFile} = await import("./release/datafiles.js");
    return saveFile({name: "old.csv", bytes: new TextEncoder().encode("x,y").buffer});
}"""
READ_EDITED_ROLES = """() => Object.fromEntries(
    [...document.querySelectorAll("article .edited")].map(
        (cell) => [cell.dataset.key, cell.dataset.role]))"""
HAS_NO_INLINE_PHOTO = "(data) => !Object.values(localStorage).join().includes(data)"
GIF = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


@pytest.fixture(scope="module")
def release_templates(extract_release):
    """The release's notebooks, with the cell keys that it assigned, by page name."""
    tree = extract_release("2a68576")
    environment = os.environ | {"PYTHONPATH": str(tree)}
    command = [sys.executable, "-B", "-c", PRINT_TEMPLATES]
    return json.loads(subprocess.check_output(command, cwd=tree, env=environment))


@pytest.fixture
def release_page(open_page, extract_release):
    """A page in the site's directory that can import the release's scripts from ./release/."""
    scripts = extract_release("2a68576") / "linreg_lesson/teaching/site/static"
    page = open_page("search.json").page
    page.route(
        "**/release/*.js",
        lambda route: route.fulfill(path=scripts / route.request.url.rpartition("/")[2]),
    )
    return page


def create_work(template):
    """Return a saved state for every visible editable cell, and for two added cells."""
    work = {}
    for cell in template["cells"]:
        key, tags = cell["metadata"]["site_key"], cell["metadata"].get("tags", [])
        if key.startswith("written:"):
            source = f"{key} ![My working](attachment:a.gif)"
            work[key] = {"source": source, "attachments": {"a.gif": {"image/gif": GIF}}}
        elif cell["cell_type"] == "code" and "jupyter-only" not in tags:
            work[key] = {"source": f"# {key}\n{cell['source']}"}
            if key.startswith("exercise:"):
                work[key]["passed"] = True
    after = next(iter(work))
    work["added:1"] = {"source": "scratch = 1", "after": after}
    work["added:2"] = {"source": "A note", "after": after, "written": True}
    return work


def get_contents(notebook):
    return [(cell.cell_type, cell.source, cell.get("attachments")) for cell in notebook.cells]


@pytest.mark.parametrize("name", ["00_start_here", "03_estimating_equations", "hw1"])
def test_saved_work_and_downloads_are_restored(
    name, release_templates, release_page, open_page, server, tmp_path
):
    server.blocked_paths.add(".pack")
    template = release_templates[name]
    work = create_work(template)
    exported = release_page.evaluate(SAVE_AND_EXPORT, [name, template, work])
    (file := tmp_path / "release.ipynb").write_text(exported, encoding="utf-8")
    expected = get_contents(nbformat.read(file, 4))

    driver = open_page(f"{name}.html")
    driver.page.wait_for_function(HAS_NO_INLINE_PHOTO, arg=GIF)
    driver.page.reload()
    roles = driver.page.evaluate(READ_EDITED_ROLES)
    assert roles == {key: key.partition(":")[0] for key in work}
    expect(driver.page.locator(".passed")).to_have_count(sum("passed" in s for s in work.values()))
    expect(driver.page.locator(".preview img")).to_have_count(list(roles.values()).count("written"))
    assert get_contents(nbformat.read(driver.download_notebook(tmp_path), 4)) == expected

    driver.page.evaluate("localStorage.clear()")
    driver.page.reload()
    driver.load_notebook(file)
    assert get_contents(nbformat.read(driver.download_notebook(tmp_path), 4)) == expected


def test_saved_homework_belongs_to_its_student_id(
    release_templates, release_page, open_page, server
):
    server.blocked_paths.add(".pack")
    work = {"identity::1": {"source": 'student_id = "ab1"'}, "written:q3:1": {"source": "By ab1"}}
    release_page.evaluate(SAVE_AND_EXPORT, ["hw1", release_templates["hw1"], work])
    driver = open_page("hw1.html")
    for student_id, expected in (("cd2", ""), ("ab1", "By ab1")):
        driver.enter_student_id(student_id)
        assert driver.get_cell("written:").locator("textarea").input_value() == expected


def test_every_task_key_is_still_on_its_page(release_templates, site_directory):
    for name, template in release_templates.items():
        html = (site_directory / f"{name}.html").read_text(encoding="utf-8")
        keys = [cell["metadata"]["site_key"] for cell in template["cells"]]
        task_keys = [key for key in keys if not key.startswith(("prose:", "code:"))]
        assert [key for key in task_keys if f'data-key="{key}"' not in html] == []


def test_saved_data_file_is_readable(release_page, open_page):
    assert release_page.evaluate(SAVE_DATA_FILE)
    driver = open_page("00_start_here.html")
    assert driver.run_cell(driver.get_cell("exercise:"), "print(open('old.csv').read())") == "x,y"
