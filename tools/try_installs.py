"""Test each documented installation method with a drag in a lesson: python -m tools.try_installs

Installs the HEAD commit into new environments outside the checkout. Needs a package index.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from .lab import NotebookDriver, find_chromium, find_free_port, wait_for_port

ROOT = Path(__file__).parents[1]
LESSON = "12_gauss_markov_gls.ipynb"


def run_command(*command: str | Path, cwd: Path) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def install_course(directory: Path, requirement: str) -> None:
    """Install `requirement` in `directory`/env, and copy its notebooks to `directory`/course."""
    uv, scripts = [sys.executable, "-m", "uv", "-q"], directory / "env" / "bin"
    run_command(*uv, "venv", f"--python={sys.executable}", "env", cwd=directory)
    run_command(*uv, "pip", "install", f"--python={scripts / 'python'}", requirement, cwd=directory)
    run_command(scripts / "linreg-lesson", "copy", "course", cwd=directory)


def verify_drag(browser: Browser, directory: Path, program: str, *arguments: str) -> None:
    """Start JupyterLab with the installed `program`, and exit unless a drag updates `LESSON`."""
    scripts, log_path = directory / "env" / "bin", directory / "log"
    port, token = find_free_port(), secrets.token_hex(16)
    settings = {"LabApp": {"expose_app_in_browser": True}, "ServerApp": {"allow_root": True}}
    (directory / "jupyter_lab_config.json").write_text(json.dumps(settings))
    environment = os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(directory),
        "PATH": f"{scripts}{os.pathsep}{os.defpath}",
    }
    command = [str(scripts / program), *arguments, "course", "--no-browser", f"--port={port}"]
    with log_path.open("w") as log:
        server = subprocess.Popen(command, cwd=directory, env=environment, stdout=log, stderr=log)
    try:
        wait_for_port(port, server, log_path)
        url = f"http://127.0.0.1:{port}/lab/tree/{LESSON}?token={token}"
        notebook = NotebookDriver(browser.new_page(), url)
        notebook.run_all()
        explorable = notebook.get_explorables()[0]
        handle, initial_text = explorable.get_handles()[0], explorable.root.text_content()
        explorable.drag_handle(handle, handle.get_inward_position(40))
        updated, message = explorable.root.text_content() != initial_text, explorable.get_message()
        if not updated or message or notebook.errors:
            sys.exit(f"The drag failed: {updated=}, {message=}, {notebook.errors=}")
        notebook.close()
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary_directory, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        clone = Path(temporary_directory, "clone")
        run_command("git", "clone", "-q", ROOT, clone, cwd=clone.parent)
        run_command(sys.executable, "-m", "hatchling", "build", "--target=wheel", cwd=clone)
        wheel = str(next(clone.glob("dist/*.whl")))
        for method, requirement, command in [
            ("a wheel", wheel, ["linreg-lesson"]),
            ("a git URL", f"git+{clone.as_uri()}", ["linreg-lesson"]),
            ("plain jupyter lab", wheel, ["jupyter", "lab"]),
        ]:
            directory = Path(temporary_directory, method)
            directory.mkdir()
            install_course(directory, requirement)
            verify_drag(browser, directory, *command)
            print(f"{method}: {LESSON} runs, and responds to a drag")


if __name__ == "__main__":
    main()
