"""Record a drag in JupyterLab as the README's GIF: python -m tools.animate"""

import io
import math
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from .lab import start_lab

OUTPUT_PATH = Path(__file__).parents[1] / "docs" / "drag.gif"
CELL_SOURCE = "import linreg_lesson as ll\nll.explore.drag_points(residuals='squares')"
POINTER_POLYGON = [(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)]
FRAME_COUNT = 56


def main() -> None:
    frames = []
    with tempfile.TemporaryDirectory() as directory, start_lab(Path(directory)) as lab:
        notebook = lab.run(CELL_SOURCE)
        (explorable,) = notebook.get_explorables()
        point, box = explorable.get_handles()[-1], explorable.root.bounding_box()
        assert box
        notebook.page.mouse.move(point.x, point.y)
        notebook.page.mouse.down()
        for index in range(FRAME_COUNT):
            angle = 2 * math.pi * index / FRAME_COUNT
            x = point.x - 45 * (1 - math.cos(angle))
            y = point.y + math.sin(angle) * (165 if angle < math.pi else 75)
            notebook.page.mouse.move(x, y)
            explorable.wait_until_idle()
            image = Image.open(io.BytesIO(notebook.page.screenshot(clip=box))).convert("RGB")
            # A screenshot does not include the mouse pointer.
            pointer = [(x - box["x"] + dx, y - box["y"] + dy) for dx, dy in POINTER_POLYGON]
            ImageDraw.Draw(image).polygon(pointer, fill="black", outline="white")
            frames.append(image)
    palette = frames[FRAME_COUNT // 4].quantize(255, Image.Quantize.MAXCOVERAGE)
    first_frame, *other_frames = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    first_frame.save(OUTPUT_PATH, save_all=True, append_images=other_frames, duration=70, loop=0)


if __name__ == "__main__":
    main()
