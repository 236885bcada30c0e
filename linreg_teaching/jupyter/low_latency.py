"""A Jupyter server extension that lowers the latency of widget messages."""

import asyncio
import json
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

BUSY_STATUS_DELAY = 0.2  # seconds


class LowLatencyConnection(ZMQChannelsWebsocketConnection):
    """Delays the "busy" status of a widget message by `BUSY_STATUS_DELAY`, and drops it if idle.

    Each "busy" has the page redraw its status bar and toolbar and fetch the tab's icon. On every
    move of a drag, that costs more than the picture does.
    """

    _busy_timer: asyncio.TimerHandle | None = None

    def connect(self) -> Any:
        # Nagle's algorithm would hold a small message until the previous one is acknowledged.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def disconnect(self) -> Any:
        self._cancel_busy_status()
        return super().disconnect()  # type: ignore[no-untyped-call]

    def handle_outgoing_message(self, stream: Any, outgoing_msg: list[Any]) -> None:
        send = super().handle_outgoing_message
        parts: list[Any] = self.session.feed_identities(outgoing_msg)[1]
        _signature, header, parent, _metadata, content, *_buffers = parts
        if json.loads(header)["msg_type"] == "status":
            self._cancel_busy_status()
            is_widget_message = json.loads(parent).get("msg_type") == "comm_msg"
            if is_widget_message and json.loads(content)["execution_state"] == "busy":
                loop = asyncio.get_running_loop()
                self._busy_timer = loop.call_later(BUSY_STATUS_DELAY, send, stream, outgoing_msg)
                return
        send(stream, outgoing_msg)

    def _cancel_busy_status(self) -> None:
        if self._busy_timer:
            self._busy_timer.cancel()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    if settings["kernel_websocket_connection_class"] is ZMQChannelsWebsocketConnection:
        settings["kernel_websocket_connection_class"] = LowLatencyConnection
