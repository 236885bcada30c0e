"""Every lesson's download before its first drag, and its peak memory, on a first visit."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import websocket
from playwright.sync_api import Playwright, sync_playwright

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.site.course import read_course
from tools.lab import find_chromium, find_free_port
from tools.website import TIMEOUT_MS

from ..report import Row
from . import serve_built_site

WAIT_FOR_EXPLORABLE = """while (!document.querySelector(".live .linreg-scene")) await frame();"""
SCROLL_TO_END = """
    while (scrollY + innerHeight + 1 < document.documentElement.scrollHeight) {
        scrollBy({top: innerHeight, behavior: "instant"});
        for (let i = 0; i < 3; i++) await frame();
    }
    while (document.body.dataset.python !== "ready") await frame();"""


@contextmanager
def open_uninstrumented_tab(playwright: Playwright, url: str) -> Iterator[Callable[[str], None]]:
    """Open `url`, and yield a function that evaluates a script in that tab.

    Playwright does not attach to it. In an attached tab, Chromium retains every download for the
    debugger, which adds 60 MB.
    """
    port = find_free_port()
    flags = [f"--remote-debugging-port={port}"]
    with playwright.chromium.launch(executable_path=find_chromium(), args=flags) as browser:
        send = browser.new_browser_cdp_session().send
        window = {"url": "about:blank", "width": 1280, "height": 1040}
        target = send("Target.createTarget", window | send("Target.createBrowserContext"))
        address = f"ws://127.0.0.1:{port}/devtools/page/{target['targetId']}"
        socket = websocket.create_connection(address, TIMEOUT_MS / 1000, suppress_origin=True)

        def send_command(method: str, **params: object) -> None:
            socket.send(json.dumps({"id": 1, "method": method, "params": params}))
            reply = json.loads(socket.recv())
            if "error" in reply or "exceptionDetails" in reply["result"]:
                raise RuntimeError(f"{url}: {reply}")

        def evaluate_script(script: str) -> None:
            frame = "const frame = () => new Promise(requestAnimationFrame);"
            expression = f"(async () => {{ {frame} {script} }})()"
            send_command("Runtime.evaluate", expression=expression, awaitPromise=True)

        with closing(socket):
            send_command("Page.navigate", url=url)
            yield evaluate_script


def read_peak_memory() -> float:
    """Return the peak resident memory of the renderer, worker included, in MB (Linux).

    File-backed pages, such as Chromium's own code, are excluded.
    """
    peaks = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "--type=renderer" in " ".join(process.cmdline()):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak, shared = re.findall(r"(?:VmHWM|RssFile):\s+(\d+)", status)
                peaks.append((int(peak) - int(shared)) * 1024 / 1e6)
    return max(peaks)


def run_benchmarks() -> Iterator[Row]:
    downloads, memories = {}, {}
    with serve_built_site() as server, sync_playwright() as playwright:
        for lesson in (each for each in read_course(NOTEBOOKS) if each.kind == "lesson"):
            number, initial_bytes = lesson.number, server.bytes_sent
            with open_uninstrumented_tab(playwright, server.url + lesson.url) as evaluate_script:
                evaluate_script(WAIT_FOR_EXPLORABLE)
                downloads[number] = (server.bytes_sent - initial_bytes) / 1e6
                evaluate_script(SCROLL_TO_END)
                memories[number] = read_peak_memory()
            label = f"lesson {number}: peak memory ({downloads[number]:.1f} MB before a drag)"
            yield {"label": label, "ours": memories[number], "unit": "MB"}
    early = {number: size for number, size in downloads.items() if "01" <= number <= "07"}
    for label, values, limit in (
        ("download before the first drag", {"00": downloads["00"]}, 10),
        ("largest such download of lessons 01-07", early, 17),
        ("highest peak memory", memories, 600),
    ):
        worst = max(values, key=values.__getitem__)
        yield Row(
            label=f"{label} (lesson {worst})", ours=values[worst], unit="MB", absolute_target=limit
        )
