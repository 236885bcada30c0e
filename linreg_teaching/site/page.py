"""Convert a chapter's cells to the blocks that its page template renders."""

import base64
import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from html import unescape
from typing import Any

import nbformat
from markupsafe import Markup

import linreg_lesson as ll
from linreg_lesson.scene.canvas import Canvas

from . import prose
from .cells import Cell
from .course import Chapter
from .kernel.outputs import Outputs
from .prerender import PrerenderResult
from .thumbnail import create_thumbnail

# The template renders the title and the navigation links itself.
_TITLE_LINE = re.compile(r"\A# .*")
_FOOTER_LINKS = re.compile(r"(\A|\n)---\s*\n.*\]\(\S*formulas\.md\).*\s*\Z")
_PRE_BLOCK = re.compile(r"(<pre[^>]*>)(.*?)(?=</pre>)", re.DOTALL)


@dataclass
class Block:
    cell: Cell
    html: Markup  # prose, or a code cell's output
    caption: Markup = field(default_factory=Markup)
    required_imports: list[str] = field(default_factory=list)
    help: dict[str, Markup] = field(default_factory=dict)
    fallback_png: bytes = b""  # the stored image, for a browser without JavaScript

    @property
    def fallback_name(self) -> str:
        return f"{hashlib.sha256(self.fallback_png).hexdigest()[:12]}.png"

    @property
    def has_picture(self) -> bool:
        return self.cell.is_code and 'class="picture"' in self.html

    @property
    def alt(self) -> str:
        return prose.strip_html(self.caption)


class Page:
    def __init__(
        self, chapter: Chapter, prerendered: PrerenderResult, libraries: Collection[str]
    ) -> None:
        self.chapter = chapter
        self.widgets = [_strip_canvas_assets(message) for message in prerendered.widgets]
        self.thumbnail = create_thumbnail(self.widgets)
        self.blocks: list[Block] = []
        self._renderer = prose.ProseRenderer(chapter.lesson_urls)
        results = iter(prerendered.results)
        for cell in get_visible_cells(chapter):
            if cell.is_code:
                self.blocks.append(_create_code_block(cell, next(results), libraries))
            else:
                self.blocks.append(self._create_prose_block(cell))
        self.headings = self._renderer.headings
        if any("Simulated data." in block.html for block in self.blocks if block.cell.is_code):
            for block in self.blocks:
                block.fallback_png = b""  # The stored image may show the real record.

    def _create_prose_block(self, cell: Cell) -> Block:
        text = _FOOTER_LINKS.sub("", cell.source)
        if not self.blocks:
            text = _TITLE_LINE.sub("", text)
        elif self.blocks[-1].has_picture:
            caption, text = prose.split_caption(text)
            self.blocks[-1].caption = prose.render_inline(caption)
        slide_heading_count = len(text) if "slide-only" in cell.tags else "slide-title" in cell.tags
        return Block(
            cell, self._renderer.render_markdown(text, slide_heading_count=slide_heading_count)
        )

    def serialize_template_notebook(self) -> str:
        """Return the notebook, without outputs, into which a download merges saved work."""
        notebook = nbformat.from_dict(self.chapter.notebook)
        for node, cell in zip(notebook.cells, self.chapter.cells, strict=True):
            node.metadata["site_key"] = cell.key
            if cell.is_code:
                node.update(outputs=[], execution_count=None)
        return str(nbformat.writes(notebook, split_lines=False))


def get_visible_cells(chapter: Chapter) -> list[Cell]:
    return [cell for cell in chapter.cells if "jupyter-only" not in cell.tags]


def get_prerender_sources(chapter: Chapter) -> list[str]:
    """Return each visible code cell's source, or "" if it has a `needs-` tag."""
    return [
        "" if cell.required_library else cell.source
        for cell in get_visible_cells(chapter)
        if cell.is_code
    ]


def _create_code_block(cell: Cell, result: dict[str, Any], libraries: Collection[str]) -> Block:
    stored_outputs = cell.node.outputs
    use_stored = cell.required_library or (result["error"] and stored_outputs)
    block = Block(
        cell, Markup(_render_stored_outputs(stored_outputs) if use_stored else result["html"])
    )
    block.required_imports = [
        name for name in (*result["imported"], cell.required_library) if name in libraries
    ]
    if '<div class="picture"' in block.html:
        pictures = (output.get("data", {}).get("image/png") for output in stored_outputs)
        block.fallback_png = base64.b64decode(next(filter(None, pictures), ""))
    if cell.exercise_name:
        notes = {"hint": ll.hint(cell.exercise_name), "solution": ll.solution(cell.exercise_name)}
        block.help = {kind: _render_code_blocks(note._repr_html_()) for kind, note in notes.items()}
    return block


def _render_code_blocks(html: str) -> Markup:
    return Markup(
        _PRE_BLOCK.sub(lambda code: f"{code[1]}{prose.render_python(unescape(code[2]))}", html)
    )


def _render_stored_outputs(stored_outputs: list[dict[str, Any]]) -> str:
    outputs = Outputs()
    for output in stored_outputs:
        if "data" in output:
            outputs.add(output["data"])
        elif "text" in output:
            outputs.write(output["name"], output["text"])
    return outputs.render_html()


def _strip_canvas_assets(message: dict[str, Any]) -> dict[str, Any]:
    """Remove a canvas's script and styles from `message`: the site's bundle has them."""
    state = message["data"].get("state", {})
    if state.get("_esm") == str(Canvas._esm):
        state.update(_esm="", _css="")
    return message
