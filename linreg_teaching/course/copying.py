"""Copy the course to a student's directory, without overwriting any file."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

lazy import nbformat

from linreg_lesson import paths

from .editions import read_edition, read_with_edition
lazy from .solving import solve_notebook

SOLVED_DIRECTORY, BACKUP_DIRECTORY = "solved", "earlier"
# Homework is never updated: its edition is the one that the teacher will grade.
LESSON_DIRECTORIES, HOMEWORK_DIRECTORY = (".", "lectures"), "homework"


@dataclass(frozen=True)
class CourseCopy:
    """A `directory` of course files. `read_content(original)` gives each file's bytes."""

    directory: Path
    subdirectories: tuple[str, ...] = (*LESSON_DIRECTORIES, HOMEWORK_DIRECTORY)
    read_content: Callable[[Path], bytes] = read_with_edition

    @classmethod
    def with_solutions(cls, directory: Path) -> Self:
        return cls(directory / SOLVED_DIRECTORY, LESSON_DIRECTORIES, _read_solved)

    def copy_missing(self) -> list[Path]:
        """Create the files that `directory` lacks, and return their paths."""
        if self.directory.is_file():
            raise ValueError(f"{self.directory} is a file. Name a directory instead.")
        return [
            _create_file(destination, self.read_content(original))
            for original, destination in self._iter_path_pairs(self.subdirectories)
            if not destination.exists()
        ]

    def find_outdated(self) -> list[Path]:
        """Return the copied lessons whose edition differs from the course's."""
        return [
            destination
            for original, destination in self._iter_path_pairs(LESSON_DIRECTORIES)
            if destination.is_file() and read_edition(destination) != read_edition(original)
        ]

    def update_lessons(self) -> Path:
        """Move outdated lessons to a new backup directory, copy them again, and return it."""
        today = datetime.date.today().isoformat()
        names = (today if number == 1 else f"{today} ({number})" for number in count(1))
        candidates = (self.directory / BACKUP_DIRECTORY / name for name in names)
        backup_directory = next(path for path in candidates if not path.exists())
        for path in self.find_outdated():
            backup_path = backup_directory / path.relative_to(self.directory)
            backup_path.parent.mkdir(parents=True, exist_ok=True)
            path.rename(backup_path)
        self.copy_missing()
        return backup_directory

    def _iter_path_pairs(self, subdirectories: tuple[str, ...]) -> Iterator[tuple[Path, Path]]:
        """Yield each course file in `subdirectories` with its path in this copy."""
        # The search is not recursive, because a checkout also holds the homework's solutions.
        originals = (
            path
            for subdirectory in subdirectories
            for pattern in ("*.ipynb", "*.md")
            for path in (paths.NOTEBOOKS / subdirectory).glob(pattern)
        )
        for original in sorted(originals):
            yield original, self.directory / original.relative_to(paths.NOTEBOOKS)


def _read_solved(path: Path) -> bytes:
    if path.suffix != ".ipynb":
        return read_with_edition(path)
    return str(nbformat.writes(solve_notebook(nbformat.read(path, as_version=4)))).encode()


def _create_file(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # a partial file would count as the student's, and never be replaced
        raise
    return path
