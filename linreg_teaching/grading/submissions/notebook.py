"""The parts of a notebook that grading uses. Kernel names and malformed outputs are ignored."""

import ast
import base64
import contextlib
import re
from dataclasses import dataclass, field
from typing import Any, Self

from linreg_lesson.homework.identity import normalize_student_id
from linreg_teaching.course.cell_roles import HOMEWORK_KEY, STUDENT_ID_LINE

KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
EDITION_KEY = "homework_edition"


@dataclass(frozen=True)
class Cell:
    """Builds store these fields by name, in `Assignment.template`."""

    kind: str
    source: str
    question: str | None = None  # as tagged in the handout, where "" is between questions
    pictures: list[str] = field(default_factory=list)  # saved outputs, as data URLs
    attachments: dict[str, str] = field(default_factory=dict)
    printed: str = ""
    id: str = ""

    @classmethod
    def from_json(cls, cell: dict[str, Any]) -> Self:
        outputs = [output for output in cell.get("outputs") or [] if isinstance(output, dict)]
        attachments = {
            name: _extract_image_url(bundle)
            for name, bundle in (cell.get("attachments") or {}).items()
        }
        return cls(
            kind=str(cell["cell_type"]),
            source="".join(cell["source"]).replace("\r\n", "\n").rstrip(),
            question=_get_metadata_string(cell, HOMEWORK_KEY),
            pictures=[
                url for output in outputs if (url := _extract_image_url(output.get("data") or {}))
            ],
            attachments={name: url for name, url in attachments.items() if url},
            printed="\n".join(filter(None, map(_extract_output_text, outputs))),
            id=str(cell.get("id", "")),
        )

    @property
    def has_handout_id(self) -> bool:
        """A pasted copy keeps its tag, but gets a new ID."""
        return bool(re.fullmatch(r"cell-\d+", self.id))


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell] = field(default_factory=list)
    assignment: str | None = None
    edition: str | None = None

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        cells = [Cell.from_json(cell) for cell in data["cells"]]
        return cls(
            cells, _get_metadata_string(data, HOMEWORK_KEY), _get_metadata_string(data, EDITION_KEY)
        )

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code" and cell.source]

    @property
    def student_id(self) -> str:
        """The last non-empty ID. It is parsed, not executed, so a notebook that hangs has one."""
        for expression in reversed(STUDENT_ID_LINE.findall("\n".join(self.code))):
            with contextlib.suppress(
                ValueError, SyntaxError, TypeError, RecursionError, MemoryError
            ):
                value = ast.literal_eval(expression.strip())
                if normalize_student_id(value):
                    return str(value).strip().encode(errors="replace").decode()
        return ""


def replace_student_id(source: str, student_id: str) -> str:
    return STUDENT_ID_LINE.sub(lambda _: f"student_id = {student_id!r}", source)


def _get_metadata_string(node: dict[str, Any], key: str) -> str | None:
    value = (node.get("metadata") or {}).get(key)
    return value if isinstance(value, str) else None


def _join_text(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, str | list) else ""


def _extract_image_url(bundle: dict[str, Any]) -> str:
    for mime_type, value in bundle.items():
        if re.fullmatch(r"image/[\w+.-]+", mime_type) and (content := _join_text(value)):
            if content.lstrip().startswith("<"):  # SVG is saved as it is
                content = base64.b64encode(content.encode(errors="replace")).decode()
            return f"data:{mime_type};base64,{content}"
    return ""


def _extract_output_text(output: dict[str, Any]) -> str:
    bundle = output.get("data") or {}
    mime_types = () if _extract_image_url(bundle) else ("text/markdown", "text/latex", "text/plain")
    text = next(
        (bundle[mime_type] for mime_type in mime_types if mime_type in bundle), output.get("text")
    )
    return _join_text(text).rstrip()
