"""Latency of each explorable's handles and sliders, compared with `drag_points` at n = 1,078."""

from collections.abc import Iterator

import numpy as np

import linreg_lesson as ll
from tools.lab import NOTEBOOK_PANEL, NotebookDriver

from .dragging import get_bounding_box, get_center, start_recorded_lab
from .report import Row
from .screencast import Position, ScreencastSession, create_height_probe

MOVE_COUNT = 9
# Each explorable updates different pixels, and a dragged handle moves before the kernel replies.
# So the probe reads a marker in the corner, which moves in the frame that paints each reply.
INSTALL_MARKER = """(scene) => {
    const marker = (window.marker ??= document.body.appendChild(document.createElement("canvas")));
    marker.style = "position:fixed;left:0;top:0;width:16px;height:32px;z-index:9999";
    Object.assign(marker, {width: 16, height: 32});
    const {view} = scene, {show, paint} = view;
    const context = marker.getContext("2d", {desynchronized: true});
    let replyCount = 0;
    view.show = (...reply) => { replyCount++; show.apply(view, reply); };
    view.paint = () => {
        paint.call(view);
        context.fillStyle = "white";
        context.fillRect(0, 0, 16, 32);
        context.fillStyle = "#d9500b";
        context.fillRect(0, 4 * (replyCount % 7), 16, 8);
    };
    view.paint();
}"""
MARKER_PROBE = create_height_probe("fit", (0, 0, 16, 32))


def measure_latency(session: ScreencastSession, start: Position, ends: list[Position]) -> float:
    """Press at `start`, alternate between the two `ends`, and return the median latency in ms."""
    session.press_mouse(*start)
    positions = [ends[k % 2] for k in range(MOVE_COUNT + 1)]
    latencies = session.measure_latencies(MARKER_PROBE, positions, idle_seconds=0.06)[1:]
    session.send_mouse_event("Released", *ends[1])
    session.wait_until_idle()
    return float(np.median(latencies))


def measure_controls(
    notebook: NotebookDriver, session: ScreencastSession, code: str
) -> dict[str, float]:
    """Return the latency of each handle and slider of the explorable that `code` displays."""
    set_source = (
        f"(code) => {NOTEBOOK_PANEL}.content.model.cells.get(0).sharedModel.setSource(code)"
    )
    notebook.page.evaluate(set_source, f"import linreg_lesson as ll, peers\n{code}")
    notebook.run_all()
    (explorable,) = notebook.get_explorables()
    explorable.scroll_into_view()
    explorable.scene.evaluate(INSTALL_MARKER)
    latencies = {}
    for index in range(len(explorable.get_handles(1))):
        handle = explorable.get_handles(1)[index]
        ends = [handle.get_inward_position(20), handle.get_inward_position(60)]
        name = handle.name.replace("_", " ")
        if name not in latencies:
            latencies[name] = measure_latency(session, (handle.x, handle.y), ends)
    for slider in explorable.root.locator(".widget-slider").all():
        start = get_center(slider.locator(".noUi-handle"))
        track = get_bounding_box(slider.locator(".noUi-base"))
        ends = [(track["x"] + fraction * track["width"], start[1]) for fraction in (0.02, 0.98)]
        ends.sort(key=lambda end: -abs(end[0] - start[0]))
        label = slider.locator(".widget-label").text_content()
        latencies[f"slider “{label}”"] = measure_latency(session, start, ends)
    return latencies


def run_benchmarks() -> Iterator[Row]:
    with start_recorded_lab() as (lab, port):
        notebook = lab.run("", size=(1060, 800))
        session = ScreencastSession(port, notebook.page)
        (baseline,) = measure_controls(notebook, session, "peers.build_explorable(1078)").values()
        for name in ll.explore.NAMES:
            latencies = measure_controls(notebook, session, f"ll.explore.{name}()")
            for control, latency in latencies.items():
                row = Row(label=f"`{name}`: {control}", ours=latency, unit="ms", target=1 / 1.5)
                yield row | {"peer": baseline, "peer_name": "drag_points"}
        session.close()
