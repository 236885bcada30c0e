"""Serve a built website on loopback, and drive its pages with Playwright."""

import gzip
import mimetypes
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import BrowserContext, Locator

from .lab import ExplorableDriver

TIMEOUT_MS = 240_000
_COMPRESSIBLE_TYPE = re.compile(r"text/|javascript|json|wasm|svg")
_CHUNK_BYTES = 32_768


@dataclass
class SiteServer:
    """Serves as GitHub Pages does: under a subpath, gzipped, and cacheable for ten minutes."""

    directory: Path
    url: str = ""
    megabits_per_second: float | None = None
    blocked_paths: set[str] = field(default_factory=set)  # path substrings that get a 503
    bytes_sent: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _link_idle_time: float = 0

    def throttle_transfer(self, byte_count: int) -> None:
        """Sleep for the transfer time of `byte_count` bytes on a link shared by all requests."""
        with self._lock:
            self.bytes_sent += byte_count
            if not self.megabits_per_second:
                return
            start = max(self._link_idle_time, time.monotonic() - 0.01)
            self._link_idle_time = arrival = start + 8 * byte_count / (
                1e6 * self.megabits_per_second
            )
        time.sleep(max(0, arrival - time.monotonic()))


@cache
def _compress_file(path: Path, mtime_ns: int) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


@contextmanager
def serve_site(directory: Path, subpath: str = "/stats/course/") -> Iterator[SiteServer]:
    server = SiteServer(directory)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            request_path = unquote(urlsplit(self.path).path)
            path = server.directory / (request_path.removeprefix(subpath) or "index.html")
            if any(part in request_path for part in server.blocked_paths):
                return self.send_error(503)
            if not request_path.startswith(subpath) or ".." in path.parts or not path.is_file():
                return self.send_error(404)
            content_type = mimetypes.guess_type(path)[0] or "application/octet-stream"
            self.send_response(200)
            if _COMPRESSIBLE_TYPE.search(content_type):
                body = _compress_file(path, path.stat().st_mtime_ns)
                self.send_header("Content-Encoding", "gzip")
            else:
                body = path.read_bytes()
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=600")
            self.end_headers()
            with suppress(ConnectionError):
                for start in range(0, len(body), _CHUNK_BYTES):
                    server.throttle_transfer(len(chunk := body[start : start + _CHUNK_BYTES]))
                    self.wfile.write(chunk)
            return None

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http_server:
        server.url = f"http://127.0.0.1:{http_server.server_port}{subpath}"
        threading.Thread(target=http_server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            http_server.shutdown()


class PageDriver:
    """One page of the site. `errors` collects console errors and requests to other hosts."""

    def __init__(self, context: BrowserContext, server: SiteServer, name: str) -> None:
        self.page = page = context.new_page()
        self.errors: list[str] = []
        allowed_prefixes = (server.url, "blob:", "data:")
        page.set_default_timeout(TIMEOUT_MS)
        page.on(
            "console", lambda message: self._record_error(message.text, message.type == "error")
        )
        page.on("pageerror", lambda error: self._record_error(str(error), True))
        page.on(
            "request",
            lambda request: self._record_error(
                request.url, not request.url.startswith(allowed_prefixes)
            ),
        )
        page.goto(server.url + name)

    def _record_error(self, description: str, is_error: bool) -> None:
        if is_error:
            self.errors.append(description)

    def wait_until_ready(self) -> None:
        self.page.wait_for_selector('body[data-python="ready"]', state="attached")

    def get_cell(self, key: str) -> Locator:
        """Return the first cell whose key starts with `key`, such as "exercise:"."""
        return self.page.locator(f'.cell[data-key^="{key}"]').first

    def type_source(self, cell: Locator, source: str) -> None:
        cell.scroll_into_view_if_needed()
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def run_cell(self, cell: Locator, source: str) -> str:
        """Replace the source of `cell`, run it, and return its output text."""
        self.type_source(cell, source)
        self.page.keyboard.press("Shift+Enter")
        self.wait_until_ready()
        return cell.locator(".output").inner_text()

    def enter_student_id(self, student_id: str) -> None:
        """Replace the identity cell's source with an assignment of `student_id`, and run it."""
        self.type_source(self.get_cell("identity:"), f'student_id = "{student_id}"')
        self.page.keyboard.press("Shift+Enter")

    def add_photo(self, cell: Locator, file: Path) -> None:
        with self.page.expect_file_chooser() as chooser:
            cell.get_by_text("Add a photo").click()
        chooser.value.set_files(file)

    def get_added_sources(self) -> list[str]:
        """Return the source of each student-added cell, in document order."""
        fields = self.page.locator('[data-role="added"] :is(textarea, .editor)')
        return list(fields.evaluate_all("(all) => all.map((e) => e.value ?? e.textContent)"))

    def click_menu_item(self, menu_label: str) -> None:
        self.page.click('[popovertarget="menu"]')
        self.page.locator("#menu").get_by_text(menu_label, exact=True).click()

    def upload_file(self, menu_label: str, file: Path) -> None:
        with self.page.expect_file_chooser() as chooser:
            self.click_menu_item(menu_label)
        chooser.value.set_files(file)

    def load_notebook(self, notebook: Path) -> None:
        self.upload_file("Load a notebook", notebook)
        self.page.get_by_text(f"Loaded {notebook.name}").wait_for()
        self.page.locator('[data-topic="transfer"]').get_by_text("Close").click()

    def download_notebook(self, directory: Path) -> Path:
        with self.page.expect_download() as download:
            self.click_menu_item("Download as a notebook")
        download.value.save_as(path := directory / download.value.suggested_filename)
        return path

    def get_explorables(self) -> list[ExplorableDriver]:
        return [
            ExplorableDriver(root) for root in self.page.locator(".live .linreg-explorable").all()
        ]
