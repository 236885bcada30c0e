"""Assign each cell its role and the storage key for a student's work on it.

A key must be stable across builds, so it never depends on the cell's index.
"""

import re
from collections import Counter
from dataclasses import dataclass

from nbformat import NotebookNode

from linreg_teaching.course.cell_roles import Role, classify_cell, is_source_hidden

_QUESTION_ONLY = re.compile(r'(#.*\n)*ll\.question\("\w+"\)\s*')


@dataclass(frozen=True)
class Cell:
    node: NotebookNode
    role: Role
    key: str

    @property
    def source(self) -> str:
        return str(self.node.source)

    @property
    def is_code(self) -> bool:
        return self.role not in ("prose", "written")

    @property
    def tags(self) -> list[str]:
        return list(self.node.metadata.get("tags", []))

    @property
    def is_folded(self) -> bool:
        return "hide-input" in self.tags or is_source_hidden(self.node)

    @property
    def is_question_only(self) -> bool:
        """Whether the source is a single `ll.question` call."""
        return bool(_QUESTION_ONLY.fullmatch(self.source))

    @property
    def slide_type(self) -> str:
        return str(self.node.metadata.get("slideshow", {}).get("slide_type", ""))

    @property
    def exercise_name(self) -> str:
        return self.key.split(":")[1] if self.role == "exercise" else ""

    @property
    def required_library(self) -> str:
        """The NAME of a `needs-NAME` tag, or ""."""
        names = (tag.removeprefix("needs-") for tag in self.tags if tag.startswith("needs-"))
        return next(names, "")


def read_cells(notebook: NotebookNode) -> list[Cell]:
    occurrences: Counter[str] = Counter()
    cells = []
    for node in notebook.cells:
        role, name = classify_cell(node)
        key_prefix = f"{role}:{name}"
        occurrences[key_prefix] += 1
        cells.append(Cell(node, role, f"{key_prefix}:{occurrences[key_prefix]}"))
    return cells
