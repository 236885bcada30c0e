import shutil

import pytest
from playwright.sync_api import expect
from selenium import webdriver

from tools.lab import TIMEOUT_SECONDS, find_chromium, start_lab

expect.set_options(timeout=1000 * TIMEOUT_SECONDS)


@pytest.fixture
def firefox():
    """Driven by Selenium, because Playwright drives only its own build of Firefox."""
    browser = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (browser and driver):
        pytest.skip("no Firefox and geckodriver on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    for argument in ("--headless", "--width=1100", "--height=1000"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        firefox.set_script_timeout(TIMEOUT_SECONDS)
        yield firefox


# Not session-scoped: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not find_chromium():
        pytest.skip("no Chromium on PATH: install it, or name a browser in the CHROMIUM variable")
    with start_lab(tmp_path_factory.mktemp("course")) as lab:
        yield lab


@pytest.fixture
def lab(server):
    """Real JupyterLab. Tabs and kernels that a test leaves open are closed after it."""
    yield server
    for context in server.browser.contexts:
        context.pages[0].evaluate(
            "jupyterapp.serviceManager.sessions.shutdownAll().catch(() => {})"
        )
        context.close()
    # jupyterlab-deck persists its active state, which would leak into the next test.
    shutil.rmtree(server.settings / "@deathbeds", ignore_errors=True)
