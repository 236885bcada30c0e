"""Read the lessons, homework and decks in a notebook directory, and link them."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Literal

import nbformat
from nbformat import NotebookNode

from .cells import Cell, read_cells

type Kind = Literal["lesson", "homework", "deck"]
_SUBDIRECTORIES: dict[Kind, str] = {"lesson": ".", "homework": "homework", "deck": "lectures"}
_DEFAULT_PART_TITLES = {"lesson": "Lessons", "homework": "Homework", "deck": "Lectures"}
_TASK_NUMBER = re.compile(r"^(?:\*\*Exercise|###) (\d+)", re.MULTILINE)
_LAST_PREREQUISITE = re.compile(r"After lessons? [^.]*(\d\d)\.")


@dataclass
class Chapter:
    kind: Kind
    name: str
    notebook: NotebookNode
    cells: list[Cell]
    number: str
    title: str
    summary: str
    minutes: str
    part: str = ""
    lesson_urls: dict[str, str] = field(default_factory=dict)  # of the other lessons, by number
    homework: list[Chapter] = field(default_factory=list)  # those that this lesson unlocks

    @property
    def url(self) -> str:
        return f"{self.name}.html"

    @property
    def label(self) -> str:
        return f"{self.kind.capitalize()} {self.number}" if self.number else "Lecture"

    @property
    def task_keys(self) -> list[str]:
        """The keys of the cells that count toward a student's progress."""
        return [cell.key for cell in self.cells if cell.role in ("exercise", "answer", "written")]

    @property
    def task_numbers(self) -> dict[str, str]:
        """Each task's displayed number, by key: "3", or "7.2" for a second step."""
        keys_by_number: dict[str, list[str]] = {}
        number, task_keys = "", self.task_keys
        for cell in self.cells:
            if cell.key in task_keys:
                keys_by_number.setdefault(number or str(len(keys_by_number) + 1), []).append(
                    cell.key
                )
            elif not cell.is_code:
                number = [number, *_TASK_NUMBER.findall(cell.source)][-1]
        return {
            key: f"{number}.{step}" if len(keys) > 1 else number
            for number, keys in keys_by_number.items()
            for step, key in enumerate(keys, 1)
        }


def read_course(directory: Path) -> list[Chapter]:
    chapters = [
        _read_chapter(path, kind)
        for kind, subdirectory in _SUBDIRECTORIES.items()
        for path in sorted((directory / subdirectory).glob("*.ipynb"), key=_get_natural_sort_key)
    ]
    if not chapters or chapters[0].kind != "lesson":
        raise ValueError(f"{directory} holds no lessons.")
    parts = _parse_parts(chapters[0])
    for previous, chapter in zip([None, *chapters], chapters, strict=False):
        inherited_part = previous.part if previous and previous.kind == chapter.kind else None
        chapter.part = (
            parts.get(chapter.name) or inherited_part or _DEFAULT_PART_TITLES[chapter.kind]
        )
    if parts:
        chapters[0].part = parts.get(chapters[0].name, "Begin")
    _link_chapters(chapters)
    return chapters


def _link_chapters(chapters: list[Chapter]) -> None:
    lessons = {each.number: each for each in chapters if each.kind == "lesson"}
    for chapter in chapters:
        chapter.lesson_urls = {
            key: each.url for key, each in lessons.items() if each is not chapter
        }
        prerequisite = _LAST_PREREQUISITE.search(chapter.cells[0].source)
        if chapter.kind == "homework" and prerequisite and prerequisite[1] in lessons:
            lessons[prerequisite[1]].homework.append(chapter)


def group_by_part(chapters: list[Chapter]) -> list[tuple[str, list[Chapter]]]:
    return [(part, list(group)) for part, group in groupby(chapters, lambda each: each.part)]


def _get_natural_sort_key(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), path.stem)


def _read_chapter(path: Path, kind: Kind) -> Chapter:
    notebook = nbformat.read(path, as_version=4)
    if any(re.search(r"#\s*(BEGIN )?SOLUTION", cell.source) for cell in notebook.cells):
        raise ValueError(f"{path} holds solutions, which must not be published.")
    first_source = notebook.cells[0].source if notebook.cells else ""
    heading = re.match(r"# (?:(?:Homework )?(\d+)(?: ·|:) )?(.+)", first_source)
    if not heading:
        raise ValueError(f"{path} must begin with its title, as in: # 03 · The title")
    paragraphs = first_source.split("\n\n")[1:]
    summary = next((text for text in paragraphs if not re.match(r"\*[^*]+\*$", text)), "")
    return Chapter(
        kind,
        path.stem,
        notebook,
        read_cells(notebook),
        number=heading[1] or "",
        title=heading[2],
        summary=summary,
        minutes=_parse_minutes(first_source),
    )


def _parse_minutes(first_source: str) -> str:
    """Return the duration: "45", or "35 + 45" for a lesson in two sessions."""
    match = re.search(r"(Two sessions,? of )?(?:(\d+) and )?(\d+) minutes", first_source)
    if not match:
        return ""
    return f"{match[2] or match[3]} + {match[3]}" if match[1] else match[3]


def _parse_parts(first: Chapter) -> dict[str, str]:
    """Map lesson names to part titles, from the `Part` table in `first`."""
    text = "\n".join(cell.source for cell in first.cells if not cell.is_code)
    table = re.search(r"^\| *Part *\|.*(\n\|.*)+", text, re.MULTILINE)
    rows = table[0].splitlines() if table else []
    return {
        name: row.split("|")[1].strip(" *")
        for row in rows
        for name in re.findall(r"(\w+)\.ipynb", row)
    }
