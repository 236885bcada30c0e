"""The real `homework mark` command, and its page in a browser."""

import contextlib
import subprocess
import sys

from tools.lab import TIMEOUT_SECONDS


@contextlib.contextmanager
def serve_marking_page(table):
    """Run `homework mark` on `table`, and yield the page's URL."""
    command = [sys.executable, "-m", "linreg_lesson", "homework", "mark", table, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


class MarkingPage:
    def __init__(self, browser, url, **options):
        self.page = page = browser.new_page(viewport={"width": 1400, "height": 800}, **options)
        self.errors, self.requests = [], []
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("dialog", lambda dialog: (self.errors.append(dialog.type), dialog.accept()))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)
        self.wait_for_answer()

    def wait_for_answer(self):
        """Wait until the answer is rendered, and return its text."""
        expression = "document.querySelector('#answer > [data-rendered]')?.innerText"
        return self.page.wait_for_function(expression, polling=10).json_value()

    def select_student(self, name):
        self.page.select_option("#student", label=name)
        return self.wait_for_answer()

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type_text(self, text):
        for key in text:
            self.press_keys({"\t": "Tab", "\n": "Enter"}.get(key, key))

    def wait_until_saved(self):
        self.page.get_by_text("✓ Saved").wait_for()

    def close(self):
        self.page.context.close()
