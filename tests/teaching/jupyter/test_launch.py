"""The real server, started by a user whose own Jupyter settings would leave it open."""

import asyncio
import json
import os
import re
import subprocess
import sys
from http.client import HTTPConnection
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from linreg_lesson import paths
from linreg_teaching.jupyter import kernels

pytestmark = pytest.mark.slow

INSECURE_CONFIG = {"ServerApp": {"ip": "127.0.0.2", "token": ""}, "IdentityProvider": {"token": ""}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for name in ("jupyter", "jupyter_server", "jupyter_lab", "jupyter_notebook"):
        (home / f"{name}_config.json").write_text(json.dumps(INSECURE_CONFIG))
    environment = {**os.environ, "JUPYTER_CONFIG_DIR": str(home), "JUPYTER_DATA_DIR": str(home)}
    environment.pop("JUPYTER_TOKEN", None)
    command = [sys.executable, "-m", "linreg_lesson", home / "course", "--no-browser"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.banner = "".join(takewhile(lambda line: "Ctrl+C" not in line, process.stderr))
            yield process, urlsplit(re.search(r"http://\S+", process.banner)[0])
        finally:
            process.terminate()
            process.communicate()


def send_request(url, target, method="GET"):
    connection = HTTPConnection("127.0.0.1", url.port, timeout=60)
    connection.request(method, target)
    with connection.getresponse() as response:
        return response.status, response.read()


def test_printed_address_opens_the_first_lesson(server):
    _, url = server
    assert url.path == f"/lab/tree/{min(paths.NOTEBOOKS.glob('*.ipynb')).name}"
    assert send_request(url, f"{url.path}?{url.query}")[0] == 200


def test_files_need_the_token(server):
    _, url = server
    assert send_request(url, "/api/contents")[0] == 403
    assert send_request(url, f"/api/contents?{url.query}")[0] == 200


def test_server_listens_on_loopback_only(server):
    process, _ = server
    parent = psutil.Process(process.pid)
    sockets = [s for p in [parent, *parent.children(recursive=True)] for s in p.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_news_and_extension_downloads_are_disabled(server):
    _, url = server
    page = send_request(url, f"/lab?{url.query}")[1].decode()
    config = json.loads(re.search(r'id="jupyter-config-data".*?>(.*?)</script>', page, re.S)[1])
    assert config["news"]["disabled"]
    assert config["extensionManager"]["name"] == "read-only"


def test_the_terminal_shows_a_few_plain_lines(server):
    process, _ = server
    assert len(process.banner.splitlines()) < 8 and "ServerApp" not in process.banner


def test_kernel_sockets_are_accessible_to_their_owner_only(server):
    process, url = server
    assert send_request(url, f"/api/kernels?{url.query}", "POST")[0] == 201
    commands = [child.cmdline() for child in psutil.Process(process.pid).children()]
    [file] = [command[-1] for command in commands if "ipykernel_launcher" in command]
    connection = json.loads(Path(file).read_text())
    assert connection["transport"] == "ipc"
    assert Path(connection["ip"]).parent.stat().st_mode & 0o077 == 0


def test_without_unix_sockets_a_kernel_is_encrypted(monkeypatch):
    monkeypatch.setattr(kernels, "HAS_UNIX_SOCKETS", False)

    async def read_connection_info():
        manager = kernels.PrivateKernel()
        await manager.start_kernel()
        client = manager.client()
        client.start_channels()
        try:
            await client.wait_for_ready(60)
            return manager.get_connection_info()
        finally:
            client.stop_channels()
            await manager.shutdown_kernel(now=True)

    connection = asyncio.run(read_connection_info())
    assert connection["transport"] == "tcp" and connection["curve_secretkey"]
