"""A TCP proxy on loopback that adds network latency."""

import asyncio
import threading
from asyncio import StreamReader, StreamWriter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tools.lab import find_free_port


async def _relay_stream(reader: StreamReader, writer: StreamWriter, delay_seconds: float) -> None:
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[tuple[float, bytes]]()

    async def deliver_chunks() -> None:
        while True:
            delivery_time, chunk = await queue.get()
            await asyncio.sleep(delivery_time - loop.time())
            if not chunk:
                return writer.close()
            writer.write(chunk)

    delivery = asyncio.create_task(deliver_chunks())
    with suppress(ConnectionError):
        while chunk := await reader.read(1 << 20):
            queue.put_nowait((loop.time() + delay_seconds, chunk))
    queue.put_nowait((0, b""))
    await delivery


@contextmanager
def start_latency_proxy(port: int, round_trip_seconds: float) -> Iterator[int]:
    """Yield the port of a proxy to `port` that adds `round_trip_seconds` of latency."""
    proxy_port, listening, stop_requested = find_free_port(), threading.Event(), threading.Event()

    async def forward_connection(reader: StreamReader, writer: StreamWriter) -> None:
        upstream_reader, upstream_writer = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                _relay_stream(reader, upstream_writer, round_trip_seconds / 2),
                _relay_stream(upstream_reader, writer, round_trip_seconds / 2),
            )

    async def run_proxy() -> None:
        server = await asyncio.start_server(forward_connection, "127.0.0.1", proxy_port)
        listening.set()
        await asyncio.to_thread(stop_requested.wait)
        server.close()

    threading.Thread(target=lambda: asyncio.run(run_proxy()), daemon=True).start()
    listening.wait()
    try:
        yield proxy_port
    finally:
        stop_requested.set()
