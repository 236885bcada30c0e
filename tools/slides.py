"""Check slides in JupyterLab, and draw contact sheets: python -m tools.slides 03 --out DIR"""

import argparse
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from PIL import Image

from linreg_lesson.paths import NOTEBOOKS

from .lab import NO_PENDING_MESSAGES, NOTEBOOK_PANEL, Lab, NotebookDriver, start_lab

VIEWPORT_SIZE = (1280, 720)
SLIDESHOW_PATHS = sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("lectures/*.ipynb")])
ACTIVE_CELL_INDEX = f"{NOTEBOOK_PANEL}.content.activeCellIndex"
WAIT_TWO_FRAMES = (
    "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"
)
IS_PAINTED = """[...document.querySelectorAll(".jp-deck-mod-visible .linreg-scene")]
    .filter((scene) => scene.checkVisibility())
    .every(({view}) => view.link.idle && !view.frame && view.panels.every((p) => p.size.width))"""
IS_TYPESET = """[...document.querySelectorAll(".jp-deck-mod-visible .jp-RenderedMarkdown p")]
    .every((paragraph) => !paragraph.textContent.includes("$$"))"""
IS_LOADED = """document.fonts.status === "loaded"
    && [...document.querySelectorAll(".jp-deck-mod-visible img")].every((img) => img.complete)"""
# Returns the vertical and horizontal overflow in pixels, and the indices of cells that render
# nothing. The height is the maximum with any one <details> element open.
MEASURE_OVERFLOW = f"""() => {{
    const cells = [...document.querySelectorAll(".jp-Cell.jp-deck-mod-visible")];
    const queryAll = (selector) => cells.flatMap((cell) => [...cell.querySelectorAll(selector)]);
    const getHeight = () =>
        document.querySelector(".jp-Deck .jp-WindowedPanel-viewport").offsetHeight;
    const heights = queryAll("details:not([open])").map((details) => {{
        details.open = true;
        const openHeight = getHeight();
        details.open = false;
        return openHeight;
    }});
    const boxes = queryAll(".cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output, pre");
    return [
        Math.max(getHeight(), ...heights) - innerHeight,
        Math.max(0, ...boxes.map((box) => box.scrollWidth - box.clientWidth)),
        {NOTEBOOK_PANEL}.content.widgets.flatMap(({{node}}, index) =>
            cells.includes(node) && node.offsetHeight < 12 ? [index] : []),
    ];
}}"""


@contextmanager
def start_slideshow(
    lab: Lab, path: Path, viewport_size: tuple[int, int] = VIEWPORT_SIZE
) -> Iterator[NotebookDriver]:
    """Open a copy of the notebook at `path`, click Present, and yield it at its first slide."""
    shutil.copyfile(path, lab.directory / f"slides_{path.name}")
    notebook = lab.open(f"slides_{path.name}", viewport_size)
    try:
        notebook.page.get_by_text("Present", exact=True).click()
        notebook.page.locator(".linreg-show-bar").wait_for()
        notebook.wait_for_explorables()
        yield notebook
    finally:
        notebook.close()
        # jupyterlab-deck persists its active state, which the next tab would inherit.
        shutil.rmtree(lab.settings / "@deathbeds", ignore_errors=True)


def press_key(notebook: NotebookDriver, key: str) -> int:
    """Press `key`, wait until the slide is rendered, and return the active cell's index."""
    notebook.page.keyboard.press(key)
    return wait_until_idle(notebook)


def wait_until_idle(notebook: NotebookDriver) -> int:
    """Wait until the slide is rendered, and return the active cell's index."""
    notebook.page.evaluate(WAIT_TWO_FRAMES)
    notebook.page.wait_for_function(
        f"{NO_PENDING_MESSAGES} && {IS_PAINTED} && {IS_TYPESET} && {IS_LOADED}"
    )
    return int(notebook.page.evaluate(ACTIVE_CELL_INDEX))


def group_cells_by_slide(cells: list[nbformat.NotebookNode]) -> list[list[int]]:
    """Return the indices of the cells on each slide."""
    slides: list[list[int]] = []
    for index, cell in enumerate(cells):
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        if slide_type not in ("skip", "notes"):
            if slide_type in ("slide", "subslide") or not slides:
                slides.append([])
            slides[-1].append(index)
    return slides


def find_slide_defects(lab: Lab, path: Path, screenshots: list[bytes] | None = None) -> list[str]:
    """Return the layout defects of the slideshow at `path`. Append each slide to `screenshots`."""
    cells = nbformat.read(path, 4).cells
    defects: list[str] = []
    with start_slideshow(lab, path) as notebook:
        active_index = wait_until_idle(notebook)
        for number, slide in enumerate(group_cells_by_slide(cells), 1):
            location = f"{path.stem}, slide {number} ({cells[slide[0]].source[:40]!r})"
            for _ in slide:
                if active_index < slide[-1]:
                    notebook.page.keyboard.press("Space")
                    active_index = notebook.page.evaluate(ACTIVE_CELL_INDEX)
            if wait_until_idle(notebook) != slide[-1]:
                return [*defects, f"{location} cannot be reached: check the slide types before it"]
            overflow_y, overflow_x, empty_indices = notebook.page.evaluate(MEASURE_OVERFLOW)
            defects += [f"{location} is {overflow_y} px too tall"] * (overflow_y > 0)
            defects += [f"{location} is {overflow_x} px too wide"] * (overflow_x > 2)
            defects += [
                f"{location} shows nothing for {cells[i].source[:40]!r}" for i in empty_indices
            ]
            if screenshots is not None:
                screenshots.append(notebook.page.screenshot(animations="disabled"))
    return defects


def write_contact_sheets(screenshots: list[bytes], prefix: Path) -> None:
    width, height, gap = 960, 540, 8
    for number, start in enumerate(range(0, len(screenshots), 6), 1):
        sheet = Image.new("RGB", (2 * width + gap, 3 * height + 2 * gap), "grey")
        for index, screenshot in enumerate(screenshots[start : start + 6]):
            origin = index % 2 * (width + gap), index // 2 * (height + gap)
            sheet.paste(Image.open(io.BytesIO(screenshot)).resize((width, height)), origin)
        sheet.save(f"{prefix}-slides{number}.png")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", help="such as 03, a deck's name, or a notebook's path")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    paths = []
    for name in options.names:
        exact_matches = [Path(name)] if Path(name).is_file() else []
        paths += (
            exact_matches
            or [path for path in SLIDESHOW_PATHS if path.name.startswith(name)]
            or parser.error(f"no lesson or deck starts with {name!r}")
        )
    options.out.mkdir(parents=True, exist_ok=True)
    has_defects = False
    with tempfile.TemporaryDirectory() as directory, start_lab(Path(directory)) as lab:
        for path in paths:
            screenshots: list[bytes] = []
            defects = find_slide_defects(lab, path, screenshots)
            write_contact_sheets(screenshots, options.out / path.stem)
            print(
                *defects,
                f"{path.stem}: {len(screenshots)} slides, {len(defects)} defects",
                sep="\n",
            )
            has_defects |= bool(defects)
    return int(has_defects)


if __name__ == "__main__":
    sys.exit(main())
