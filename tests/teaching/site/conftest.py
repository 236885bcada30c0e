import os
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from linreg_teaching.site.build import build_site
from tools.lab import find_chromium
from tools.website import TIMEOUT_MS, PageDriver, serve_site

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def site_directory(tmp_path_factory):
    """The site, built once for all xdist workers. SITE may name an existing build."""
    if existing_build := os.environ.get("SITE"):
        return Path(existing_build)
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent
    directory, marker = root / "site", root / "site.complete"
    with FileLock(root / "site.lock"):
        if not marker.exists():
            try:
                build_site(directory)
            except ValueError as error:
                if "forbids a download" not in str(error):
                    raise
                pytest.skip(
                    "the site's libraries are not cached: run linreg-lesson site --fetch-only"
                )
            marker.touch()
    return directory


@pytest.fixture(scope="session")
def server(site_directory):
    with serve_site(site_directory) as site_server:
        yield site_server


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as instance:
        yield instance


@pytest.fixture(scope="module")
def browser(playwright):
    if not find_chromium():
        pytest.skip("no Chromium on PATH: install it, or name a browser in the CHROMIUM variable")
    with playwright.chromium.launch(executable_path=find_chromium()) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def context(browser):
    """Shared by a module's tests, so that they share the browser's caches."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as browser_context:
        yield browser_context


@pytest.fixture
def open_page(context, server):
    """A function that opens a page. Teardown closes all tabs and clears localStorage."""
    yield lambda name: PageDriver(context, server, name)
    server.blocked_paths.clear()
    for page in context.pages:
        page.close()
    cleanup_page = PageDriver(context, server, "search.json").page
    cleanup_page.evaluate("localStorage.clear()")
    cleanup_page.close()
