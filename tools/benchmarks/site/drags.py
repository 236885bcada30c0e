"""Dragging on the website, beside bqplot in JupyterLab."""

from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import cast

from playwright.sync_api import Browser

from tools.lab import Lab
from tools.website import PageDriver, SiteServer

from .. import dragging
from ..report import Row
from . import serve_built_site

PEERS_SOURCE = Path(dragging.__file__).with_name("peers.py").read_text(encoding="utf-8")


def create_lab_adapter(browser: Browser, server: SiteServer) -> Lab:
    """Return an object with the `Lab.run` method that the dragging benchmark calls."""

    def run_code(code: str, size: tuple[int, int]) -> SimpleNamespace:
        context = browser.new_context(viewport={"width": size[0], "height": size[1]})
        driver = PageDriver(context, server, "00_start_here.html")
        cell = driver.get_cell("exercise:")
        driver.run_cell(
            cell, f"import pathlib\npathlib.Path('peers.py').write_text({PEERS_SOURCE!r})"
        )
        driver.run_cell(cell, code)
        cell.locator(".linreg-explorable").evaluate("""(picture) => {
            picture.classList.add("jp-OutputArea-output");
            picture.scrollIntoView();
        }""")
        return SimpleNamespace(page=driver.page, close=context.close)

    return cast(Lab, SimpleNamespace(run=run_code))


def run_benchmarks() -> Iterator[Row]:
    with serve_built_site() as server, dragging.start_recorded_lab() as (lab, port):
        for n in (30, 1078):
            ours = dragging.measure_drag(create_lab_adapter(lab.browser, server), port, "ours", n)
            peer = dragging.measure_drag(lab, port, "bqplot", n)
            yield Row(
                label=f"n = {n:,}: drag latency",
                ours=ours["median"],
                unit="ms",
                peer=peer["median"],
                peer_name="bqplot in JupyterLab",
                target=3,
            )
            yield Row(label=f"n = {n:,}: updates", ours=ours["rate"], unit="/s", absolute_target=55)
