"""Drag latency and update rate in JupyterLab, compared with bqplot, ipympl and `interact`."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import FloatRect, Locator, Page

from tools.lab import Lab, find_free_port, start_lab

from .delay import start_latency_proxy
from .report import Row
from .screencast import Position, ScreencastSession, compute_color_weights, create_height_probe

MOVE_COUNT = 30
# Point count: the target latency ratio, and the peers. At 20,000 bqplot takes seconds per move.
CASES = {
    30: (3, ["bqplot", "ipympl", "interact"]),
    1078: (3, ["bqplot", "ipympl", "interact"]),
    20_000: (2, ["ipympl", "interact"]),
}


@contextmanager
def start_recorded_lab() -> Iterator[tuple[Lab, int]]:
    """Yield a JupyterLab whose kernels can import `peers`, and its browser's debugging port."""
    port = find_free_port()
    with tempfile.TemporaryDirectory() as directory:
        shutil.copy(Path(__file__).with_name("peers.py"), directory)
        with start_lab(Path(directory), f"--remote-debugging-port={port}") as lab:
            yield lab, port


def get_bounding_box(element: Locator) -> FloatRect:
    box = element.bounding_box()
    assert box, f"{element} is not visible"
    return box


def get_center(element: Locator) -> Position:
    box = get_bounding_box(element)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def locate_leverage_point(page: Page) -> tuple[float, float, FloatRect]:
    """Wait until the rightmost data point is drawn. Return its x and y, and the output's box."""
    for _ in range(90):
        page.wait_for_timeout(500)
        box = get_bounding_box(page.locator(".jp-OutputArea-output").first)
        screenshot = Image.open(io.BytesIO(page.screenshot(clip=box)))
        rows, columns = np.nonzero(compute_color_weights(screenshot, "data")[50:])
        if (mask := columns > 400).any():
            return box["x"] + columns[mask].mean() + 0.5, box["y"] + rows[mask].mean() + 50.5, box
    raise TimeoutError("No data point was drawn beyond x = 400 px within 45 s.")


def measure_drag(lab: Lab, port: int, tool: str, n: int) -> dict[str, float]:
    """Drag one of `n` points in the scene of `tool`, a key of `peers.BUILDERS`."""
    notebook = lab.run(f"import peers\npeers.BUILDERS[{tool!r}]({n})", size=(1060, 640))
    x, y, box = locate_leverage_point(notebook.page)
    top, bottom = int(box["y"]) + 70, int(box["y"]) + 360
    line_probe = create_height_probe("fit", (int(x) - 40, top, int(x) - 32, bottom))
    point_probe = create_height_probe("data", (int(x) - 4, top, int(x) + 4, bottom))
    if uses_slider := tool == "interact":
        x, y = get_center(notebook.page.locator(".noUi-handle"))

    def compute_position(offset: int) -> Position:
        return (x + offset, y) if uses_slider else (x, y + offset)

    session = ScreencastSession(port, notebook.page)
    session.press_mouse(x, y)
    positions = [compute_position((-1) ** k * (40 + k)) for k in range(MOVE_COUNT + 2)]
    latencies = session.measure_latencies(line_probe, positions)[2:]
    result = {"median": float(np.median(latencies)), "p95": float(np.percentile(latencies, 95))}
    if tool == "ours" and n == 30:
        result["handle"] = float(np.median(session.measure_latencies(point_probe, positions[:10])))
    result["rate"], release = session.measure_update_rate(
        line_probe, lambda step: compute_position(abs(step % 50 - 25) * 8 - 100)
    )
    if tool == "ours":
        result["backlog"] = session.measure_backlog(line_probe, *release)
    session.close()
    notebook.close()
    return result


def compare_tools(
    lab: Lab, port: int, n: int, label: str, latency_target: float | None, tools: list[str]
) -> Iterator[Row]:
    ours = measure_drag(lab, port, "ours", n)
    peers = {tool: measure_drag(lab, port, tool, n) for tool in tools}
    for key, metric, unit, select_best, target in [
        ("median", "latency", "ms", min, latency_target),
        ("p95", "latency, p95", "ms", min, None),
        ("rate", "updates", "/s", max, None),
    ]:
        values = {tool: result[key] for tool, result in peers.items()}
        best_tool = select_best(values, key=values.__getitem__)
        others = [f"{tool} {value:,.0f}" for tool, value in values.items() if tool != best_tool]
        row = Row(label=f"{label}: {metric}", ours=ours[key], unit=unit, target=target)
        yield row | {"peer": values[best_tool], "peer_name": "; ".join([best_tool, *others])}
    yield Row(label=f"{label}: last update after release", ours=ours["backlog"], unit="ms")
    if "handle" in ours:
        yield Row(label=f"{label}: latency of the held point", ours=ours["handle"], unit="ms")


def run_benchmarks() -> Iterator[Row]:
    with start_recorded_lab() as (lab, port):
        for n, (target, tools) in CASES.items():
            yield from compare_tools(lab, port, n, f"n = {n:,}", target, tools)
        with start_latency_proxy(lab.port, 0.1) as proxy_port:
            proxied_lab = replace(lab, port=proxy_port)
            yield from compare_tools(proxied_lab, port, 30, "100 ms away, n = 30", None, ["bqplot"])
