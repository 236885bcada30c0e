"""A drag and an exercise in Firefox and in WebKit."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

from tools.website import TIMEOUT_MS

pytestmark = pytest.mark.slow

LOCATE_HANDLE_SCRIPT = """
    const {canvas, box, panel} = document.querySelector(".live .linreg-scene").view.panels[0];
    canvas.scrollIntoView({block: "center"});
    const rect = canvas.getBoundingClientRect(), mark = panel.marks.find((m) => m.handle);
    return [rect.left + box.left + mark.x[0] * box.width,
            rect.top + box.top + (1 - mark.y[0]) * box.height].map(Math.round);
"""


@contextmanager
def start_firefox():
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (executable and shutil.which("geckodriver")):
        pytest.skip("Firefox and geckodriver are not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = executable
    options.add_argument("-headless")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"))
    ) as driver:
        yield driver


@contextmanager
def start_webkit():
    executable = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if not (executable and shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        pytest.skip("WebKitGTK, its driver and Xvfb are not installed")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(executable)
    options.add_argument("--automation")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            environment = os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            xvfb.terminate()


@pytest.mark.parametrize("start_browser", [start_firefox, start_webkit])
def test_drag_and_exercise_check_work(start_browser, server):
    with start_browser() as driver:
        wait_until = WebDriverWait(driver, TIMEOUT_MS / 1000).until

        def wait_for_element(selector):
            return wait_until(lambda _: driver.find_element("css selector", selector))

        driver.get(f"{server.url}00_start_here.html")
        wait_for_element('body[data-python="ready"]')
        readouts = wait_for_element(".live .linreg-readouts")
        x, y = driver.execute_script(LOCATE_HANDLE_SCRIPT)
        before, drag = readouts.text, ActionChains(driver)
        drag.w3c_actions.pointer_action.move_to_location(x, y).pointer_down()
        drag.w3c_actions.pointer_action.move_to_location(x + 10, y - 60).pointer_up()
        drag.perform()
        wait_until(lambda _: readouts.text != before)

        cell = '[data-key^="exercise:first_prediction"]'
        driver.execute_script(
            "arguments[0].scrollIntoView({block: 'center'})", wait_for_element(cell)
        )
        wait_for_element(f"{cell} .cm-line").click()
        ActionChains(driver).send_keys(Keys.END, Keys.BACKSPACE * 3, "5").perform()
        wait_for_element(f"{cell} .run").click()
        assert "Right" in wait_for_element(f"{cell}.passed .output").text
