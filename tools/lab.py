"""Drives real JupyterLab in Chromium, for the browser tests, benchmarks and screenshots."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from linreg_teaching.jupyter.launch import build_lab_command
from linreg_teaching.jupyter.save_hook import WIDGET_VIEW

TIMEOUT_SECONDS = 180  # generous, because only a failure waits this long
NOTEBOOK_PANEL = "jupyterapp.shell.currentWidget"
KERNEL = f"{NOTEBOOK_PANEL}.sessionContext.session.kernel"
GET_HANDLES_SCRIPT = """(e, limit) => e.view.panels.flatMap(({canvas, box, size, panel}) => {
    const rect = canvas.getBoundingClientRect(), zoom = rect.width / size.width;
    const X = (x) => rect.left + zoom * (box.left + x * box.width);
    const Y = (y) => rect.top + zoom * (box.top + (1 - y) * box.height);
    return panel.marks.filter((m) => m.handle).flatMap((m) =>
        [...m.x.subarray(0, limit)].map((x, i) =>
            [m.handle, i, m.along ?? "xy", X(x), Y(m.y[i]), [X(0.5), Y(0.5)]]));
})"""
# Comm messages go to a subshell, so a later execute request can overtake them.
TRACK_COMM_MESSAGES_SCRIPT = f"""() => {{
    const pendingMessageIds = (window.pendingMessageIds = new Set());
    {KERNEL}.anyMessage.connect((_, {{msg: {{header}}, direction}}) => {{
        if (direction === "send" && header.msg_type === "comm_msg")
            pendingMessageIds.add(header.msg_id);
    }});
    {KERNEL}.iopubMessage.connect((_, {{content, parent_header}}) => {{
        if (content.execution_state === "idle") pendingMessageIds.delete(parent_header.msg_id);
    }});
}}"""
NO_PENDING_MESSAGES = "!window.pendingMessageIds?.size"


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"The condition was still false after {TIMEOUT_SECONDS} seconds.")
        time.sleep(0.05)


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@dataclass
class Handle:
    name: str
    index: int
    along: str
    x: float  # in the viewport's pixels
    y: float
    panel_center: tuple[float, float]

    def get_inward_position(self, pixels: float) -> tuple[float, float]:
        """Return a drag destination `pixels` towards the panel's center on each movable axis."""
        dx = pixels * ("x" in self.along) * (1 if self.x < self.panel_center[0] else -1)
        dy = pixels * ("y" in self.along) * (1 if self.y < self.panel_center[1] else -1)
        return self.x + dx, self.y + dy


class ExplorableDriver:
    """One explorable on the page."""

    def __init__(self, root: Locator) -> None:
        self.root, self.page, self.scene = root, root.page, root.locator(".linreg-scene")

    def wait_until_idle(self) -> None:
        """Wait until every gesture and control change has a reply, and the reply is painted."""
        is_painted = "!e.view.frame && e.view.panels.every(p => p.size.width)"
        predicate = f"e => {NO_PENDING_MESSAGES} && e.view.link.idle && {is_painted}"
        self.page.wait_for_function(predicate, arg=self.scene.element_handle())

    def scroll_into_view(self) -> None:
        """Scroll to the explorable repeatedly, until its position is stable."""
        self.root.evaluate("""async (e) => {
            for (let top; top !== e.getBoundingClientRect().top; ) {
                e.scrollIntoView({block: "center"});
                top = e.getBoundingClientRect().top;
                for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
            }
        }""")
        self.wait_until_idle()

    def get_handles(self, limit: int = 200) -> list[Handle]:
        """Scroll into view, and return the first `most` handles of each draggable mark."""
        self.scroll_into_view()
        return [Handle(*fields) for fields in self.scene.evaluate(GET_HANDLES_SCRIPT, limit)]

    def drag_handle(self, handle: Handle, destination: tuple[float, float]) -> None:
        self.page.mouse.move(handle.x, handle.y)
        self.page.mouse.down()
        self.page.mouse.move(*destination, steps=4)
        self.page.mouse.up()
        self.wait_until_idle()

    def read_pixels(self) -> str:
        """Return the panels' canvases as data URLs, for comparison."""
        return str(self.scene.evaluate("e => e.view.panels.map(p => p.canvas.toDataURL()).join()"))

    def get_message(self) -> str:
        return "".join(self.root.locator(".linreg-message").all_text_contents())


class NotebookDriver:
    """One notebook in its own tab. Records console errors and requests to other hosts."""

    def __init__(self, page: Page, url: str) -> None:
        self.page = page
        self.errors: list[str] = []
        self.requests_outside: list[str] = []
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda m: self.errors.append(m.text) if m.type == "error" else None)
        page.on("request", lambda request: self._record_request(request.url))
        page.goto(url)
        self.wait_for_kernel()

    def _record_request(self, url: str) -> None:
        if urlsplit(url).hostname not in (None, "127.0.0.1"):
            self.requests_outside.append(url)

    def wait_for_kernel(self) -> None:
        kernel = f"window.{KERNEL}".replace(".", "?.")
        ready = (
            f"{kernel}?.connectionStatus === 'connected' && {NOTEBOOK_PANEL}.sessionContext.isReady"
        )
        self.page.wait_for_function(ready, polling=100)
        self.page.evaluate(f"jupyterapp.restored.then(() => {KERNEL}.info).then(() => {{}})")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.page.evaluate(TRACK_COMM_MESSAGES_SCRIPT)

    def restart(self) -> None:
        self.page.evaluate(f"{NOTEBOOK_PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def execute_command(self, name: str) -> None:
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)

    def run_all(self) -> None:
        self.execute_command("notebook:run-all-cells")
        self.wait_for_explorables()
        # JupyterLab keeps scrolling back to the last cell for as long as outputs are growing.
        scrolling = (
            f"{NOTEBOOK_PANEL}.content._scrollToItem || {NOTEBOOK_PANEL}.content._isScrolling"
        )
        self.page.wait_for_function(f"!({scrolling})", polling=50)

    def wait_for_explorables(self) -> None:
        """Wait for every explorable to render: its script loads after its cell has finished."""
        self.page.wait_for_function(
            f"""() => {{
                const all = (selector) => [...document.querySelectorAll(selector)];
                const live = [...{NOTEBOOK_PANEL}.content.model.cells]
                    .flatMap((cell) => cell.outputs?.toJSON() ?? [])
                    .filter((output) => output.data?.["{WIDGET_VIEW}"]);
                return all(".jp-OutputArea-output > .lm-Widget").length >= live.length
                    && all(".linreg-explorable")
                        .every((e) => e.querySelector(".linreg-scene")?.view.link.idle);
            }}""",
            polling=100,
        )

    def evaluate_python(self, expression: str) -> Any:
        """Evaluate `expression` in the kernel after pending comm messages. Return it via JSON."""
        self.page.wait_for_function(NO_PENDING_MESSAGES, polling=10)
        code = f"print(__import__('json').dumps({expression}, default=lambda a: a.tolist()))"
        script = f"""async (code) => {{
            let text = "";
            const future = {KERNEL}.requestExecute({{code, store_history: false}});
            future.onIOPub = ({{content}}) => {{ text += content.text ?? content.evalue ?? ""; }};
            await future.done;
            return text;
        }}"""
        stdout = self.page.evaluate(script, code)
        try:
            return json.loads(stdout)
        except ValueError:
            raise RuntimeError(f"{expression}: {stdout}") from None

    def get_cell_sources(self) -> list[str]:
        cells = (
            f"[...{NOTEBOOK_PANEL}.content.model.cells].map((cell) => cell.sharedModel.getSource())"
        )
        return list(self.page.evaluate(cells))

    def get_explorables(self) -> list[ExplorableDriver]:
        return [ExplorableDriver(root) for root in self.page.locator(".linreg-explorable").all()]

    def close(self) -> None:
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.context.close()


@dataclass
class Lab:
    directory: Path
    port: int
    token: str
    browser: Browser
    settings: Path

    def open(
        self, name: str, size: tuple[int, int] = (1100, 900), dark: bool = False, **context: Any
    ) -> NotebookDriver:
        """Open the notebook `name`. `context` holds Playwright options such as `has_touch=True`."""
        theme = self.settings / "@jupyterlab/apputils-extension/themes.jupyterlab-settings"
        theme.parent.mkdir(parents=True, exist_ok=True)
        theme.write_text(json.dumps({"theme": f"JupyterLab {'Dark' if dark else 'Light'}"}))
        page = self.browser.new_page(viewport={"width": size[0], "height": size[1]}, **context)
        url_path = f"lab/workspaces/w{secrets.token_hex(4)}/tree/{name}"
        notebook = NotebookDriver(
            page, f"http://127.0.0.1:{self.port}/{url_path}?token={self.token}"
        )
        page.evaluate("jupyterapp.shell.collapseLeft()")
        return notebook

    def write_notebook(self, *cells: str) -> str:
        """Write these code cells to a new notebook, and return its name."""
        name = f"cells_{secrets.token_hex(4)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        code = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=kernel), self.directory / name)
        return name

    def run(self, *cells: str, **options: Any) -> NotebookDriver:
        """Write these code cells to a new notebook, open it and run it."""
        notebook = self.open(self.write_notebook(*cells), **options)
        notebook.run_all()
        return notebook


@contextmanager
def start_jupyter_server(command: list[str], port: int) -> Iterator[tuple[str, Path]]:
    """Run `command` with temporary settings. Yield its token and its settings directory."""
    token = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory)
        variables = ("JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES", "JUPYTER_RUNTIME")
        environment = os.environ | {f"{name}_DIR": str(root / name) for name in variables}
        with (root / "log").open("w") as log:
            server = subprocess.Popen(
                [*command, "--expose-app-in-browser"],
                env=environment | {"JUPYTER_TOKEN": token},
                stdout=log,
                stderr=log,
            )
        try:
            wait_for_port(port, server, root / "log")
            yield token, root / variables[0]
        finally:
            server.terminate()
            server.wait()


@contextmanager
def start_lab(directory: Path, *chromium_flags: str) -> Iterator[Lab]:
    """Start JupyterLab on `directory` with the course's launcher, and a Chromium instance."""
    port = find_free_port()
    command = build_lab_command(directory, port=port, browser=False)
    with start_jupyter_server(command, port) as (token, settings), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=chromium_flags)
        yield Lab(directory, port, token, browser, settings)
        browser.close()


def wait_for_port(port: int, server: subprocess.Popen[bytes], log: Path) -> None:
    def is_listening() -> bool:
        if server.poll() is not None:
            raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(is_listening)
