"""The site's pages: links, layout, accessibility, search and slides."""

import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.site.course import read_course
from linreg_teaching.site.nodejs import install_packages
from tools.website import PageDriver

pytestmark = pytest.mark.slow

CHAPTERS = read_course(NOTEBOOKS)
PAGES = ["index.html", "formulas.html", "about.html", *(chapter.url for chapter in CHAPTERS)]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
WIDE_THINGS_FOCUSABLE = """[...document.querySelectorAll(".wide, .rich, pre")].every(
    (e) => e.scrollWidth <= e.clientWidth || e.tabIndex === 0)"""


def find_serious_violations(driver):
    axe_script = install_packages() / "node_modules" / "axe-core" / "axe.min.js"
    driver.page.evaluate(axe_script.read_text(encoding="utf-8"))
    violations = driver.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = (
        violation for violation in violations if violation["impact"] in ("serious", "critical")
    )
    return {
        violation["id"]: [node["html"][:150] for node in violation["nodes"][:3]]
        for violation in serious
    }


def wait_for_layout(page):
    """Wait until KaTeX has typeset every formula, and the fonts have loaded."""
    expect(page.locator(".tex:not(.unparsed, :has(.katex))")).to_have_count(0)
    page.evaluate(
        "() => { document.body.offsetHeight; return document.fonts.ready.then(() => {}) }"
    )


def read_page(site_directory, name):
    return (site_directory / name).read_text(encoding="utf-8")


def test_every_internal_link_resolves(site_directory):
    for name in PAGES:
        for link in re.findall(
            r'(?:href|src)="(?!https?:|data:)([^"]+)"', read_page(site_directory, name)
        ):
            path, _, anchor = unquote(link).partition("#")
            assert not path.startswith("/") and (site_directory / (path or name)).is_file(), (
                name,
                link,
            )
            if anchor:
                ids = read_page(site_directory, path or name)
                assert f'id="{anchor}"' in ids, (name, link)


def test_site_has_licences_and_no_build_paths(site_directory):
    credits = read_page(site_directory, "about.html")
    for name in ("katex", "numpy", "ipywidgets", "Pyodide", "Francis Galton", "Geological Survey"):
        assert name in credits
    for name in ("@codemirror/view", "@lezer/lr", "linkify-it", "minisearch", "source-serif-4"):
        assert f"{name} <small>" in credits
    assert "esbuild <small>" not in credits and "axe-core" not in credits
    assert "<pre></pre>" not in credits
    assert [
        name for name in PAGES if str(NOTEBOOKS.parent) in read_page(site_directory, name)
    ] == []


def test_libraries_are_loaded_on_demand(open_page):
    page = open_page("about.html").page
    script = "performance.getEntriesByType('resource').map((entry) => entry.name).join()"
    assert "main.js" in page.evaluate(script)
    assert not re.search(r"/(editor|katex|markdown-it|es)-\w+\.js", page.evaluate(script))
    with page.expect_request(re.compile(r"/es-\w+\.js")):  # minisearch/dist/es
        page.keyboard.press("/")


def test_lesson_shows_math_and_images_without_javascript(browser, server):
    with browser.new_context(java_script_enabled=False) as context:
        page = PageDriver(context, server, "03_estimating_equations.html").page
        expect(page.locator("math").first).to_be_visible()
        expect(page.locator("article img").first).to_have_attribute("alt", re.compile(".{40}"))
        expect(page.get_by_role("button", name="Run")).to_have_count(0)


def test_every_page_fits_phone_width_and_has_alt_text(browser, server):
    with browser.new_context(**PHONE) as context:
        context.route("**/*.pack", lambda route: route.abort())
        for name in PAGES:
            page = PageDriver(context, server, name).page
            wait_for_layout(page)
            assert page.evaluate("document.documentElement.scrollWidth") == 360, name
            assert page.locator(".picture:not(img, :has(canvas))").count() == 0, name
            assert page.locator('[aria-label="A plot"], [alt="A plot"]').count() == 0, name
            page.close()


def test_phone_layout_clips_no_code_and_wraps_between_equations(browser, server):
    find_clipped_script = (
        "all => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent)"
    )
    with browser.new_context(**PHONE) as context:
        context.route("**/*.pack", lambda route: route.abort())
        page = PageDriver(context, server, "07_diagnostics.html").page
        page.locator('[data-role="exercise"]').first.scroll_into_view_if_needed()
        page.locator(".cm-content").first.wait_for()
        wait_for_layout(page)
        elements = page.locator(".editor pre, .cm-scroller, .brief, .wide:has(.notation)")
        assert elements.evaluate_all(find_clipped_script) == []
        assert page.locator(".brief").count() and page.locator(".notation").count()
        assert "." in page.locator(".katex-html .marks").all_text_contents()
        equations = page.locator('[data-tex^="h_{ij} ="] .side-by-side > span')
        first, second = (each.bounding_box() for each in equations.all())
        assert second["y"] >= first["y"] + first["height"]


def test_phone_layout_stacks_wide_tables_and_scrolls_wide_figures(browser, server):
    with browser.new_context(**PHONE) as context:
        context.route("**/*.pack", lambda route: route.abort())
        page = PageDriver(context, server, "about.html").page
        expect(page.locator('.stacked [data-heading="Collected by"]').first).to_be_visible()
        expect(page.locator(".wide.scrolls")).to_have_count(0)
        page.set_viewport_size({"width": 1280, "height": 900})
        expect(page.locator(".stacked")).to_have_count(0)
        page = PageDriver(context, server, "17_a_whole_analysis.html").page
        assert page.locator(".figure.scrolls img").first.bounding_box()["width"] >= 600


def test_home_page_renders_lesson_thumbnails(open_page, server):
    server.blocked_paths.add(".pack")
    driver = open_page("index.html")
    thumbnails = driver.page.locator(".thumbnail")
    expect(thumbnails).to_have_count(sum(chapter.kind == "lesson" for chapter in CHAPTERS))
    thumbnails.last.scroll_into_view_if_needed()
    is_painted_script = """(e) => new Set(new Uint32Array(
        e.getContext("2d").getImageData(0, 0, e.width, e.height).data.buffer)).size > 20"""
    canvas = thumbnails.last.locator("canvas").first
    driver.page.wait_for_function(is_painted_script, arg=canvas.element_handle())
    expect(thumbnails.last).to_have_text("")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("index.html", {}),
        ("00_start_here.html", {"color_scheme": "dark"}),
        ("03_estimating_equations.html", PHONE),
        ("hw1.html", {}),
        ("formulas.html", PHONE | {"color_scheme": "dark"}),
        ("about.html", {}),
    ],
)
def test_axe_reports_no_serious_violations(browser, server, name, options):
    with browser.new_context(**options) as context:
        driver = PageDriver(context, server, name)
        if driver.page.locator("#page-data").count():
            driver.wait_until_ready()
        if driver.page.locator(".tools [data-help], .written").count():
            driver.page.locator('[data-role="exercise"], [data-role="answer"]').first.click()
            driver.page.locator(".cm-content").first.wait_for()
        driver.page.wait_for_function(WIDE_THINGS_FOCUSABLE)
        assert find_serious_violations(driver) == {}


def test_touch_and_keyboard_move_a_point(browser, server):
    with browser.new_context(**PHONE) as context:
        driver = PageDriver(context, server, "index.html")
        driver.wait_until_ready()
        (explorable,) = driver.get_explorables()
        readouts = explorable.root.locator(".linreg-readouts")
        handle, before = explorable.get_handles()[0], readouts.inner_text()
        scroll_y = driver.page.evaluate("scrollY")
        cdp_session = context.new_cdp_session(driver.page)
        for kind, y_offset in (("Start", 0), ("Move", 30), ("Move", 60), ("End", None)):
            points = [] if y_offset is None else [{"x": handle.x, "y": handle.y - y_offset}]
            cdp_session.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        expect(readouts).not_to_have_text(before, use_inner_text=True)
        assert driver.page.evaluate("scrollY") == scroll_y
        explorable.wait_until_idle()
        before = readouts.inner_text()
        explorable.root.locator("canvas").first.press("Shift+ArrowDown")
        expect(readouts).not_to_have_text(before, use_inner_text=True)


def test_ctrl_s_offers_notebook_download(open_page):
    page = open_page("hw1.html").page
    page.keyboard.press("Control+s")
    with page.expect_download() as download:
        page.locator('[data-topic="saved"]').get_by_text("Download").click()
    assert download.value.suggested_filename.endswith(".ipynb")


def test_search_result_navigates_to_section(open_page):
    page = open_page("formulas.html").page
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("levera")
    expect(page.locator("#search mark").first).to_have_text(re.compile("leverage", re.IGNORECASE))
    page.keyboard.type("zzzz")
    expect(page.locator("#search")).to_contain_text("Nothing in the course")
    page.get_by_role("searchbox").fill("galton heights")
    expect(page.locator("#search a").first).to_contain_text("Galton")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("galton"))


def test_theme_persists_and_print_hides_controls(open_page, server):
    server.blocked_paths.add(".pack")
    page = open_page("00_start_here.html").page
    page.click('[data-action="theme"]')
    page.reload()
    expect(page.locator("html")).to_have_attribute("theme", "dark")
    page.emulate_media(media="print")
    expect(page.locator("button:visible, select:visible, nav:visible")).to_have_count(0)
    expect(page.locator("canvas").first).to_be_visible()


def test_deck_follows_slide_types_with_live_explorables(open_page):
    deck = next(chapter for chapter in CHAPTERS if chapter.kind == "deck")
    slide_types = [cell.slide_type for cell in deck.cells if "jupyter-only" not in cell.tags]
    driver = open_page(deck.url)
    page, slide_count = driver.page, slide_types.count("slide")
    page.click('.bar [data-action="present"]')
    driver.wait_until_ready()
    dragged = False
    for _ in range(slide_count + slide_types.count("fragment") - 1):
        expect(page.locator("#remote span")).to_contain_text(f"/ {slide_count}")
        page.keyboard.press("Space")
        page.wait_for_function("() => document.documentElement.scrollHeight <= innerHeight")
        assert page.locator('[data-slide="skip"]:visible').count() == 0
        for explorable in [] if dragged else driver.get_explorables():
            if explorable.root.is_visible() and (handles := explorable.get_handles()):
                before, dragged = explorable.read_pixels(), True
                explorable.drag_handle(handles[0], handles[0].get_inward_position(40))
                assert explorable.read_pixels() != before
                page.keyboard.press("PageUp")
                page.keyboard.press("PageDown")
    assert dragged and page.url.endswith(f"#slide-{slide_count}")
    assert page.locator(".unrevealed").count() == 0
    page.keyboard.press("Escape")
    expect(page.locator(".bar")).to_be_visible()
