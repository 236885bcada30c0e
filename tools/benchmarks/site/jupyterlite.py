"""The website's peer: the same notebooks in JupyterLite, on the same Pyodide."""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import nbformat
from playwright.sync_api import Page

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.site.pyodide import DIRECTORY_VARIABLE, LOCK_FILE
from tools.lab import ExplorableDriver
from tools.website import SiteServer

WHEELS = ("anywidget", "comm", "ipywidgets", "psygnal", "typing_extensions", "charset-normalizer")
INSTALL = """import piplite
await piplite.install({names}, deps=False)
import {compiled}"""
# No later cell runs, so none delays the answer to the drag.
RUN_TO_FIRST_EXPLORABLE = """() => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const first = [...notebook.model.cells].findIndex(
        (cell) => cell.type === "code" && cell.sharedModel.getSource().includes("ll.explore."));
    notebook.activeCellIndex = first + 1;
    jupyterapp.commands.execute("notebook:run-all-above");
    notebook.scrollToItem(first);
}"""


def build_jupyterlite(directory: Path, lessons: dict[str, str]) -> Path:
    """`lessons` maps each notebook to the compiled libraries that its first explorable needs."""
    wheels, files = directory / "wheels", directory / "files"
    files.mkdir(parents=True)
    pip = [sys.executable, "-m", "pip", "-q"]
    pure = ["--only-binary=:all:", "--platform=any", "--no-deps", "-d", str(wheels)]
    pinned = [f"{name}=={metadata.version(name)}" for name in WHEELS]
    subprocess.run([*pip, "download", *pure, *pinned], check=True, capture_output=True)
    subprocess.run(
        [*pip, "wheel", "--no-deps", "-w", wheels, NOTEBOOKS.parent],
        check=True,
        capture_output=True,
    )
    for name, compiled in lessons.items():
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
        install = INSTALL.format(names=[*WHEELS, "linreg-lesson"], compiled=compiled)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(install))
        notebook.metadata = {"kernelspec": {"name": "python", "display_name": "Python"}}
        nbformat.write(notebook, files / f"{name}.ipynb")
    offline = {"@jupyterlite/pyodide-kernel-extension:kernel": {"disablePyPIFallback": True}}
    settings = {"jupyter-config-data": {"exposeAppInBrowser": True, "litePluginSettings": offline}}
    (directory / "jupyter-lite.json").write_text(json.dumps(settings))
    _copy_pyodide(directory / "static" / "pyodide")
    options = ["--contents=files", "--apps=lab"]
    options += [f"--piplite-wheels={wheel}" for wheel in wheels.iterdir()]
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir=site", *options]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    _drop_other_extensions(directory / "site" / "jupyter-lite.json")
    return directory / "site"


def _copy_pyodide(directory: Path) -> None:
    """Its lock file must list only what `directory` has, or piplite will not use our wheels."""
    shutil.copytree(os.environ[DIRECTORY_VARIABLE], directory)
    lock = json.loads((directory / LOCK_FILE).read_text())
    listed = lock["packages"].items()
    lock["packages"] = {
        name: entry for name, entry in listed if (directory / entry["file_name"]).exists()
    }
    (directory / LOCK_FILE).write_text(json.dumps(lock))


def _drop_other_extensions(path: Path) -> None:
    """Remove unneeded extensions. The build includes every installed one, which slows it."""
    required_prefixes = ("anywidget", "@jupyter-widgets/", "@jupyterlite/")
    settings = json.loads(path.read_text())
    extensions = settings["jupyter-config-data"]["federated_extensions"]
    extensions[:] = [
        extension for extension in extensions if extension["name"].startswith(required_prefixes)
    ]
    path.write_text(json.dumps(settings))


def open_first_explorable(page: Page, server: SiteServer, name: str) -> ExplorableDriver:
    page.goto(f"{server.url}lab/index.html?path={name}.ipynb")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    )
    page.evaluate(RUN_TO_FIRST_EXPLORABLE)
    return ExplorableDriver(page.locator(".linreg-explorable").first)
