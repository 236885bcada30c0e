"""Start JupyterLab on a course directory, for this computer's user alone."""

import sys
from pathlib import Path
from urllib.parse import quote

lazy from jupyterlab.labapp import LabApp

from linreg_lesson import paths

SETTINGS = Path(__file__).with_name("settings")
EXTENSIONS = Path(__file__).with_name("labextensions")


def build_lab_command(
    directory: Path, *, port: int | None = None, browser: bool = True
) -> list[str]:
    """Return the command that opens `directory` in JupyterLab, at its first lesson."""
    return [sys.executable, "-m", "jupyterlab", *_build_options(directory, port, browser)]


def run_lab(directory: Path, *, port: int | None = None, browser: bool = True) -> None:
    """Run JupyterLab on `directory` in this process, so that Ctrl+C reaches the server."""
    print("Starting JupyterLab…", file=sys.stderr, flush=True)
    quiet = "--Application.log_level=ERROR"
    server = LabApp.initialize_server([*_build_options(directory, port, browser), quiet])
    server.identity_provider.token_generated = False  # or the server logs the address too
    page, token = server.default_url.lstrip("/"), quote(server.identity_provider.token)
    message = (
        f"\nThe course is ready{', and your browser should open it' if browser else ''}:\n\n"
        f"    {server.connection_url}{page.removeprefix(server.base_url[1:])}?token={token}\n\n"
        "Keep this window open while you work. To stop, press Ctrl+C here twice."
    )
    server.io_loop.add_callback(print, message, file=sys.stderr, flush=True)
    server.start()


def _build_options(directory: Path, port: int | None, browser: bool) -> list[str]:
    options = [
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.identity_provider_class={__package__}.lab_token.RequiredToken",
        f"--MultiKernelManager.kernel_manager_class={__package__}.kernels.PrivateKernel",
        "--ServerApp.allow_root=True",  # containers often have no other user
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        f"--ServerApp.root_dir={directory.resolve()}",
        f"--LabApp.app_settings_dir={SETTINGS}",
        f"--LabApp.extra_labextensions_path={EXTENSIONS}",
        f"--LabApp.open_browser={browser}",
        f"--ServerApp.open_browser={browser}",
    ]
    first_lesson = min((path.name for path in paths.NOTEBOOKS.glob("*.ipynb")), default=None)
    if first_lesson and (directory / first_lesson).exists():
        options.append(f"--LabApp.default_url=/lab/tree/{quote(first_lesson)}")
    if port is not None:
        options += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]
    return options
