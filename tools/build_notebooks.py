"""Build the course's notebooks from their sources: python -m tools.build_notebooks [03 fifty …]"""

import sys
from pathlib import Path

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.course.building import build_notebook

SOURCES = NOTEBOOKS / "source"


def get_notebook_path(source: Path) -> Path:
    return NOTEBOOKS / source.relative_to(SOURCES).with_suffix(".ipynb")


if __name__ == "__main__":
    for source in sorted([*SOURCES.glob("*.md"), *SOURCES.glob("lectures/*.md")]):
        if source.name.startswith(tuple(sys.argv[1:] or [""])):
            notebook_path = get_notebook_path(source)
            build_notebook(source, notebook_path)
            print(f"{notebook_path.name}: {notebook_path.stat().st_size / 1000:.0f} kB")
