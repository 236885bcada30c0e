"""From a link to the first drag, beside JupyterLite.

LINREG_LESSON_PYODIDE must name a directory of Pyodide, which both use.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright

from tools.lab import ExplorableDriver, find_chromium
from tools.website import TIMEOUT_MS, SiteServer, serve_site

from ..report import Row
from . import jupyterlite, serve_built_site

# An explorable's output includes a still picture, which in JupyterLite matplotlib draws.
LIBRARIES_BY_LESSON = {
    "00_start_here": "numpy, matplotlib",
    "03_estimating_equations": "numpy, matplotlib, pandas",
}
LINK_SPEEDS = {"loopback": None, "20 Mbit/s": 20}


def open_first_explorable(page: Page, server: SiteServer, name: str) -> ExplorableDriver:
    page.goto(f"{server.url}{name}.html")
    return ExplorableDriver(page.locator(".live .linreg-explorable").first)


@contextmanager
def launch_browser(playwright: Playwright) -> Iterator[BrowserContext]:
    """Use a profile on disk: an incognito context does not cache large files."""
    with tempfile.TemporaryDirectory() as profile:
        launch = playwright.chromium.launch_persistent_context
        with launch(
            profile, executable_path=find_chromium(), viewport={"width": 1280, "height": 900}
        ) as context:
            context.set_default_timeout(TIMEOUT_MS)
            yield context


def time_visit(
    context: BrowserContext,
    server: SiteServer,
    name: str,
    open_explorable: Callable[[Page, SiteServer, str], ExplorableDriver] = open_first_explorable,
) -> tuple[Page, float, float]:
    """Return the page, and the seconds and megabytes used until its first drag."""
    page, initial_bytes, start = context.new_page(), server.bytes_sent, time.perf_counter()
    explorable = open_explorable(page, server, name)
    explorable.scene.wait_for()
    megabytes = (server.bytes_sent - initial_bytes) / 1e6
    for handle in explorable.get_handles(limit=1)[:1]:
        explorable.drag_handle(handle, handle.get_inward_position(40))
    return page, time.perf_counter() - start, megabytes


def compare_visits(
    playwright: Playwright, ours: SiteServer, peer_server: SiteServer
) -> Iterator[Row]:
    for name in LIBRARIES_BY_LESSON:
        for link_name, megabits_per_second in LINK_SPEEDS.items():
            ours.megabits_per_second = peer_server.megabits_per_second = megabits_per_second
            with launch_browser(playwright) as context:
                _, peer, peer_megabytes = time_visit(
                    context, peer_server, name, jupyterlite.open_first_explorable
                )
            with launch_browser(playwright) as context:
                page, first, megabytes = time_visit(context, ours, name)
                page.close()
                second = time_visit(context, ours, name)[1]
            lesson = f"lesson {name[:2]}"
            label = f"{lesson}, {link_name}: first visit, to a live drag"
            yield Row(
                label=label, ours=first, unit="s", peer=peer, peer_name="JupyterLite", target=6
            )
            yield {"label": f"{lesson}, {link_name}: second visit", "ours": second, "unit": "s"}
        label = f"{lesson}: download before the first drag"
        yield Row(
            label=label, ours=megabytes, unit="MB", peer=peer_megabytes, peer_name="JupyterLite"
        )


def run_benchmarks() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as temporary_directory, serve_built_site() as ours:
        lite = jupyterlite.build_jupyterlite(Path(temporary_directory), LIBRARIES_BY_LESSON)
        with serve_site(lite) as peer_server, sync_playwright() as playwright:
            yield from compare_visits(playwright, ours, peer_server)
