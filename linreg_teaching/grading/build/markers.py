"""Find otter's markers in a source, and reject any that otter would treat as ordinary text."""

import re
from urllib.parse import unquote

from nbformat import NotebookNode
from otter.assign import blocks
from otter.assign.utils import is_ignore_cell

# Looser than otter's own patterns, so as to catch a marker that is mistyped.
_BLOCK_MARKER = re.compile(
    r"^\W*(?:(?i:#\W*(?:begin|end)\W*(?:solution|question|test|prompt)s?)"
    r"|(?:BEGIN|END)\W+(?:SOL|QUES|TEST|PROM)[A-Z]*)(?: NO PROMPT)?\W*$"
)
_LINE_MARKER = re.compile(r"#\s*(?:SOLUTION|HIDDEN)\b")
_LOWERCASE_MARKER = re.compile(r"\S\s*#\s*solution(?: no prompt)?\s*$", re.IGNORECASE)
_VALID_CODE_MARKER = re.compile(
    r"\s*# (?:BEGIN|END) SOLUTION|.*# (?:BEGIN|END) PROMPT$|.*# ?SOLUTION"
)


def split_fenced_cells(source_cells: list[NotebookNode]) -> list[NotebookNode]:
    """Split cells at their `otter` fences. Each part keeps the attachments that it references."""
    cells: list[NotebookNode] = []
    open_blocks: set[object] = set()
    location = ""
    for number, source_cell in enumerate(source_cells, start=1):
        if not source_cell.source.strip():
            continue
        for cell in blocks.extract_all_fenced_otter_cells([source_cell]):
            if attachments := source_cell.get("attachments"):
                text = unquote(cell.source)
                cell.attachments = {
                    n: p for n, p in attachments.items() if f"attachment:{n}" in text
                }
            cells.append(cell)
            if is_ignore_cell(cell) or blocks.is_assignment_config_cell(cell):
                continue
            if boundary := _get_boundary_type(cell):
                open_blocks ^= {boundary}
                if name := re.search(r"^name: *(\w+)", cell.source, re.MULTILINE):
                    location = f" (after the start of {name[1]})"
            elif blocks.BlockType.TESTS not in open_blocks or cell.cell_type != "code":
                _reject_invalid_markers(cell, f"cell {number}{location}")
                if blocks.BlockType.SOLUTION in open_blocks and cell.cell_type == "raw":
                    cell.cell_type = "markdown"  # Otter would leave a raw cell in the handout.
    return cells


def _get_boundary_type(cell: NotebookNode) -> object:
    for block_type in blocks.BlockType:
        if any(blocks.is_block_boundary_cell(cell, block_type, end) for end in (False, True)):
            return block_type
    return None


def _reject_invalid_markers(cell: NotebookNode, name: str) -> None:
    is_code, lines = cell.cell_type == "code", cell.source.strip().splitlines()
    for line in lines:
        if (
            is_code
            and _VALID_CODE_MARKER.match(line)
            and (len(lines) > 1 or not _BLOCK_MARKER.match(line))
        ):
            continue
        if (
            _BLOCK_MARKER.match(line)
            or _LINE_MARKER.search(line)
            or (is_code and _LOWERCASE_MARKER.search(line))
        ):
            raise ValueError(
                f"{name} is a {cell.cell_type} cell with the line {line.strip()!r}, which "
                "would not be obeyed there, so students could see the answer. Check its spelling. "
                "A marker such as # BEGIN SOLUTION starts a raw cell or an ```otter block, "
                "# SOLUTION ends a line of code, and # HIDDEN starts a cell among the tests"
            )
