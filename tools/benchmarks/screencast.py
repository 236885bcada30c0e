"""Send mouse events to a Chromium tab and record its frames, over the DevTools protocol.

Playwright blocks until each input event is processed, and real input does not, so this module
connects to the tab's debugging port directly.
"""

import base64
import io
import itertools
import json
import threading
import time
import urllib.request
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

import numpy as np
import websocket
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Page

from tools.lab import wait_until

type ColorRole = Literal["fit", "data"]
type Position = tuple[float, float]
type Probe = Callable[[Image.Image], float | None]


def compute_color_weights(image: Image.Image, role: ColorRole) -> NDArray[np.float64]:
    """Return how orange ("fit") or blue ("data") each pixel is: 0 for grays and purples."""
    red, _, blue = np.asarray(image.convert("RGB"), dtype=np.float64).transpose(2, 0, 1)
    excess: NDArray[np.float64] = red - blue if role == "fit" else blue - red
    return np.clip(excess - 35, 0, None) / 100


def create_height_probe(role: ColorRole, region: tuple[int, int, int, int]) -> Probe:
    """Return a probe for the mean row of `role`'s color in `region` (left, top, right, bottom).

    The probe returns None for a frame that does not have the color there.
    """

    def measure_height(image: Image.Image) -> float | None:
        weights = compute_color_weights(image.crop(region), role).sum(axis=1)
        if weights.sum() <= 1:
            return None
        return float(np.average(np.arange(len(weights)), weights=weights))

    return measure_height


class ScreencastSession:
    def __init__(self, debugging_port: int, page: Page) -> None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        tabs = json.load(opener.open(f"http://127.0.0.1:{debugging_port}/json"))
        url = next(tab["webSocketDebuggerUrl"] for tab in tabs if tab["url"] == page.url)
        self.socket = websocket.create_connection(
            url, suppress_origin=True, skip_utf8_validation=True
        )
        self.message_ids = itertools.count(1)
        self.frames: list[tuple[float, str]] = []  # timestamp and base64 JPEG
        threading.Thread(target=self._record_frames, daemon=True).start()
        self._send_command("Page.startScreencast", format="jpeg", quality=85)

    def _send_command(self, method: str, **params: object) -> None:
        message = {"id": next(self.message_ids), "method": method, "params": params}
        self.socket.send(json.dumps(message))

    def _record_frames(self) -> None:
        with suppress(websocket.WebSocketException, OSError, ValueError):
            while True:
                message = json.loads(self.socket.recv())
                if message.get("method") == "Page.screencastFrame":
                    frame = message["params"]
                    self._send_command("Page.screencastFrameAck", sessionId=frame["sessionId"])
                    self.frames.append((frame["metadata"]["timestamp"], frame["data"]))

    def close(self) -> None:
        self._send_command("Page.stopScreencast")
        self.socket.shutdown()  # type: ignore[no-untyped-call]

    def send_mouse_event(
        self, kind: Literal["Moved", "Pressed", "Dragged", "Released"], x: float, y: float
    ) -> float:
        """Send the event without waiting for it to be processed, and return its timestamp."""
        timestamp = time.time()
        self._send_command(
            "Input.dispatchMouseEvent",
            type=f"mouse{kind.replace('Dragged', 'Moved')}",
            x=x,
            y=y,
            button="none" if kind == "Moved" else "left",
            buttons=int(kind in ("Pressed", "Dragged")),
            clickCount=int(kind in ("Pressed", "Released")),
            timestamp=timestamp,
        )
        return timestamp

    def press_mouse(self, x: float, y: float) -> None:
        self.send_mouse_event("Moved", x, y)
        self.wait_until_idle()
        self.send_mouse_event("Pressed", x, y)
        wait_until(lambda: self.frames)  # the probes need a frame from before the first move
        self.wait_until_idle()

    def wait_until_idle(self, idle_seconds: float = 0.15) -> None:
        """Wait until no frame has arrived for `idle_seconds`."""
        frame_count = None
        while frame_count != (frame_count := len(self.frames)):
            time.sleep(idle_seconds)

    def find_change_times(self, probe: Probe, start_index: int) -> list[float]:
        """Return the timestamps of the frames from `start_index` in which `probe` changed."""
        earlier = (self._probe_frame(probe, index) for index in reversed(range(start_index)))
        previous = next((value for value in earlier if value is not None), None)
        if previous is None:
            raise RuntimeError(f"The probe's color is in no frame before {start_index=}.")
        timestamps = []
        for index in range(start_index, len(self.frames)):
            value = self._probe_frame(probe, index)
            if value is not None and abs(value - previous) > 0.5:
                timestamps.append(self.frames[index][0])
                previous = value
        return timestamps

    def _probe_frame(self, probe: Probe, index: int) -> float | None:
        return probe(Image.open(io.BytesIO(base64.b64decode(self.frames[index][1]))))

    def measure_latencies(
        self, probe: Probe, positions: Sequence[Position], idle_seconds: float = 0.1
    ) -> list[float]:
        """Drag to each of `positions`, and return the milliseconds until `probe` changed."""
        latencies, rng = [], np.random.RandomState(0)
        for position in positions:
            # Real input is not synchronized with the display's refresh.
            time.sleep(rng.uniform(0, 1 / 60))
            start_index, send_time = len(self.frames), self.send_mouse_event("Dragged", *position)
            while time.time() - send_time < 5:
                # Decoding frames occupies a core, so wait until rendering has finished.
                self.wait_until_idle(idle_seconds)
                if timestamps := self.find_change_times(probe, start_index):
                    latencies.append(1000 * (timestamps[0] - send_time))
                    break
        # The screencast occasionally drops the only frame that shows a move.
        if len(latencies) < 0.8 * len(positions):
            raise TimeoutError(f"Only {len(latencies)} of {len(positions)} moves changed a frame.")
        return latencies

    def measure_update_rate(
        self, probe: Probe, position_at: Callable[[int], Position], seconds: int = 3
    ) -> tuple[float, tuple[int, float]]:
        """Drag at 60 Hz for `seconds`, then release the mouse.

        Return the updates per second, and the frame index and timestamp of the release.
        """
        start_index, start_time = len(self.frames), time.time()
        for step in range(60 * seconds):
            time.sleep(max(0, start_time + step / 60 - time.time()))
            self.send_mouse_event("Dragged", *position_at(step))
        release_time = self.send_mouse_event("Released", *position_at(step))
        release_index = len(self.frames)
        time.sleep(0.5)
        timestamps = self.find_change_times(probe, start_index)
        update_count = sum(timestamp <= start_time + seconds for timestamp in timestamps)
        return update_count / seconds, (release_index, release_time)

    def measure_backlog(self, probe: Probe, release_index: int, release_time: float) -> float:
        """Return the milliseconds from `release_time` to the last change of `probe`."""
        self.wait_until_idle(1)
        last_time = max([release_time, *self.find_change_times(probe, release_index)])
        return 1000 * (last_time - release_time)
