"""Serve the marking page on the loopback interface, under a secret URL path."""

import asyncio
import contextlib
import json
import mimetypes
import re
import secrets
import socket
import webbrowser
from collections.abc import Iterator
from pathlib import Path

from jupyterlab.commands import get_app_dir
from tornado import httpserver, web

from ..gradebook.model import open_gradebook
from . import view

_STATIC = Path(__file__).with_name("static")
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; font-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


class _SecureHandler(web.RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _CONTENT_SECURITY_POLICY)
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-cache")


class _FileHandler(_SecureHandler, web.StaticFileHandler):
    def get_content_type(self) -> str:
        # Windows may map .js to text/plain, which browsers refuse to execute.
        return "text/javascript" if self.path.endswith(".js") else super().get_content_type()


class _ApiHandler(_SecureHandler):
    def initialize(
        self, grades_path: Path, last_sequence: dict[tuple[str, ...], int], lab: str
    ) -> None:
        self.grades_path, self.last_sequence, self.lab = grades_path, last_sequence, lab

    def get(self, resource: str, key: str) -> None:
        with self._report_errors(), open_gradebook(self.grades_path) as gradebook:
            if resource == "assignment":
                self.write(view.serialize_assignment(gradebook) | {"lab_bundle": self.lab})
            elif resource == "students":
                self.write({"students": view.serialize_students(gradebook)})
            elif resource == "submission":
                self.write(view.serialize_submission(gradebook, key))
            else:
                file = gradebook.store.load_submission(key)
                mime_type = mimetypes.guess_type(file.file)[0] or ""
                self.set_header(
                    "Content-Type",
                    mime_type if mime_type in _IMAGE_TYPES else "application/octet-stream",
                )
                self.write(file.content)

    def post(self, *_: str) -> None:
        with self._report_errors(), open_gradebook(self.grades_path) as gradebook:
            edit = json.loads(self.request.body)
            # Each keystroke is a request, so requests may arrive out of order.
            field = (edit["page"], edit["key"], edit["column"])
            is_counted = True
            if edit["sequence"] >= self.last_sequence.get(field, 0):
                is_counted = view.apply_edit(
                    gradebook, edit["key"], edit["column"], str(edit["value"])
                )
                self.last_sequence[field] = edit["sequence"]
            self.write({"is_counted": is_counted})

    @contextlib.contextmanager
    def _report_errors(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError) as error:
            self.clear()
            self.set_status(409)
            self.write({"error": str(error)})


def serve_marking_page(grades_path: Path, open_browser: bool = True) -> None:
    with open_gradebook(grades_path) as gradebook:
        listener, secret = _open_listener(gradebook.store.directory / "address")
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/"

    async def run_server() -> None:
        httpserver.HTTPServer(_create_application(grades_path, secret)).add_socket(listener)
        print(
            f"Mark at {address}\nEach change is saved to {grades_path}. Ctrl+C stops.", flush=True
        )
        if open_browser:
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
        await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run_server())
    print(
        f"\nNext: linreg-lesson homework return {grades_path} --out returned --gradebook EXPORT.csv"
    )


def _open_listener(address_file: Path) -> tuple[socket.socket, str]:
    """Listen on the port in `address_file` if it is free, so that an open tab can still save."""
    address_file.touch(0o600)
    port, secret = address_file.read_text("ascii").split() or ["0", secrets.token_hex(16)]
    try:
        listener = socket.create_server(("127.0.0.1", int(port)))
    except OSError:
        listener, secret = socket.create_server(("127.0.0.1", 0)), secrets.token_hex(16)
    listener.setblocking(False)
    address_file.write_text(f"{listener.getsockname()[1]} {secret}", "ascii")
    return listener, secret


def _create_application(grades_path: Path, secret: str) -> web.Application:
    lab_directory = Path(get_app_dir())
    bundle = re.search(
        r"main\.\w+\.js", (lab_directory / "static" / "index.html").read_text("utf-8")
    )
    api_options = {
        "grades_path": grades_path,
        "last_sequence": {},
        "lab": f"lab/static/{bundle[0] if bundle else ''}",
    }
    return web.Application(
        [
            (
                rf"/{secret}/api/(assignment|students|submission|file|change)/?(\w*)",
                _ApiHandler,
                api_options,
            ),
            (rf"/{secret}/lab/((?:static|themes)/.*)", _FileHandler, {"path": lab_directory}),
            (rf"/{secret}/(.*)", _FileHandler, {"path": _STATIC, "default_filename": "index.html"}),
        ],
        log_function=lambda _: None,
    )
