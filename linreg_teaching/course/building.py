"""Execute a lesson's source, and write it as a notebook with its still pictures and slide style."""

from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from linreg_teaching.jupyter.kernels import PrivateKernel
from linreg_teaching.jupyter.save_hook import remove_widget_views

from .editions import EDITION_KEY, hash_cells
from .slide_style import METADATA

KERNELSPEC = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def read_source(path: Path) -> NotebookNode:
    notebook: NotebookNode = jupytext.read(path)
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
        if "hide-input" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return notebook


def execute_notebook(notebook: NotebookNode, working_directory: Path) -> NotebookNode:
    return NotebookClient(
        notebook,
        kernel_name="python3",
        kernel_manager_class=PrivateKernel,  # another program can take a TCP port just chosen
        resources={"metadata": {"path": str(working_directory)}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    ).execute()


def build_notebook(source: Path, output_path: Path) -> None:
    """Build `source`. Its cells run in the directory of `output_path`, as they do for a reader."""
    notebook = read_source(source)
    output_path.parent.mkdir(parents=True, exist_ok=True)
    try:
        execute_notebook(notebook, output_path.parent)
    except CellExecutionError as error:
        raise ValueError(f"{source.name} was not built. {error}") from None
    notebook.metadata = {"kernelspec": KERNELSPEC, "language_info": {"name": "python"}, **METADATA}
    notebook.metadata[EDITION_KEY] = hash_cells(notebook.cells)
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"
    remove_widget_views(notebook)
    nbformat.write(notebook, output_path)


def check_replaceable(output_path: Path) -> None:
    """Raise ValueError if `output_path` exists and is not an unedited earlier build."""
    if output_path.exists() and not (
        output_path.suffix == ".ipynb" and _is_unedited(nbformat.read(output_path, 4))
    ):
        raise ValueError(
            f"{output_path} holds work that building would replace. Give --out a new name."
        )


def _is_unedited(notebook: NotebookNode) -> bool:
    return bool(notebook.metadata.get(EDITION_KEY) == hash_cells(notebook.cells))
