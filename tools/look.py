"""Take screenshots of lessons in JupyterLab: python -m tools.look 03 04 --out DIR"""

import argparse
import tempfile
from pathlib import Path

import nbformat

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.course.solving import solve_notebook

from .lab import NotebookDriver, start_lab

SCROLL_CONTAINER = ".jp-NotebookPanel .jp-WindowedPanel-outer"


def capture_pages(notebook: NotebookDriver, prefix: Path) -> None:
    """Save overlapping screenshots of the whole notebook, as `prefix`-pageNN.png."""
    container, top = notebook.page.locator(SCROLL_CONTAINER), 0
    scroll_script = """async (element, top) => {
        element.scrollTop = top;
        await new Promise((resolve) => setTimeout(resolve, 400));
        const content = element.querySelector(".jp-WindowedPanel-inner");
        return [element.clientHeight, content.scrollHeight];
    }"""
    for number in range(1, 100):
        height, total_height = container.evaluate(scroll_script, top)
        container.screenshot(path=f"{prefix}-page{number:02}.png")
        if top + height >= total_height:
            return
        top += height - 60


def capture_explorables(notebook: NotebookDriver, prefix: Path) -> None:
    """Drag one handle of each kind in each explorable, and save `prefix`-draggedN.png."""
    for number, explorable in enumerate(notebook.get_explorables(), 1):
        for index in range(len(explorable.get_handles(1))):
            for handle in explorable.get_handles(1)[index : index + 1]:
                explorable.drag_handle(handle, handle.get_inward_position(50))
        explorable.root.screenshot(path=f"{prefix}-dragged{number}.png")
        if message := explorable.get_message():
            print(f"{prefix.name}, explorable {number}, message: {message}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="+", help="such as 03, or the path of a notebook")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--solved", action="store_true")
    parser.add_argument("--width", type=int, default=1060)
    parser.add_argument("--explorables-only", action="store_true")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as directory, start_lab(Path(directory)) as lab:
        for name in options.lessons:
            path = Path(name) if name.endswith(".ipynb") else next(NOTEBOOKS.glob(f"{name}*.ipynb"))
            lesson = nbformat.read(path, 4)
            nbformat.write(
                solve_notebook(lesson) if options.solved else lesson, lab.directory / path.name
            )
            notebook = lab.open(path.name, (options.width, 1900), options.dark)
            notebook.run_all()
            if not options.explorables_only:
                capture_pages(notebook, options.out / path.stem)
            capture_explorables(notebook, options.out / path.stem)
            print(f"{path.name}: console errors: {notebook.errors}")
            notebook.close()


if __name__ == "__main__":
    main()
