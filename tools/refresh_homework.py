"""Regenerate notebooks/homework/ from its sources: python -m tools.refresh_homework"""

import nbformat

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.grading.build.source import split_source

for source in NOTEBOOKS.glob("instructor/hw*.md"):
    path = NOTEBOOKS / "homework" / f"{source.stem}.ipynb"
    path.write_text(nbformat.writes(split_source(source).student) + "\n", "utf-8", newline="\n")
