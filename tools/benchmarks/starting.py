"""Time from `python start.py` in a fresh clone to the first drag. A cold start downloads."""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from tools.lab import ExplorableDriver, find_chromium, find_free_port, wait_for_port

from .report import Row

ROOT = Path(__file__).parents[2]
NO_CACHES = {"PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}


def time_pip_install(clone: Path) -> float:
    subprocess.run([sys.executable, "-m", "venv", clone / "env"], check=True)
    command = [str(clone / "env/bin/pip"), "install", "-q", "-r", "requirements.txt"]
    start = time.perf_counter()
    subprocess.run(command, cwd=clone, env=os.environ | NO_CACHES, check=True)
    return time.perf_counter() - start


def time_startup(clone: Path, browser: Browser) -> tuple[float, float]:
    """Return the seconds until JupyterLab accepts connections, and until the first drag ends."""
    port, token, log_path = find_free_port(), secrets.token_hex(16), clone.parent / "log"
    overrides = {"JUPYTERLAB_WORKSPACES_DIR": str(clone.parent / token), "JUPYTER_TOKEN": token}
    environment = os.environ | NO_CACHES | overrides
    command = [sys.executable, "start.py", "--no-browser", "--port", str(port)]
    start = time.perf_counter()
    with log_path.open("w") as log:
        server = psutil.Popen(command, cwd=clone, env=environment, stdout=log, stderr=log)
    try:
        wait_for_port(port, server, log_path)
        ready_seconds = time.perf_counter() - start
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(f"http://127.0.0.1:{port}/?token={token}")
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("toolbar").get_by_text("Run lesson", exact=True).click()
        explorable = ExplorableDriver(page.locator(".linreg-explorable"))
        handle = explorable.get_handles()[0]
        explorable.drag_handle(handle, handle.get_inward_position(50))
        drag_seconds = time.perf_counter() - start
        page.close()
        return ready_seconds, drag_seconds
    finally:
        processes = [server, *server.children(recursive=True)]
        for process in processes:
            process.kill()
        psutil.wait_procs(processes)


def run_benchmarks() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        clone = Path(directory) / "clone"
        subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
        browser = playwright.chromium.launch(executable_path=find_chromium())
        ready_seconds, cold_seconds = time_startup(clone, browser)
        _, warm_seconds = time_startup(clone, browser)
        yield Row(
            label="`python start.py` in a fresh clone, until JupyterLab is ready",
            ours=ready_seconds,
            unit="s",
            peer=time_pip_install(clone),
            peer_name="`pip install -r requirements.txt` alone",
            target=3,
        )
        yield Row(label="to the first drag, cold", ours=cold_seconds, unit="s")
        yield Row(label="to the first drag, warm", ours=warm_seconds, unit="s")
