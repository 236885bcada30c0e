"""Read submissions from a directory or a zip, without extracting or changing any file."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from .notebook import Notebook

MAX_FILE_MEGABYTES = 100
_IGNORED_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"}


@dataclass(frozen=True)
class Submission:
    file: str
    content: bytes = b""
    notebook: Notebook = field(default_factory=Notebook)
    problem: str = ""


def parse_submission(file: str, content: bytes) -> Submission:
    try:
        return Submission(file, content, Notebook.from_json(json.loads(content)))
    except Exception:  # Malformed input raises many types, and must not abort the other files.
        problem = "a damaged file" if file.endswith(".ipynb") else "not a notebook"
        return Submission(file, content, problem=problem)


def read_submissions(path: Path) -> list[Submission]:
    """Return a submission for every file at `path`, including unreadable files."""
    if not path.exists():
        raise ValueError(f"There is no folder or zip at {path}.")
    submissions: list[Submission] = []
    if path.is_dir():
        for file in path.rglob("*"):
            name = file.relative_to(path).as_posix().encode(errors="replace").decode()
            if not file.is_dir() and not _is_ignored(name):
                submissions += _read_file(name, partial(_open_binary, file))
    elif path.suffix.lower() == ".zip":
        try:
            submissions += _read_zip(path, "")
        except zipfile.BadZipFile:
            raise ValueError(f"{path} is not a whole zip file. Download it again.") from None
    else:
        submissions += _read_file(path.name, partial(_open_binary, path))
    if not submissions:
        raise ValueError(f"{path} holds no submissions.")
    return sorted(submissions, key=lambda submission: submission.file)


def _open_binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_ignored(name: str) -> bool:
    *directories, file = re.split(r"[/\\]", name)
    hidden = any(directory.startswith(".") and directory.strip(".") for directory in directories)
    return (
        hidden
        or file.startswith(("._", ".DS_Store"))
        or bool(_IGNORED_NAMES & {file, *directories})
    )


def _read_zip(archive: Path | IO[bytes], prefix: str) -> Iterator[Submission]:
    with zipfile.ZipFile(archive) as zip_file:
        for entry in zip_file.infolist():
            if not entry.is_dir() and not _is_ignored(entry.filename):
                yield from _read_file(
                    prefix + entry.filename, partial(zip_file.open, entry), not prefix
                )


def _read_file(name: str, opener: Callable[[], IO[bytes]], unzip: bool = True) -> list[Submission]:
    try:
        with opener() as stream:
            content = stream.read(MAX_FILE_MEGABYTES * 2**20 + 1)
        if len(content) > MAX_FILE_MEGABYTES * 2**20:
            return [Submission(name, problem=f"larger than {MAX_FILE_MEGABYTES} MB")]
        if unzip and name.lower().endswith(".zip"):
            members = list(_read_zip(io.BytesIO(content), f"{name}/"))
            return members or [Submission(name, problem="an empty zip")]
        return [parse_submission(name, content)]
    except OSError as error:
        return [Submission(name, problem=f"a file that cannot be opened ({error.strerror})")]
    except Exception:  # A zip may be truncated, encrypted or unsupported.
        return [Submission(name, problem="a damaged file")]
